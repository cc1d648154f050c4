//! The builder's kit. A field's doc comment is what a model reads about that argument.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::Post;
use crate::action::{
    Action, ApiResponse, Audit, Content, Fields, Form, ReadFields, Route, Tool, to_json,
};
use crate::{
    Axis, BlockNames, BlockPos, BuildOperation, BuildReport, Corner, DimensionId, Error, Label,
    Notice, OperationId, Outcome, Permission, PlayerName, Result, Rotation, counted,
};

/// The arguments of `survey`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Survey {
    /// An online player to look around.
    pub player: Option<PlayerName>,
    /// Or a place near the ground.
    pub pos: Option<BlockPos>,
    /// From 4 to 64; 24 by default.
    pub radius: Option<u8>,
    /// The [x, z] lengths of a site to find.
    #[schemars(with = "Option<Vec<u8>>")]
    pub size: Option<[u8; 2]>,
    /// That of pos.
    pub dimension: Option<DimensionId>,
}

impl Action for Survey {
    type Output = String;
    const NAME: &str = "survey";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Post, "/api/blocks/survey", "The ground around a player or a place, as text")
            .media("text/plain; charset=utf-8", |text: String| {
                Ok(ApiResponse::new(text.into_bytes()))
            }),
    );
    const TOOL: Option<Tool<Self>> = Some(Tool::text(SURVEY));

    fn audit(&self) -> Audit {
        let place = self.pos.map(|pos| pos.to_string());
        Audit::Read(place.or(self.player.as_ref().map(PlayerName::to_string)).unwrap_or_default())
    }
}

const SURVEY: &str = "Call this before you build. Gives a small map of the ground's heights and surfaces, \
        the biome, what looks built, and with size the best flat, dry, free sites in your bounds.";

/// The arguments of `build`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Build {
    /// Where [0, 0, 0] of the operations is.
    pub origin: BlockPos,
    /// In order. A later one overwrites an earlier one.
    pub operations: Vec<BuildOperation>,
    /// One character for each block or mix: {"#": "oak_planks"}.
    #[serde(default)]
    pub palette: BlockNames,
    /// Degrees clockwise around the origin.
    #[serde(default)]
    pub rotation: Rotation,
    /// Change nothing; give what would fail or be replaced, and a picture.
    #[serde(default)]
    pub dry_run: bool,
    /// The corner that a dry run's picture looks from.
    #[serde(default)]
    pub view: Corner,
    /// Groups edits, for list_edits and undo_edit.
    pub label: Option<Label>,
    /// As for set_blocks.
    pub operation_id: Option<OperationId>,
    /// Such as minecraft:the_nether.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
}

impl Action for Build {
    type Output = BuildReport;
    const NAME: &str = "build";
    const PERMISSION: Permission = Permission::EditWorld;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/blocks/build", "Build from shapes and layers").json());
    const TOOL: Option<Tool<Self>> =
        Some(Tool::<Self>::with_writer(BUILD, BuildReport::into_content).destructive());

    fn audit(&self) -> Audit {
        Audit::Change(format!(
            "{} at {} in {}",
            counted(self.operations.len(), "operation"),
            self.origin,
            self.dimension
        ))
    }

    fn outcome(report: &BuildReport) -> (Outcome, String) {
        report.edit.for_audit()
    }
}

const BUILD: &str = "Builds a whole structure as one edit, with one undo. Positions are relative to origin. \
        Try dry_run first.\n\n\
        Each shape spans from..to, both included. walls is a box's four sides. cylinder (upright) and sphere \
        fit the box. For gable_roof and hip_roof, give stairs as block, and the walls' outline one block above \
        their top as from and to. layers starts at from: each string is one y, with rows from north to south \
        split by \"/\", and palette keys from west to east; \".\" is air and a space changes nothing.\n\n\
        Give only the lower half of a door or tall plant, and the foot of a bed. Panes and fences connect by \
        themselves. A door, a bed and stairs face the way that you walk in, lie or climb; a chest, a ladder \
        and a wall_torch face away from their wall.\n\n\
        Example: [{\"shape\":\"box\",\"hollow\":true,\"from\":[0,0,0],\"to\":[6,4,6],\"block\":\"oak_planks\"},\
        {\"from\":[3,1,6],\"block\":\"oak_door[facing=north]\"},\
        {\"from\":[1,2,6],\"block\":\"glass_pane\",\"repeat\":2,\"step\":[4,0,0]},\
        {\"shape\":\"gable_roof\",\"from\":[0,5,0],\"to\":[6,5,6],\"block\":\"spruce_stairs\"}]";

/// The arguments of `copy_blocks`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CopyBlocks {
    /// One corner of the source.
    pub pos1: Option<BlockPos>,
    /// The opposite corner.
    pub pos2: Option<BlockPos>,
    /// In place of a box, the name of a blueprint.
    pub blueprint: Option<Label>,
    /// The result's corner with the lowest x, y and z, after turning.
    pub to: BlockPos,
    /// Degrees clockwise.
    #[serde(default)]
    pub rotation: Rotation,
    /// The axis to reverse, before turning: x swaps east and west.
    pub mirror: Option<Axis>,
    /// Clear the source too.
    #[serde(default, rename = "move")]
    pub is_move: bool,
    /// Keep what is there where the source has air.
    #[serde(default)]
    pub skip_air: bool,
    /// Other blocks for some ids: {"grass": "short_grass"}.
    #[serde(default)]
    pub swap: BlockNames,
    /// As for build.
    #[serde(default)]
    pub dry_run: bool,
    /// As for build.
    #[serde(default)]
    pub view: Corner,
    /// As for build.
    pub label: Option<Label>,
    /// As for set_blocks.
    pub operation_id: Option<OperationId>,
    /// Of both the source and the result.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
}

impl Action for CopyBlocks {
    type Output = BuildReport;
    const NAME: &str = "copy_blocks";
    const PERMISSION: Permission = Permission::EditWorld;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Post, "/api/blocks/copy", "Copy or move a box, or place a blueprint").json(),
    );
    const FORM: Option<Form<Self>> = Some(
        Form::with_reader("/forms/blocks/copy", Self::from_form, |report| {
            Ok(Notice::Built(Box::new(report)))
        })
        .remembering(&["to", "dimension", "rotation", "mirror", "skip_air", "swap"]),
    );
    const TOOL: Option<Tool<Self>> =
        Some(Tool::<Self>::with_writer(COPY_BLOCKS, BuildReport::into_content).destructive());

    fn audit(&self) -> Audit {
        let source = match (&self.blueprint, self.pos1.zip(self.pos2)) {
            (Some(name), _) => format!("the blueprint {name}"),
            (None, corners) => {
                corners.map(|(pos1, pos2)| format!("{pos1} to {pos2}")).unwrap_or_default()
            }
        };
        Audit::Change(format!(
            "{source} to {} in {}{}",
            self.to,
            self.dimension,
            if self.is_move { ", as a move" } else { "" }
        ))
    }

    fn outcome(report: &BuildReport) -> (Outcome, String) {
        report.edit.for_audit()
    }
}

const COPY_BLOCKS: &str = "Copies, moves, turns or mirrors a box, or places a blueprint, as one edit. Contents \
        come along, and stairs, doors and redstone are turned too. Entities stay. Include the roof's overhang \
        in the box: the \"area\" that build gave fits.";

impl CopyBlocks {
    fn from_form(mut fields: Fields) -> Result<Self> {
        let pair = |pair: &str| {
            let wrong = || {
                Error::invalid("Write each like grass=short_grass, with spaces between them.")
                    .in_field("swap")
            };
            pair.trim_end_matches(',')
                .split_once('=')
                .map(|(old, new)| (old.to_owned(), new.to_owned()))
                .ok_or_else(wrong)
        };
        let swap = fields.take("swap").split_whitespace().map(pair).collect::<Result<_>>()?;
        Ok(Self { swap, ..fields.read()? })
    }
}

impl BuildReport {
    fn into_content(mut self) -> Result<Vec<Content>> {
        let picture = self.picture.take().map(|png| Content::Png(png.0));
        Ok([Content::Text(to_json(&self)?)].into_iter().chain(picture).collect())
    }
}

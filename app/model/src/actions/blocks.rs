//! The ways to look at blocks. A field's doc comment is what a model reads about that argument.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::{Get, Post};
use crate::action::{Action, ApiResponse, Audit, Content, Route, Tool};
use crate::{
    BackupId, BlockDetail, BlockFormat, BlockPos, Corner, DimensionId, Found, OperationId,
    Permission, Placements, Source, View, Watched,
};

fn number<const N: u32>() -> u32 {
    N
}

/// The arguments of `get_blocks`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetBlocks {
    /// One corner of the box, as [x, y, z]. Included.
    pub pos1: BlockPos,
    /// The opposite corner. Included; the order does not matter.
    pub pos2: BlockPos,
    /// How many samples to take: at most 1001, or 101 by stepping, or 8 from saved regions.
    #[serde(default = "number::<1>")]
    #[schemars(range(min = 1))]
    pub count: u32,
    /// Game ticks (50 ms) between samples. A call lasts at most 1000.
    #[serde(default)]
    pub interval: u32,
    /// Also list the entities in the box, never players. json only. It makes the game save.
    #[serde(default)]
    pub include_entities: bool,
    /// json has block properties. grid is a map of each layer, and about five times shorter. circuit lists only redstone parts, with direction, delay and power.
    #[serde(default)]
    pub format: BlockFormat,
    /// Such as minecraft:the_nether or minecraft:the_end.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
    /// auto takes the best available. live never makes the game save its blocks. stepping is exact, and freezes the game.
    #[serde(default)]
    pub source: Source,
    /// Read this backup, and not the world as it is. list_backups gives the ids.
    pub backup: Option<BackupId>,
}

impl Action for GetBlocks {
    /// The blocks, and then the note on where they came from.
    type Output = [String; 2];
    const NAME: &str = "get_blocks";
    const PERMISSION: Permission = Permission::ReadWorld;
    const TOOL: Option<Tool<Self>> =
        Some(Tool::<Self>::with_writer(GET_BLOCKS, |texts| Ok(texts.map(Content::Text).into())));

    fn audit(&self) -> Audit {
        let Self { pos1, pos2, dimension, count, .. } = self;
        Audit::Read(format!("{pos1} to {pos2} in {dimension}, count {count}"))
    }
}

const GET_BLOCKS: &str = "Reads the blocks in a box of the Minecraft world.\n\n\
        json gives an array with one element for each sample. A sample lists [id, [x, y, z], \
        properties] for every block but air; with include_entities it is {\"blocks\", \"entities\"}. \
        grid gives a table for each y, with rows z and columns x, and a legend.\n\n\
        The second text item says where the data came from, how old it is, each sample's game tick, and \
        what is unknown. Read it: unknown blocks are missing from json but are not air.\n\n\
        A result that is too long is refused, with a box that fits. About 1,000 solid blocks fit as \
        json, and 16 by 16 by 16 as a grid. To see what changes over time, watch_blocks is far shorter.";

/// The arguments of `watch_blocks`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WatchBlocks {
    /// One corner of the box, as [x, y, z]. Keep the box tight around the circuit.
    pub pos1: BlockPos,
    /// The opposite corner.
    pub pos2: BlockPos,
    /// How many game ticks (50 ms) to watch for: at most 1000, or 100 by stepping.
    #[serde(default = "number::<20>")]
    #[schemars(range(min = 1))]
    pub ticks: u32,
    /// Up to 16 blocks to place once watching has begun, as for set_blocks:
    /// [["minecraft:redstone_block", [8, 70, 8], {}]]. They stay, as an edit that can be undone.
    pub trigger: Option<Placements>,
    /// Any text of your own. A repeated call with the same one does not place the trigger again.
    pub operation_id: Option<OperationId>,
    /// Such as minecraft:the_nether.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
    /// auto takes the best available. live never makes the game save its blocks. stepping is exact, and freezes the game.
    #[serde(default)]
    pub source: Source,
}

impl Action for WatchBlocks {
    type Output = Watched;
    const NAME: &str = "watch_blocks";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/blocks/watch", "What changes in a box, tick by tick").json());
    const TOOL: Option<Tool<Self>> = Some(Tool::new(WATCH_BLOCKS).destructive());

    fn permission(&self) -> Permission {
        if self.trigger.is_some() { Permission::EditWorld } else { Self::PERMISSION }
    }

    fn audit(&self) -> Audit {
        let Self { pos1, pos2, dimension, ticks, .. } = self;
        let detail = format!("{pos1} to {pos2} in {dimension}, {ticks} ticks");
        match self.trigger {
            Some(_) => Audit::Change(detail + ", after a trigger"),
            None => Audit::Read(detail),
        }
    }
}

const WATCH_BLOCKS: &str = "Watches a box for some game ticks, and gives only what changes. Use it \
        to debug redstone. Without a trigger it changes nothing.\n\n\
        Each change is {\"tick\", \"pos\", \"from\", \"to\"}, with tick counted from the trigger, or else \
        from the first sample, and with only the properties that differ. One redstone tick is two game \
        ticks.\n\n\
        A trigger places blocks after the first sample, so that nothing is missed. Place a \
        minecraft:redstone_block beside the input: a lever or a button that is set to powered does not \
        update all that a player's click would. The trigger stays until you call undo_edit with its \
        edit_id, or set air there, which can be the next trigger.\n\n\
        Redstone parts are checked at every tick, and other blocks within 10 ticks. A pulse can hide in \
        the \"missed_ticks\" of a busy server. Read \"note\" too. A frozen or paused game, or a chunk that is \
        not loaded, is an error rather than a circuit that stands still.";

/// The arguments of `find_blocks`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindBlocks {
    /// One corner of the box to search, as [x, y, z].
    pub pos1: BlockPos,
    /// The opposite corner.
    pub pos2: BlockPos,
    /// An id, in which * stands for any text, and optionally properties: "lever", "*_ore",
    /// "repeater[powered=true]". Several can be joined with |. "*" counts everything but air.
    pub pattern: String,
    /// How many of the matches to list, at most 10000. All are counted.
    #[serde(default = "number::<50>")]
    pub limit: u32,
    /// Such as minecraft:the_nether.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
    /// Read this backup, and not the world as it is. list_backups gives the ids.
    pub backup: Option<BackupId>,
}

impl Action for FindBlocks {
    type Output = Found;
    const NAME: &str = "find_blocks";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/blocks/find", "The blocks that match a pattern").json());
    const TOOL: Option<Tool<Self>> = Some(Tool::new(FIND_BLOCKS));

    fn audit(&self) -> Audit {
        let Self { pos1, pos2, pattern, dimension, .. } = self;
        Audit::Read(format!("{pattern}, {pos1} to {pos2} in {dimension}"))
    }
}

const FIND_BLOCKS: &str = "Counts the blocks in a box that match an id or a pattern, and lists the \
        first of them as get_blocks would. The box can hold up to 4,194,304 blocks, so use this to find \
        a circuit before you read it. \"note\" names any chunk that could not be searched.";

/// The arguments of `get_block_data`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetBlockData {
    /// The block, as [x, y, z].
    pub pos: BlockPos,
    /// Such as minecraft:the_nether.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
    /// Read this backup, and not the world as it is. list_backups gives the ids.
    pub backup: Option<BackupId>,
}

impl Action for GetBlockData {
    type Output = BlockDetail;
    const NAME: &str = "get_block_data";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/blocks/data", "One block, with its contents").json());
    const TOOL: Option<Tool<Self>> = Some(Tool::new(GET_BLOCK_DATA));

    fn audit(&self) -> Audit {
        Audit::Read(format!("{} in {}", self.pos, self.dimension))
    }
}

const GET_BLOCK_DATA: &str = "Gives one block with its data: the Items of a chest, a hopper or a \
        furnace, the text of a sign, or a comparator's OutputSignal. \"data\" is null for a block that \
        has none.";

/// The arguments of `render_blocks`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RenderBlocks {
    /// One corner of the box, as [x, y, z]. It can be up to 256 blocks along each side.
    pub pos1: BlockPos,
    /// The opposite corner. Lower its y to take the roof off.
    pub pos2: BlockPos,
    /// isometric shows shape. top is a map, with north up.
    #[serde(default)]
    pub view: View,
    /// The corner that an isometric view looks from.
    #[serde(default)]
    pub from: Corner,
    /// Such as minecraft:the_nether.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
    /// Read this backup, and not the world as it is. list_backups gives the ids.
    pub backup: Option<BackupId>,
}

/// A picture of some blocks.
pub struct Rendering {
    /// The image.
    pub png: Vec<u8>,
    /// How to read it, and where the blocks came from.
    pub note: String,
}

impl Action for RenderBlocks {
    type Output = Rendering;
    const NAME: &str = "render_blocks";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Post, "/api/blocks/render", "A box, as a PNG")
            .media("image/png", |Rendering { png, note }| {
                Ok(ApiResponse::new(png).header(note_header(&note)))
            }),
    );
    const TOOL: Option<Tool<Self>> =
        Some(Tool::with_writer(RENDER_BLOCKS, |Rendering { png, note }| {
            Ok(vec![Content::Png(png), Content::Text(note)])
        }));

    fn audit(&self) -> Audit {
        let Self { pos1, pos2, dimension, view, .. } = self;
        Audit::Read(format!("{pos1} to {pos2} in {dimension}, {view}"))
    }
}

const RENDER_BLOCKS: &str = "Draws a box as a PNG in flat colours with labelled axes, isometric or from above, to check \
        the shape of a build. Stairs, slabs, doors and redstone parts show their direction. For exact positions and properties use get_blocks.";

/// The note on a read, as a header. It is cut, because proxies refuse headers that pass 4 KiB.
pub fn note_header(note: &str) -> (&'static str, String) {
    let note = note.replace('\n', " ").replace(|c| !matches!(c, ' '..='~'), "?");
    ("x-blockdeck-note", note.chars().take(2500).collect())
}

/// Lists the game's three dimensions, and every other that has saved regions.
#[derive(Deserialize, JsonSchema)]
pub struct ListDimensions {}

impl Action for ListDimensions {
    type Output = Vec<DimensionId>;
    const NAME: &str = "dimension.list";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/dimensions", "The world's dimensions").list("dimensions"));
}

//! The boxes that the inspector reads, and keeps for a while.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::action::Method::Get;
use crate::action::{Action, ApiResponse, Audit, Fields, Form, ReadFields, Route};
use crate::scene::Scene;
use crate::{
    BlockBox, BlockPos, Bounds, Corner, Error, GetBlocks, Notice, Permission, Result, SnapshotId,
    Source, WatchBlocks, WorldView,
};

/// Reads a box, and keeps it for a while.
pub struct TakeSnapshot {
    /// The box.
    pub place: SnapshotPlace,
    /// For how many ticks to follow its signals first, and from which source.
    pub watch: Option<(u32, Source)>,
}

/// Where a snapshot is taken.
pub enum SnapshotPlace {
    /// Between two corners.
    Box(Bounds),
    /// Around the online player of this name.
    AroundPlayer(String),
}

impl Action for TakeSnapshot {
    type Output = (SnapshotId, Bounds);
    const NAME: &str = "snapshot.take";
    const PERMISSION: Permission = Permission::ReadWorld;
    const FORM: Option<Form<Self>> = Some(
        Form::with_reader(
            "/forms/world",
            Self::from_form,
            |(SnapshotId(id), Bounds { pos1, pos2, dimension })| {
                // With the box in its address, the page can read it again once this reading is gone.
                let place = [
                    ("pos1", pos1.spaced()),
                    ("pos2", pos2.spaced()),
                    ("dimension", dimension.to_string()),
                ];
                Ok(Notice::Redirect(format!(
                    "/world?view={id}&{}",
                    serde_urlencoded::to_string(place).unwrap_or_default()
                )))
            },
        )
        .remembering(&["pos1", "pos2", "dimension"]),
    );

    fn audit(&self) -> Audit {
        Audit::Read(match &self.place {
            SnapshotPlace::Box(bounds) => bounds.to_string(),
            SnapshotPlace::AroundPlayer(name) => format!("around {name}"),
        })
    }

    fn audit_name(&self) -> String {
        if self.watch.is_some() { WatchBlocks::NAME } else { GetBlocks::NAME }.to_owned()
    }
}

impl TakeSnapshot {
    /// How far it reaches around a player or a single position.
    pub const SURROUNDINGS: [i32; 3] = [10, 5, 10];

    /// The most blocks along each side.
    pub const MAX_SIDE: usize = 64;

    /// The most ticks that it watches.
    pub const MAX_TICKS: u32 = 200;

    fn from_form(mut fields: Fields) -> Result<Self> {
        #[derive(Deserialize)]
        struct Choice {
            player: Option<String>,
            ticks: Option<u32>,
            #[serde(default)]
            source: Source,
        }

        let Choice { player, ticks, source } = fields.read()?;
        if !fields.0.contains_key("pos2")
            && let Some(pos) = fields.take_optional::<BlockPos>("pos1")?
        {
            let area = BlockBox::between(pos, pos).grown(Self::SURROUNDINGS);
            fields
                .0
                .extend([("pos1".into(), area.min.spaced()), ("pos2".into(), area.max.spaced())]);
        }
        let place = match (player, Bounds::from_form(&mut fields)?) {
            (Some(name), _) => SnapshotPlace::AroundPlayer(name),
            (None, Some(bounds)) => SnapshotPlace::Box(bounds),
            (None, None) => {
                return Err(Error::invalid(
                    "Fill in one position or two corners, or pick a player.",
                ));
            }
        };
        Ok(Self { place, watch: ticks.map(|ticks| (ticks, source)) })
    }
}

/// Asks for one layer of a snapshot.
pub struct ViewSnapshot {
    /// The snapshot.
    pub id: SnapshotId,
    /// The layer. Without one, the highest that holds anything.
    pub y: Option<i32>,
    /// A block to inspect.
    pub chosen: Option<BlockPos>,
}

impl Action for ViewSnapshot {
    type Output = WorldView;
    const NAME: &str = "snapshot.view";
    const PERMISSION: Permission = Permission::ReadWorld;
}

/// Asks for an isometric picture of a snapshot, as a PNG.
#[derive(Deserialize, JsonSchema)]
pub struct DrawSnapshot {
    /// The snapshot.
    pub id: SnapshotId,
    /// The highest layer to draw.
    pub y: i32,
    /// The corner to look from.
    #[serde(default)]
    pub from: Corner,
}

impl Action for DrawSnapshot {
    type Output = Vec<u8>;
    const NAME: &str = "snapshot.draw";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Get, "/api/snapshots/{id}", "A reading of the World page, as a PNG")
            .media("image/png", |png| Ok(ApiResponse::new(png))),
    );
}

/// Asks for the shapes in a snapshot, and for how they change.
#[derive(Deserialize, JsonSchema)]
pub struct GetScene {
    /// The snapshot.
    pub id: SnapshotId,
}

impl Action for GetScene {
    type Output = Scene;
    const NAME: &str = "snapshot.scene";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(
            Get,
            "/api/snapshots/{id}/scene",
            "A reading of the inspector, as coloured boxes",
        )
        .json(),
    );
}

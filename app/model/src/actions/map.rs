//! The map.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::{Get, Post};
use crate::action::{Action, ApiResponse, Audit, Form, Route};
use crate::{
    BackupId, BlockPos, DimensionId, MapColumn, MapMarkers, Notice, Outcome, Permission,
    PlayerName, Reply,
};

/// Names a tile's picture, and is 0 while that is unfinished.
pub const TILE_VERSION_HEADER: &str = "x-blockdeck-version";

/// Asks for one tile of the map, as a PNG of 512 pixels a side.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct GetMapTile {
    /// Such as minecraft:the_nether.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
    /// At 0 a pixel is a block, and a tile is a region. Each further zoom, up to 6, halves the scale.
    #[serde(default)]
    pub zoom: u8,
    /// Counts tiles to the east.
    pub x: i32,
    /// Counts tiles to the south.
    pub z: i32,
    /// Draw this backup, and not the world as it is.
    pub backup: Option<BackupId>,
    /// Draw only marks for what has changed since this backup.
    pub since: Option<BackupId>,
    /// Give what is drawn after a moment. The next request goes on from there.
    #[serde(default)]
    pub partial: bool,
    /// The version that the caller has. If that is current, the body is empty.
    pub known: Option<u64>,
}

/// A tile's picture.
pub struct MapTile {
    /// The image.
    pub png: Vec<u8>,
    /// Changes with it, and is 0 while it is unfinished.
    pub version: u64,
}

impl Action for GetMapTile {
    type Output = MapTile;
    const NAME: &str = "map.tile";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/map/tile", "A tile of the map, as a PNG").media(
            "image/png",
            |MapTile { png, version }| {
                Ok(ApiResponse::new(png).header((TILE_VERSION_HEADER, version.to_string())))
            },
        ));
}

/// Asks what the map shows at one place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetMapColumn {
    /// Such as minecraft:the_nether.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
    /// A block's x.
    pub x: i32,
    /// A block's z.
    pub z: i32,
    /// Look into this backup, and not the world as it is.
    pub backup: Option<BackupId>,
}

impl Action for GetMapColumn {
    type Output = MapColumn;
    const NAME: &str = "map.column";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Get, "/api/map/column", "The highest block and the biome at one place").json(),
    );
}

/// Asks for the map's markers. The panel follows players and chunks only while someone asks, so the
/// first answer can lack them.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct GetMapMarkers {
    /// Such as minecraft:the_nether.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
    /// Also give the players who are offline.
    #[serde(default)]
    pub offline: bool,
}

impl Action for GetMapMarkers {
    type Output = MapMarkers;
    const NAME: &str = "map.markers";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Get, "/api/map/markers", "The players, the spawn and the forced chunks").json(),
    );
}

/// Moves a player to the nearest place where they can stand unharmed.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TeleportSafely {
    /// Who is moved.
    pub player: PlayerName,
    /// The place to look around.
    pub pos: BlockPos,
    /// Such as minecraft:the_nether.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
}

impl Action for TeleportSafely {
    type Output = Reply;
    const NAME: &str = "map.teleport";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Post, "/api/map/teleport", "Move a player to a safe spot near a place").json(),
    );
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/map/teleport", Notice::reply));

    fn audit(&self) -> Audit {
        Audit::Change(format!("{} to {} in {}", self.player, self.pos, self.dimension))
    }

    fn outcome(reply: &Reply) -> (Outcome, String) {
        reply.for_audit()
    }
}

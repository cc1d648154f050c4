//! What the map shows besides its pictures.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{BlockPos, DimensionId, UnixTime};

/// At this zoom, a pixel stands for 64 blocks a side.
pub const MAX_ZOOM: u8 = 6;

/// The ground at one x and z, as last saved.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct MapColumn {
    /// The height of the highest block, or of the water over it. A column of air has none.
    pub y: Option<i32>,
    /// That block's id.
    pub block: String,
    /// How much water is over it.
    pub water_depth: u8,
    /// The biome's id.
    pub biome: String,
    /// When the game wrote its chunk.
    pub saved_at: UnixTime,
}

/// The things on the map that are no blocks.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct MapMarkers {
    /// The players, in all dimensions.
    pub players: Vec<MapPlayer>,
    /// Where new players appear, if that is in this dimension.
    pub spawn: Option<BlockPos>,
    /// The x and z of each force-loaded chunk.
    pub forced_chunks: Vec<[i32; 2]>,
    /// The middle of the region that is nearest to the spawn, unless the spawn's own is saved.
    pub explored: Option<[i32; 2]>,
}

/// A player's place.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct MapPlayer {
    /// Their name, or else their UUID.
    pub name: String,
    /// Their UUID.
    pub uuid: Option<String>,
    /// Whether they are online. If not, the place is where they left.
    pub online: bool,
    /// The block that their feet are in.
    pub pos: BlockPos,
    /// The dimension that it is in.
    pub dimension: DimensionId,
}

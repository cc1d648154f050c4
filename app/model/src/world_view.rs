//! What the inspector shows.

use serde::{Deserialize, Serialize};

use crate::{BlockBox, BlockDetail, BlockPos, BlockState, DimensionId};

/// Names a box that the panel has read and keeps for a while, so that looking around in it does
/// not make the game save again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct SnapshotId(pub u32);

/// One layer of a snapshot.
#[derive(Debug, Clone)]
pub struct WorldView {
    /// The snapshot.
    pub id: SnapshotId,
    /// Its box.
    pub area: BlockBox,
    /// Where that is.
    pub dimension: DimensionId,
    /// When it was taken.
    pub taken_at: crate::UnixTime,
    /// Where the data came from, and what is missing from it.
    pub note: String,
    /// Why some of it may not be as the game has it, if that is so.
    pub doubt: Option<String>,
    /// The layer's height.
    pub y: i32,
    /// Its blocks but for air.
    pub tiles: Vec<Tile>,
    /// The block that is being inspected.
    pub chosen: Option<BlockDetail>,
    /// The stacks in that block.
    pub stacks: Vec<crate::SlotItem>,
    /// Its words, if it is a sign.
    pub sign: Vec<String>,
    /// The signals over time, if the box was watched.
    pub timeline: Option<Timeline>,
}

/// One block of a layer.
#[derive(Debug, Clone)]
pub struct Tile {
    /// Where it is.
    pub pos: BlockPos,
    /// What it is, unless its chunk is unknown.
    pub state: Option<BlockState>,
    /// As `0xRRGGBB`.
    pub colour: u32,
}

/// The signal levels of a circuit over time.
#[derive(Debug, Clone, Default)]
pub struct Timeline {
    /// The tick of each sample, counted from the first.
    pub ticks: Vec<u64>,
    /// The parts, those that change first.
    pub traces: Vec<Trace>,
    /// How many further parts there are.
    pub omitted: usize,
    /// Every change of a block, in order.
    pub changes: Vec<crate::BlockChange>,
}

/// One part of a circuit.
#[derive(Debug, Clone)]
pub struct Trace {
    /// Where it is.
    pub pos: BlockPos,
    /// What it is.
    pub name: String,
    /// Its level in each sample, from 0 to 15.
    pub levels: Vec<u8>,
}

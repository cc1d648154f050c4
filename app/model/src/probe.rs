//! What the panel and a probe say to each other.

use serde::{Deserialize, Serialize};

use crate::{BlockBox, BlockPos, BlockState, DimensionId};

/// An order for a probe. Each ends the one before.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ProbeOrder {
    /// Take samples.
    Sample {
        /// What the reports on it carry.
        order: u32,
        /// The dimension to read.
        dimension: DimensionId,
        /// A block of each chunk, all of which must be loaded.
        chunks: Vec<BlockPos>,
        /// The boxes that make up one sample.
        pieces: Vec<BlockBox>,
        /// How many samples.
        count: u32,
        /// The least ticks between two.
        interval: u32,
    },
    /// Take no more.
    Stop,
}

/// One message of a probe. The panel cannot check what it says.
#[derive(Debug, Clone, Deserialize)]
pub struct ProbeReport {
    /// The order that it answers.
    pub order: u32,
    /// What it says.
    #[serde(flatten)]
    pub message: ProbeMessage,
}

/// What a probe can say.
#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ProbeMessage {
    /// More entries for the order's palette.
    States {
        /// The place of the first of them, from 0.
        first: usize,
        /// The entries.
        states: Vec<BlockState>,
    },
    /// The next piece of a sample, x fastest, then z, then y.
    Piece {
        /// Pairs of numbers: a place in the palette, and for how many blocks it holds.
        runs: String,
    },
    /// All pieces of a sample have been sent.
    Sampled {
        /// The game tick before the first piece was read.
        tick: u64,
        /// The game tick after the last.
        last_tick: u64,
    },
    /// The order cannot be carried out.
    Problem {
        /// The reason.
        message: String,
    },
}

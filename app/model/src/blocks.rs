//! What a look at blocks can be asked for, and what it finds.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::word_enum;
use crate::{BlockPos, BlockState, EditReport};

word_enum!(
    /// How `get_blocks` writes its result.
    #[derive(Default)]
    BlockFormat, "a format" {
        /// Every block but air, with its properties.
        #[default]
        Json = "json",
        /// One table of symbols for each layer.
        Grid = "grid",
        /// One line for each redstone part.
        Circuit = "circuit",
    }
);

word_enum!(
    /// Where samples come from.
    #[derive(Default)]
    Source, "a source" {
        /// The best that is available.
        #[default]
        Auto = "auto",
        /// A paired command computer.
        Probe = "probe",
        /// The running game, which is asked to confirm the saved regions block by block.
        Live = "live",
        /// The same, with the game frozen and stepped between samples.
        Stepping = "stepping",
        /// The saved regions.
        Saved = "saved",
    }
);

/// What changed while a box was watched.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Watched {
    /// The game tick that counts as 0: that of the trigger, or else of the first sample.
    pub start_tick: u64,
    /// For how many ticks after it the box was watched.
    pub ticks: i64,
    /// In order of time.
    pub changes: Vec<BlockChange>,
    /// The ticks at which the box was not seen. What changed then is given with a later tick.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missed_ticks: Vec<i64>,
    /// The edit that placed the trigger.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trigger: Option<EditReport>,
    /// Where the samples came from, and what they may have missed.
    pub note: String,
}

/// One block that differs from the sample before. If its id is the same, only the properties that
/// differ are given.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct BlockChange {
    /// When it was seen, counted from the start tick.
    pub tick: i64,
    /// The position of the block.
    pub pos: BlockPos,
    /// What was there.
    pub from: BlockState,
    /// What is there now.
    pub to: BlockState,
}

/// The blocks that match a pattern.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Found {
    /// How many there are.
    pub total: usize,
    /// How many of each id.
    pub counts: BTreeMap<String, usize>,
    /// The first of them, as `get_blocks` gives them.
    pub blocks: Vec<(String, BlockPos, crate::Properties)>,
    /// Where the data came from, and what is missing from it.
    pub note: String,
}

/// One block, with all that the game keeps of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BlockDetail {
    /// Where it is.
    pub pos: BlockPos,
    /// Its id and properties.
    pub block: BlockState,
    /// The data of its block entity, if it has one.
    pub data: Option<serde_json::Value>,
    /// Where that came from.
    pub note: String,
}

word_enum!(
    /// From where a picture is taken.
    #[derive(Default)]
    View, "a view" {
        /// From above one corner.
        #[default]
        Isometric = "isometric",
        /// Straight down, with north at the top.
        Top = "top",
    }
);

word_enum!(
    /// A corner of a box, seen from above. They are in clockwise order.
    #[derive(Default)]
    #[expect(missing_docs, reason = "each name says it all")]
    Corner, "a corner" {
        #[default]
        SouthEast = "southeast",
        SouthWest = "southwest",
        NorthWest = "northwest",
        NorthEast = "northeast",
    }
);

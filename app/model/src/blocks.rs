//! The ways to look at blocks. A field's doc comment is what a model reads of that argument.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::word_enum;
use crate::{BlockPos, BlockState, EditReport, OperationId, Placements, ResourceId};

word_enum!(
    /// How `get_blocks` writes its result.
    #[derive(Default)]
    BlockFormat, "a format" {
        /// Every block but air, with its properties.
        #[default]
        Json = "json",
        /// One table of symbols for each layer.
        Grid = "grid",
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
        /// The saved regions, with the game frozen and stepped between samples.
        Stepping = "stepping",
        /// The saved regions.
        Saved = "saved",
    }
);

/// The arguments of `get_blocks`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetBlocks {
    /// One corner of the box, as [x, y, z]. Included.
    pub pos1: BlockPos,
    /// The opposite corner. Included; the order does not matter.
    pub pos2: BlockPos,
    /// How many samples to take: at most 8 from saved regions, 101 by stepping, 1001 by probe.
    #[serde(default = "number::<1>")]
    #[schemars(range(min = 1))]
    pub count: u32,
    /// Game ticks (50 ms) between samples. A call lasts at most 1000.
    #[serde(default)]
    pub interval: u32,
    /// Also list the entities in the box, never players. json only.
    #[serde(default)]
    pub include_entities: bool,
    /// json has block properties. grid is a map of each layer, and about five times shorter.
    #[serde(default)]
    pub format: BlockFormat,
    /// Such as minecraft:the_nether or minecraft:the_end.
    #[serde(default = "ResourceId::overworld")]
    pub dimension: ResourceId,
    /// auto takes the best available. probe is live. stepping is exact, and freezes the game.
    #[serde(default)]
    pub source: Source,
}

fn number<const N: u32>() -> u32 {
    N
}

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
    #[serde(default = "ResourceId::overworld")]
    pub dimension: ResourceId,
    /// auto takes the best available. probe is live. stepping is exact, and freezes the game.
    #[serde(default)]
    pub source: Source,
}

/// What changed while a box was watched.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Watched {
    /// The game tick that counts as 0: that of the trigger, or else of the first sample.
    pub start_tick: u64,
    /// For how many ticks after it the box was watched.
    pub ticks: i64,
    /// In order of time.
    pub changes: Vec<BlockChange>,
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
    /// Where.
    pub pos: BlockPos,
    /// What was there.
    pub from: BlockState,
    /// What is there now.
    pub to: BlockState,
}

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
    #[serde(default = "ResourceId::overworld")]
    pub dimension: ResourceId,
}

/// The blocks that match a pattern.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Found {
    /// How many there are.
    pub total: usize,
    /// How many of each id.
    pub counts: BTreeMap<String, usize>,
    /// The first of them, as `get_blocks` gives them.
    pub blocks: Vec<(String, BlockPos, BTreeMap<String, String>)>,
    /// Where the data came from, and what is missing from it.
    pub note: String,
}

/// The arguments of `get_block_data`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetBlockData {
    /// The block, as [x, y, z].
    pub pos: BlockPos,
    /// Such as minecraft:the_nether.
    #[serde(default = "ResourceId::overworld")]
    pub dimension: ResourceId,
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
    #[serde(default = "ResourceId::overworld")]
    pub dimension: ResourceId,
}

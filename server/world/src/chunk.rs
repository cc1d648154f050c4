//! The blocks of one chunk, as saved since 1.18.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io;

use fastnbt::LongArray;
use serde::Deserialize;

/// The first data version with today's chunk layout, a snapshot of 1.18.
const OLDEST_DATA_VERSION: i32 = 2844;

const BLOCKS_PER_SECTION: usize = 16 * 16 * 16;

/// A column of 16 by 16 blocks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ChunkPos {
    /// A block's x, divided by 16.
    pub x: i32,
    /// A block's z, divided by 16.
    pub z: i32,
}

impl Display for ChunkPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (x, z) = (self.x * 16, self.z * 16);
        write!(f, "chunk [{}, {}] (x {x}..{}, z {z}..{})", self.x, self.z, x + 15, z + 15)
    }
}

/// Why nothing can be said about a chunk.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unknown {
    /// The game has never saved it.
    #[error("has never been saved")]
    Absent,
    /// The game has begun to generate it, and not finished.
    #[error("is not fully generated")]
    Unfinished,
    /// It has not been loaded since before 1.18.
    #[error("was saved before 1.18; load it in the game to convert it")]
    TooOld,
    /// It is damaged, or in a format that this version does not read.
    #[error("cannot be read: {0}")]
    Unreadable(String),
}

impl Unknown {
    pub(crate) fn unreadable(cause: impl Display) -> Self {
        Self::Unreadable(model::shortened(&cause.to_string(), 120))
    }
}

impl From<io::Error> for Unknown {
    fn from(cause: io::Error) -> Self {
        Self::unreadable(cause)
    }
}

impl From<fastnbt::error::Error> for Unknown {
    fn from(cause: fastnbt::error::Error) -> Self {
        Self::unreadable(cause)
    }
}

/// A kind of block, with its properties.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
pub(crate) struct BlockState {
    #[serde(rename = "Name")]
    pub id: String,
    #[serde(rename = "Properties", default)]
    pub properties: BTreeMap<String, String>,
}

impl BlockState {
    pub fn is_air(&self) -> bool {
        matches!(&*self.id, "minecraft:air" | "minecraft:cave_air" | "minecraft:void_air")
    }
}

#[derive(Deserialize)]
struct SavedChunk {
    #[serde(rename = "DataVersion", default)]
    data_version: i32,
    #[serde(rename = "xPos")]
    x: Option<i32>,
    #[serde(rename = "zPos")]
    z: Option<i32>,
    #[serde(rename = "Status", default)]
    status: String,
    sections: Option<Vec<SavedSection>>,
}

#[derive(Deserialize)]
struct SavedSection {
    #[serde(rename = "Y")]
    y: i32,
    /// Absent in a section that holds only light.
    block_states: Option<PackedStates>,
}

#[derive(Deserialize)]
struct PackedStates {
    palette: Vec<BlockState>,
    data: Option<LongArray>,
}

/// A cube of 16 blocks a side.
pub(crate) struct Section {
    /// A block's y, divided by 16.
    pub y: i32,
    pub palette: Vec<BlockState>,
    /// An index into the palette for each block, x fastest, then z, then y.
    pub indices: Vec<u16>,
}

/// Decodes those sections of the chunk at `pos` whose y is `wanted`. One that is absent is air.
pub(crate) fn decode(
    nbt: &[u8],
    pos: ChunkPos,
    wanted: impl Fn(i32) -> bool,
) -> Result<Vec<Section>, Unknown> {
    let chunk: SavedChunk = fastnbt::from_bytes(nbt)?;
    if chunk.data_version < OLDEST_DATA_VERSION {
        return Err(Unknown::TooOld);
    }
    if (chunk.x, chunk.z) != (Some(pos.x), Some(pos.z)) {
        return Err(Unknown::unreadable("another chunk is stored in its place"));
    }
    if !matches!(&*chunk.status, "minecraft:full" | "full") {
        return Err(Unknown::Unfinished);
    }
    let sections = chunk.sections.ok_or_else(|| Unknown::unreadable("it has no sections"))?;
    sections
        .into_iter()
        .filter(|section| wanted(section.y))
        .filter_map(|section| Some((section.y, section.block_states?)))
        .map(|(y, states)| Ok(Section { y, indices: states.unpack()?, palette: states.palette }))
        .collect()
}

impl PackedStates {
    fn unpack(&self) -> Result<Vec<u16>, Unknown> {
        let mismatch = || Unknown::unreadable("its blocks do not match its palette");
        let bits = match self.palette.len() {
            1 => return Ok(vec![0; BLOCKS_PER_SECTION]),
            size @ 2..=BLOCKS_PER_SECTION => size.next_power_of_two().ilog2().max(4) as usize,
            _ => return Err(mismatch()),
        };
        // An index never spans two longs; the bits left over are unused.
        let per_long = 64 / bits;
        let longs = self.data.as_deref().unwrap_or_default();
        if longs.len() != BLOCKS_PER_SECTION.div_ceil(per_long) {
            return Err(mismatch());
        }
        let mask = (1 << bits) - 1;
        let indices: Vec<u16> = longs
            .iter()
            .flat_map(|&long| (0..per_long).map(move |i| (long >> (i * bits) & mask) as u16))
            .take(BLOCKS_PER_SECTION)
            .collect();
        let in_range = indices.iter().all(|&index| usize::from(index) < self.palette.len());
        in_range.then_some(indices).ok_or_else(mismatch)
    }
}

//! The contents of a box at one moment.

mod guess;
mod read;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use model::{BlockBox, BlockPos, BlockState, UnixTime};

pub use self::read::Extras;
use crate::chunk::Cells;
use crate::entity::Entity;
use crate::palette::Cell;
use crate::{BlockData, ChunkPos, Unknown};

/// The one state that every kind of air is read as.
pub(crate) static AIR: LazyLock<Arc<BlockState>> = LazyLock::new(|| Arc::new(BlockState::air()));

/// The contents of a box at one moment.
#[derive(Debug, Clone)]
pub struct Sample {
    area: BlockBox,
    palette: Vec<Arc<BlockState>>,
    /// The box's part of each section that it reaches into, in the order of their positions.
    parts: Vec<Cells>,
    block_entities: HashMap<BlockPos, StoredData>,
    pub(crate) entities: Option<Arc<[Entity]>>,
    /// The chunks whose blocks are unknown.
    pub unknown_blocks: Vec<(ChunkPos, Unknown)>,
    /// The chunks whose entities are missing from the sample, if it lists entities.
    pub unknown_entities: Vec<(ChunkPos, Unknown)>,
    /// The ids whose properties, if they have any, are not known.
    pub unknown_properties: BTreeSet<String>,
    /// The blocks that a live read could not prove, and that are therefore unknown.
    pub unproved: Vec<BlockPos>,
    /// The chunks that were read from disk.
    pub saved_chunks: BTreeMap<ChunkPos, SavedChunk>,
}

/// How a chunk was saved.
#[derive(Debug, Clone)]
pub struct SavedChunk {
    /// When the game wrote it.
    pub at: UnixTime,
    /// The format that it is in.
    pub data_version: i32,
    /// The heights that its sections span.
    pub(crate) heights: RangeInclusive<i32>,
}

/// The data of a block entity.
#[derive(Debug, Clone)]
enum StoredData {
    /// As it is on disk, with its chunk's data version.
    Saved(i32, Box<[u8]>),
    Fetched(BlockData),
}

impl Sample {
    fn of_air(area: BlockBox) -> Self {
        Self {
            area,
            palette: Vec::new(),
            parts: vec![Cells::Uniform(Cell::AIR); sections(area).volume()],
            block_entities: HashMap::new(),
            entities: None,
            unknown_blocks: Vec::new(),
            unknown_entities: Vec::new(),
            unknown_properties: BTreeSet::new(),
            unproved: Vec::new(),
            saved_chunks: BTreeMap::new(),
        }
    }

    /// Makes a sample that does not come from disk. `index_at` returns each block's index in
    /// `palette`.
    pub fn from_fn(
        area: BlockBox,
        palette: Vec<Arc<BlockState>>,
        index_at: impl Fn(BlockPos) -> u32,
    ) -> Self {
        let cell = |index: u32| match palette.get(index as usize) {
            Some(state) if state.is_air() => Cell::AIR,
            Some(_) => Cell(index),
            None => Cell::UNKNOWN,
        };
        let part = |section| {
            Cells::Mixed(part_in(area, section).positions().map(&index_at).map(cell).collect())
        };
        let parts = sections(area).positions().map(part).collect();
        Self { palette, parts, ..Self::of_air(area) }
    }

    /// The box that the sample covers.
    pub fn area(&self) -> BlockBox {
        self.area
    }

    /// When the game last wrote any of the known chunks, if they were read from disk.
    pub fn saved_at(&self) -> Option<UnixTime> {
        self.saved_chunks.values().map(|chunk| chunk.at).max()
    }

    /// Whether the sample includes entities.
    pub fn has_entities(&self) -> bool {
        self.entities.is_some()
    }

    /// The block at `pos`, or `None` if that is unknown or outside the box.
    pub fn block(&self, pos: BlockPos) -> Option<&Arc<BlockState>> {
        if !self.area.holds(pos) {
            return None;
        }
        let section = section_of(pos);
        let cells = &self.parts[sections(self.area).index_of(section)];
        self.state(match cells {
            Cells::Uniform(cell) => *cell,
            _ => cells.get(part_in(self.area, section).index_of(pos)),
        })
    }

    fn state(&self, cell: Cell) -> Option<&Arc<BlockState>> {
        if cell == Cell::AIR { Some(&AIR) } else { self.palette.get(cell.0 as usize) }
    }

    /// The data of the block at `pos`, if it has any and the sample was read with block data.
    pub fn data(&self, pos: BlockPos) -> Result<Option<BlockData>, Unknown> {
        let decode = |stored: &StoredData| match stored {
            StoredData::Saved(data_version, compound) => BlockData::decode(compound, *data_version),
            StoredData::Fetched(data) => Ok(data.clone()),
        };
        self.block_entities.get(&pos).map(decode).transpose()
    }

    /// How many blocks there are of each state, air included. A state can come more than once.
    pub fn count_states(&self) -> impl Iterator<Item = (&BlockState, usize)> {
        // The last count is for air, and the one before it for unknown blocks.
        let mut counts = vec![0; self.palette.len() + 2];
        let slot =
            |cell: Cell| (cell.0 as usize).min(self.palette.len()) + usize::from(cell == Cell::AIR);
        for (section, part) in sections(self.area).positions().zip(&self.parts) {
            let volume = part_in(self.area, section).volume();
            part.count(volume, |cell, count| counts[slot(cell)] += count);
        }
        let air = (&**AIR, counts[slot(Cell::AIR)]);
        let solid = self.palette.iter().map(Arc::as_ref).zip(counts);
        solid.chain([air]).filter(|&(_, count)| count > 0)
    }

    /// Each block whose state is `wanted`, a section at a time.
    pub fn blocks_where(
        &self,
        wanted: impl Fn(&BlockState) -> bool,
    ) -> impl Iterator<Item = (BlockPos, &Arc<BlockState>)> {
        let wants_air = wanted(&AIR);
        let wants: Vec<_> = self.palette.iter().map(|state| wanted(state)).collect();
        let cells = sections(self.area).positions().zip(&self.parts).flat_map(|(section, part)| {
            let positions = part_in(self.area, section).positions();
            positions.enumerate().map(move |(place, pos)| (pos, part.get(place)))
        });
        cells
            .filter(move |(_, cell)| wants.get(cell.0 as usize).copied().unwrap_or(wants_air))
            .filter_map(|(pos, cell)| Some((pos, self.state(cell)?)))
    }

    /// Each block that is known in both samples, and differs: where, before and after.
    pub fn changes_since<'a>(
        &'a self,
        earlier: &'a Self,
    ) -> impl Iterator<Item = (BlockPos, &'a BlockState, &'a BlockState)> {
        self.area.positions().filter_map(|pos| {
            let (before, after) = (earlier.block(pos)?, self.block(pos)?);
            (before != after).then_some((pos, &**before, &**after))
        })
    }
}

fn section_of(pos: BlockPos) -> BlockPos {
    BlockPos { x: pos.x >> 4, y: pos.y >> 4, z: pos.z >> 4 }
}

/// The sections that `area` reaches into, as a box in which each counts as one block.
fn sections(area: BlockBox) -> BlockBox {
    BlockBox { min: section_of(area.min), max: section_of(area.max) }
}

/// The part of `area` that lies in `section`.
fn part_in(area: BlockBox, section: BlockPos) -> BlockBox {
    let first = BlockPos { x: section.x * 16, y: section.y * 16, z: section.z * 16 };
    BlockBox {
        min: BlockBox::between(area.min, first).max,
        max: BlockBox::between(area.max, first.plus([15; 3])).min,
    }
}

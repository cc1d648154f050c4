use std::collections::HashMap;
use std::ops::RangeInclusive;

use model::{BlockBox, BlockPos, UnixTime};

use crate::chunk::{self, BlockState, Section};
use crate::entity::{self, Entity};
use crate::region::Regions;
use crate::{ChunkPos, Dimension, Unknown};

/// What is at one position of a sample: air, unknown, or a place in the sample's palette.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Cell(u32);

impl Cell {
    const AIR: Self = Self(u32::MAX);
    const UNKNOWN: Self = Self(u32::MAX - 1);
}

/// What is at one position.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Block<'a> {
    Air,
    Unknown,
    Solid(&'a BlockState),
}

/// The contents of a box at one moment.
#[derive(Debug, Clone)]
pub struct Sample {
    area: BlockBox,
    palette: Vec<BlockState>,
    /// x fastest, then z, then y.
    cells: Vec<Cell>,
    pub(crate) entities: Option<Vec<Entity>>,
    /// The chunks whose blocks are unknown.
    pub unknown_blocks: Vec<(ChunkPos, Unknown)>,
    /// The chunks whose entities are missing from the sample, if it lists entities.
    pub unknown_entities: Vec<(ChunkPos, Unknown)>,
    /// When the game last wrote any of the known chunks. `None` means that none is known.
    pub saved_at: Option<UnixTime>,
}

impl Sample {
    /// Reads `area` from disk. The caller bounds its volume: each block takes four bytes.
    pub fn read(dimension: &Dimension, area: BlockBox, with_entities: bool) -> Self {
        let mut sample = Self {
            area,
            palette: Vec::new(),
            cells: vec![Cell::AIR; area.volume()],
            entities: None,
            unknown_blocks: Vec::new(),
            unknown_entities: Vec::new(),
            saved_at: None,
        };
        sample.read_blocks(Regions::new(dimension.blocks_dir()));
        if with_entities {
            sample.read_entities(Regions::new(dimension.entities_dir()));
        }
        sample
    }

    /// The block at `pos`, which must be inside the sample's box.
    pub(crate) fn block(&self, pos: BlockPos) -> Block<'_> {
        match self.cells[self.offset(pos)] {
            Cell::AIR => Block::Air,
            Cell::UNKNOWN => Block::Unknown,
            Cell(index) => Block::Solid(&self.palette[index as usize]),
        }
    }

    fn read_blocks(&mut self, mut regions: Regions) {
        let BlockBox { min, max } = self.area;
        let heights = min.y >> 4..=max.y >> 4;
        let mut known_states = HashMap::new();
        for pos in chunks(self.area, 0) {
            match regions.read(pos, |nbt| chunk::decode(nbt, pos, |y| heights.contains(&y))) {
                Ok((sections, saved_at)) => {
                    self.saved_at = self.saved_at.max(Some(saved_at));
                    for section in sections {
                        self.copy_section(pos, section, &mut known_states);
                    }
                }
                Err(why) => {
                    self.fill(pos, min.y..=max.y, |_| Cell::UNKNOWN);
                    self.unknown_blocks.push((pos, why));
                }
            }
        }
    }

    fn copy_section(
        &mut self,
        chunk: ChunkPos,
        section: Section,
        known_states: &mut HashMap<BlockState, Cell>,
    ) {
        let cell_for = |state: BlockState| {
            if state.is_air() {
                return Cell::AIR;
            }
            *known_states.entry(state).or_insert_with_key(|state| {
                self.palette.push(state.clone());
                Cell(self.palette.len() as u32 - 1)
            })
        };
        let cells: Vec<Cell> = section.palette.into_iter().map(cell_for).collect();
        let heights = overlap(section.y, self.area.min.y, self.area.max.y);
        self.fill(chunk, heights, |BlockPos { x, y, z }| {
            let index = (y & 15) << 8 | (z & 15) << 4 | x & 15;
            cells[usize::from(section.indices[index as usize])]
        });
    }

    /// Sets the cells that lie in `chunk` at these heights.
    fn fill(
        &mut self,
        chunk: ChunkPos,
        heights: RangeInclusive<i32>,
        cell_at: impl Fn(BlockPos) -> Cell,
    ) {
        let BlockBox { min, max } = self.area;
        for y in heights {
            for z in overlap(chunk.z, min.z, max.z) {
                let xs = overlap(chunk.x, min.x, max.x);
                let start = self.offset(BlockPos { x: *xs.start(), y, z });
                for (cell, x) in self.cells[start..].iter_mut().zip(xs) {
                    *cell = cell_at(BlockPos { x, y, z });
                }
            }
        }
    }

    fn read_entities(&mut self, mut regions: Regions) {
        let mut entities = Vec::new();
        // A passenger is saved with its vehicle, which can be just across a chunk's edge.
        for pos in chunks(self.area, 2) {
            match regions.read(pos, |nbt| entity::decode(nbt, pos)) {
                Ok((found, _)) => {
                    entities.extend(found.into_iter().filter(|e| self.area.contains(e.position())));
                }
                // The game deletes the record of a chunk without entities.
                Err(Unknown::Absent) => {}
                Err(why) => self.unknown_entities.push((pos, why)),
            }
        }
        self.entities = Some(entities);
    }

    fn offset(&self, pos: BlockPos) -> usize {
        let (min, [width, _, depth]) = (self.area.min, self.area.size());
        ((pos.y - min.y) as usize * depth + (pos.z - min.z) as usize) * width
            + (pos.x - min.x) as usize
    }
}

/// The chunks that come within `margin` blocks of `area`.
fn chunks(area: BlockBox, margin: i32) -> impl Iterator<Item = ChunkPos> {
    let span = move |min: i32, max: i32| (min - margin) >> 4..=(max + margin) >> 4;
    span(area.min.x, area.max.x)
        .flat_map(move |x| span(area.min.z, area.max.z).map(move |z| ChunkPos { x, z }))
}

/// The part of `min..=max` that lies in the 16 blocks of the chunk or section at `index`.
fn overlap(index: i32, min: i32, max: i32) -> RangeInclusive<i32> {
    min.max(index * 16)..=max.min(index * 16 + 15)
}

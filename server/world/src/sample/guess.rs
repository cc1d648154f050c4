//! Changes a sample that serves as the guess of a live read.

use std::sync::Arc;

use model::{BlockPos, BlockState};

use super::{AIR, Sample, StoredData, part_in, section_of, sections};
use crate::BlockData;
use crate::palette::Cell;

impl Sample {
    /// Each state that the sample can hold, with the cell that stands for it.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (Arc<BlockState>, Cell)> {
        self.palette.iter().cloned().zip((0..).map(Cell)).chain([(AIR.clone(), Cell::AIR)])
    }

    pub(crate) fn add_state(&mut self, state: &Arc<BlockState>) -> Cell {
        self.palette.push(state.clone());
        Cell(self.palette.len() as u32 - 1)
    }

    /// `pos` must be inside the box.
    pub(crate) fn set(&mut self, pos: BlockPos, cell: Cell) {
        let section = section_of(pos);
        let (part, cells) =
            (part_in(self.area, section), &mut self.parts[sections(self.area).index_of(section)]);
        cells.set(part.volume(), part.index_of(pos), cell);
    }

    pub(crate) fn has_data(&self, pos: BlockPos) -> bool {
        self.block_entities.contains_key(&pos)
    }

    pub(crate) fn positions_with_data(&self) -> impl Iterator<Item = BlockPos> {
        self.block_entities.keys().copied()
    }

    pub(crate) fn set_data(&mut self, pos: BlockPos, data: Option<BlockData>) {
        _ = match data {
            Some(data) => self.block_entities.insert(pos, StoredData::Fetched(data)),
            None => self.block_entities.remove(&pos),
        };
    }

    /// Takes each unproved block from an `earlier` sample, so that a later one can be compared with it.
    pub fn assume_unproved_unchanged(&mut self, earlier: &Self) {
        for pos in self.unproved.clone() {
            if let Some(state) = earlier.block(pos) {
                let cell = self.add_state(state);
                self.set(pos, cell);
            }
        }
    }

    /// A copy for readers, in which all air is plain air and the `unproved` blocks are unknown.
    pub(crate) fn as_proved(&self, unproved: Vec<BlockPos>, with_data: bool) -> Self {
        let plain =
            |state: &Arc<BlockState>| if state.is_air() { AIR.clone() } else { state.clone() };
        let mut sample = Self {
            area: self.area,
            palette: self.palette.iter().map(plain).collect(),
            parts: self.parts.clone(),
            block_entities: if with_data {
                self.block_entities.clone()
            } else {
                Default::default()
            },
            entities: self.entities.clone(),
            saved_chunks: self.saved_chunks.clone(),
            unknown_blocks: self.unknown_blocks.clone(),
            unknown_entities: self.unknown_entities.clone(),
            unknown_properties: self.unknown_properties.clone(),
            unproved: Vec::new(),
        };
        unproved.iter().for_each(|&pos| sample.set(pos, Cell::UNKNOWN));
        Self { unproved, ..sample }
    }
}

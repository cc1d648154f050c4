//! The decoded blocks of a section, or of a part of it.

use model::{BlockBox, BlockPos};

use super::{BLOCKS_PER_SECTION, Section, Unknown, packed};
use crate::palette::{Cell, Palette};

/// The cells of a box, x fastest, then z, then y.
#[derive(Debug, Clone)]
pub(crate) enum Cells {
    /// Most sections are all air or all stone, and need no array in this form.
    Uniform(Cell),
    /// Nearly all others have few kinds of block. A byte for each is less memory to fault in.
    Indexed {
        kinds: Box<[Cell]>,
        indices: Box<[u8]>,
    },
    Mixed(Box<[Cell]>),
}

impl Cells {
    pub fn get(&self, place: usize) -> Cell {
        match self {
            Self::Uniform(cell) => *cell,
            Self::Indexed { kinds, indices } => kinds[usize::from(indices[place])],
            Self::Mixed(cells) => cells[place],
        }
    }

    /// `volume` is that of the box.
    pub fn set(&mut self, volume: usize, place: usize, cell: Cell) {
        if !matches!(self, Self::Mixed(_)) {
            *self = Self::Mixed((0..volume).map(|place| self.get(place)).collect());
        }
        if let Self::Mixed(cells) = self {
            cells[place] = cell;
        }
    }

    /// Passes each cell to `add`, with a number of places that have it. A cell can come many times.
    pub fn count(&self, volume: usize, mut add: impl FnMut(Cell, usize)) {
        match self {
            Self::Uniform(cell) => add(*cell, volume),
            Self::Indexed { kinds, indices } => {
                let mut counts = [0; 256];
                count_by_row(indices, |index, count| counts[usize::from(index)] += count);
                kinds.iter().zip(counts).for_each(|(&cell, count)| add(cell, count));
            }
            Self::Mixed(cells) => count_by_row(cells, add),
        }
    }
}

fn count_by_row<T: Copy + Eq>(items: &[T], mut add: impl FnMut(T, usize)) {
    let (rows, rest) = items.as_chunks::<16>();
    for run in rows.chunk_by(|a, b| a == b) {
        let row = run[0];
        match row == [row[0]; 16] {
            true => add(row[0], row.len() * run.len()),
            false => row.iter().for_each(|&item| add(item, run.len())),
        }
    }
    rest.iter().for_each(|&item| add(item, 1));
}

impl Section<'_> {
    /// Decodes the blocks of `part`, which must be inside the section.
    pub fn decode(&self, part: BlockBox, palette: &mut Palette) -> Result<Cells, Unknown> {
        let blocks = self.blocks(palette)?;
        if let [only] = blocks.entries[..] {
            return Ok(Cells::Uniform(only));
        }
        let indices = cut_out(part, blocks.unpack().ok_or_else(packed::mismatch)?).into_iter();
        let kinds = blocks.entries;
        // In a small part, the kinds would take more memory than they save.
        Ok(if kinds.len() <= (part.volume() / 2).min(256) {
            Cells::Indexed { kinds: kinds.into(), indices: indices.map(|it| it as u8).collect() }
        } else {
            Cells::Mixed(indices.map(|index| kinds[usize::from(index)]).collect())
        })
    }
}

fn cut_out(part: BlockBox, whole: Vec<u16>) -> Vec<u16> {
    if part.volume() == BLOCKS_PER_SECTION {
        return whole;
    }
    let (mut kept, [width, ..]) = (Vec::with_capacity(part.volume()), part.size());
    let west_side = BlockBox { max: BlockPos { x: part.min.x, ..part.max }, ..part };
    for BlockPos { x, y, z } in west_side.positions() {
        let start = ((y & 15) << 8 | (z & 15) << 4 | x & 15) as usize;
        kept.extend_from_slice(&whole[start..start + width]);
    }
    kept
}

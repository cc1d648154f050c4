//! A section's blocks and biomes as they are stored, for a reader that wants only a few of them.

use std::borrow::Cow;

use model::BlockPos;

use super::{BLOCKS_PER_SECTION, ChunkPos, Section, Unknown};
use crate::nbt::{self, Cursor, Kind, LIST, LONG_ARRAY};
use crate::palette::{Cell, Palette};

/// A biome takes a cube of four blocks a side.
const BIOMES_PER_SECTION: usize = 64;

/// A palette, and an index into it for each place.
pub(crate) struct Packed<'a, T> {
    pub entries: Vec<T>,
    longs: &'a [[u8; 8]],
    bits: usize,
}

pub(super) fn mismatch() -> Unknown {
    Unknown::unreadable("its blocks do not match its palette")
}

impl<'a, T> Packed<'a, T> {
    fn read(
        mut fields: Cursor<'a>,
        (places, least_bits): (usize, u32),
        mut read_entry: impl FnMut(&mut Cursor<'a>, Kind) -> Result<T, Unknown>,
    ) -> Result<Self, Unknown> {
        let (mut entries, mut longs) = (Vec::new(), &[][..]);
        while let Some(field) = fields.field()? {
            match field {
                (LIST, b"palette") => {
                    let (kind, length) =
                        Some(fields.list()?).filter(|it| it.1 <= places).ok_or_else(mismatch)?;
                    entries = Vec::with_capacity(length);
                    for _ in 0..length {
                        entries.push(read_entry(&mut fields, kind)?);
                    }
                }
                (LONG_ARRAY, b"data") => longs = fields.longs()?,
                (kind, _) => _ = fields.skip(kind)?,
            }
        }
        let bits = entries.len().next_power_of_two().ilog2().max(least_bits) as usize;
        let is_whole =
            entries.len() == 1 || !entries.is_empty() && longs.len() == places.div_ceil(64 / bits);
        is_whole.then_some(Self { entries, longs, bits }).ok_or_else(mismatch)
    }

    /// The entry at a place, unless the data is damaged there.
    pub fn get(&self, place: usize) -> Option<&T> {
        if let [only] = &self.entries[..] {
            return Some(only);
        }
        let per_long = 64 / self.bits;
        let long = u64::from_be_bytes(*self.longs.get(place / per_long)?);
        self.entries.get((long >> (place % per_long * self.bits)) as usize & ((1 << self.bits) - 1))
    }

    /// The same places, with each entry replaced.
    pub fn map<U>(self, replace: impl FnMut(T) -> U) -> Packed<'a, U> {
        Packed {
            entries: self.entries.into_iter().map(replace).collect(),
            longs: self.longs,
            bits: self.bits,
        }
    }

    /// The entry at each place of a section's blocks, in order.
    pub fn each_block(&self) -> impl Iterator<Item = Option<&T>> {
        (0..BLOCKS_PER_SECTION).map(|place| self.get(place))
    }

    /// The index at each place of a section's blocks, unless one has no entry.
    pub(super) fn unpack(&self) -> Option<Vec<u16>> {
        // An index never spans two longs; the bits left over are unused.
        let (per_long, mask) = (64 / self.bits, (1 << self.bits) - 1);
        let mut indices = Vec::with_capacity(self.longs.len() * per_long);
        // Air and stone come in long runs, of which only the first long needs unpacking.
        for run in self.longs.chunk_by(|a, b| a == b) {
            let (start, long) = (indices.len(), u64::from_be_bytes(run[0]));
            indices.extend((0..per_long).map(|place| (long >> (place * self.bits)) as u16 & mask));
            // Each copy doubles what there is to copy from.
            let end = start + run.len() * per_long;
            while indices.len() < end {
                indices.extend_from_within(start..indices.len().min(start + end - indices.len()));
            }
        }
        indices.truncate(BLOCKS_PER_SECTION);
        // Unlike `all`, this has no early exit, and so is vectorised.
        let highest = indices.iter().copied().fold(0, u16::max);
        (usize::from(highest) < self.entries.len()).then_some(indices)
    }
}

impl<'a> Section<'a> {
    pub fn blocks(&self, palette: &mut Palette) -> Result<Packed<'a, Cell>, Unknown> {
        let read_entry = |entry: &mut Cursor<'a>, kind| palette.read_entry(entry, kind);
        Packed::read(self.states.clone(), (BLOCKS_PER_SECTION, 4), read_entry)
    }

    /// Gives `None` if it has none that can be read. Its blocks are of use anyway.
    pub fn biomes(&self) -> Option<Packed<'a, Cow<'a, str>>> {
        let read_entry = |entry: &mut Cursor<'a>, _| Ok(nbt::text(entry.string()?)?);
        Packed::read(self.biomes.clone()?, (BIOMES_PER_SECTION, 1), read_entry).ok()
    }
}

impl ChunkPos {
    /// The block at a place of this chunk's section `y`.
    pub(crate) fn block_at(self, y: i32, place: usize) -> BlockPos {
        self.corner(y * 16).plus([place & 15, place >> 8, place >> 4 & 15].map(|it| it as i32))
    }
}

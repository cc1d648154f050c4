//! Takes a sample from the saved regions.

use model::{BlockBox, BlockPos};

use super::{Sample, SavedChunk, StoredData, part_in, sections};
use crate::chunk::{Cells, Chunk};
use crate::palette::{Cell, Palette};
use crate::{ChunkPos, Dimension, Unknown, entity};

/// The limit for a sample's entities, and separately for its block data. A full chest is a few
/// kilobytes.
const MAX_EXTRA_BYTES: usize = 32 * 1024 * 1024;

/// What to read besides blocks.
#[derive(Debug, Clone, Copy, Default)]
pub struct Extras {
    /// The entities in the box.
    pub entities: bool,
    /// The contents of chests, signs and the like.
    pub block_data: bool,
}

impl Extras {
    /// Block data, and no entities.
    pub const BLOCK_DATA: Self = Self { entities: false, block_data: true };
}

impl Sample {
    /// Reads `area` from disk. The caller bounds its volume: a block takes up to four bytes.
    pub fn read(dimension: &Dimension, area: BlockBox, extras: Extras) -> Self {
        Self::read_into(Palette::default(), dimension, area, extras)
    }

    /// Reads `area` with its block data, and tells the kinds of air apart, as commands do.
    pub fn read_for_proof(dimension: &Dimension, area: BlockBox, entities: bool) -> Self {
        Self::read_into(
            Palette::with_kinds_of_air(),
            dimension,
            area,
            Extras { entities, block_data: true },
        )
    }

    fn read_into(
        mut palette: Palette,
        dimension: &Dimension,
        area: BlockBox,
        extras: Extras,
    ) -> Self {
        let (mut sample, mut regions) = (Self::of_air(area), dimension.blocks());
        let (sections, mut remaining_bytes) = (sections(area), MAX_EXTRA_BYTES);
        for pos in ChunkPos::under(area) {
            let section_at = |y| BlockPos { x: pos.x, y, z: pos.z };
            let decode = |nbt: &[u8]| {
                let chunk = Chunk::open(nbt, pos)?;
                let data = if extras.block_data { chunk.block_entities(area)? } else { Vec::new() };
                let mut parts = Vec::new();
                for section in chunk.sections.iter().filter(|it| sections.holds(section_at(it.y))) {
                    let at = section_at(section.y);
                    parts.push((at, section.decode(part_in(area, at), &mut palette)?));
                }
                take_from_budget(
                    &mut remaining_bytes,
                    data.iter().map(|(_, compound)| compound.len()).sum(),
                )?;
                let data = data
                    .into_iter()
                    .map(|(pos, it)| (pos, StoredData::Saved(chunk.data_version, it.into())));
                sample.block_entities.extend(data);
                Ok((parts, chunk.data_version, chunk.heights(), chunk.is_final_from_zero))
            };
            let unknown = |y| (section_at(y), Cells::Uniform(Cell::UNKNOWN));
            let parts = match regions.read(pos, decode) {
                Ok(((mut parts, data_version, heights, is_final_from_zero), at)) => {
                    sample.saved_chunks.insert(pos, SavedChunk { at, data_version, heights });
                    if is_final_from_zero && area.min.y < 0 {
                        sample.unknown_blocks.push((pos, Unknown::NotDeepened));
                        parts.extend((sections.min.y..=sections.max.y.min(-1)).map(unknown));
                    }
                    parts
                }
                Err(why) => {
                    sample.unknown_blocks.push((pos, why));
                    (sections.min.y..=sections.max.y).map(unknown).collect()
                }
            };
            for (section, cells) in parts {
                sample.parts[sections.index_of(section)] = cells;
            }
        }
        sample.palette = palette.states;
        if !palette.without_defaults.is_empty() {
            let present = sample.count_states().map(|(state, _)| &state.id);
            sample.unknown_properties =
                present.filter(|id| palette.without_defaults.contains(*id)).cloned().collect();
        }
        if extras.entities {
            sample.read_entities(dimension);
        }
        sample
    }

    fn read_entities(&mut self, dimension: &Dimension) {
        let (mut regions, mut remaining_bytes) = (dimension.entities(), MAX_EXTRA_BYTES);
        let mut entities = Vec::new();
        // A passenger is saved with its vehicle, which can be just across a chunk's edge.
        for pos in ChunkPos::under(self.area.grown([2, 0, 2])) {
            match regions.read(pos, |nbt| {
                take_from_budget(&mut remaining_bytes, nbt.len())
                    .and_then(|()| entity::decode(nbt, pos))
            }) {
                Ok((found, _)) => {
                    entities.extend(found.into_iter().filter(|e| self.area.contains(e.position())));
                }
                // The game deletes the record of a chunk without entities.
                Err(Unknown::Absent) => {}
                Err(why) => self.unknown_entities.push((pos, why)),
            }
        }
        self.entities = Some(entities.into());
    }

    /// Takes over the entities of another sample of the same box.
    pub fn copy_entities(&mut self, other: &Self) {
        (self.entities, self.unknown_entities) =
            (other.entities.clone(), other.unknown_entities.clone());
    }
}

fn take_from_budget(remaining_bytes: &mut usize, bytes: usize) -> Result<(), Unknown> {
    let full = || Unknown::unreadable("the box holds over 32 MiB of such data; read it in parts");
    *remaining_bytes = remaining_bytes.checked_sub(bytes).ok_or_else(full)?;
    Ok(())
}

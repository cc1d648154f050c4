//! What differs between two moments of a dimension, and what would put the earlier one back.

mod entities;
mod kind;
mod restoration;
mod summary;

use std::collections::HashMap;

use model::{BlockBox, BlockPos};

pub use self::entities::{entities_in, remove_living};
pub use self::kind::kind_of;
pub use self::restoration::{Restoration, Restored};
pub use self::summary::summarize;
use crate::chunk::Chunk;
use crate::edit::{Block, Change, Changes};
use crate::palette::{Cell, Palette};
use crate::region::Regions;
use crate::{BlockData, ChunkPos, Dimension, Unknown};

/// Compares two moments chunk by chunk, so that its memory does not grow with the box.
pub(crate) struct Comparer {
    pub before: Regions,
    pub after: Regions,
    palette: Palette,
}

impl Comparer {
    pub fn new(before: &Dimension, after: &Dimension) -> Self {
        Self { before: before.blocks(), after: after.blocks(), palette: Palette::default() }
    }

    /// The blocks of `area` in a chunk that differ in their state or in their contents.
    pub fn changes(&mut self, pos: ChunkPos, area: BlockBox) -> Result<Changes, Unknown> {
        let Self { before, after, palette } = self;
        let (earlier, _) = before.read(pos, |nbt| Chunk::open(nbt, pos).map(|_| nbt.to_vec()))?;
        let earlier = Chunk::open(&earlier, pos)?;
        let compare = |nbt: &[u8]| compare([&earlier, &Chunk::open(nbt, pos)?], pos, area, palette);
        Ok(after.read(pos, compare)?.0)
    }
}

fn compare(
    chunks: [&Chunk<'_>; 2],
    pos: ChunkPos,
    area: BlockBox,
    palette: &mut Palette,
) -> Result<Changes, Unknown> {
    let [old_data, new_data] =
        chunks.map(|chunk| chunk.block_entities(area).map(HashMap::<_, _>::from_iter));
    let data = [old_data?, new_data?];
    let has_other_data = |pos: &BlockPos| data[0].get(pos) != data[1].get(pos);
    let rewritten: Vec<_> =
        data.iter().flat_map(HashMap::keys).copied().filter(has_other_data).collect();
    // What is below zero in a chunk that is still to be deepened is not part of the world yet.
    let lowest = if chunks.iter().any(|it| it.is_final_from_zero) { 0 } else { -128 };

    let mut changes = Changes::new();
    for y in (area.min.y >> 4).max(lowest)..=(area.max.y >> 4).min(127) {
        let sections = chunks.map(|chunk| chunk.sections.iter().find(|section| section.y == y));
        let [old_bytes, new_bytes] = sections.map(|section| section.map(|it| it.states.rest()));
        let has_rewritten = rewritten.iter().any(|pos| pos.y >> 4 == y);
        if old_bytes == new_bytes && !has_rewritten {
            continue;
        }
        let [old, new] = sections.map(|section| section.map(|it| it.blocks(palette)).transpose());
        let packed = [old?, new?];
        for place in 0..4096 {
            let [old, new] = packed
                .each_ref()
                .map(|it| it.as_ref().map_or(Some(Cell::AIR), |it| it.get(place).copied()));
            let (old, new) = old
                .zip(new)
                .ok_or_else(|| Unknown::unreadable("its blocks do not match its palette"))?;
            let at = pos.block_at(y, place);
            if (old != new || has_rewritten && has_other_data(&at)) && area.holds(at) {
                let block = |side: usize, cell| -> Result<Block, Unknown> {
                    let stored = data[side]
                        .get(&at)
                        .map(|it| BlockData::decode(it, chunks[side].data_version));
                    Ok(Block {
                        state: palette.state(cell).clone(),
                        data: stored.transpose()?.map(Box::new),
                    })
                };
                let change = Change { before: block(0, old)?, after: block(1, new)? };
                if change.before.state != change.after.state
                    || !has_same_contents(&change.before, &change.after)
                {
                    changes.insert(at, change);
                }
            }
        }
    }
    Ok(changes)
}

/// Timers and the like do not count.
fn has_same_contents(a: &Block, b: &Block) -> bool {
    let contents = |block: &Block| {
        block.data.as_ref().map(|it| (it.contents(), it.stacks())).unwrap_or_default()
    };
    contents(a) == contents(b)
}

//! One `fill`, which only replaces the blocks that it expects.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use model::{BlockBox, BlockPos, BlockState};

use super::{STRICT_PLACING, likeness};

/// The game allows 32,768, and spends a whole tick or more on that many.
pub const MAX_FILL_BLOCKS: usize = 2048;

/// A box whose blocks all become the same.
#[derive(Debug, Clone, PartialEq)]
pub struct Fill {
    /// The box.
    pub area: BlockBox,
    /// What its blocks become.
    pub state: Arc<BlockState>,
    /// What may be replaced, with how many such blocks are expected. Each takes one command, until
    /// the box is full. Those of which none is expected are what the edit itself can leave there.
    pub replaces: Vec<(BlockState, usize)>,
    /// Whether the block is to be placed without any update.
    pub is_strict: bool,
    /// It is a new block with data. If it is not placed, the data would go into someone else's.
    pub is_needed_for_data: bool,
}

impl Fill {
    /// `olds` are the blocks that are in `area` now.
    pub(super) fn new<'a>(
        area: BlockBox,
        state: &Arc<BlockState>,
        olds: impl Iterator<Item = &'a BlockState>,
        data_version: i32,
    ) -> Self {
        let (mut counts, mut filters) = (BTreeMap::new(), BTreeMap::new());
        olds.for_each(|old| *counts.entry(old).or_insert(0) += 1);
        for (old, count) in counts {
            *filters.entry(likeness::filter_for(old)).or_insert(0) += count;
        }
        // By now a plant may have dropped or become the tip of its column, and water may have flowed in.
        let relatives: BTreeSet<_> = filters.keys().filter_map(likeness::becomes).collect();
        let leftovers = relatives.into_iter().chain(["air", "water"]);
        let leftovers = leftovers
            .map(|name| BlockState { id: format!("minecraft:{name}"), ..BlockState::air() });
        let leftovers: Vec<_> =
            leftovers.filter(|it| it.id != state.id && !filters.contains_key(it)).collect();
        let replaces = filters.into_iter().chain(leftovers.into_iter().map(|it| (it, 0))).collect();

        let mut fill = Self {
            area,
            state: state.clone(),
            replaces,
            is_strict: false,
            is_needed_for_data: false,
        };
        if state.id == "minecraft:observer" {
            // A placed observer pulses unless it is on, and the game switches off one that is
            // placed on. With `strict` it does neither.
            fill.is_strict = data_version >= STRICT_PLACING;
            Arc::make_mut(&mut fill.state)
                .properties
                .insert("powered".into(), (!fill.is_strict).to_string().into());
        }
        fill
    }
}

/// Covers exactly these positions with boxes, growing each along x, then z, then y.
///
/// A box never includes a block that is already correct, because before 1.21.5 filling a chest
/// empties it.
pub fn merge_into_boxes(mut left: BTreeSet<BlockPos>) -> Vec<BlockBox> {
    let mut boxes = Vec::new();
    while let Some(start) = left.pop_first() {
        let mut area = BlockBox { min: start, max: start };
        for step in [[1, 0, 0], [0, 0, 1], [0, 1, 0]] {
            let mut face = area;
            loop {
                face = BlockBox { min: face.min.plus(step), max: face.max.plus(step) };
                if area.volume() + face.volume() > MAX_FILL_BLOCKS
                    || !face.positions().all(|pos| left.contains(&pos))
                {
                    break;
                }
                face.positions().for_each(|pos| _ = left.remove(&pos));
                area.max = face.max;
            }
        }
        boxes.push(area);
    }
    boxes
}

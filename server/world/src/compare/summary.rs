//! The changes in a box, counted and with examples.

use std::collections::BTreeMap;

use model::{BlockBox, BlockDiff, ChangeKind, ContainerDiff, SlotItem};

use super::{Comparer, kind_of};
use crate::edit::{Block, Change};
use crate::item::title_of;
use crate::{ChunkPos, Dimension};

const MAX_CONTAINERS: usize = 50;

/// What has happened to the blocks of `area` between two moments.
pub fn summarize(before: &Dimension, after: &Dimension, area: BlockBox) -> BlockDiff {
    let (mut comparer, mut diff) = (Comparer::new(before, after), BlockDiff::default());
    for chunk in ChunkPos::under(area) {
        let changes = comparer.changes(chunk, area).inspect_err(|why| {
            diff.unknown_chunks.add(
                chunk.corner(0),
                1,
                format!("at one of the moments, the chunk {why}"),
            )
        });
        for (pos, Change { before, after }) in changes.unwrap_or_default() {
            let kind = kind_of(&before.state, &after.state);
            let what = match kind {
                ChangeKind::Removed => before.state.id.clone(),
                ChangeKind::Placed | ChangeKind::Contents => after.state.id.clone(),
                _ => format!("{} to {}", before.state, after.state),
            };
            diff.changes.entry(kind).or_default().add(pos, 1, what);

            let (had, has) = (items_in(&before), items_in(&after));
            let more_in = |a: &BTreeMap<String, i64>,
                           b: &BTreeMap<String, i64>|
             -> BTreeMap<_, _> {
                let more =
                    a.iter().map(|(item, count)| (item.clone(), count - b.get(item).unwrap_or(&0)));
                more.filter(|&(_, count)| count > 0).collect()
            };
            diff.container_count += usize::from(had != has);
            if had != has && diff.containers.len() < MAX_CONTAINERS {
                let block = if had.is_empty() { &after } else { &before }.state.id.clone();
                diff.containers.push(ContainerDiff {
                    pos,
                    block,
                    left: more_in(&had, &has),
                    entered: more_in(&has, &had),
                });
            }
        }
    }
    diff
}

/// How many there are of each item, also inside other items.
fn items_in(block: &Block) -> BTreeMap<String, i64> {
    let (mut pending, mut counts): (Vec<SlotItem>, BTreeMap<_, _>) =
        (block.data.iter().flat_map(|it| it.stacks()).collect(), BTreeMap::new());
    while let Some(stack) = pending.pop() {
        *counts.entry(title_of(&stack)).or_default() += stack.count;
        pending.extend(stack.contents);
    }
    counts
}

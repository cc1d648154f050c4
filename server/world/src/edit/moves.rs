//! Finds the contents that an edit takes from one place to another. If only one end of such a move
//! is made or undone, the items are doubled or lost.

use std::collections::{BTreeSet, HashMap};

use model::BlockPos;

use super::Block;

#[derive(Debug, Clone, Copy)]
pub(super) struct Move {
    pub from: BlockPos,
    pub to: BlockPos,
}

/// Takes each position with its block before and after the edit.
pub(super) fn find<'a>(
    changes: impl Iterator<Item = (BlockPos, &'a Block, &'a Block)>,
) -> Vec<Move> {
    let (mut sources, mut destinations) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for (pos, before, after) in changes {
        let (had, has) = (before.contents(), after.contents());
        if had != has {
            destinations.extend((!has.is_empty()).then_some((pos, has)));
            sources.entry(had).or_default().push(pos);
        }
    }
    let pair = |(to, contents)| Some(Move { from: sources.get_mut(&contents)?.pop()?, to });
    destinations.into_iter().rev().filter_map(pair).collect()
}

/// The ends of the moves that cannot be undone, because one of their ends has changed. Where a box
/// was moved onto itself, one move's destination is the next one's source, and both are stuck.
pub(super) fn stuck(moves: &[Move], has_changed: impl Fn(BlockPos) -> bool) -> BTreeSet<BlockPos> {
    let mut other_ends = HashMap::<_, Vec<_>>::new();
    for &Move { from, to } in moves {
        other_ends.entry(from).or_default().push(to);
        other_ends.entry(to).or_default().push(from);
    }
    let mut pending: Vec<_> = other_ends.keys().copied().filter(|&pos| has_changed(pos)).collect();
    let mut stuck = BTreeSet::new();
    while let Some(pos) = pending.pop() {
        if stuck.insert(pos) {
            pending.extend(&other_ends[&pos]);
        }
    }
    stuck
}

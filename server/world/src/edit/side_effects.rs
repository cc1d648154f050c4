//! What the game does by itself after an edit: things drop, and sand falls.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use model::{BlockPos, Result};

use super::support::{self, DOWN, SIDES};
use super::{Block, Change, Changes, not_undoable};
use crate::live::TrackedSample;

#[derive(Default)]
pub(super) struct SideEffects {
    /// Blocks that rest on a changed one, and so may drop. The flag is true if nothing supports
    /// them any more.
    pub dependents: BTreeMap<BlockPos, (Block, bool)>,
    /// Where a falling block will come to rest, with what is there now and what lands.
    pub landings: Changes,
}

pub(super) fn predict(world: &TrackedSample<'_>, changes: &Changes) -> Result<SideEffects> {
    let mut effects = SideEffects::default();
    let replaced = changes.iter().filter(|(_, it)| it.removes_block() && !it.before.state.is_air());
    let mut gone: VecDeque<_> =
        replaced.map(|(&pos, it)| (pos, support::is_open(&it.after.state))).collect();
    while let Some((support_pos, is_open)) = gone.pop_front() {
        for (_, offset) in SIDES {
            let pos = support_pos.plus(offset);
            if changes.contains_key(&pos) || effects.dependents.contains_key(&pos) {
                continue;
            }
            let state = world.block(pos);
            if !world.untracked().area().holds(pos) {
                return Err(not_undoable(
                    support_pos,
                    "the blocks that rest on the edit extend too far from it",
                ));
            }
            // An unknown chunk is not loaded for the edit, so its blocks stay as they are.
            let Some(state) = state.filter(|it| !it.is_air()) else { continue };
            let is_support =
                |offset: Option<[i32; 3]>| offset.is_some_and(|it| pos.plus(it) == support_pos);
            let is_joined =
                is_support(support::other_half(state)) || support::is_portal_held_by(state, offset);
            if is_joined
                || is_support(support::support(state)) && (is_open || !support::falls(state))
            {
                effects.dependents.insert(pos, (world.block_with_data(pos)?, is_open || is_joined));
                gone.push_back((pos, is_open || is_joined));
            }
        }
    }
    effects.predict_falls(world, changes)?;
    Ok(effects)
}

impl SideEffects {
    /// Drops each falling block down its column, the lowest first.
    fn predict_falls(&mut self, world: &TrackedSample<'_>, changes: &Changes) -> Result<()> {
        let placed = changes.iter().map(|(&pos, it)| (pos, &it.after));
        let blocks = placed.chain(self.dependents.iter().map(|(&pos, (block, _))| (pos, block)));
        let falling: BTreeMap<_, _> =
            blocks.filter(|(_, block)| support::falls(&block.state)).collect();
        let (mut vacated, mut crushed) = (BTreeSet::new(), Vec::new());
        for (start, block) in falling {
            let is_open = |pos: BlockPos| {
                let state =
                    changes.get(&pos).map(|it| &it.after.state).or_else(|| world.block(pos))?;
                Some(
                    !self.landings.contains_key(&pos)
                        && (vacated.contains(&pos) || support::is_open(state)),
                )
            };
            let mut end = start;
            while is_open(end.plus(DOWN))
                .ok_or_else(|| not_undoable(start, "the block would fall too far to be recorded"))?
            {
                end = end.plus(DOWN);
            }
            if end != start {
                vacated.insert(start);
                crushed.extend(
                    world.block(end).and_then(|it| support::other_half(it)).map(|it| end.plus(it)),
                );
                self.landings.insert(
                    end,
                    Change { before: world.block_with_data(end)?, after: block.clone() },
                );
            }
        }
        // The upper half of tall grass goes with the lower one.
        for pos in crushed.into_iter().filter(|pos| !changes.contains_key(pos)) {
            self.dependents.insert(pos, (world.block_with_data(pos)?, true));
        }
        Ok(())
    }
}

//! The order in which blocks are set, so that nothing drops and nothing fires.
//!
//! Each block has a rank. Blocks are removed from the highest rank down, and placed from the lowest
//! up. A block ranks above the one that it rests on.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use model::{BlockPos, BlockState};

use super::{Change, Changes, support};

/// More than any chain of blocks that rest on each other.
const GAP: u32 = 1 << 20;

/// Pistons and droppers are placed once the signals around them have settled.
pub(super) const ACTUATOR_RANK: u32 = 4 * GAP;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// Blocks that would drop as items, or fire, are removed first.
    Clear(Reverse<u32>),
    Place(u32),
    /// Fluids come when the blocks that contain them are in place.
    PlaceFluid,
    /// A portal vanishes when anything but a portal is placed beside it while its frame is open.
    PlacePortal,
}

/// A repeater, lamp or torch that a command places ignores its input until a neighbour changes, so
/// power sources come after them. Wire does check its input. Hoppers come after the containers that
/// they empty and the power that locks them, and observers come after what they watch.
fn least_rank(state: &BlockState) -> u32 {
    match state.name() {
        "redstone_torch" | "redstone_wall_torch" => GAP,
        "redstone_block" | "lever" => 2 * GAP,
        "redstone_wire" => 3 * GAP,
        "hopper" => 3 * GAP + GAP / 2,
        "observer" => ACTUATOR_RANK + GAP,
        _ if support::is_actuator(state) => ACTUATOR_RANK,
        _ => 0,
    }
}

/// The rank of each changed block, either before or after the change.
pub(super) struct Ranks<'a> {
    changes: &'a Changes,
    state: fn(&Change) -> &Arc<BlockState>,
    known: HashMap<BlockPos, u32>,
    /// Caches each state's support and least rank, which take many comparisons to work out.
    kinds: HashMap<&'a BlockState, (Option<[i32; 3]>, u32)>,
}

impl<'a> Ranks<'a> {
    pub fn before(changes: &'a Changes) -> Self {
        Self { state: |change| &change.before.state, ..Self::after(changes) }
    }

    pub fn after(changes: &'a Changes) -> Self {
        let (known, kinds) = Default::default();
        Self { changes, state: |change| &change.after.state, known, kinds }
    }

    /// The stage in which `state` is placed at `pos`.
    pub fn stage(&mut self, pos: BlockPos, state: &BlockState) -> Stage {
        match state.name() {
            "nether_portal" => Stage::PlacePortal,
            _ if support::is_fluid(state) => Stage::PlaceFluid,
            _ => Stage::Place(self.at(pos)),
        }
    }

    pub fn at(&mut self, mut pos: BlockPos) -> u32 {
        let mut chain = Vec::new();
        let mut rank = loop {
            if let Some(&rank) = self.known.get(&pos) {
                break rank;
            }
            let Some(state) = self.changes.get(&pos).map(self.state) else { break 0 };
            let (support, least) = *self
                .kinds
                .entry(state)
                .or_insert_with(|| (support::support(state), least_rank(state)));
            let Some(offset) = support else { break least };
            // Two signs can hang on each other, so a chain can come back to itself.
            self.known.insert(pos, 0);
            chain.push((pos, least));
            pos = pos.plus(offset);
        };
        for (pos, least) in chain.into_iter().rev() {
            rank = least.max(rank + 1);
            self.known.insert(pos, rank);
        }
        rank
    }
}

/// Whether a block must be removed before the others are set.
pub(super) fn must_clear(pos: BlockPos, change: &Change, changes: &Changes) -> bool {
    let state = &change.before.state;
    if !change.removes_block() || support::is_second_half(state) {
        return false;
    }
    let supporting_change =
        support::support(state).and_then(|offset| changes.get(&pos.plus(offset)));
    let stops_supporting =
        |it: &Change| !support::falls(state) || support::is_open(&it.after.state);
    support::other_half(state).is_some()
        || least_rank(state) >= ACTUATOR_RANK
        || supporting_change.is_some_and(stops_supporting)
}

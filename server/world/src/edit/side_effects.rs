//! What the game does by itself after an edit: things drop, and sand falls.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use model::{BlockBox, BlockPos, BlockState, Result};

use super::support::{self, DOWN, SIDES};
use super::{Block, Change, Changes, not_undoable};
use crate::Sample;
use crate::sample::AIR;

#[derive(Default)]
pub(super) struct SideEffects {
    /// Blocks that rest on a changed one, and so may drop. The flag is true if nothing supports
    /// them any more.
    pub dependents: BTreeMap<BlockPos, (Block, bool)>,
    /// Where a falling block will come to rest, with what is there now and what lands.
    pub landings: Changes,
}

pub(super) fn predict(world: &Sample, changes: &Changes) -> Result<SideEffects> {
    let mut effects = SideEffects::default();
    let replaced = changes
        .iter()
        .filter(|(_, it)| it.before.state.id != it.after.state.id && !it.before.state.is_air());
    let mut gone: VecDeque<_> =
        replaced.map(|(&pos, it)| (pos, support::is_open(&it.after.state))).collect();
    while let Some((support_pos, is_open)) = gone.pop_front() {
        for pos in SIDES.map(|(_, offset)| support_pos.plus(offset)) {
            if changes.contains_key(&pos) || effects.dependents.contains_key(&pos) {
                continue;
            }
            if !world.area().holds(pos) {
                return Err(not_undoable(
                    support_pos,
                    "the blocks that rest on the edit extend too far from it",
                ));
            }
            // An unknown chunk is not loaded for the edit, so its blocks stay as they are.
            let Some(state) = world.block(pos).filter(|it| !it.is_air()) else { continue };
            let is_support =
                |offset: Option<[i32; 3]>| offset.is_some_and(|it| pos.plus(it) == support_pos);
            let is_half = is_support(support::other_half(state));
            if is_half || is_support(support::support(state)) && (is_open || !support::falls(state))
            {
                effects.dependents.insert(pos, (world.block_with_data(pos)?, is_open || is_half));
                gone.push_back((pos, is_open || is_half));
            }
        }
    }
    effects.predict_falls(world, changes)?;
    Ok(effects)
}

impl SideEffects {
    /// Drops each falling block down its column, the lowest first.
    fn predict_falls(&mut self, world: &Sample, changes: &Changes) -> Result<()> {
        let placed = changes.iter().map(|(&pos, it)| (pos, &it.after));
        let blocks = placed.chain(self.dependents.iter().map(|(&pos, (block, _))| (pos, block)));
        let falling: BTreeMap<_, _> =
            blocks.filter(|(_, block)| support::falls(&block.state)).collect();
        let mut vacated = BTreeSet::new();
        for (start, block) in falling {
            let is_open = |pos: BlockPos| {
                let state = changes.get(&pos).map(|it| &it.after.state).or(world.block(pos))?;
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
                self.landings.insert(
                    end,
                    Change { before: world.block_with_data(end)?, after: block.clone() },
                );
            }
        }
        Ok(())
    }
}

/// Warns of possible side effects that the record does not cover.
pub(super) fn warnings(world: &Sample, changes: &Changes) -> Vec<String> {
    let spreads = |state: &BlockState| matches!(state.name(), "water" | "lava" | "fire" | "tnt");
    let spreading: BTreeSet<_> = changes
        .values()
        .map(|it| &it.after.state)
        .filter(|it| spreads(it))
        .map(|it| it.name())
        .collect();
    let mut warnings: Vec<_> = spreading
        .iter()
        .map(|name| format!("An undo removes the {name}, but not what it does to other blocks."))
        .collect();

    let is_powered =
        |pos| !changes.contains_key(&pos) && world.block(pos).and_then(|it| it.signal()) > Some(0);
    let may_miss_power = |(pos, change): &(&BlockPos, &Change)| {
        matches!(
            change.after.state.name(),
            "repeater" | "comparator" | "redstone_lamp" | "redstone_torch" | "redstone_wall_torch"
        ) && SIDES.iter().any(|&(_, offset)| is_powered(pos.plus(offset)))
    };
    if let Some((pos, _)) = changes.iter().find(may_miss_power) {
        warnings.push(format!(
            "The part at {pos} is beside power that is already on, and may not notice it until a \
             neighbour changes. Switch the input off and on."
        ));
    }
    let is_piston = |state: &BlockState| state.name().ends_with("piston");
    let placed = || changes.values().map(|it| &*it.after.state);
    if placed().any(|it| it.signal() > Some(0))
        && placed().chain(world.count_states().map(|(it, _)| it)).any(is_piston)
    {
        warnings.push("Blocks that a piston pushes are not moved back by an undo.".to_owned());
    }

    let hanging = world.entities.as_deref().unwrap_or_default().iter().filter(|it| it.is_hanging());
    let is_disturbed = |pos: &BlockPos| {
        let around = BlockBox { min: *pos, max: *pos }.grown([1; 3]);
        around.positions().filter_map(|it| changes.get(&it)).any(|it| it.before.state != *AIR)
    };
    let disturbed: Vec<_> = hanging.map(|it| it.block()).filter(is_disturbed).collect();
    if let Some(first) = disturbed.first() {
        warnings.push(format!(
            "Item frames or paintings beside the edit may drop as items, and an undo does not hang \
             them up again: {}, first at {first}.",
            disturbed.len()
        ));
    }
    warnings
}

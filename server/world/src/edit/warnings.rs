//! Warns of what the game may do with an edit, and an undo does not reverse.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use model::{BlockBox, BlockPos, BlockProblems, BlockState};

use super::order::Ranks;
use super::support::{self, SIDES};
use super::{Change, Changes};
use crate::live::TrackedSample;
use crate::table::{self, Properties};

/// The warning about item frames, which the running game can also give cause for.
pub const HANGING_ENTITIES: &str = "Item frames or paintings beside the edit may drop as items, and an \
    undo does not hang them up again.";

const FLOATING: &str =
    "Some blocks have nothing to hold them. They float until a neighbour changes, and then drop.";
const OBSERVERS: &str =
    "An observer watches a block that changes, and may pulse and fire what it feeds.";

/// The world as it will be once the changes are made.
struct Edited<'a> {
    world: &'a TrackedSample<'a>,
    changes: &'a Changes,
}

/// Each kind of warning comes once, with how many blocks it is about and the first of them.
/// The blocks that would not stay also come one by one.
pub(super) fn of_edit(
    world: &TrackedSample<'_>,
    changes: &Changes,
) -> (Vec<String>, BlockProblems) {
    let edited = Edited { world, changes };
    let floating = edited.changes_where(Edited::floats);
    let halves = edited.changes_where(Edited::lacks_other_half);
    let mut unsupported = BlockProblems::default();
    for pos in floating.union(&halves) {
        let fault =
            if floating.contains(pos) { "has no block to hold it" } else { "lacks its other half" };
        unsupported.add(*pos, 1, format!("{} {fault}", changes[pos].after.state.name()));
    }
    let kinds = [
        (FLOATING, floating),
        (
            "A door, bed or tall plant lacks its other half, and vanishes when a neighbour changes.",
            halves,
        ),
        (OBSERVERS, edited.disturbed_observers()),
        (
            "A rail beside the edit may turn to join a new one, and an undo does not turn it back.",
            edited.changes_where(Edited::joins_old_rail),
        ),
        (
            "Leaves without persistent=true decay if no log is near, and an undo does not bring back \
             those outside the edit.",
            edited.changes_where(Edited::lets_leaves_decay),
        ),
        (
            "A part is beside power that is already on, and may not notice it until a neighbour \
             changes. Switch the input off and on.",
            edited.changes_where(Edited::may_miss_power),
        ),
        (HANGING_ENTITIES, edited.disturbed_hanging_entities()),
    ];
    let located = kinds.into_iter().filter_map(|(text, positions)| counted(text, positions));
    (edited.spreading().chain(located).chain(edited.pushing()).collect(), unsupported)
}

/// An undo puts back what was there, so it only warns of what the surroundings have since become.
pub(super) fn of_undo(world: &TrackedSample<'_>, changes: &Changes) -> Vec<String> {
    let edited = Edited { world, changes };
    let warnings = [
        counted(FLOATING, edited.changes_where(Edited::floats)),
        counted(OBSERVERS, edited.disturbed_observers()),
    ];
    warnings.into_iter().flatten().collect()
}

fn counted(text: &str, positions: BTreeSet<BlockPos>) -> Option<String> {
    Some(format!("{text} Count: {}, first at {}.", positions.len(), positions.first()?))
}

impl<'a> Edited<'a> {
    fn block(&self, pos: BlockPos) -> Option<&'a Arc<BlockState>> {
        self.changes.get(&pos).map(|change| &change.after.state).or_else(|| self.world.block(pos))
    }

    fn unchanged(&self, pos: BlockPos) -> Option<&'a Arc<BlockState>> {
        (!self.changes.contains_key(&pos)).then(|| self.world.block(pos))?
    }

    fn unchanged_around(&self, pos: BlockPos) -> impl Iterator<Item = &'a Arc<BlockState>> {
        SIDES.into_iter().filter_map(move |(_, offset)| self.unchanged(pos.plus(offset)))
    }

    fn changes_where(&self, applies: fn(&Self, BlockPos, &Change) -> bool) -> BTreeSet<BlockPos> {
        self.changes
            .iter()
            .filter(|&(&pos, change)| applies(self, pos, change))
            .map(|(&pos, _)| pos)
            .collect()
    }

    fn floats(&self, pos: BlockPos, Change { after, .. }: &Change) -> bool {
        let state = &after.state;
        let needs_support = support::is_attached(state)
            && !support::is_second_half(state)
            && !matches!(
                state.name(),
                "vine" | "fire" | "scaffolding" | "tripwire" | "chorus_plant" | "chorus_flower"
            );
        let holds = |it: &Arc<BlockState>| {
            !support::is_open(it)
                || it.name() == "water" && matches!(state.name(), "lily_pad" | "frogspawn")
        };
        needs_support
            && support::support(state)
                .and_then(|offset| self.block(pos.plus(offset)))
                .is_some_and(|it| !holds(it))
    }

    fn lacks_other_half(&self, pos: BlockPos, Change { after, .. }: &Change) -> bool {
        // A plain `oak_door` is its lower half.
        let has_halves =
            |it: &&Properties| it.default_of("half").or(it.default_of("part")).is_some();
        let mut state = Cow::Borrowed(&*after.state);
        if let Some(properties) = table::properties(&state.id).filter(has_halves) {
            properties.complete(state.to_mut());
        }
        let other = support::other_half(&state).and_then(|offset| self.block(pos.plus(offset)));
        other.is_some_and(|it| it.id != after.state.id) && !after.state.name().contains("piston")
    }

    fn joins_old_rail(&self, pos: BlockPos, change: &Change) -> bool {
        let around = BlockBox { min: pos, max: pos }.grown([1; 3]).positions();
        let mut beside = around.filter(|it| (it.x == pos.x) != (it.z == pos.z));
        support::is_rail(&change.after.state)
            && change.removes_block()
            && beside.any(|it| self.unchanged(it).is_some_and(|it| support::is_rail(it)))
    }

    fn lets_leaves_decay(&self, pos: BlockPos, change @ Change { before, after }: &Change) -> bool {
        let can_decay = |state: &BlockState| state.get("persistent") == Some("false");
        let is_log =
            before.state.name().ends_with("_log") || before.state.name().ends_with("_wood");
        can_decay(&after.state) && after.state.get("distance").is_none_or(|it| it == "7")
            || is_log
                && change.removes_block()
                && self.unchanged_around(pos).any(|it| can_decay(it))
    }

    fn may_miss_power(&self, pos: BlockPos, Change { after, .. }: &Change) -> bool {
        matches!(
            after.state.name(),
            "repeater" | "comparator" | "redstone_lamp" | "redstone_torch" | "redstone_wall_torch"
        ) && self.unchanged_around(pos).any(|it| it.signal() > Some(0))
    }

    /// Those that are there already, and those that must be placed before the block that they watch.
    fn disturbed_observers(&self) -> BTreeSet<BlockPos> {
        let (mut ranks, mut observers) = (Ranks::after(self.changes), BTreeSet::new());
        for (&watched, change) in
            self.changes.iter().filter(|(_, it)| it.before.state != it.after.state)
        {
            for (facing, offset) in SIDES {
                let pos = watched.plus(offset.map(|step| -step));
                let is_watching = |it: &&Arc<BlockState>| {
                    it.id == "minecraft:observer" && it.get("facing").unwrap_or("south") == facing
                };
                let Some(observer) = self.block(pos).filter(is_watching) else { continue };
                if !self.changes.contains_key(&pos)
                    || ranks.stage(pos, observer) < ranks.stage(watched, &change.after.state)
                {
                    observers.insert(pos);
                }
            }
        }
        observers
    }

    fn disturbed_hanging_entities(&self) -> BTreeSet<BlockPos> {
        let entities = self.world.untracked().entities.as_deref().unwrap_or_default();
        let is_disturbed = |&pos: &BlockPos| {
            let around = BlockBox { min: pos, max: pos }.grown([1; 3]);
            around
                .positions()
                .filter_map(|it| self.changes.get(&it))
                .any(|it| !it.before.state.is_air())
        };
        entities
            .iter()
            .filter(|it| it.is_hanging())
            .map(|it| it.block())
            .filter(is_disturbed)
            .collect()
    }

    fn spreading(&self) -> impl Iterator<Item = String> {
        let placed = self.changes.values().map(|change| change.after.state.name());
        let spreading: BTreeSet<_> =
            placed.filter(|&name| matches!(name, "water" | "lava" | "fire" | "tnt")).collect();
        spreading.into_iter().map(|name| {
            format!("An undo removes the {name}, but not what it does to other blocks.")
        })
    }

    fn pushing(&self) -> Option<String> {
        let placed = || self.changes.values().map(|change| &*change.after.state);
        let present = self.world.untracked().count_states().map(|(state, _)| state);
        (placed().any(|it| it.signal() > Some(0))
            && placed().chain(present).any(|it| it.name().ends_with("piston")))
        .then(|| "Blocks that a piston pushes are not moved back by an undo.".to_owned())
    }
}

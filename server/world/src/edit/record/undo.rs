//! Plans an undo, telling the edit's own blocks from those that someone has changed since.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use model::{BlockPos, BlockProblems, BlockState, Result};

use super::{Entry, Record, Role};
use crate::edit::likeness::{is_same_block, is_vacant};
use crate::edit::{Block, Change, Changes, Script, moves, side_effects, warnings};
use crate::live::TrackedSample;

/// Which of the recorded blocks an undo restores.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UndoScope {
    /// Only blocks that are still as the edit left them.
    Untouched,
    /// Also blocks that are partly written, because the edit or an earlier undo was interrupted.
    PartlyWritten,
    /// Also blocks that someone has changed since the edit.
    All,
}

/// The plan for undoing a record in the world as it is now.
#[derive(Debug)]
pub struct Undo {
    /// The blocks to put back.
    pub changes: Changes,
    /// The commands that put them back.
    pub script: Script,
    /// The blocks that someone has changed since.
    pub left_alone: BlockProblems,
    /// Blocks that were later placed on the edit's blocks, and that drop when those are removed.
    pub dropped: BlockProblems,
    /// What the game may do with the restored blocks.
    pub warnings: Vec<String>,
    /// The record that reverses this undo, or why there can be none.
    pub reversal: Result<Record>,
    /// The record, without the blocks that are already as they were before the edit.
    record: Record,
}

impl Undo {
    /// The record for a later undo: the blocks that were left alone, and those that `failed` to be
    /// restored.
    pub fn into_remaining(mut self, failed: &BTreeSet<BlockPos>) -> Record {
        self.record
            .entries
            .retain(|pos, _| failed.contains(pos) || !self.changes.contains_key(pos));
        self.record
    }
}

impl Record {
    /// Plans undos that run in this order. `world` must have been read with block data.
    pub fn undo_all(
        records: Vec<(Self, UndoScope)>,
        world: &TrackedSample<'_>,
        data_version: i32,
    ) -> Result<Vec<Undo>> {
        let mut restored = BTreeMap::new();
        let plan = |(record, scope): (Self, _)| {
            let undo = record.undo_after(world, &restored, scope, data_version)?;
            restored.extend(undo.changes.iter().map(|(&pos, it)| (pos, it.after.clone())));
            Ok(undo)
        };
        records.into_iter().map(plan).collect()
    }

    /// `restored` holds the blocks that other undos will have put into `world` by then.
    fn undo_after(
        mut self,
        world: &TrackedSample<'_>,
        restored: &BTreeMap<BlockPos, Block>,
        scope: UndoScope,
        data_version: i32,
    ) -> Result<Undo> {
        let block_now = |pos| match restored.get(&pos) {
            Some(block) => Ok(block.clone()),
            None => world.block_with_data(pos),
        };
        let stuck = match scope {
            UndoScope::Untouched => self.stuck_moves(block_now, data_version),
            UndoScope::PartlyWritten | UndoScope::All => BTreeSet::new(),
        };
        let (mut changes, mut left_alone) = (Changes::new(), BlockProblems::default());
        for (pos, entry) in std::mem::take(&mut self.entries) {
            let now = block_now(pos)?;
            match entry.undo_decision(&now, &self.extra_states, scope, data_version) {
                _ if stuck.contains(&pos) => {
                    let (old, new) = (entry.before.state.name(), entry.after.state.name());
                    let what = match entry.after.contents().is_empty() {
                        true => {
                            format!("had a {old} that was moved, and cannot come back as it was")
                        }
                        false => format!("got a {new} by a move, which cannot go back as it was"),
                    };
                    left_alone.add(pos, 1, what);
                }
                UndoDecision::AsBefore => continue,
                UndoDecision::Changed if scope != UndoScope::All => {
                    let what = if is_same_block(&now.state, &entry.after.state, data_version) {
                        "has other contents:"
                    } else {
                        "is now"
                    };
                    left_alone.add(pos, 1, format!("{what} {}", now.state));
                }
                _ => _ = changes.insert(pos, Change { before: now, after: entry.before.clone() }),
            }
            self.entries.insert(pos, entry);
        }
        let mut effects = side_effects::predict(world, &changes).unwrap_or_default();
        effects.dependents.retain(|pos, _| !restored.contains_key(pos));
        effects.landings.retain(|pos, _| !restored.contains_key(pos));
        let mut dropped = BlockProblems::default();
        for (&pos, (block, _)) in
            effects.dependents.iter().filter(|(_, (_, is_unsupported))| *is_unsupported)
        {
            dropped.add(pos, 1, &block.state.id);
        }
        let reversal = Self::new(&changes, effects);
        Ok(Undo {
            reversal: reversal.check_undoable(data_version).map(|()| reversal),
            script: Script::new(&changes, data_version)?,
            warnings: warnings::of_undo(world, &changes),
            changes,
            left_alone,
            dropped,
            record: self,
        })
    }

    /// Both ends of each move of which one end is no longer exactly as the edit left it.
    fn stuck_moves(
        &self,
        block_now: impl Fn(BlockPos) -> Result<Block>,
        data_version: i32,
    ) -> BTreeSet<BlockPos> {
        let entries = self.entries.iter().map(|(&pos, it)| (pos, &it.before, &it.after));
        let is_as_left = |now: Block, entry: &Entry| {
            let decision =
                entry.undo_decision(&now, &self.extra_states, UndoScope::Untouched, data_version);
            matches!(decision, UndoDecision::Restore) && now.contents() == entry.after.contents()
        };
        moves::stuck(&moves::find(entries), |pos| {
            !block_now(pos).is_ok_and(|now| is_as_left(now, &self.entries[&pos]))
        })
    }
}

enum UndoDecision {
    /// There is nothing for the undo to do here.
    AsBefore,
    Restore,
    /// Someone has changed it since the edit.
    Changed,
}

impl Entry {
    fn undo_decision(
        &self,
        now: &Block,
        extra_states: &[Arc<BlockState>],
        scope: UndoScope,
        data_version: i32,
    ) -> UndoDecision {
        let Self { before, after, landing, role } = self;
        let [had, was_given, has] = [before, after, now].map(Block::contents);
        let has_part_of = |whole: &[String]| has.iter().all(|it| whole.contains(it));
        let [is_as_before, is_as_after] =
            [before, after].map(|then| is_same_block(&now.state, &then.state, data_version));
        // A neighbour that did not drop is not reset, even if its contents have changed.
        let is_surviving_neighbour = before == after && now.state.id == before.state.id;
        let is_gone = is_vacant(&now.state);
        let is_half_made =
            is_gone || is_as_before && has_part_of(&had) || is_as_after && has_part_of(&was_given);
        // The game discards any contents that it does not accept, so a part of them also counts.
        let is_as_left =
            is_as_after && (has == was_given || had != was_given && has_part_of(&was_given));

        if (now.state == before.state || now.state.is_air() && before.state.is_air()) && has == had
            || is_surviving_neighbour && scope != UndoScope::PartlyWritten
        {
            UndoDecision::AsBefore
        } else if is_as_left
            || is_gone && *role != Role::Stays
            || landing.iter().chain(extra_states).any(|it| it.id == now.state.id)
            || scope == UndoScope::PartlyWritten && is_half_made
        {
            UndoDecision::Restore
        } else if is_as_before && has == had || before == after && *role == Role::Stays {
            UndoDecision::AsBefore
        } else {
            UndoDecision::Changed
        }
    }
}

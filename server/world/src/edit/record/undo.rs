//! Plans an undo, telling the edit's own blocks from those that someone has changed since.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use model::{BlockPos, BlockProblems, BlockState, Result};

use super::{Entry, Record, Role};
use crate::BlockData;
use crate::edit::likeness::{is_same_block, is_vacant};
use crate::edit::{Block, Change, Changes, Script, side_effects, warnings};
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
        let (mut changes, mut left_alone) = (Changes::new(), BlockProblems::default());
        for (pos, entry) in std::mem::take(&mut self.entries) {
            let now = match restored.get(&pos) {
                Some(block) => block.clone(),
                None => world.block_with_data(pos)?,
            };
            match entry.undo_decision(&now, &self.extra_states, scope, data_version) {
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
        let [had, was_given, has] = [before, after, now].map(contents);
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

fn contents(block: &Block) -> Vec<String> {
    block.data.as_deref().map(BlockData::contents).unwrap_or_default()
}

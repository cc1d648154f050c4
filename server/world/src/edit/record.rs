//! The record that is stored for an edit, so that it can be undone.

mod stored;
mod undo;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use model::{BlockBox, BlockPos, BlockState, Result};

pub use self::undo::{Undo, UndoScope};
use super::side_effects::SideEffects;
use super::{Block, Change, Changes, Script, not_undoable, support};
use crate::sample::AIR;

/// The blocks that an edit changes or may cause to drop, as they were before it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Record {
    entries: BTreeMap<BlockPos, Entry>,
    /// Block states that the edit may later place anywhere in its box.
    extra_states: Vec<Arc<BlockState>>,
}

#[derive(Debug, Clone, PartialEq)]
struct Entry {
    before: Block,
    /// What the edit should leave here.
    after: Block,
    /// The falling block that lands here, if any.
    landing: Option<Arc<BlockState>>,
    role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A block that does not drop by itself. If it is gone later, someone has removed it.
    Stays = 0,
    /// A block that the edit places, and that may drop or fall.
    MayDrop = 1,
    /// A neighbour whose support is replaced by another, which may or may not hold it.
    SupportReplaced = 2,
    /// A neighbour whose support is removed.
    SupportRemoved = 3,
}

impl Record {
    pub(super) fn new(changes: &Changes, effects: SideEffects) -> Self {
        let entry = |before, after, role| Entry { before, after, landing: None, role };
        let mut entries = BTreeMap::new();
        for (&pos, Change { before, after }) in changes {
            let may_drop = support::is_attached(&after.state)
                || support::falls(&after.state)
                || support::other_half(&after.state).is_some()
                || after.state.name() == "nether_portal";
            entries.insert(
                pos,
                entry(
                    before.clone(),
                    after.clone(),
                    if may_drop { Role::MayDrop } else { Role::Stays },
                ),
            );
        }
        for (pos, (block, is_unsupported)) in effects.dependents {
            entries.insert(
                pos,
                entry(
                    block.clone(),
                    block,
                    if is_unsupported { Role::SupportRemoved } else { Role::SupportReplaced },
                ),
            );
        }
        for (pos, Change { before, after }) in effects.landings {
            entries
                .entry(pos)
                .or_insert_with(|| entry(before.clone(), before, Role::Stays))
                .landing = Some(after.state);
        }
        Self { entries, extra_states: Vec::new() }
    }

    /// Extends the record to all of `area`, in which the edit may later place any of
    /// `extra_states`.
    pub fn allow_extra_states(&mut self, area: BlockBox, extra_states: Vec<Arc<BlockState>>) {
        let air = Block::from(AIR.clone());
        for pos in area.positions() {
            let entry = || Entry {
                before: air.clone(),
                after: air.clone(),
                landing: None,
                role: Role::Stays,
            };
            self.entries.entry(pos).or_insert_with(entry);
        }
        self.extra_states = extra_states;
    }

    /// The box around all that is recorded.
    pub fn area(&self) -> Option<BlockBox> {
        BlockBox::around(self.entries.keys().copied())
    }

    /// Every position that is recorded.
    pub fn positions(&self) -> impl Iterator<Item = BlockPos> {
        self.entries.keys().copied()
    }

    /// The positions that the edit has changed. A neighbour that has survived it is not among them.
    pub fn changed_positions(&self) -> impl Iterator<Item = BlockPos> {
        let is_changed = |Entry { before, after, landing, role }: &Entry| {
            before != after
                || landing.is_some()
                || *role != Role::Stays
                || !self.extra_states.is_empty()
        };
        self.entries.iter().filter(move |(_, entry)| is_changed(entry)).map(|(&pos, _)| pos)
    }

    /// The neighbours that may drop, each with whether that is certain.
    pub fn neighbours(&self) -> impl Iterator<Item = (BlockPos, &Arc<BlockState>, bool)> {
        let neighbours = self
            .entries
            .iter()
            .filter(|(_, it)| matches!(it.role, Role::SupportReplaced | Role::SupportRemoved));
        neighbours.map(|(&pos, it)| (pos, &it.before.state, it.role == Role::SupportRemoved))
    }

    /// Records that the block at `pos` was still there after the edit.
    pub fn mark_survived(&mut self, pos: BlockPos) {
        if let Some(entry) = self.entries.get_mut(&pos) {
            entry.role = Role::Stays;
        }
    }

    /// Refuses a record whose blocks could not all be put back.
    pub(super) fn check_undoable(&self, data_version: i32) -> Result<()> {
        let mut back = Changes::new();
        let mut checked = HashSet::new();
        for (&pos, Entry { before, after, role, .. }) in &self.entries {
            if checked.insert(&before.state) && BlockState::clone(&before.state).checked().is_err()
            {
                return Err(not_undoable(pos, "no command can name the block that is there"));
            }
            let now = if *role == Role::Stays { after.clone() } else { AIR.clone().into() };
            back.insert(pos, Change { before: now, after: before.clone() });
        }
        Script::new(&back, data_version).map(drop)
    }

    /// Where falling blocks will land.
    pub fn landings(&self) -> impl Iterator<Item = BlockPos> {
        self.entries.iter().filter(|(_, it)| it.landing.is_some()).map(|(&pos, _)| pos)
    }
}

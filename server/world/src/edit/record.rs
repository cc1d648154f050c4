//! What is kept of an edit, so that it can be undone.

mod stored;

use std::collections::BTreeMap;
use std::sync::Arc;

use model::{BlockBox, BlockPos, BlockState, Exceptions, Result};

use super::side_effects::{self, SideEffects};
use super::{Block, Change, Changes, Script, not_undoable, support};
use crate::{BlockData, Sample};

/// The properties that only a person changes. Signals, connections and growth change by themselves.
const DELIBERATE: [&str; 15] = [
    "axis",
    "candles",
    "delay",
    "face",
    "facing",
    "half",
    "hinge",
    "inverted",
    "layers",
    "mode",
    "note",
    "orientation",
    "part",
    "pickles",
    "rotation",
];

/// The blocks that an edit changes or endangers, as they were before it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Record {
    entries: BTreeMap<BlockPos, Entry>,
    /// Blocks that the edit may go on to put anywhere in its box.
    paints: Vec<Arc<BlockState>>,
}

#[derive(Debug, Clone, PartialEq)]
struct Entry {
    before: Block,
    /// What the edit should leave here.
    after: Block,
    /// What lands here from above, if anything.
    landing: Option<Arc<BlockState>>,
    role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    /// If it is gone later, someone has removed it.
    Stays = 0,
    /// A block that the edit places, and that may drop or fall.
    MayDrop = 1,
    /// A neighbour whose support is replaced by another, which may or may not hold it.
    Endangered = 2,
    /// A neighbour whose support is removed.
    Loosened = 3,
}

/// What undoing a record comes to, in the world as it is now.
#[derive(Debug)]
pub struct Undo {
    /// The blocks to put back.
    pub changes: Changes,
    /// What does that.
    pub script: Script,
    /// The blocks that someone has changed since.
    pub left_alone: Exceptions,
    /// What has since been put on the edit's blocks, and drops with them.
    pub dropped: Exceptions,
    /// The record of what is left alone, for a later undo.
    pub rest: Record,
}

impl Record {
    pub(super) fn new(changes: &Changes, effects: SideEffects) -> Self {
        let entry = |before, after, role| Entry { before, after, landing: None, role };
        let mut entries = BTreeMap::new();
        for (&pos, Change { before, after }) in changes {
            let is_loose = support::is_attached(&after.state)
                || support::falls(&after.state)
                || support::partner(&after.state).is_some();
            entries.insert(
                pos,
                entry(
                    before.clone(),
                    after.clone(),
                    if is_loose { Role::MayDrop } else { Role::Stays },
                ),
            );
        }
        for (pos, (block, is_unheld)) in effects.loosened {
            entries.insert(
                pos,
                entry(
                    block.clone(),
                    block,
                    if is_unheld { Role::Loosened } else { Role::Endangered },
                ),
            );
        }
        for (pos, Change { before, after }) in effects.landings {
            entries
                .entry(pos)
                .or_insert_with(|| entry(before.clone(), before, Role::Stays))
                .landing = Some(after.state);
        }
        Self { entries, paints: Vec::new() }
    }

    /// Widens the record to all of `area`, anywhere in which the edit may put any of `paints`.
    pub fn allow_paints(&mut self, area: BlockBox, paints: Vec<Arc<BlockState>>) {
        let air = Block::from(crate::sample::AIR.clone());
        for pos in area.positions() {
            let entry = || Entry {
                before: air.clone(),
                after: air.clone(),
                landing: None,
                role: Role::Stays,
            };
            self.entries.entry(pos).or_insert_with(entry);
        }
        self.paints = paints;
    }

    /// The box around all that is recorded.
    pub fn area(&self) -> Option<BlockBox> {
        BlockBox::around(self.entries.keys().copied())
    }

    /// Every position that is recorded.
    pub fn positions(&self) -> impl Iterator<Item = BlockPos> {
        self.entries.keys().copied()
    }

    /// The neighbours that may drop, each with whether that is certain.
    pub fn neighbours(&self) -> impl Iterator<Item = (BlockPos, &Arc<BlockState>, bool)> {
        let neighbours = self
            .entries
            .iter()
            .filter(|(_, it)| matches!(it.role, Role::Endangered | Role::Loosened));
        neighbours.map(|(&pos, it)| (pos, &it.before.state, it.role == Role::Loosened))
    }

    /// Notes that the block at `pos` was seen to outlast the edit.
    pub fn mark_standing(&mut self, pos: BlockPos) {
        if let Some(entry) = self.entries.get_mut(&pos) {
            entry.role = Role::Stays;
        }
    }

    /// Refuses a record whose blocks could not all be put back.
    pub(super) fn check_undoable(&self, data_version: i32) -> Result<()> {
        let mut back = Changes::new();
        let mut checked = std::collections::HashSet::new();
        for (&pos, Entry { before, after, role, .. }) in &self.entries {
            if checked.insert(&before.state) && BlockState::clone(&before.state).checked().is_err()
            {
                return Err(not_undoable(pos, "no command can name the block that is there"));
            }
            let now = if *role == Role::Stays {
                after.clone()
            } else {
                crate::sample::AIR.clone().into()
            };
            back.insert(pos, Change { before: now, after: before.clone() });
        }
        Script::new(&back, data_version).map(drop)
    }

    /// Plans the undo. After an edit or an undo that `was_cut_short`, half-made blocks count as its.
    pub fn undo(mut self, world: &Sample, was_cut_short: bool, data_version: i32) -> Result<Undo> {
        let (mut changes, mut left_alone) = (Changes::new(), Exceptions::default());
        for (pos, entry) in std::mem::take(&mut self.entries) {
            let now = world.whole_block(pos)?;
            match entry.verdict(&now, &self.paints, was_cut_short) {
                Verdict::AsBefore => {}
                Verdict::Restore => {
                    _ = changes.insert(pos, Change { before: now, after: entry.before })
                }
                Verdict::Changed => {
                    let is_refilled = now.state.id == entry.after.state.id
                        && belongings(&now) != belongings(&entry.after);
                    left_alone.add(
                        pos,
                        1,
                        format!(
                            "{} {}",
                            if is_refilled { "has other contents:" } else { "is now" },
                            now.state
                        ),
                    );
                    self.entries.insert(pos, entry);
                }
            }
        }
        let mut dropped = Exceptions::default();
        let loosened = side_effects::foresee(world, &changes).unwrap_or_default().loosened;
        for (pos, (block, _)) in loosened.into_iter().filter(|(_, (_, is_unheld))| *is_unheld) {
            dropped.add(pos, 1, &block.state.id);
        }
        Ok(Undo {
            script: Script::new(&changes, data_version)?,
            changes,
            left_alone,
            dropped,
            rest: self,
        })
    }
}

enum Verdict {
    /// There is nothing for the undo to do here.
    AsBefore,
    Restore,
    /// Someone has changed it since the edit.
    Changed,
}

impl Entry {
    fn verdict(&self, now: &Block, paints: &[Arc<BlockState>], was_cut_short: bool) -> Verdict {
        let Self { before, after, landing, role } = self;
        // A neighbour that stands is not the edit's to reset, whatever has happened in it.
        let stands = before == after && now.state.id == before.state.id;
        let is_gone = is_vacant(&now.state);
        let is_part_of = |goal: &Block| {
            let whole = belongings(goal);
            now.state.id == goal.state.id && belongings(now).iter().all(|it| whole.contains(it))
        };
        if now.state == before.state && is_alike(now, before) || stands && !was_cut_short {
            Verdict::AsBefore
        } else if is_alike(now, after)
            || is_gone && *role != Role::Stays
            || landing.iter().chain(paints).any(|it| it.id == now.state.id)
            || was_cut_short && (is_gone || is_part_of(before) || is_part_of(after))
        {
            Verdict::Restore
        } else if is_alike(now, before) || before == after && *role == Role::Stays {
            Verdict::AsBefore
        } else {
            Verdict::Changed
        }
    }
}

/// Air, or fluid that has run into it.
fn is_vacant(state: &BlockState) -> bool {
    state.is_air()
        || support::is_fluid(state) && state.get("level").is_some_and(|level| level != "0")
}

fn belongings(block: &Block) -> Vec<String> {
    block.data.as_deref().map(BlockData::belongings).unwrap_or_default()
}

/// Whether `now` is what `then` can have become with nobody touching it.
fn is_alike(now: &Block, then: &Block) -> bool {
    let (state, earlier) = (&now.state, &then.state);
    let is_kept = |name: &&str| {
        let default = || crate::table::defaults(&earlier.id)?.get(name).copied();
        state
            .get(name)
            .zip(earlier.get(name).or_else(default))
            .is_none_or(|(now, then)| now == then)
    };
    let is_slab_kept = !state.name().ends_with("_slab") || is_kept(&"type");
    is_vacant(state) && is_vacant(earlier)
        || state.id == earlier.id
            && DELIBERATE.iter().all(is_kept)
            && is_slab_kept
            && belongings(now) == belongings(then)
}

//! Tells what an edit has left from what someone has changed since.

use std::collections::BTreeSet;
use std::sync::Arc;

use model::{BlockPos, BlockState, Exceptions, Result};

use super::{Entry, Record, Role};
use crate::edit::{Block, Change, Changes, Script, side_effects, support};
use crate::{BlockData, Sample, table};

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

/// Which of the recorded blocks an undo takes for its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    /// Those that are as the edit left them.
    Untouched,
    /// Also those that are half made, since the edit or an earlier undo was cut short.
    HalfMade,
    /// Also those that someone has changed since.
    All,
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
    /// Without the blocks that are as before already.
    record: Record,
}

impl Undo {
    /// What remains for a later undo: the blocks left alone, and those that `failed` to go back.
    pub fn into_rest(mut self, failed: &BTreeSet<BlockPos>) -> Record {
        self.record
            .entries
            .retain(|pos, _| failed.contains(pos) || !self.changes.contains_key(pos));
        self.record
    }
}

impl Record {
    /// Plans the undo. `world` must have been read with block data.
    pub fn undo(mut self, world: &Sample, claim: Claim, data_version: i32) -> Result<Undo> {
        let (mut changes, mut left_alone) = (Changes::new(), Exceptions::default());
        for (pos, entry) in std::mem::take(&mut self.entries) {
            let now = world.whole_block(pos)?;
            match entry.verdict(&now, &self.paints, claim) {
                Verdict::AsBefore => continue,
                Verdict::Changed if claim != Claim::All => {
                    let what = if is_set_alike(&now.state, &entry.after.state) {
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
            record: self,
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
    fn verdict(&self, now: &Block, paints: &[Arc<BlockState>], claim: Claim) -> Verdict {
        let Self { before, after, landing, role } = self;
        let [had, was_given, has] = [before, after, now].map(belongings);
        let has_part_of = |whole: &[String]| has.iter().all(|it| whole.contains(it));
        let [is_as_before, is_as_after] =
            [before, after].map(|then| is_set_alike(&now.state, &then.state));
        // A neighbour that stands is not the edit's to reset, whatever has happened in it.
        let stands = before == after && now.state.id == before.state.id;
        let is_gone = is_vacant(&now.state);
        let is_half_made =
            is_gone || is_as_before && has_part_of(&had) || is_as_after && has_part_of(&was_given);
        // The game drops what it does not accept of the contents that an edit gives.
        let is_as_left =
            is_as_after && (has == was_given || had != was_given && has_part_of(&was_given));

        if now.state == before.state && has == had || stands && claim != Claim::HalfMade {
            Verdict::AsBefore
        } else if is_as_left
            || is_gone && *role != Role::Stays
            || landing.iter().chain(paints).any(|it| it.id == now.state.id)
            || claim == Claim::HalfMade && is_half_made
        {
            Verdict::Restore
        } else if is_as_before && has == had || before == after && *role == Role::Stays {
            Verdict::AsBefore
        } else {
            Verdict::Changed
        }
    }
}

/// Air, or what runs or falls into it by itself.
fn is_vacant(state: &BlockState) -> bool {
    state.is_air() || support::is_fluid(state) || state.name() == "snow"
}

fn belongings(block: &Block) -> Vec<String> {
    block.data.as_deref().map(BlockData::belongings).unwrap_or_default()
}

/// The same for blocks that turn into each other by themselves.
fn kind(state: &BlockState) -> &str {
    match state.name() {
        "grass_block" | "mycelium" | "farmland" | "dirt_path" => "minecraft:dirt",
        _ => state.id.trim_end_matches("_powder"),
    }
}

/// Whether `now` is what `then` can have become with nobody touching it.
fn is_set_alike(now: &BlockState, then: &BlockState) -> bool {
    let is_kept = |name: &&str| {
        let default = || table::defaults(&then.id)?.get(name).copied();
        now.get(name).zip(then.get(name).or_else(default)).is_none_or(|(now, then)| now == then)
    };
    let is_slab_kept = !now.name().ends_with("_slab") || is_kept(&"type");
    is_vacant(now) && is_vacant(then)
        || kind(now) == kind(then) && DELIBERATE.iter().all(is_kept) && is_slab_kept
}

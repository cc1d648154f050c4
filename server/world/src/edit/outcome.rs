//! Compares what the game has made of an edit with what was asked for.

use std::sync::Arc;

use model::{BlockPos, BlockState};

use super::likeness::{is_vacant, kind};
use super::{Change, Changes, support};

/// The properties that follow a signal.
const SIGNALS: [&str; 7] =
    ["enabled", "extended", "lit", "locked", "power", "powered", "triggered"];

/// The properties that time and the surroundings set, whatever is asked for.
const NATURAL: [&str; 7] = ["age", "distance", "instrument", "level", "moisture", "snowy", "stage"];

/// The blocks of an edit that are not as they were asked for.
#[derive(Debug, Default)]
pub struct Outcome {
    /// Where there is another block, with an explanation.
    pub missing: Vec<(BlockPos, String)>,
    /// Where the block has other properties. Each change leads from what is there to what should be.
    pub reshaped: Changes,
    /// Where the block only carries another signal.
    pub other_signal: Vec<BlockPos>,
    /// Where the block could not be checked.
    pub unchecked: Vec<BlockPos>,
}

impl Outcome {
    /// `found` gives the block that is at a position now, if that is known.
    pub fn new<'a>(
        changes: &Changes,
        found: impl Fn(BlockPos) -> Option<&'a Arc<BlockState>>,
    ) -> Self {
        let mut outcome = Self::default();
        for (&pos, Change { before, after }) in changes {
            match found(pos) {
                None => outcome.unchecked.push(pos),
                Some(found) if found.id == after.state.id => {
                    outcome.compare(pos, found, &after.state)
                }
                Some(found) => {
                    outcome.missing.extend(
                        why_missing(found, &before.state, &after.state).map(|why| (pos, why)),
                    );
                }
            }
        }
        outcome
    }

    fn compare(&mut self, pos: BlockPos, found: &Arc<BlockState>, wanted: &Arc<BlockState>) {
        let differing =
            wanted.properties.iter().filter(|&(name, value)| found.get(name) != Some(value));
        let differing =
            differing.map(|(name, _)| name.as_str()).filter(|name| !NATURAL.contains(name));
        let (signals, others): (Vec<_>, Vec<_>) =
            differing.partition(|name| SIGNALS.contains(name));
        if !others.is_empty() {
            self.reshaped
                .insert(pos, Change { before: found.clone().into(), after: wanted.clone().into() });
        } else if !signals.is_empty() {
            self.other_signal.push(pos);
        }
    }

    /// Adds the outcome of other changes.
    pub fn append(&mut self, other: Self) {
        self.missing.extend(other.missing);
        self.reshaped.extend(other.reshaped);
        self.other_signal.extend(other.other_signal);
        self.unchecked.extend(other.unchecked);
    }

    /// The reshaped blocks that a second command can correct. The game turns a rail only when it is
    /// new, and fits wire to the blocks that are there at the time.
    pub fn repairs(&self) -> Changes {
        let can_repair =
            |state: &BlockState| support::is_rail(state) || state.name() == "redstone_wire";
        let repairs = self.reshaped.iter().filter(|(_, change)| can_repair(&change.after.state));
        repairs.map(|(&pos, change)| (pos, change.clone())).collect()
    }
}

/// Gives `None` where the game has done what such a block does: sand falls, and water flows.
fn why_missing(found: &BlockState, before: &BlockState, wanted: &BlockState) -> Option<String> {
    if is_vacant(wanted) && is_vacant(found) && (wanted.is_air() || found != before)
        || kind(found) == kind(wanted) && found != before
        || support::falls(wanted) && (support::is_open(found) || support::falls(found))
        || support::is_open(wanted) && support::falls(found) && found != before
    {
        None
    } else if is_vacant(found)
        && (support::is_attached(wanted) || support::other_half(wanted).is_some())
    {
        Some(format!("{} did not stay; it needs a block to hold it", wanted.id))
    } else if found == before {
        Some(format!("the game has left {found} in place"))
    } else {
        Some(format!("{found} is there instead; a player or a machine has changed it"))
    }
}

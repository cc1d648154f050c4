//! Plans edits and how to undo them. Nothing here talks to the game.

mod fill;
pub(crate) mod likeness;
mod moves;
mod order;
mod outcome;
mod record;
mod replaced;
mod side_effects;
pub(crate) mod snbt;
mod steps;
pub(crate) mod support;
#[cfg(test)]
mod tests;
mod warnings;

use std::collections::BTreeMap;
use std::sync::Arc;

use model::{BlockPos, BlockProblems, BlockState, Error, ErrorCode, GameVersion, Result};

pub use self::fill::{Fill, MAX_FILL_BLOCKS, merge_into_boxes};
pub use self::outcome::Outcome;
pub use self::record::{Record, Undo, UndoScope};
pub use self::snbt::summoning;
pub use self::steps::{Checked, Script, Step};
pub use self::warnings::HANGING_ENTITIES;
use crate::live::TrackedSample;
use crate::{BlockData, ChunkPos, Unknown, table};

/// How far around an edit the world is read, to find the blocks that rest on it and where they
/// would fall.
pub const MARGIN: [i32; 3] = [2, 48, 2];

/// The margin for an edit whose effects reach past the usual one. It holds the widest portal.
pub const WIDE_MARGIN: [i32; 3] = [23, 48, 23];

/// Since this version `fill` takes `strict`, a container that it turns keeps its
/// items, and one that it replaces spills nothing.
const STRICT_PLACING: i32 = GameVersion::V1_21_5;

/// A block, with its data.
#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    /// The block's id and properties.
    pub state: Arc<BlockState>,
    /// The block entity's data, such as a chest's items.
    pub data: Option<Box<BlockData>>,
}

impl Block {
    /// What a player would miss of its data.
    pub(crate) fn contents(&self) -> Vec<String> {
        self.data.as_deref().map(BlockData::contents).unwrap_or_default()
    }
}

impl From<Arc<BlockState>> for Block {
    fn from(state: Arc<BlockState>) -> Self {
        Self { state, data: None }
    }
}

/// The replacement of one block by another.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    /// The block that is there now.
    pub before: Block,
    /// The block that replaces it.
    pub after: Block,
}

impl Change {
    /// Whether the old block has to go, as opposed to being given other properties. The half of a
    /// door copies its other half, a bed drops, and an observer pulses, unless each is placed anew.
    fn removes_block(&self) -> bool {
        let (before, after) = (&self.before.state, &self.after.state);
        let is_placed_anew = || {
            matches!(before.get("half"), Some("lower" | "upper"))
                || before.name() == "observer"
                || before.get("part").is_some()
                    && likeness::filter_for(before) != likeness::filter_for(after)
        };
        before.id != after.id || before != after && is_placed_anew()
    }
}

/// The changes of an edit, by position.
pub type Changes = BTreeMap<BlockPos, Change>;

/// How the data that comes with a block relates to the data that the same block has already.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GivenData {
    /// Fields that are not given stay.
    IsAdded,
    /// They are removed. The game saves an empty shulker box without `Items`.
    Replaces,
}

/// An edit that has been checked against the world, and can be undone.
#[derive(Debug)]
pub struct Plan {
    /// The blocks that differ from what was asked for.
    pub changes: Changes,
    /// The commands that make the changes.
    pub script: Script,
    /// The record that an undo needs.
    pub record: Record,
    /// Possible side effects that an undo cannot reverse.
    pub warnings: Vec<String>,
    /// The blocks that would not stay, for want of a support or of their other half.
    pub unsupported: BlockProblems,
}

impl Plan {
    /// Plans to put the `wanted` blocks into `world`, which must have been read with block data and
    /// a [`MARGIN`]. Of two blocks for one position, the later counts.
    pub fn new(
        world: &TrackedSample<'_>,
        wanted: impl IntoIterator<Item = (BlockPos, Block)>,
        given_data: GivenData,
        data_version: i32,
    ) -> Result<Self> {
        let mut changes = Changes::new();
        for (pos, Block { state, data }) in wanted {
            let before = world.block_with_data(pos)?;
            // Setting a block empties it, so its contents are written again if only its properties
            // change.
            let kept = before.data.clone().filter(|_| before.state.id == state.id);
            let data = match (kept, data) {
                (Some(mut kept), Some(given)) if given_data == GivenData::IsAdded => {
                    kept.fields.extend(given.fields);
                    Some(kept)
                }
                (kept, given) => given.or(kept),
            };
            let state = with_lasting_leaves(state);
            let state = if likeness::satisfies(&before.state, &state, data_version) {
                before.state.clone()
            } else {
                state
            };
            let after = Block { state, data };
            _ = if after == before {
                changes.remove(&pos)
            } else {
                changes.insert(pos, Change { before, after })
            };
        }
        add_other_halves(world, &mut changes)?;
        let script = Script::new(&changes, data_version)?;
        let record = Record::new(&changes, side_effects::predict(world, &changes)?);
        record.check_undoable(data_version)?;
        let (warnings, unsupported) = warnings::of_edit(world, &changes);
        Ok(Self { changes, script, record, warnings, unsupported })
    }
}

/// Leaves that a command places decay unless they are told not to. Those of a player never do.
fn with_lasting_leaves(mut state: Arc<BlockState>) -> Arc<BlockState> {
    if state.name().ends_with("_leaves")
        && state.get("persistent").is_none()
        && table::properties(&state.id).is_some()
    {
        Arc::make_mut(&mut state).properties.insert("persistent".into(), "true".into());
    }
    state
}

/// Where one half of a door is given other properties, its other half gets them too.
fn add_other_halves(world: &TrackedSample<'_>, changes: &mut Changes) -> Result<()> {
    let turned = changes
        .iter()
        .filter(|(_, it)| it.before.state.id == it.after.state.id && it.removes_block());
    let turned: Vec<_> =
        turned.map(|(&pos, it)| (pos, it.before.state.clone(), it.after.state.clone())).collect();
    for (pos, old, mut new) in turned {
        let Some(other) = support::other_half(&old).map(|offset| pos.plus(offset)) else {
            continue;
        };
        let before = world.block_with_data(other)?;
        if let Some(half) = before.state.get("half").filter(|_| before.state.id == old.id) {
            Arc::make_mut(&mut new).properties.insert("half".into(), half.into());
            changes
                .entry(other)
                .or_insert(Change { after: Block { state: new, ..before.clone() }, before });
        }
    }
    Ok(())
}

fn not_undoable(pos: BlockPos, why: impl std::fmt::Display) -> Error {
    ErrorCode::Conflict.because(format!(
        "Nothing was changed, because the edit could not be undone: at {pos}, {why}. Leave that \
         block out."
    ))
}

impl TrackedSample<'_> {
    /// The block at `pos` with its data. If either is unknown, the error refuses the edit.
    pub(crate) fn block_with_data(&self, pos: BlockPos) -> Result<Block> {
        let state = self.block(pos).cloned().ok_or_else(|| {
            let chunk = ChunkPos::of(pos);
            let why = self
                .untracked()
                .unknown_blocks
                .iter()
                .find(|(it, _)| *it == chunk)
                .map(|(_, why)| why);
            ErrorCode::UnknownChunks.because(format!(
                "Nothing was changed, because what is at {pos} is unknown: {chunk} {}. A chunk \
                 exists once a player has been near it.",
                why.unwrap_or(&Unknown::Absent)
            ))
        })?;
        let data =
            self.data(pos).map_err(|why| not_undoable(pos, format!("the block's data {why}")))?;
        Ok(Block { state, data: data.map(Box::new) })
    }
}

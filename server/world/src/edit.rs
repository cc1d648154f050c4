//! Plans edits and how to undo them. Nothing here talks to the game.

mod record;
mod side_effects;
mod snbt;
mod steps;
pub(crate) mod support;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use model::{BlockPos, BlockState, Error, ErrorCode, Result};

pub use self::record::{Record, Undo, UndoScope};
pub use self::steps::{Script, Step, merge_into_boxes};
use crate::{BlockData, ChunkPos, Sample, Unknown, table};

/// How far around an edit the world is read, to find the blocks that rest on it and where they
/// would fall.
pub const MARGIN: [i32; 3] = [2, 48, 2];

/// A block, with its data.
#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    /// The block's id and properties.
    pub state: Arc<BlockState>,
    /// The block entity's data, such as a chest's items.
    pub data: Option<Box<BlockData>>,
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

/// The changes of an edit, by position.
pub type Changes = BTreeMap<BlockPos, Change>;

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
}

impl Plan {
    /// Plans to put the `wanted` blocks into `world`, which must have been read with block data and
    /// a [`MARGIN`]. Of two blocks for one position, the later counts.
    pub fn new(
        world: &Sample,
        wanted: impl IntoIterator<Item = (BlockPos, Block)>,
        data_version: i32,
    ) -> Result<Self> {
        let mut changes = Changes::new();
        for (pos, Block { state, data }) in wanted {
            let before = world.block_with_data(pos)?;
            // Setting a block empties it, so its contents are written again if only its properties
            // change.
            let kept = before.data.clone().filter(|_| before.state.id == state.id);
            let data = match (kept, data) {
                (Some(mut kept), Some(given)) => {
                    kept.fields.extend(given.fields);
                    Some(kept)
                }
                (kept, given) => kept.or(given),
            };
            let state = if satisfies(&before.state, &state) { before.state.clone() } else { state };
            let after = Block { state, data };
            _ = if after == before {
                changes.remove(&pos)
            } else {
                changes.insert(pos, Change { before, after })
            };
        }
        let script = Script::new(&changes, data_version)?;
        let record = Record::new(&changes, side_effects::predict(world, &changes)?);
        record.check_undoable(data_version)?;
        Ok(Self { warnings: side_effects::warnings(world, &changes), changes, script, record })
    }
}

/// Whether placing `wanted`, whose missing properties get their defaults, would give `present`.
fn satisfies(present: &BlockState, wanted: &BlockState) -> bool {
    let default = |name: &str| table::defaults(&wanted.id)?.get(name).copied();
    present.is_air() && wanted.is_air()
        || present.id == wanted.id
            && wanted.properties.keys().all(|name| present.properties.contains_key(name))
            && present
                .properties
                .iter()
                .all(|(name, value)| wanted.get(name).or_else(|| default(name)) == Some(value))
}

fn not_undoable(pos: BlockPos, why: impl std::fmt::Display) -> Error {
    ErrorCode::Conflict.because(format!(
        "Nothing was changed, because the edit could not be undone: at {pos}, {why}. Leave that \
         block out."
    ))
}

impl Sample {
    /// The block at `pos` with its data. If either is unknown, the error refuses the edit.
    fn block_with_data(&self, pos: BlockPos) -> Result<Block> {
        let state = self.block(pos).cloned().ok_or_else(|| {
            let chunk = ChunkPos::of(pos);
            let why = self.unknown_blocks.iter().find(|(it, _)| *it == chunk).map(|(_, why)| why);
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

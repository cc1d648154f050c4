//! Turns changes into few commands, in an order in which nothing drops.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use model::{BlockBox, BlockPos, BlockState, ErrorCode, Result};

use super::{Change, Changes, snbt, support};
use crate::sample::AIR;

/// The game allows 32,768, and spends a whole tick or more on that many.
const MAX_FILL_BLOCKS: usize = 2048;

/// At the pace of an edit, these take under a minute, which is as long as some clients wait.
const MAX_STEPS: usize = 20_000;

/// One command.
#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    /// Sets every block of a box.
    Fill(BlockBox, Arc<BlockState>),
    /// Writes part of the data of the block at a position, with this `data` command.
    Data(BlockPos, String),
}

/// The commands for some changes.
#[derive(Debug, Default)]
pub struct Script {
    /// In order.
    pub steps: Vec<Step>,
    /// The blocks placed that the game accepts anywhere, and then drops if nothing holds them.
    pub attached: Vec<(BlockPos, Arc<BlockState>)>,
}

/// When a block is set. Within a stage, the number says how many blocks it rests on in turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    /// What would drop as an item is taken away first, from the outside in.
    Clear(std::cmp::Reverse<u32>),
    Place(u32),
    /// Last, when whatever is to hold it in stands.
    Pour,
}

impl Script {
    /// The commands that make `changes`, on a game of this data version.
    pub fn new(changes: &Changes, data_version: i32) -> Result<Self> {
        let mut script = Self::default();
        let mut groups: BTreeMap<(Stage, &Arc<BlockState>), BTreeSet<BlockPos>> = BTreeMap::new();
        let mut before_heights = Heights::new(changes, |change| &change.before.state);
        let mut after_heights = Heights::new(changes, |change| &change.after.state);
        let mut writes = Vec::new();
        for (&pos, change @ Change { before, after }) in changes {
            let is_cleared = must_clear(pos, change, changes);
            if is_cleared {
                let stage = Stage::Clear(std::cmp::Reverse(before_heights.at(pos)));
                groups.entry((stage, &AIR)).or_default().insert(pos);
            }
            if before.state != after.state && !(is_cleared && after.state.is_air()) {
                let stage = if support::is_fluid(&after.state) {
                    Stage::Pour
                } else {
                    Stage::Place(after_heights.at(pos))
                };
                groups.entry((stage, &after.state)).or_default().insert(pos);
            }
            if support::is_attached(&after.state) {
                script.attached.push((pos, after.state.clone()));
            }
            let stale = before.data.as_deref().filter(|_| before.state.id == after.state.id);
            if let Some(data) = &after.data {
                let commands = snbt::commands(pos, data, stale, data_version);
                writes.extend(
                    commands
                        .map_err(|why| super::not_undoable(pos, why))?
                        .into_iter()
                        .map(|it| Step::Data(pos, it)),
                );
            }
        }
        for ((_, state), positions) in groups {
            script.steps.extend(
                merge_into_boxes(positions).into_iter().map(|area| Step::Fill(area, state.clone())),
            );
        }
        script.steps.extend(writes);
        match script.steps.len() + script.attached.len() {
            ..=MAX_STEPS => Ok(script),
            count => Err(ErrorCode::TooLarge.because(format!(
                "Nothing was changed: making or undoing this edit takes {count} commands, and the \
                 limit is 20,000. Make it in parts."
            ))),
        }
    }
}

/// Whether a block would drop as an item if it were only replaced in its turn.
fn must_clear(pos: BlockPos, Change { before, after }: &Change, changes: &Changes) -> bool {
    let state = &before.state;
    if state.id == after.state.id || support::is_second_half(state) {
        return false;
    }
    let holder = support::support(state).and_then(|offset| changes.get(&pos.plus(offset)));
    let gives_way = |it: &Change| !support::falls(state) || support::is_open(&it.after.state);
    support::partner(state).is_some() || holder.is_some_and(gives_way)
}

/// For each block, how long the chain is of changed blocks that it rests on.
struct Heights<'a> {
    changes: &'a Changes,
    state: fn(&Change) -> &Arc<BlockState>,
    known: HashMap<BlockPos, u32>,
    /// Judging a block takes many comparisons, and most blocks are like others.
    supports: HashMap<&'a BlockState, Option<[i32; 3]>>,
}

impl<'a> Heights<'a> {
    fn new(changes: &'a Changes, state: fn(&Change) -> &Arc<BlockState>) -> Self {
        Self { changes, state, known: HashMap::new(), supports: HashMap::new() }
    }

    fn at(&mut self, mut pos: BlockPos) -> u32 {
        let mut chain = Vec::new();
        let mut height = loop {
            if let Some(&height) = self.known.get(&pos) {
                break height;
            }
            let Some(state) = self.changes.get(&pos).map(self.state) else { break 0 };
            let Some(offset) =
                *self.supports.entry(state).or_insert_with(|| support::support(state))
            else {
                break 0;
            };
            // Two signs can hang on each other, so a chain can come back to itself.
            self.known.insert(pos, 0);
            chain.push(pos);
            pos = pos.plus(offset);
        };
        for pos in chain.into_iter().rev() {
            height += 1;
            self.known.insert(pos, height);
        }
        height
    }
}

/// Covers exactly these positions with boxes, growing each along x, then z, then y.
///
/// A box never takes in a block that is already right: before 1.21.5, that empties a chest.
pub fn merge_into_boxes(mut left: BTreeSet<BlockPos>) -> Vec<BlockBox> {
    let mut boxes = Vec::new();
    while let Some(start) = left.pop_first() {
        let mut area = BlockBox { min: start, max: start };
        for step in [[1, 0, 0], [0, 0, 1], [0, 1, 0]] {
            let mut face = area;
            loop {
                face = BlockBox { min: face.min.plus(step), max: face.max.plus(step) };
                if area.volume() + face.volume() > MAX_FILL_BLOCKS
                    || !face.positions().all(|pos| left.contains(&pos))
                {
                    break;
                }
                face.positions().for_each(|pos| _ = left.remove(&pos));
                area.max = face.max;
            }
        }
        boxes.push(area);
    }
    boxes
}

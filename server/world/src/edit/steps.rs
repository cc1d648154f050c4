//! Turns changes into few commands, in an order in which nothing drops.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use model::{BlockBox, BlockPos, BlockState, ErrorCode, Result};

use super::{Change, Changes, snbt, support};
use crate::sample::AIR;

/// The game allows 32,768, and spends a whole tick or more on that many.
const MAX_FILL_BLOCKS: usize = 2048;

/// This many commands take under a minute, which is as long as some clients wait.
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
    /// The commands, in the order in which they must run.
    pub steps: Vec<Step>,
    /// Placed blocks that the game accepts anywhere, but then drops if nothing supports them.
    pub attached: Vec<(BlockPos, Arc<BlockState>)>,
}

/// The order in which blocks are set. The number is the block's depth in [`SupportDepths`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    /// Blocks that would drop as items are removed first, each before its support.
    Clear(std::cmp::Reverse<u32>),
    Place(u32),
    /// Fluids come last, when the blocks that contain them are in place.
    PlaceFluid,
}

impl Script {
    /// The commands that make `changes`, on a game of this data version.
    pub fn new(changes: &Changes, data_version: i32) -> Result<Self> {
        let mut script = Self::default();
        let mut groups: BTreeMap<(Stage, &Arc<BlockState>), BTreeSet<BlockPos>> = BTreeMap::new();
        let mut before_depths = SupportDepths::new(changes, |change| &change.before.state);
        let mut after_depths = SupportDepths::new(changes, |change| &change.after.state);
        let mut writes = Vec::new();
        for (&pos, change @ Change { before, after }) in changes {
            let is_cleared = must_clear(pos, change, changes);
            if is_cleared {
                let stage = Stage::Clear(std::cmp::Reverse(before_depths.at(pos)));
                groups.entry((stage, &AIR)).or_default().insert(pos);
            }
            if before.state != after.state && !(is_cleared && after.state.is_air()) {
                let stage = if support::is_fluid(&after.state) {
                    Stage::PlaceFluid
                } else {
                    Stage::Place(after_depths.at(pos))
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

/// Whether a block must be removed first, because it would otherwise drop as an item.
fn must_clear(pos: BlockPos, Change { before, after }: &Change, changes: &Changes) -> bool {
    let state = &before.state;
    if state.id == after.state.id || support::is_second_half(state) {
        return false;
    }
    let supporting_change =
        support::support(state).and_then(|offset| changes.get(&pos.plus(offset)));
    let stops_supporting =
        |it: &Change| !support::falls(state) || support::is_open(&it.after.state);
    support::other_half(state).is_some() || supporting_change.is_some_and(stops_supporting)
}

/// A repeater, lamp or torch that a command places ignores its input until a neighbour changes.
/// Power sources are therefore placed after them. Wire comes last, because it does check its input.
fn min_depth(state: &BlockState) -> u32 {
    const ABOVE_ANY_CHAIN: u32 = 1 << 20;
    match state.name() {
        "redstone_torch" | "redstone_wall_torch" => ABOVE_ANY_CHAIN,
        "redstone_block" | "lever" => 2 * ABOVE_ANY_CHAIN,
        "redstone_wire" => 3 * ABOVE_ANY_CHAIN,
        _ => 0,
    }
}

/// For each block, the length of the chain of changed blocks that it rests on.
struct SupportDepths<'a> {
    changes: &'a Changes,
    state: fn(&Change) -> &Arc<BlockState>,
    known: HashMap<BlockPos, u32>,
    /// Caches each state's support and minimum depth, which take many comparisons to work out.
    kinds: HashMap<&'a BlockState, (Option<[i32; 3]>, u32)>,
}

impl<'a> SupportDepths<'a> {
    fn new(changes: &'a Changes, state: fn(&Change) -> &Arc<BlockState>) -> Self {
        Self { changes, state, known: HashMap::new(), kinds: HashMap::new() }
    }

    fn at(&mut self, mut pos: BlockPos) -> u32 {
        let mut chain = Vec::new();
        let mut depth = loop {
            if let Some(&depth) = self.known.get(&pos) {
                break depth;
            }
            let Some(state) = self.changes.get(&pos).map(self.state) else { break 0 };
            let (support, least) = *self
                .kinds
                .entry(state)
                .or_insert_with(|| (support::support(state), min_depth(state)));
            let Some(offset) = support else { break least };
            // Two signs can hang on each other, so a chain can come back to itself.
            self.known.insert(pos, 0);
            chain.push((pos, least));
            pos = pos.plus(offset);
        };
        for (pos, least) in chain.into_iter().rev() {
            depth = least.max(depth + 1);
            self.known.insert(pos, depth);
        }
        depth
    }
}

/// Covers exactly these positions with boxes, growing each along x, then z, then y.
///
/// A box never includes a block that is already correct, because before 1.21.5 filling a chest
/// empties it.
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

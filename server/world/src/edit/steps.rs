//! Turns changes into few commands.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use model::{BlockPos, BlockState, ErrorCode, Result};

use super::moves::{self, Move};
use super::order::{ACTUATOR_RANK, Ranks, Stage, must_clear};
use super::{Change, Changes, Fill, STRICT_PLACING, merge_into_boxes, not_undoable, snbt};
use crate::BlockData;
use crate::sample::AIR;

/// This many commands take under a minute, which is as long as some clients wait.
const MAX_COMMANDS: usize = 20_000;

const MAX_SETTLING_TICKS: u32 = 60;

/// One step of a script. Once one has failed for a block, the later ones for it alone are left out.
#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    /// Sets the blocks of a box.
    Fill(Fill),
    /// Writes part of the data of the block at a position, with this `data` command.
    Data(BlockPos, String),
    /// Checks that a block has the contents of this data.
    Check(BlockPos, Box<BlockData>, Checked),
    /// Lets so many game ticks pass.
    Wait(u32),
    /// If contents that were to be moved have changed and stay, this removes their copy.
    TakeBack {
        /// Where the contents were.
        from: BlockPos,
        /// Where the copy is.
        to: BlockPos,
        /// What removes it.
        steps: Vec<Step>,
    },
}

/// Which contents a step checks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Checked {
    /// Those of a block that is about to be replaced.
    Old,
    /// Those that have just been written.
    New,
}

/// The steps for some changes.
#[derive(Debug, Default)]
pub struct Script {
    /// The steps, in the order in which they must run.
    pub steps: Vec<Step>,
}

/// The steps that come just before a block with data is replaced, and just after. With any gap, a
/// player or a hopper could move items that are then lost or doubled.
#[derive(Default)]
struct DataSteps {
    before: Vec<Step>,
    after: Vec<Step>,
}

/// The blocks that become one state in one stage, each with what it replaces. A block with data is
/// a group of its own, and is named in the key.
type Groups<'a> =
    BTreeMap<(Stage, &'a Arc<BlockState>, Option<BlockPos>), BTreeMap<BlockPos, &'a BlockState>>;

impl Script {
    /// The steps that make `changes`, on a game of this data version.
    pub fn new(changes: &Changes, data_version: i32) -> Result<Self> {
        let (mut steps, mut with_data) = (Vec::new(), BTreeMap::new());
        for (&pos, change) in changes {
            let DataSteps { before, after } =
                DataSteps::new(pos, change, data_version).map_err(|why| not_undoable(pos, why))?;
            if change.before.state == change.after.state {
                steps.extend(before.into_iter().chain(after));
            } else if !before.is_empty() || !after.is_empty() {
                with_data.insert(pos, DataSteps { before, after });
            }
        }
        let mut settling = settling_ticks(changes);
        for ((stage, state, alone), olds) in group(changes, &with_data) {
            if matches!(stage, Stage::Place(ACTUATOR_RANK..)) {
                steps.extend(settling.take().map(Step::Wait));
            }
            let boxes = merge_into_boxes(olds.keys().copied().collect()).into_iter();
            let fills = boxes.map(|area| {
                Fill::new(area, state, area.positions().map(|pos| olds[&pos]), data_version)
            });
            let Some((change, data)) =
                alone.and_then(|pos| changes.get(&pos).zip(with_data.get_mut(&pos)))
            else {
                steps.extend(fills.map(Step::Fill));
                continue;
            };
            let writes = if *state == change.after.state {
                std::mem::take(&mut data.after)
            } else {
                Vec::new()
            };
            let is_needed_for_data = !writes.is_empty() && change.removes_block();
            steps.append(&mut data.before);
            steps.extend(
                fills.map(|fill| Step::Fill(Fill { is_needed_for_data, ..fill })).chain(writes),
            );
        }
        steps.extend(take_backs(changes, data_version)?);
        let script = Self { steps };
        match script.commands() {
            ..=MAX_COMMANDS => Ok(script),
            count => Err(ErrorCode::TooLarge.because(format!(
                "Nothing was changed: making or undoing this edit takes {count} commands, and the \
                 limit is 20,000. Make it in parts."
            ))),
        }
    }

    /// How many commands change something, if the world is as expected.
    pub fn commands(&self) -> usize {
        let commands = |step: &Step| match step {
            Step::Fill(fill) => fill.replaces.iter().filter(|(_, count)| *count > 0).count(),
            Step::Data(..) => 1,
            Step::Check(..) | Step::Wait(_) | Step::TakeBack { .. } => 0,
        };
        self.steps.iter().map(commands).sum()
    }
}

impl DataSteps {
    fn new(pos: BlockPos, change: &Change, data_version: i32) -> snbt::Result<Self> {
        let (old, new) = (change.before.data.as_deref(), change.after.data.as_deref());
        let (mut steps, is_removed) = (Self::default(), change.removes_block());
        // Before 1.21.5, setting a container empties it even if it stays.
        if old == new && !is_removed && data_version >= STRICT_PLACING {
            return Ok(steps);
        }
        let write = |data: &BlockData, stale| {
            let commands = snbt::commands(pos, data, stale, data_version)?;
            snbt::Result::Ok(commands.into_iter().map(move |command| Step::Data(pos, command)))
        };
        let check = |data: &BlockData, which| {
            data.can_hold_contents().then(|| Step::Check(pos, Box::new(data.clone()), which))
        };
        if let Some(old) = old {
            steps.before.extend(check(old, Checked::Old));
            if let Some(harmless) =
                old.without_spills().filter(|_| is_removed && data_version < STRICT_PLACING)
            {
                steps.before.extend(write(&harmless, None)?);
            }
        }
        if let Some(new) = new {
            steps.after.extend(write(new, old.filter(|_| !is_removed))?);
            steps.after.extend(check(new, Checked::New));
        }
        Ok(steps)
    }
}

fn take_backs(changes: &Changes, data_version: i32) -> Result<Vec<Step>> {
    let moves = moves::find(changes.iter().map(|(&pos, it)| (pos, &it.before, &it.after)));
    let sources: BTreeSet<_> = moves.iter().map(|it| it.from).collect();
    let take_back = |Move { from, to }| {
        let Change { before, after } = changes[&to].clone();
        // What was there may have moved on, and must not be doubled either.
        let old = if sources.contains(&to) { AIR.clone().into() } else { before };
        let back = Changes::from([(to, Change { before: after, after: old })]);
        Ok(Step::TakeBack { from, to, steps: Script::new(&back, data_version)?.steps })
    };
    moves.into_iter().map(take_back).collect()
}

fn group<'a>(changes: &'a Changes, with_data: &BTreeMap<BlockPos, DataSteps>) -> Groups<'a> {
    let (mut groups, mut old_ranks, mut new_ranks) =
        (Groups::new(), Ranks::before(changes), Ranks::after(changes));
    for (&pos, change @ Change { before, after }) in changes {
        let (mut old, mut stage) = (&before.state, new_ranks.stage(pos, &after.state));
        let alone = with_data.contains_key(&pos).then_some(pos);
        if must_clear(pos, change, changes) {
            let clearing = Stage::Clear(Reverse(old_ranks.at(pos)));
            // A plain block can take the place of a piston at once, and hold what stands on that.
            if stage == Stage::Place(0) && old_ranks.at(pos) >= ACTUATOR_RANK
                || after.state.is_air()
            {
                stage = clearing;
            } else {
                groups.entry((clearing, &AIR, alone)).or_default().insert(pos, old);
                old = &AIR;
            }
        }
        if *old != after.state {
            groups.entry((stage, &after.state, alone)).or_default().insert(pos, old);
        }
    }
    groups
}

/// How long the signals that an edit places can take to settle, if it places any.
fn settling_ticks(changes: &Changes) -> Option<u32> {
    let delay = |state: &BlockState| match state.name() {
        "repeater" => {
            Some(2 * state.get("delay").and_then(|it| it.parse::<u8>().ok()).map_or(1, u32::from))
        }
        "comparator" | "redstone_torch" | "redstone_wall_torch" => Some(2),
        _ => None,
    };
    let delays = changes.values().filter_map(|change| delay(&change.after.state));
    delays.reduce(|a, b| a + b).map(|ticks| (ticks + 2).min(MAX_SETTLING_TICKS))
}

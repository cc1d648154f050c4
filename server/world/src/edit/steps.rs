//! Turns changes into few commands, each of which only replaces the blocks that it expects.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use model::{BlockBox, BlockPos, BlockState, ErrorCode, Result};

use super::order::{ACTUATOR_RANK, Ranks, Stage, must_clear};
use super::{Change, Changes, likeness, not_undoable, snbt};
use crate::sample::AIR;

/// The game allows 32,768, and spends a whole tick or more on that many.
pub const MAX_FILL_BLOCKS: usize = 2048;

/// This many commands take under a minute, which is as long as some clients wait.
const MAX_COMMANDS: usize = 20_000;

/// The data version of 1.21.5. Since then `fill` takes `strict`, and a container that a command
/// replaces spills nothing.
const STRICT_PLACING: i32 = 4325;

const MAX_SETTLING_TICKS: u32 = 60;

/// One step of a script.
#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    /// Sets the blocks of a box.
    Fill(Fill),
    /// Writes part of the data of the block at a position, with this `data` command.
    Data(BlockPos, String),
    /// Lets so many game ticks pass.
    Wait(u32),
}

/// A box whose blocks all become the same.
#[derive(Debug, Clone, PartialEq)]
pub struct Fill {
    /// The box.
    pub area: BlockBox,
    /// What its blocks become.
    pub state: Arc<BlockState>,
    /// What may be replaced, with how many such blocks are expected. Each takes one command, until
    /// the box is full. Those of which none is expected are what the edit itself can leave there.
    pub replaces: Vec<(BlockState, usize)>,
    /// Whether the block is to be placed without any update.
    pub is_strict: bool,
    /// It is a new block with data. If it is not placed, the data would go into someone else's.
    pub is_needed_for_data: bool,
}

/// The steps for some changes.
#[derive(Debug, Default)]
pub struct Script {
    /// The steps, in the order in which they must run.
    pub steps: Vec<Step>,
}

/// The blocks that become one state in one stage, each with what it replaces. A block with data is
/// a group of its own, and is named in the key.
type Groups<'a> =
    BTreeMap<(Stage, &'a Arc<BlockState>, Option<BlockPos>), BTreeMap<BlockPos, &'a BlockState>>;

impl Script {
    /// The steps that make `changes`, on a game of this data version.
    pub fn new(changes: &Changes, data_version: i32) -> Result<Self> {
        let (mut script, mut writes) = (Self::default(), Vec::new());
        for (&pos, change @ Change { before, after }) in changes {
            let step = |command| Step::Data(pos, command);
            if let Some(data) = before
                .data
                .as_deref()
                .filter(|_| change.removes_block() && data_version < STRICT_PLACING)
            {
                let commands =
                    data.without_spills().map(|it| snbt::commands(pos, &it, None, data_version));
                script.steps.extend(
                    commands
                        .transpose()
                        .map_err(|why| not_undoable(pos, why))?
                        .into_iter()
                        .flatten()
                        .map(step),
                );
            }
            if let Some(data) = &after.data {
                let stale = before.data.as_deref().filter(|_| !change.removes_block());
                let commands = snbt::commands(pos, data, stale, data_version);
                writes
                    .extend(commands.map_err(|why| not_undoable(pos, why))?.into_iter().map(step));
            }
        }
        let mut settling = settling_ticks(changes);
        for ((stage, state, with_data), olds) in group(changes) {
            if matches!(stage, Stage::Place(ACTUATOR_RANK..)) {
                script.steps.extend(settling.take().map(Step::Wait));
            }
            let boxes = merge_into_boxes(olds.keys().copied().collect()).into_iter();
            script.steps.extend(boxes.map(|area| {
                let mut fill =
                    Fill::new(area, state, area.positions().map(|pos| olds[&pos]), data_version);
                fill.is_needed_for_data = with_data.is_some();
                Step::Fill(fill)
            }));
        }
        script.steps.extend(writes);
        match script.commands() {
            ..=MAX_COMMANDS => Ok(script),
            count => Err(ErrorCode::TooLarge.because(format!(
                "Nothing was changed: making or undoing this edit takes {count} commands, and the \
                 limit is 20,000. Make it in parts."
            ))),
        }
    }

    /// How many commands it takes if the world is as expected.
    pub fn commands(&self) -> usize {
        let commands = |step: &Step| match step {
            Step::Fill(fill) => fill.replaces.iter().filter(|(_, count)| *count > 0).count(),
            Step::Data(..) => 1,
            Step::Wait(_) => 0,
        };
        self.steps.iter().map(commands).sum()
    }
}

fn group(changes: &Changes) -> Groups<'_> {
    let (mut groups, mut old_ranks, mut new_ranks) =
        (Groups::new(), Ranks::before(changes), Ranks::after(changes));
    for (&pos, change @ Change { before, after }) in changes {
        let (mut old, mut stage) = (&before.state, new_ranks.stage(pos, &after.state));
        if must_clear(pos, change, changes) {
            let clearing = Stage::Clear(Reverse(old_ranks.at(pos)));
            // A plain block can take the place of a piston at once, and hold what stands on that.
            if stage == Stage::Place(0) && old_ranks.at(pos) >= ACTUATOR_RANK
                || after.state.is_air()
            {
                stage = clearing;
            } else {
                groups.entry((clearing, &AIR, None)).or_default().insert(pos, old);
                old = &AIR;
            }
        }
        if *old != after.state {
            let with_data = (after.data.is_some() && change.removes_block()).then_some(pos);
            groups.entry((stage, &after.state, with_data)).or_default().insert(pos, old);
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

impl Fill {
    fn new<'a>(
        area: BlockBox,
        state: &Arc<BlockState>,
        olds: impl Iterator<Item = &'a BlockState>,
        data_version: i32,
    ) -> Self {
        let (mut counts, mut filters) = (BTreeMap::new(), BTreeMap::new());
        olds.for_each(|old| *counts.entry(old).or_insert(0) += 1);
        for (old, count) in counts {
            *filters.entry(likeness::filter_for(old)).or_insert(0) += count;
        }
        // By now a plant may have dropped, water may have flowed in, and grass may have died.
        let is_soil = filters.keys().any(|old| likeness::kind(old) == "minecraft:dirt");
        let leftovers = ["air", "water"].into_iter().chain(is_soil.then_some("dirt"));
        let leftovers = leftovers
            .map(|name| BlockState { id: format!("minecraft:{name}"), ..BlockState::air() });
        let leftovers: Vec<_> =
            leftovers.filter(|it| it.id != state.id && !filters.contains_key(it)).collect();
        let replaces = filters.into_iter().chain(leftovers.into_iter().map(|it| (it, 0))).collect();

        let mut fill = Self {
            area,
            state: state.clone(),
            replaces,
            is_strict: false,
            is_needed_for_data: false,
        };
        if state.id == "minecraft:observer" {
            // A placed observer pulses unless it is on, and the game switches off one that is
            // placed on. With `strict` it does neither.
            fill.is_strict = data_version >= STRICT_PLACING;
            Arc::make_mut(&mut fill.state)
                .properties
                .insert("powered".into(), (!fill.is_strict).to_string());
        }
        fill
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

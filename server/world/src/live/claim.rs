//! Cuts a guess into boxes that each hold one state, which the game can check cheaply.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;
use model::{BlockBox, BlockPos, BlockState};

use super::chain::{Chain, Condition, MAX_COMPARED_BLOCKS};
use crate::Sample;

/// About how many bytes a test of one block takes besides its state, and a comparison of two boxes.
const BLOCK_TEST_BYTES: usize = 20;
const COMPARISON_BYTES: usize = 44;

/// The orders in which a box is grown along the axes. The best result counts.
const GROWTH_ORDERS: [[usize; 3]; 3] = [[0, 2, 1], [2, 0, 1], [1, 0, 2]];

/// The claim that every block of a box is in one state.
#[derive(Debug, Clone)]
pub(super) struct Claim {
    pub area: BlockBox,
    pub state: Arc<BlockState>,
}

impl Claim {
    pub fn of_block(pos: BlockPos, state: &Arc<BlockState>) -> Self {
        Self { area: BlockBox { min: pos, max: pos }, state: state.clone() }
    }

    pub fn conditions(&self) -> Vec<Condition<'_>> {
        [Condition::Is(self.area.min, &self.state)].into_iter().chain(self.uniformity()).collect()
    }

    /// A box is all one block if it repeats along x, its first face along z, and that face's first
    /// edge along y.
    pub fn uniformity(&self) -> impl Iterator<Item = Condition<'_>> {
        let BlockBox { min, max } = self.area;
        let comparisons = [
            (max, [1, 0, 0], min.x < max.x),
            (BlockPos { x: min.x, ..max }, [0, 0, 1], min.z < max.z),
            (BlockPos { y: max.y, ..min }, [0, 1, 0], min.y < max.y),
        ];
        comparisons.into_iter().filter(|&(.., is_needed)| is_needed).map(move |(max, step, _)| {
            Condition::Repeats(BlockBox { min, max: max.plus(step.map(|it| -it)) }, step)
        })
    }

    pub fn halves(&self) -> Vec<Self> {
        let Some(first) = self.area.halved() else { return Vec::new() };
        [first].into_iter().chain(around(self.area, first)).map(|area| self.on(area)).collect()
    }

    /// The claims that cover the rest of the box.
    pub fn without(&self, pos: BlockPos) -> impl Iterator<Item = Self> {
        around(self.area, BlockBox { min: pos, max: pos }).into_iter().map(|area| self.on(area))
    }

    fn on(&self, area: BlockBox) -> Self {
        Self { area, state: self.state.clone() }
    }
}

fn with_axis(pos: BlockPos, axis: usize, value: i32) -> BlockPos {
    let mut numbers: [i32; 3] = pos.into();
    numbers[axis] = value;
    let [x, y, z] = numbers;
    BlockPos { x, y, z }
}

fn along(pos: BlockPos, axis: usize) -> i32 {
    <[i32; 3]>::from(pos)[axis]
}

/// The boxes that make up `area` without `hole`, which is inside it.
fn around(mut area: BlockBox, hole: BlockBox) -> Vec<BlockBox> {
    let mut parts = Vec::new();
    for axis in 0..3 {
        let (first, last) = (along(hole.min, axis), along(hole.max, axis));
        if along(area.min, axis) < first {
            parts.push(BlockBox { max: with_axis(area.max, axis, first - 1), ..area });
        }
        if along(area.max, axis) > last {
            parts.push(BlockBox { min: with_axis(area.min, axis, last + 1), ..area });
        }
        area = BlockBox {
            min: with_axis(area.min, axis, first),
            max: with_axis(area.max, axis, last),
        };
    }
    parts
}

/// Groups claims so that each group fits into one command that starts as `empty`.
pub(super) fn batches(claims: &[Claim], empty: Chain) -> Vec<&[Claim]> {
    let (mut batches, mut start, mut chain) = (Vec::new(), 0, empty.clone());
    for (index, claim) in claims.iter().enumerate() {
        let conditions = claim.conditions();
        if !chain.add(&conditions) && index > start {
            batches.push(&claims[start..index]);
            (start, chain) = (index, empty.clone());
            chain.add(&conditions);
        }
    }
    batches.extend(Some(&claims[start..]).filter(|rest| !rest.is_empty()));
    batches
}

struct Target<'a> {
    state: &'a Arc<BlockState>,
    /// The game compares block data too, so such a block equals none of its neighbours.
    has_data: bool,
    is_covered: bool,
}

/// Claims that cover the known blocks among `positions`, and no others. Boxes may overlap.
pub(super) fn cover(guess: &Sample, mut positions: Vec<BlockPos>) -> Vec<Claim> {
    positions.sort_unstable_by_key(|pos| (pos.y, pos.z, pos.x));
    let target = |&pos: &BlockPos| {
        Some((
            pos,
            Target { state: guess.block(pos)?, has_data: guess.has_data(pos), is_covered: false },
        ))
    };
    let mut targets: HashMap<_, _> = positions.iter().filter_map(target).collect();
    let mut claims = Vec::new();
    for pos in positions {
        let Some(Target { state, has_data, is_covered: false }) = targets.get(&pos) else {
            continue;
        };
        let single = Claim::of_block(pos, state);
        let boxes =
            GROWTH_ORDERS.iter().filter(|_| !has_data).map(|order| grow(&single, order, &targets));
        let test_bytes = BLOCK_TEST_BYTES + state.name().len() + 16 * state.properties.len();
        let saving = |&(area, new): &(BlockBox, usize)| {
            let comparisons = area.size().iter().filter(|&&length| length > 1).count();
            ((new - 1) * test_bytes).saturating_sub(comparisons * COMPARISON_BYTES)
        };
        let best = boxes.filter(|it| saving(it) > 0).min_by_key(|it| Reverse(saving(it)));
        let claim = best.map_or(single.clone(), |(area, _)| single.on(area));
        for pos in claim.area.positions() {
            targets.entry(pos).and_modify(|target| target.is_covered = true);
        }
        claims.push(claim);
    }
    claims
}

/// The box that grows from `start`, and how many of its blocks are not covered yet.
fn grow(
    start: &Claim,
    order: &[usize; 3],
    targets: &HashMap<BlockPos, Target<'_>>,
) -> (BlockBox, usize) {
    let new_in = |face: BlockBox| {
        face.positions().try_fold(0, |new, pos| {
            let target = targets.get(&pos).filter(|it| *it.state == start.state && !it.has_data)?;
            Some(new + usize::from(!target.is_covered))
        })
    };
    let (mut area, mut new) = (start.area, 1);
    for &axis in order {
        let mut longer = area;
        loop {
            let next = along(longer.max, axis) + 1;
            longer.max = with_axis(longer.max, axis, next);
            let face = BlockBox { min: with_axis(longer.min, axis, next), max: longer.max };
            match new_in(face).filter(|_| longer.volume() <= MAX_COMPARED_BLOCKS / 2) {
                Some(0) => {}
                Some(more) => (area, new) = (longer, new + more),
                None => break,
            }
        }
    }
    (area, new)
}

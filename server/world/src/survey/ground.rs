//! Finds the top of each column of a sample.

use model::{BlockBox, BlockPos, BlockState};

use super::Question;
use crate::Sample;
use crate::edit::support::is_fluid;
use crate::natural::{is_ground_cover, is_tree, looks_built};

/// Under a roof, the ground is looked for from this far above the centre.
const HEADROOM: i32 = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cover {
    Open,
    Tree,
    Water,
    Lava,
    Built,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Column<'a> {
    pub y: i32,
    pub state: &'a BlockState,
    pub cover: Cover,
}

pub(super) struct Ground<'a> {
    pub area: BlockBox,
    /// Row by row. One whose top is unknown, or outside the sample, has none.
    columns: Vec<Option<Column<'a>>>,
}

impl<'a> Ground<'a> {
    pub fn of(sample: &'a Sample, question: &Question) -> Self {
        let ground = Self { area: sample.area(), columns: Vec::new() };
        Self {
            columns: ground.places().map(|(x, z)| column(sample, question, x, z)).collect(),
            ..ground
        }
    }

    /// The x and z of each column.
    pub fn places(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let BlockBox { min, max } = self.area;
        (min.z..=max.z).flat_map(move |z| (min.x..=max.x).map(move |x| (x, z)))
    }

    pub fn at(&self, x: i32, z: i32) -> Option<Column<'a>> {
        let pos = BlockPos { x, y: self.area.min.y, z };
        self.area.holds(pos).then(|| self.columns[self.area.index_of(pos)])?
    }
}

fn column<'a>(sample: &'a Sample, question: &Question, x: i32, z: i32) -> Option<Column<'a>> {
    let area = sample.area();
    let top =
        if question.has_roof { area.max.y.min(question.centre.y + HEADROOM) } else { area.max.y };
    let (mut is_in_the_open, mut is_under_tree) = (false, false);
    for y in (area.min.y..=top).rev() {
        let state: &BlockState = sample.block(BlockPos { x, y, z })?;
        let cover = if state.is_air() {
            is_in_the_open = true;
            continue;
        } else if looks_built(state) {
            Cover::Built
        } else if is_fluid(state)
            || state.get("waterlogged") == Some("true")
            || matches!(state.name(), "kelp" | "seagrass" | "ice")
        {
            if state.name() == "lava" { Cover::Lava } else { Cover::Water }
        } else if is_tree(state) || is_ground_cover(state) {
            (is_in_the_open, is_under_tree) = (true, is_under_tree || is_tree(state));
            continue;
        } else if is_under_tree {
            Cover::Tree
        } else {
            Cover::Open
        };
        if is_in_the_open {
            return Some(Column { y, state, cover });
        } else if !question.has_roof {
            // This is a hill that rises out of the sample. Any air below is a cave.
            return None;
        }
    }
    None
}

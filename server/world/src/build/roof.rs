//! Roofs that rise one block for each block inwards.

use std::sync::Arc;

use model::{Axis, BlockBox, BlockPos, BlockState, BuildOperation, Error, Facing, Result, Shape};

use super::mix::Mix;
use crate::table;

const MAX_OVERHANG: u8 = 8;

pub(super) struct Roof {
    /// The outline of the walls, at the height at which the roof rests on them.
    outline: BlockBox,
    overhang: i32,
    /// A hipped roof has none, and slopes on all four sides.
    ridge: Option<Axis>,
}

impl Roof {
    pub fn new(operation: &BuildOperation, area: BlockBox) -> Result<Self> {
        let ([width, _, depth], overhang) = (area.size(), operation.overhang.unwrap_or(1));
        if overhang > MAX_OVERHANG {
            return Err(Error::invalid("An overhang is at most 8 blocks."));
        }
        let ridge = operation.ridge.unwrap_or(if width >= depth { Axis::X } else { Axis::Z });
        Ok(Self {
            outline: BlockBox { max: BlockPos { y: area.min.y, ..area.max }, ..area },
            overhang: overhang.into(),
            ridge: (operation.shape == Shape::GableRoof).then_some(ridge),
        })
    }

    fn columns(&self) -> BlockBox {
        self.outline.grown([self.overhang, 0, self.overhang])
    }

    /// At least as many as it has blocks.
    pub fn volume(&self) -> usize {
        let [width, _, depth] = self.columns().size();
        width * depth + width.max(depth).pow(2) / 2
    }

    pub fn blocks(&self, cover: &Mix, gable: Option<&Mix>) -> Vec<(BlockPos, Arc<BlockState>)> {
        let (BlockBox { min, max }, mut blocks) = (self.outline, Vec::new());
        for column in self.columns().positions() {
            // How far the column is inside each side, by the direction in which that side's slope rises.
            let insets = [max.z - column.z, column.x - min.x, column.z - min.z, max.x - column.x];
            let slopes = Facing::ALL.iter().copied().filter(|it| match self.ridge {
                Some(Axis::X) => it.offset()[0] == 0,
                Some(Axis::Z) => it.offset()[2] == 0,
                None => true,
            });
            let rise = slopes.clone().map(|it| insets[it as usize]).min().unwrap_or_default();
            let (top, nearest) =
                (column.plus([0, rise, 0]), slopes.filter(|&it| insets[it as usize] == rise));
            blocks.push((top, piece(cover.at(top), &nearest.collect::<Vec<_>>())));

            if insets.iter().min() == Some(&0) {
                let below = (0..rise).map(|up| column.plus([0, up, 0]));
                blocks.extend(below.map(|pos| {
                    (pos, gable.map_or_else(|| full_block(cover.at(pos)), |it| it.at(pos).clone()))
                }));
            }
        }
        blocks
    }
}

/// The block for a place where these slopes meet.
fn piece(cover: &Arc<BlockState>, slopes: &[Facing]) -> Arc<BlockState> {
    let Some(material) = cover.id.strip_suffix("_stairs") else { return cover.clone() };
    let (facing, shape) = match *slopes {
        [only] => (only, "straight"),
        // Each corner faces clockwise along its ring, which is what makes the game give it this shape.
        [first, second] if first.turned(1) == second => (first, "outer_right"),
        [first, second] if second.turned(1) == first => (second, "outer_right"),
        _ => {
            return Arc::new(BlockState {
                id: format!("{material}_slab"),
                properties: Default::default(),
            });
        }
    };
    let properties = [("facing", facing.as_str()), ("shape", shape)]
        .map(|(name, value)| (name.into(), value.into()));
    Arc::new(BlockState { id: cover.id.clone(), properties: properties.into_iter().collect() })
}

/// What stairs are made of, where the table knows that.
fn full_block(cover: &Arc<BlockState>) -> Arc<BlockState> {
    let Some(material) = cover.id.strip_suffix("_stairs") else { return cover.clone() };
    let known = ["_planks", "s", "_block", ""]
        .into_iter()
        .map(|end| format!("{material}{end}"))
        .find(|id| table::properties(id).is_some());
    Arc::new(BlockState {
        id: known.unwrap_or_else(|| "minecraft:oak_planks".to_owned()),
        properties: Default::default(),
    })
}

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::word_enum;
use crate::{Error, ResourceId, Result, WORLD_RADIUS};

/// The position of one block. In JSON, `[x, y, z]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<i32>", into = "[i32; 3]")]
pub struct BlockPos {
    /// Grows to the east.
    pub x: i32,
    /// Grows upwards.
    pub y: i32,
    /// Grows to the south.
    pub z: i32,
}

impl TryFrom<Vec<i32>> for BlockPos {
    type Error = Error;

    fn try_from(numbers: Vec<i32>) -> Result<Self> {
        let [x, y, z] = numbers[..] else {
            return Err(Error::invalid("A position is three integers: [x, y, z]."));
        };
        if !numbers.iter().all(|n| (-WORLD_RADIUS..=WORLD_RADIUS).contains(n)) {
            return Err(Error::invalid(format!("A position is within {WORLD_RADIUS} of zero.")));
        }
        Ok(Self { x, y, z })
    }
}

impl From<BlockPos> for [i32; 3] {
    fn from(pos: BlockPos) -> Self {
        [pos.x, pos.y, pos.z]
    }
}

impl fmt::Display for BlockPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}, {}]", self.x, self.y, self.z)
    }
}

/// The blocks between two corners, both included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BlockBox {
    /// The corner with the smallest coordinates.
    pub min: BlockPos,
    /// The corner with the largest.
    pub max: BlockPos,
}

impl BlockBox {
    /// The box with these opposite corners, in any order.
    pub fn between(a: BlockPos, b: BlockPos) -> Self {
        Self {
            min: BlockPos { x: a.x.min(b.x), y: a.y.min(b.y), z: a.z.min(b.z) },
            max: BlockPos { x: a.x.max(b.x), y: a.y.max(b.y), z: a.z.max(b.z) },
        }
    }

    /// Its length along x, y and z.
    pub fn size(self) -> [usize; 3] {
        let (min, max): ([i32; 3], [i32; 3]) = (self.min.into(), self.max.into());
        std::array::from_fn(|axis| min[axis].abs_diff(max[axis]) as usize + 1)
    }

    /// How many blocks it holds, or `usize::MAX` if that is more.
    pub fn volume(self) -> usize {
        self.size().into_iter().fold(1, usize::saturating_mul)
    }

    /// Whether a point, such as an entity's feet, is inside one of its blocks.
    pub fn contains(self, point: [f64; 3]) -> bool {
        let (min, max): ([i32; 3], [i32; 3]) = (self.min.into(), self.max.into());
        (0..3).all(|axis| (f64::from(min[axis])..f64::from(max[axis]) + 1.0).contains(&point[axis]))
    }

    /// The half at `min`, cut across the longest side. A single block has no half.
    pub fn halved(self) -> Option<Self> {
        let [width, height, depth] = self.size();
        let mut max = self.max;
        match width.max(height).max(depth) {
            1 => return None,
            longest if longest == width => max.x = (self.min.x + max.x) >> 1,
            longest if longest == depth => max.z = (self.min.z + max.z) >> 1,
            _ => max.y = (self.min.y + max.y) >> 1,
        }
        Some(Self { max, ..self })
    }
}

word_enum!(
    /// How `get_blocks` writes its result.
    #[derive(Default)]
    BlockFormat, "a format" {
        /// Every block but air, with its properties.
        #[default]
        Json = "json",
        /// One table of symbols for each layer.
        Grid = "grid",
    }
);

/// The arguments of `get_blocks`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetBlocks {
    /// One corner.
    pub pos1: BlockPos,
    /// The opposite corner.
    pub pos2: BlockPos,
    /// How many samples to take.
    #[serde(default = "one")]
    pub count: u32,
    /// Game ticks between samples.
    #[serde(default)]
    pub interval: u32,
    /// Whether to list the entities in the box too.
    #[serde(default)]
    pub include_entities: bool,
    /// How to write the result.
    #[serde(default)]
    pub format: BlockFormat,
    /// Where to look.
    #[serde(default = "ResourceId::overworld")]
    pub dimension: ResourceId,
}

fn one() -> u32 {
    1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn between(a: [i32; 3], b: [i32; 3]) -> BlockBox {
        BlockBox::between(a.to_vec().try_into().unwrap(), b.to_vec().try_into().unwrap())
    }

    #[test]
    fn corners_come_in_any_order_and_are_included() {
        let area = between([2, -1, 0], [-1, 1, 0]);
        assert_eq!(area.size(), [4, 3, 1]);
        assert!(area.contains([2.99, -1.0, 0.5]));
        assert!(!area.contains([3.0, 0.0, 0.5]));
        assert!(!area.contains([f64::NAN, 0.0, 0.5]));
    }

    #[test]
    fn the_whole_world_does_not_wrap_around_to_a_small_volume() {
        assert_eq!(between([-WORLD_RADIUS; 3], [WORLD_RADIUS; 3]).volume(), usize::MAX);
    }

    #[test]
    fn halving_ends_at_one_block_also_below_zero() {
        let halves = std::iter::successors(Some(between([-2; 3], [-1; 3])), |area| area.halved());
        assert_eq!(halves.map(BlockBox::volume).take(9).collect::<Vec<_>>(), [8, 4, 2, 1]);
    }
}

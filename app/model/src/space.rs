//! Positions and boxes in the world.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{Error, Result, TypedPlace};

/// A position on one axis, inside the world's border.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
pub struct Coordinate(pub(crate) f64);

/// No block lies further than this from the origin.
pub const WORLD_RADIUS: i32 = 30_000_000;

impl TryFrom<f64> for Coordinate {
    type Error = Error;

    fn try_from(value: f64) -> Result<Self> {
        if value.abs() <= f64::from(WORLD_RADIUS) {
            Ok(Self(value))
        } else {
            Err(Error::invalid(format!("A coordinate must be within {WORLD_RADIUS} of zero.")))
        }
    }
}

impl fmt::Display for Coordinate {
    /// A whole number has no point, so that the game centres the player on that block.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The position of one block. In JSON, `[x, y, z]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(into = "[i32; 3]")]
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

impl BlockPos {
    /// The block that a point is in.
    pub fn containing(point: [f64; 3]) -> Self {
        let [x, y, z] = point.map(|it| it.floor() as i32);
        Self { x, y, z }
    }

    /// The middle of a world, or the lowest corner of a blueprint.
    pub const ZERO: Self = Self { x: 0, y: 0, z: 0 };

    /// The position that is this far along x, y and z from here.
    pub fn plus(self, [x, y, z]: [i32; 3]) -> Self {
        Self { x: self.x + x, y: self.y + y, z: self.z + z }
    }

    /// As the game's commands take it: `8 70 -3`.
    pub fn spaced(self) -> String {
        format!("{} {} {}", self.x, self.y, self.z)
    }
}

/// The block that a [`TypedPlace`] is in.
impl FromStr for BlockPos {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse::<TypedPlace>()?.point.map(|n| n.floor() as i32).to_vec().try_into()
    }
}

impl<'de> Deserialize<'de> for BlockPos {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(PosVisitor)
    }
}

struct PosVisitor;

impl<'de> de::Visitor<'de> for PosVisitor {
    type Value = BlockPos;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a position, such as [8, 70, -3]")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<BlockPos, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, numbers: A) -> Result<BlockPos, A::Error> {
        let numbers = Vec::<i32>::deserialize(de::value::SeqAccessDeserializer::new(numbers))?;
        numbers.try_into().map_err(de::Error::custom)
    }
}

impl JsonSchema for BlockPos {
    fn schema_name() -> Cow<'static, str> {
        "BlockPos".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "array", "items": { "type": "integer" }, "minItems": 3, "maxItems": 3 })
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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

    /// The smallest box that holds all these positions, if there are any.
    pub fn around(positions: impl IntoIterator<Item = BlockPos>) -> Option<Self> {
        positions.into_iter().map(|pos| Self { min: pos, max: pos }).reduce(Self::union)
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Self::between(self.min, other.min).min,
            max: Self::between(self.max, other.max).max,
        }
    }

    /// Whether the two overlap as seen from above.
    pub fn shares_column_with(self, other: Self) -> bool {
        let (a, b) = (self, other);
        a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.z <= b.max.z && b.min.z <= a.max.z
    }

    /// This box with a margin on both sides of each axis.
    pub fn grown(self, margin: [i32; 3]) -> Self {
        Self { min: self.min.plus(margin.map(|blocks| -blocks)), max: self.max.plus(margin) }
    }

    /// Whether `pos` is one of its blocks.
    pub fn holds(self, pos: BlockPos) -> bool {
        let Self { min, max } = self;
        (min.x..=max.x).contains(&pos.x)
            && (min.y..=max.y).contains(&pos.y)
            && (min.z..=max.z).contains(&pos.z)
    }

    /// Its blocks in the game's own order: x fastest, then z, then y.
    pub fn positions(self) -> impl Iterator<Item = BlockPos> + Clone {
        let Self { min, max } = self;
        (min.y..=max.y).flat_map(move |y| {
            (min.z..=max.z).flat_map(move |z| (min.x..=max.x).map(move |x| BlockPos { x, y, z }))
        })
    }

    /// The place of `pos`, which must be inside, among [`positions`](Self::positions).
    pub fn index_of(self, pos: BlockPos) -> usize {
        let (min, [width, _, depth]) = (self.min, self.size());
        ((pos.y - min.y) as usize * depth + (pos.z - min.z) as usize) * width
            + (pos.x - min.x) as usize
    }

    /// Cuts it into boxes of at most `max_volume` blocks.
    pub fn split(self, max_volume: usize) -> Vec<Self> {
        let Some(half) = self.halved().filter(|_| self.volume() > max_volume) else {
            return vec![self];
        };
        let past = |min, cut, max| if cut < max { cut + 1 } else { min };
        let min = BlockPos {
            x: past(self.min.x, half.max.x, self.max.x),
            y: past(self.min.y, half.max.y, self.max.y),
            z: past(self.min.z, half.max.z, self.max.z),
        };
        [half.split(max_volume), Self { min, ..self }.split(max_volume)].concat()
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

impl fmt::Display for BlockBox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.min, self.max)
    }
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
    fn a_split_covers_every_block_once() {
        let area = between([-3, 0, 5], [4, 6, 7]);
        let parts = area.split(10);
        assert!(parts.iter().all(|part| part.volume() <= 10));
        let mut places: Vec<_> =
            parts.iter().flat_map(|part| part.positions()).map(|pos| area.index_of(pos)).collect();
        places.sort_unstable();
        assert_eq!(places, (0..area.volume()).collect::<Vec<_>>());
    }

    #[test]
    fn a_position_is_read_as_people_paste_it() {
        for text in [
            "8 70 -3",
            " [8, 70, -3] ",
            "8.5 / 70.00000 / -2.7",
            "XYZ: 8.5 / 70.0 / -2.7",
            "Block: 8 70 -3 [8 6 13]",
        ] {
            assert_eq!(text.parse(), Ok(BlockPos { x: 8, y: 70, z: -3 }));
        }
        assert!(
            ["", "8 70", "1 2 3 4", "~ ~ ~", "1 2 NaN", "1 2 1e99"]
                .iter()
                .all(|it| it.parse::<BlockPos>().is_err())
        );
    }

    #[test]
    fn halving_ends_at_one_block_also_below_zero() {
        let halves = std::iter::successors(Some(between([-2; 3], [-1; 3])), |area| area.halved());
        assert_eq!(halves.map(BlockBox::volume).take(9).collect::<Vec<_>>(), [8, 4, 2, 1]);
    }
}

//! What a build is made of, and what comes of it.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::text::word_enum;
use crate::{BlockBox, BlockPos, EditReport, Error, Result};

/// A turn in degrees, clockwise as seen from above.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "i32")]
pub struct Rotation(i32);

impl Rotation {
    /// How many right angles that is, from 0 to 3.
    pub fn quarters(self) -> usize {
        (self.0 / 90) as usize
    }
}

impl TryFrom<i32> for Rotation {
    type Error = Error;

    fn try_from(degrees: i32) -> Result<Self> {
        let wrong = || Error::invalid("A rotation is 0, 90, 180 or 270 degrees.");
        (degrees % 90 == 0).then(|| Self(degrees.rem_euclid(360))).ok_or_else(wrong)
    }
}

word_enum!(
    /// One of the two level axes.
    Axis, "an axis" {
        /// From west to east.
        X = "x",
        /// From north to south.
        Z = "z",
    }
);

word_enum!(
    /// A point of the compass. They are in clockwise order.
    #[expect(missing_docs, reason = "each name says it all")]
    Facing, "a direction" { North = "north", East = "east", South = "south", West = "west", }
);

impl Facing {
    /// The nearest to a player's yaw, which is 0 towards the south.
    pub fn of_yaw(degrees: f64) -> Self {
        Self::South.turned((degrees / 90.0).round().rem_euclid(4.0) as usize)
    }

    /// This direction after so many right angles, clockwise.
    pub fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters) % 4]
    }

    /// One step this way.
    pub fn offset(self) -> [i32; 3] {
        [[0, 0, -1], [1, 0, 0], [0, 0, 1], [-1, 0, 0]][self as usize]
    }
}

word_enum!(
    /// What an operation draws.
    #[derive(Default)]
    #[expect(missing_docs, reason = "the description of `build` explains them")]
    Shape, "a shape" {
        #[default]
        Box = "box",
        Walls = "walls",
        Line = "line",
        Cylinder = "cylinder",
        Sphere = "sphere",
        GableRoof = "gable_roof",
        HipRoof = "hip_roof",
        Layers = "layers",
    }
);

/// One step of a build. Its positions are relative to the origin.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BuildOperation {
    /// What to draw.
    #[serde(default)]
    pub shape: Shape,
    /// A corner.
    pub from: BlockPos,
    /// The opposite corner. Leave it out for one block.
    pub to: Option<BlockPos>,
    /// "oak_log[axis=x]", a palette key, or a mix: "70%stone|30%andesite".
    pub block: Option<String>,
    /// A shell with air inside.
    #[serde(default)]
    pub hollow: bool,
    /// From the bottom up.
    #[serde(default)]
    pub layers: Vec<String>,
    /// The axis of a gable roof's ridge, by default the longer one.
    pub ridge: Option<Axis>,
    /// The block for a gable roof's two ends.
    pub gable: Option<String>,
    /// How far a roof passes the walls, sloping on down; 1 by default.
    pub overhang: Option<u8>,
    /// Contents, as for set_blocks.
    pub data: Option<Map<String, Value>>,
    /// How many times to draw it in all.
    pub repeat: Option<u16>,
    /// The offset from each repeat to the next.
    pub step: Option<BlockPos>,
}

/// Symbols or ids, each with the block that stands for it.
pub type BlockNames = BTreeMap<String, String>;

/// What a build or a copy did, or in a dry run would do.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct BuildReport {
    /// The report on its edit.
    #[serde(flatten)]
    pub edit: EditReport,
    /// The box around it.
    pub area: BlockBox,
    /// For a dry run, a PNG of the result in its surroundings, in Base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub picture: Option<Png>,
}

/// An image. In JSON it is Base64.
#[derive(Debug, Clone)]
pub struct Png(pub Vec<u8>);

impl Png {
    /// As the address of an image in a page.
    pub fn data_url(&self) -> String {
        format!("data:image/png;base64,{}", BASE64_STANDARD.encode(&self.0))
    }
}

impl Serialize for Png {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        out.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_yaw_of_any_size_gives_the_nearest_direction() {
        let directions = [0.0, 46.0, -179.0, -90.0, 809.0].map(|yaw| Facing::of_yaw(yaw).as_str());
        assert_eq!(directions, ["south", "west", "north", "east", "west"]);
    }
}

//! Where everything in the village is. The roads cross at the origin.

use anyhow::Result;
use simulator::{Game, Pos};

use super::blocks::{fill, place_chest, place_sign};
use super::house::House;
use super::{chests, circuit};

/// The land is level within this many blocks of the origin.
pub const RADIUS: i32 = 28;

/// The y of whatever stands on the village's ground.
pub const FLOOR: i32 = 66;

/// The bounds of the sample builder's token.
pub const AGENT_PLOT: [Pos; 2] = [[14, FLOOR - 1, -20], [26, FLOOR + 20, -5]];

/// The middle of the tower that a player builds.
pub const TOWER: Pos = [-9, FLOOR, 9];

/// The World page reads ten blocks around a player. From here that holds the whole circuit, and
/// nothing higher.
pub const CIRCUIT_VIEWPOINT: Pos = [12, FLOOR, 12];

const CIRCUIT: Pos = [5, FLOOR, 7];

const HOUSES: [House; 4] = [
    House {
        middle: [-8, FLOOR, -8],
        wood: "oak",
        roof: "brick",
        sign: ["Town hall", "Valuables are", "in the chest", ""],
        chest: chests::VAULT,
    },
    House {
        middle: [-20, FLOOR, -8],
        wood: "birch",
        roof: "dark_oak",
        sign: ["Bakery", "Take bread,", "leave wheat", ""],
        chest: chests::PANTRY,
    },
    House {
        middle: [7, FLOOR, -8],
        wood: "spruce",
        roof: "cobblestone",
        sign: ["Smithy", "Bring back", "what you borrow", ""],
        chest: chests::SMITHY,
    },
    House {
        middle: [-8, FLOOR, -21],
        wood: "oak",
        roof: "prismarine",
        sign: ["Library", "Quiet, please", "", ""],
        chest: chests::LIBRARY,
    },
];

const SIGNS: [(Pos, [&str; 4]); 3] = [
    ([2, FLOOR, -2], ["Welcome!", "This village", "is simulated", ""]),
    ([14, FLOOR, -3], ["Agents may", "build here", "", ""]),
    ([9, FLOOR, 14], ["Lamp clock", "The lever", "stops it", ""]),
];

pub fn build(game: &mut Game) -> Result<()> {
    HOUSES.iter().try_for_each(|house| house.build(game))?;
    SIGNS.into_iter().try_for_each(|(pos, lines)| place_sign(game, pos, lines))?;
    circuit::build(game, CIRCUIT)?;
    place_chest(game, [15, FLOOR, 14], chests::CIRCUIT_PARTS)?;
    sow_field(game, [-25, FLOOR, 5], [-17, FLOOR, 17])
}

/// Wheat, with a ditch along its middle.
fn sow_field(game: &mut Game, min: Pos, max: Pos) -> Result<()> {
    let ([west, y, north], [east, _, south]) = (min, max);
    fill(game, [west, y - 1, north], [east, y - 1, south], "farmland[moisture=7]")?;
    fill(game, min, max, "wheat[age=7]")?;
    let ditch = west.midpoint(east);
    fill(game, [ditch, y, north], [ditch, y, south], "air")?;
    fill(game, [ditch, y - 1, north], [ditch, y - 1, south], "water")
}

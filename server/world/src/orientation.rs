//! Mirrors and turns positions and block states.
//!
//! States go by the words in their properties, so a mod's blocks turn as far as they use the usual ones.

use model::{Axis, BlockBox, BlockPos, BlockState, Facing, Rotation};

use crate::table;

/// The properties whose defaults point somewhere. A rail without a shape is fitted by the game.
const DIRECTED: [&str; 5] = ["axis", "facing", "hinge", "orientation", "rotation"];

/// A mirroring, if any, and then a turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Orientation {
    /// The axis that is reversed.
    pub mirror: Option<Axis>,
    /// The turn.
    pub rotation: Rotation,
}

impl Orientation {
    /// Where a position goes, with zero staying in place.
    pub fn pos(self, BlockPos { x, y, z }: BlockPos) -> BlockPos {
        let mirrored = match self.mirror {
            Some(Axis::X) => (-x, z),
            Some(Axis::Z) => (x, -z),
            None => (x, z),
        };
        let (x, z) = (0..self.rotation.quarters()).fold(mirrored, |(x, z), _| (-z, x));
        BlockPos { x, y, z }
    }

    /// Where each position of `source` goes, if the lowest corner of the result is `to`.
    pub fn placing(self, source: BlockBox, to: BlockPos) -> impl Fn(BlockPos) -> BlockPos + Copy {
        let corner = BlockBox::between(self.pos(source.min), self.pos(source.max)).min;
        move |pos| self.pos(pos).plus([to.x - corner.x, to.y - corner.y, to.z - corner.z])
    }

    /// What a state becomes, in a game of this data version.
    pub fn state(self, state: &BlockState, data_version: i32) -> BlockState {
        if self == Self::default() {
            return state.clone();
        }
        let default =
            |name: &'static str| Some((name, table::default_of(&state.id, name, data_version)?));
        let defaults =
            DIRECTED.into_iter().filter(|name| state.get(name).is_none()).filter_map(default);
        let given = state.properties.iter().map(|(name, value)| (&**name, &**value));
        let property = |(name, value)| (self.words(name).into(), self.value(name, value).into());
        BlockState {
            id: state.id.clone(),
            properties: given.chain(defaults).map(property).collect(),
        }
    }

    fn value(self, name: &str, value: &str) -> String {
        let quarters = self.rotation.quarters();
        match (value, value.parse::<usize>()) {
            (_, Ok(sixteenths @ ..16)) if name == "rotation" => {
                let mirrored = match self.mirror {
                    Some(Axis::X) => 16 - sixteenths,
                    Some(Axis::Z) => 24 - sixteenths,
                    None => sixteenths,
                };
                ((mirrored + 4 * quarters) % 16).to_string()
            }
            ("x", _) if name.ends_with("axis") && quarters % 2 == 1 => "z".to_owned(),
            ("z", _) if name.ends_with("axis") && quarters % 2 == 1 => "x".to_owned(),
            _ if name == "shape" => rail_shape(self.words(value)),
            _ => self.words(value),
        }
    }

    /// Changes each direction in a text such as `ascending_north` or `inner_left`.
    fn words(self, text: &str) -> String {
        let word = |word| match (word, Facing::ALL.iter().find(|it| it.as_str() == word)) {
            (_, Some(&facing)) => self.facing(facing).as_str(),
            ("left", _) if self.mirror.is_some() => "right",
            ("right", _) if self.mirror.is_some() => "left",
            _ => word,
        };
        text.split('_').map(word).collect::<Vec<_>>().join("_")
    }

    fn facing(self, facing: Facing) -> Facing {
        let axis = if facing.offset()[0] == 0 { Axis::Z } else { Axis::X };
        facing.turned(2 * usize::from(self.mirror == Some(axis)) + self.rotation.quarters())
    }
}

/// The game names the two ends of a rail in one order only.
fn rail_shape(shape: String) -> String {
    match shape.split_once('_') {
        Some(
            (first @ ("east" | "west"), second @ ("north" | "south"))
            | (first @ "south", second @ "north")
            | (first @ "west", second @ "east"),
        ) => format!("{second}_{first}"),
        _ => shape,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEWEST: i32 = i32::MAX;

    fn turn(degrees: i32) -> Orientation {
        Orientation { mirror: None, rotation: degrees.try_into().unwrap() }
    }

    fn mirror(axis: Axis) -> Orientation {
        Orientation { mirror: Some(axis), ..Orientation::default() }
    }

    fn every_state() -> impl Iterator<Item = BlockState> {
        table::ids_in(NEWEST).flat_map(|id| {
            let mut states = vec![id.parse::<BlockState>().unwrap()];
            for (name, values) in table::properties(&id).unwrap().iter() {
                let with = |value: &str, mut state: BlockState| {
                    state.properties.insert(name.into(), value.into());
                    state
                };
                states = values
                    .flat_map(|value| states.iter().map(move |it| with(value, it.clone())))
                    .collect();
            }
            states
        })
    }

    #[test]
    fn four_turns_or_two_mirrors_give_every_state_back_and_each_step_is_a_state() {
        let all: std::collections::HashSet<_> = every_state().collect();
        assert!(all.len() > 29_000, "{}", all.len());
        for state in &all {
            for (step, times) in [(turn(90), 4), (mirror(Axis::X), 2), (mirror(Axis::Z), 2)] {
                let last = (0..times).fold(state.clone(), |state, _| {
                    assert!(all.contains(&state), "{state}");
                    step.state(&state, NEWEST)
                });
                assert_eq!(&last, state);
            }
        }
    }

    #[test]
    fn blocks_point_where_their_neighbours_have_gone() {
        let (quarter, east_west) = (turn(90), mirror(Axis::X));
        assert_eq!(quarter.pos(BlockPos { x: 0, y: 0, z: -1 }), BlockPos { x: 1, y: 0, z: 0 });
        for (orientation, before, after) in [
            (quarter, "piston", "piston[facing=east]"),
            (quarter, "oak_log[axis=x]", "oak_log[axis=z]"),
            (quarter, "oak_sign[rotation=13]", "oak_sign[rotation=1]"),
            (quarter, "rail[shape=north_east]", "rail[shape=south_east]"),
            (quarter, "redstone_wire[north=up,west=side]", "redstone_wire[east=up,north=side]"),
            (quarter, "crafter[orientation=up_west]", "crafter[orientation=up_north]"),
            (quarter, "a:belt[horizontal_facing=south]", "a:belt[horizontal_facing=west]"),
            (east_west, "oak_sign[rotation=3]", "oak_sign[rotation=13]"),
            (mirror(Axis::Z), "oak_sign[rotation=1]", "oak_sign[rotation=7]"),
            (east_west, "oak_door[facing=north]", "oak_door[facing=north,hinge=right]"),
            (east_west, "chest[facing=east,type=left]", "chest[facing=west,type=right]"),
            (
                east_west,
                "oak_stairs[facing=south,shape=inner_left]",
                "oak_stairs[facing=south,shape=inner_right]",
            ),
        ] {
            assert_eq!(orientation.state(&before.parse().unwrap(), NEWEST), after.parse().unwrap());
        }
    }
}

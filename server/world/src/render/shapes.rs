//! The shape of each kind of block, as a few boxes. Each is written as it stands when it faces north.

use model::BlockState;
use model::scene::Part;

use super::colour;
use crate::edit::support::{is_attached, is_one_of};

const WOOD: u32 = 0x9c7b4b;
const STONE: u32 = 0x9a9a9a;
const DARK: u32 = 0x2b2b2b;
const IRON: u32 = 0xc9c9c9;
const SLIME: u32 = 0x74b35c;
const FLAME: u32 = 0xffd23c;
const POWERED: u32 = 0xff2a1a;
const UNPOWERED: u32 = 0x571010;

const SIDES: [&str; 4] = ["north", "east", "south", "west"];

/// A box by its two corners, in sixteenths of a block.
fn part([x1, y1, z1, x2, y2, z2]: [u8; 6], colour: u32) -> Part {
    Part { min: [x1, y1, z1], max: [x2, y2, z2], colour }
}

fn moved(parts: Vec<Part>, corner_to: impl Fn([u8; 3]) -> [u8; 3]) -> Vec<Part> {
    let moved = |Part { min, max, colour }| {
        let (a, b) = (corner_to(min), corner_to(max));
        Part {
            min: [0, 1, 2].map(|axis| a[axis].min(b[axis])),
            max: [0, 1, 2].map(|axis| a[axis].max(b[axis])),
            colour,
        }
    };
    parts.into_iter().map(moved).collect()
}

/// Turns what faces north so that it faces `side`.
fn turned(parts: Vec<Part>, side: &str) -> Vec<Part> {
    moved(parts, |[x, y, z]| match side {
        "east" => [16 - z, y, x],
        "south" => [16 - x, y, 16 - z],
        "west" => [z, y, 16 - x],
        "up" => [x, 16 - z, y],
        "down" => [x, z, 16 - y],
        _ => [x, y, z],
    })
}

fn upside_down(parts: Vec<Part>) -> Vec<Part> {
    moved(parts, |[x, y, z]| [x, 16 - y, z])
}

/// The boxes of a block. An unknown one is a cube.
pub(super) fn parts(state: Option<&BlockState>) -> Vec<Part> {
    let Some(state) = state else { return vec![part([0, 0, 0, 16, 16, 16], colour(None))] };
    let parts = redstone(state).or_else(|| building(state)).unwrap_or_else(|| simple(state));
    let is_hung = state.get("half") == Some("top")
        || state.get("type") == Some("top")
        || state.get("face") == Some("ceiling");
    turned(
        if is_hung { upside_down(parts) } else { parts },
        state.get("facing").unwrap_or_default(),
    )
}

/// `arm`, turned to each side to which the block is connected.
fn arms(state: &BlockState, arm: impl Fn(&str) -> Vec<Part>) -> Vec<Part> {
    let connected = |side| {
        Some(turned(arm(state.get(side).filter(|it| !matches!(*it, "false" | "none"))?), side))
    };
    SIDES.into_iter().filter_map(connected).flatten().collect()
}

fn building(state: &BlockState) -> Option<Vec<Part>> {
    let (own, is) = (|corners| part(corners, colour(Some(state))), |names| is_one_of(state, names));
    let is_open = state.get("open") == Some("true");
    Some(if is("stairs") {
        let steps: &[_] = match state.get("shape").unwrap_or_default() {
            "outer_left" => &[[0, 8, 0, 8, 16, 8]],
            "outer_right" => &[[8, 8, 0, 16, 16, 8]],
            "inner_left" => &[[0, 8, 0, 16, 16, 8], [0, 8, 8, 8, 16, 16]],
            "inner_right" => &[[0, 8, 0, 16, 16, 8], [8, 8, 8, 16, 16, 16]],
            _ => &[[0, 8, 0, 16, 16, 8]],
        };
        steps.iter().copied().chain([[0, 0, 0, 16, 8, 16]]).map(own).collect()
    } else if is("slab") && state.get("type") != Some("double") {
        vec![own([0, 0, 0, 16, 8, 16])]
    } else if is("door") {
        vec![own(match state.get("hinge").filter(|_| is_open) {
            None => [0, 0, 13, 16, 16, 16],
            Some("right") => [13, 0, 0, 16, 16, 16],
            Some(_) => [0, 0, 0, 3, 16, 16],
        })]
    } else if is("trapdoor") {
        vec![own(if is_open { [0, 0, 13, 16, 16, 16] } else { [0, 0, 0, 16, 3, 16] })]
    } else if is("fence_gate") {
        let wings: &[_] = if is_open {
            &[[0, 6, 0, 2, 15, 7], [14, 6, 0, 16, 15, 7]]
        } else {
            &[[2, 6, 7, 14, 15, 9]]
        };
        wings.iter().copied().chain([[0, 5, 7, 2, 16, 9], [14, 5, 7, 16, 16, 9]]).map(own).collect()
    } else if is("fence") {
        [
            arms(state, |_| vec![own([7, 6, 0, 9, 9, 6]), own([7, 12, 0, 9, 15, 6])]),
            vec![own([6, 0, 6, 10, 16, 10])],
        ]
        .concat()
    } else if is("wall") {
        [arms(state, |_| vec![own([5, 0, 0, 11, 14, 4])]), vec![own([4, 0, 4, 12, 16, 12])]]
            .concat()
    } else if is("pane bars") {
        [arms(state, |_| vec![own([7, 0, 0, 9, 16, 7])]), vec![own([7, 0, 7, 9, 16, 9])]].concat()
    } else if is("rail") {
        rail(state)
    } else {
        return None;
    })
}

fn rail(state: &BlockState) -> Vec<Part> {
    let metal = state.signal().map_or(IRON, |signal| if signal > 0 { POWERED } else { 0xb08a2e });
    let piece = |z: u8, y: u8| {
        [
            part([1, y, z + 1, 15, y + 1, z + 3], WOOD),
            part([3, y, z, 5, y + 2, z + 4], metal),
            part([11, y, z, 13, y + 2, z + 4], metal),
        ]
    };
    match state.get("shape").and_then(|shape| shape.split_once('_')).unwrap_or(("north", "south")) {
        ("ascending", side) => turned(
            [(0, 13), (4, 9), (8, 5), (12, 1)].into_iter().flat_map(|(z, y)| piece(z, y)).collect(),
            side,
        ),
        (one, other) => [one, other]
            .into_iter()
            .flat_map(|side| turned([piece(0, 0), piece(4, 0)].concat(), side))
            .collect(),
    }
}

fn redstone(state: &BlockState) -> Option<Vec<Part>> {
    let (own, is_on) = (|corners| part(corners, colour(Some(state))), state.signal() > Some(0));
    let glow = if is_on { POWERED } else { UNPOWERED };
    let torch = |x: u8, z: u8, colour| part([x, 2, z, x + 2, 7, z + 2], colour);
    let plate = |colour| part([0, 0, 0, 16, 16, 4], colour);
    // A lever or a button on a wall has that behind it.
    let mounted =
        |parts| if state.get("face") == Some("wall") { turned(parts, "down") } else { parts };
    Some(match state.name() {
        "redstone_wire" => {
            let arm = |height: &str| {
                [own([6, 0, 0, 10, 1, 5]), own([6, 0, 0, 10, 16, 1])]
                    [..1 + usize::from(height == "up")]
                    .to_vec()
            };
            [arms(state, arm), vec![own([5, 0, 5, 11, 1, 11])]].concat()
        }
        // Both face their input.
        "repeater" => {
            let delay =
                state.get("delay").and_then(|it| it.parse::<u8>().ok()).unwrap_or(1).clamp(1, 4);
            vec![
                part([0, 0, 0, 16, 2, 16], STONE),
                torch(7, 12, glow),
                torch(7, 10 - 2 * delay, glow),
                part([5, 2, 14, 11, 3, 16], glow),
            ]
        }
        "comparator" => {
            let mode = if state.get("mode") == Some("subtract") { POWERED } else { UNPOWERED };
            vec![
                part([0, 0, 0, 16, 2, 16], STONE),
                torch(3, 3, glow),
                torch(11, 3, glow),
                torch(7, 12, mode),
            ]
        }
        "piston" | "sticky_piston" if is_on => {
            vec![part([0, 0, 4, 16, 16, 16], 0x6f6f6f), part([6, 6, 0, 10, 10, 4], WOOD)]
        }
        "piston" => vec![part([0, 0, 4, 16, 16, 16], 0x6f6f6f), plate(WOOD)],
        "sticky_piston" => vec![part([0, 0, 4, 16, 16, 16], 0x6f6f6f), plate(SLIME)],
        "piston_head" => vec![
            plate(if state.get("type") == Some("sticky") { SLIME } else { WOOD }),
            part([6, 6, 4, 10, 10, 16], WOOD),
        ],
        "observer" => vec![
            plate(DARK),
            part([0, 0, 4, 16, 16, 14], 0x6b6b6b),
            part([4, 4, 14, 12, 12, 16], glow),
        ],
        "dispenser" | "dropper" => vec![
            own([0, 0, 1, 16, 16, 16]),
            part([5, 5, 0, 11, 11, 1], if is_on { POWERED } else { DARK }),
        ],
        "lever" => mounted(vec![
            part([5, 0, 4, 11, 3, 12], STONE),
            part(if is_on { [7, 3, 3, 9, 9, 6] } else { [7, 3, 10, 9, 9, 13] }, glow),
        ]),
        _ if is_one_of(state, "button") => mounted(vec![own([5, 0, 6, 11, 2, 10])]),
        _ if is_one_of(state, "wall_torch") => vec![
            part([7, 3, 13, 9, 11, 16], WOOD),
            part([6, 11, 11, 10, 14, 15], state.signal().map_or(FLAME, |_| glow)),
        ],
        _ if is_one_of(state, "torch") => vec![
            part([7, 0, 7, 9, 8, 9], WOOD),
            part([6, 8, 6, 10, 11, 10], state.signal().map_or(FLAME, |_| glow)),
        ],
        _ => return None,
    })
}

fn simple(state: &BlockState) -> Vec<Part> {
    let (own, is) = (|corners| part(corners, colour(Some(state))), |names| is_one_of(state, names));
    let layers = state.get("layers").and_then(|it| it.parse::<u8>().ok());
    match layers {
        _ if state.is_air() || is("light structure_void") && state.id.starts_with("minecraft:") => {
            Vec::new()
        }
        Some(layers) => vec![own([0, 0, 0, 16, 2 * layers.clamp(1, 8), 16])],
        _ if is("carpet lily_pad") => vec![own([0, 0, 0, 16, 1, 16])],
        _ if is("pressure_plate") => vec![own([1, 0, 1, 15, 1, 15])],
        _ if is("chest") => vec![own([1, 0, 1, 15, 14, 15]), part([7, 7, 0, 9, 11, 1], IRON)],
        _ if is("bed") => vec![own([0, 2, 0, 16, 9, 16])],
        _ if is("ladder wall_banner") => vec![own([1, 0, 15, 15, 16, 16])],
        _ if is("wall_sign") => vec![own([0, 4, 14, 16, 12, 16])],
        _ if is("sign") => vec![own([7, 0, 7, 9, 9, 9]), own([0, 9, 7, 16, 16, 9])],
        // Its `facing` would turn the bowl too, so the spout is all that points.
        _ if is("hopper") => turned(
            vec![own([0, 10, 0, 16, 16, 16]), own([4, 0, 4, 12, 10, 12])],
            if state.get("facing") == Some("down") { "up" } else { "" },
        )
        .into_iter()
        .chain([part([6, 6, 0, 10, 10, 4], IRON)])
        .collect(),
        _ if is_attached(state) => vec![own([4, 0, 7, 12, 10, 9]), own([7, 0, 4, 9, 10, 12])],
        _ => vec![own([0, 0, 0, 16, 16, 16])],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(state: &str) -> Vec<Part> {
        parts(Some(&state.parse().unwrap()))
    }

    #[test]
    fn the_high_step_of_stairs_is_on_the_side_that_they_face() {
        let step = shape("oak_stairs[facing=east,half=bottom]")[0];
        assert_eq!((step.min, step.max), ([8, 8, 0], [16, 16, 16]));
    }

    #[test]
    fn a_lever_on_a_wall_has_its_base_against_that_wall() {
        assert_eq!(shape("lever[face=wall,facing=north]")[0].max[2], 16);
    }

    #[test]
    fn direction_and_power_show_on_each_part() {
        for (block, one, other) in [
            ("oak_slab", "type=top", "type=bottom"),
            ("oak_door", "facing=north", "facing=east"),
            ("oak_fence", "north=true", "east=true"),
            ("wall_torch", "facing=north", "facing=south"),
            ("rail", "shape=north_south", "shape=north_east"),
            ("redstone_wire", "power=0", "power=9"),
            ("repeater", "facing=north", "facing=south"),
            ("repeater", "powered=true", "powered=false"),
            ("comparator", "facing=east", "facing=west"),
            ("piston", "facing=up", "facing=down"),
            ("observer", "facing=north", "facing=south"),
        ] {
            assert_ne!(
                shape(&format!("{block}[{one}]")),
                shape(&format!("{block}[{other}]")),
                "{block}"
            );
        }
    }
}

//! Which block supports which. The game defines this in code, so here it is inferred from names and
//! properties.

use model::BlockState;

use crate::table;

type Offset = [i32; 3];
const UP: Offset = [0, 1, 0];
pub(super) const DOWN: Offset = [0, -1, 0];
pub(crate) const SIDES: [(&str, Offset); 6] = [
    ("down", DOWN),
    ("up", UP),
    ("north", [0, 0, -1]),
    ("south", [0, 0, 1]),
    ("west", [-1, 0, 0]),
    ("east", [1, 0, 0]),
];

/// Name suffixes of solid blocks that need support. Passable ones are listed too, to cover the
/// blocks of mods.
const NEEDS_SUPPORT: &str = "repeater comparator carpet door lantern ladder cactus bamboo cake \
    candle bell amethyst_bud amethyst_cluster cocoa pointed_dripstone scaffolding sea_pickle \
    lily_pad chorus_plant chorus_flower azalea big_dripleaf pitcher_crop torch lever button sign \
    rail pressure_plate sapling banner";

/// Exceptions to that list, and passable blocks that need no support.
const NEEDS_NO_SUPPORT: &str = "air water lava cobweb light structure_void moving_piston \
    powder_snow bubble_column portal end_gateway sea_lantern jack_o_lantern";

/// What a falling block passes through, or takes the place of.
const REPLACEABLE: [&str; 20] = [
    "bush",
    "crimson_roots",
    "dead_bush",
    "fern",
    "fire",
    "glow_lichen",
    "grass",
    "hanging_roots",
    "large_fern",
    "leaf_litter",
    "light",
    "nether_sprouts",
    "seagrass",
    "short_grass",
    "snow",
    "soul_fire",
    "tall_grass",
    "tall_seagrass",
    "vine",
    "warped_roots",
];

/// What does something when it is powered, which switching the power off does not reverse.
const ACTUATORS: &str = "piston dispenser dropper crafter copper_bulb tnt";

const FALLING: &str = "sand gravel concrete_powder anvil dragon_egg";
const HANGING: &str = "hanging_sign hanging_roots hanging_moss spore_blossom cave_vines \
    cave_vines_plant weeping_vines weeping_vines_plant";

/// Whether the block's name ends in one of these names, as whole words.
pub(crate) fn is_one_of(state: &BlockState, names: &str) -> bool {
    let ends_in = |end| {
        state
            .name()
            .strip_suffix(end)
            .is_some_and(|start: &str| start.is_empty() || start.ends_with('_'))
    };
    names.split_whitespace().any(ends_in)
}

pub(crate) fn is_fluid(state: &BlockState) -> bool {
    matches!(state.name(), "water" | "lava" | "bubble_column")
}

pub(crate) fn falls(state: &BlockState) -> bool {
    is_one_of(state, FALLING) && state.name() != "soul_sand"
}

/// Whether a falling block passes through it.
pub(super) fn is_open(state: &BlockState) -> bool {
    state.is_air()
        || is_fluid(state)
        || REPLACEABLE.contains(&state.name())
        || is_one_of(state, "dry_grass")
}

pub(super) fn is_actuator(state: &BlockState) -> bool {
    is_one_of(state, ACTUATORS) && state.name() != "moving_piston"
}

pub(super) fn is_rail(state: &BlockState) -> bool {
    is_one_of(state, "rail")
}

/// Whether this is a portal block that vanishes when the block at `offset` from it goes.
pub(super) fn is_portal_held_by(state: &BlockState, [x, _, z]: Offset) -> bool {
    state.name() == "nether_portal" && if state.get("axis") == Some("z") { x == 0 } else { z == 0 }
}

/// Whether it is a small thing on another block, such as a torch.
pub(crate) fn is_attached(state: &BlockState) -> bool {
    (table::is_passable(state) || is_one_of(state, NEEDS_SUPPORT))
        && !is_one_of(state, NEEDS_NO_SUPPORT)
}

fn facing(state: &BlockState) -> Option<Offset> {
    SIDES.iter().find(|(name, _)| state.get("facing") == Some(name)).map(|&(_, offset)| offset)
}

fn behind(state: &BlockState) -> Option<Offset> {
    facing(state).map(|offset| offset.map(|step| -step))
}

/// The offset to the block that this one rests on or hangs from.
pub(crate) fn support(state: &BlockState) -> Option<Offset> {
    let name = state.name();
    let mount = state.get("face").or(state.get("attachment"));
    let hangs =
        state.get("hanging") == Some("true") || state.get("vertical_direction") == Some("down");
    match mount {
        _ if is_second_half(state) => other_half(state),
        _ if falls(state) => Some(DOWN),
        _ if !is_attached(state) || name.ends_with("wall_hanging_sign") => None,
        Some("ceiling") => Some(UP),
        Some("wall") => behind(state),
        Some("single_wall" | "double_wall") => facing(state),
        _ if hangs || is_one_of(state, HANGING) => Some(UP),
        _ if name == "cocoa" => facing(state),
        _ if name.contains("wall_")
            || name.contains("amethyst")
            || matches!(name, "ladder" | "tripwire_hook") =>
        {
            behind(state)
        }
        _ if is_one_of(state, "vine glow_lichen resin_clump sculk_vein") => SIDES
            .iter()
            .find(|(side, _)| state.get(side) == Some("true"))
            .map(|&(_, offset)| offset),
        _ => Some(DOWN),
    }
}

/// The offset to the other half of a door, a tall plant, a bed or an extended piston.
pub(crate) fn other_half(state: &BlockState) -> Option<Offset> {
    match (state.get("half"), state.get("part")) {
        (Some("lower"), _) => Some(UP),
        (Some("upper"), _) => Some(DOWN),
        (_, Some("foot")) => facing(state),
        (_, Some("head")) => behind(state),
        _ if state.name() == "piston_head" => behind(state),
        _ => facing(state).filter(|_| state.get("extended") == Some("true")),
    }
}

/// Whether this is the half that vanishes without dropping an item when the other half is removed.
pub(super) fn is_second_half(state: &BlockState) -> bool {
    state.get("half") == Some("upper")
        || state.get("part") == Some("foot")
        || state.name() == "piston_head"
}

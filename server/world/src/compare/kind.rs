//! Tells what people do to blocks from what happens by itself. It goes by the two states alone.

use model::{BlockState, ChangeKind, GameVersion};

use crate::edit::likeness::{is_same_block, is_vacant};
use crate::edit::support::{is_fluid, is_one_of};

/// What spreads into the air or the water beside it.
const SPREADING: &str = "kelp kelp_plant vine vines vines_plant sugar_cane cactus cactus_flower bamboo \
    mushroom amethyst_bud amethyst_cluster pointed_dripstone chorus_plant chorus_flower melon pumpkin \
    snow ice hanging_moss";

fn is_wild_leaves(state: &BlockState) -> bool {
    state.get("persistent") == Some("false")
}

fn without_stage(state: &BlockState) -> &str {
    let stages =
        ["exposed_", "weathered_", "oxidized_", "attached_", "small_", "medium_", "large_"];
    stages
        .into_iter()
        .fold(state.name(), |name, stage| name.trim_start_matches(stage))
        .trim_end_matches("_block")
}

/// What kind of change turns `before` into `after`. Of two equal states, only the contents differ.
pub fn kind_of(before: &BlockState, after: &BlockState) -> ChangeKind {
    let is_moving = |state: &BlockState| matches!(state.name(), "moving_piston" | "piston_head");
    let is_poured_lava =
        after.name() == "lava" && after.get("level") == Some("0") && before.name() != "lava";
    let differs = |property| before.get(property) != after.get(property);
    match (is_vacant(before), is_vacant(after)) {
        _ if before == after => ChangeKind::Contents,
        (true, true) if is_poured_lava => ChangeKind::Placed,
        (true, true) if is_fluid(before) || is_fluid(after) => ChangeKind::Flow,
        (true, true) => ChangeKind::Growth,
        _ if is_moving(before) || is_moving(after) => ChangeKind::Signal,
        (true, false) if is_wild_leaves(after) || is_one_of(after, SPREADING) => ChangeKind::Growth,
        (true, false) => ChangeKind::Placed,
        (false, true) if is_wild_leaves(before) || before.name() == "ice" => ChangeKind::Decay,
        (false, true) => ChangeKind::Removed,
        _ if is_same_block(after, before, GameVersion::ASSUMED) => match before.signal() {
            _ if differs("waterlogged") => ChangeKind::Flow,
            _ if after.name() == "dirt" || differs("distance") => ChangeKind::Decay,
            Some(_) => ChangeKind::Signal,
            None => ChangeKind::Growth,
        },
        _ if is_one_of(before, "sapling") && is_one_of(after, "log") => ChangeKind::Growth,
        _ if before.id != after.id && without_stage(before) == without_stage(after) => {
            ChangeKind::Growth
        }
        _ => ChangeKind::Swapped,
    }
}

#[cfg(test)]
mod tests {
    use model::ChangeKind::*;

    use super::*;

    #[test]
    fn what_happens_by_itself_is_set_apart() {
        for (before, after, kind) in [
            ("oak_planks", "air", Removed),
            ("oak_leaves[persistent=true]", "air", Removed),
            ("air", "lava[level=0]", Placed),
            ("diamond_block", "dirt", Swapped),
            ("oak_stairs[facing=east]", "oak_stairs[facing=west]", Swapped),
            ("wheat[age=1]", "wheat[age=7]", Growth),
            ("water[level=0]", "kelp[age=3]", Growth),
            ("copper_block", "exposed_copper", Growth),
            ("oak_leaves[persistent=false]", "air", Decay),
            ("grass_block", "dirt", Decay),
            ("air", "water[level=3]", Flow),
            ("repeater[powered=false]", "repeater[powered=true]", Signal),
        ] {
            assert_eq!(
                kind_of(&before.parse().unwrap(), &after.parse().unwrap()),
                kind,
                "{before} to {after}"
            );
        }
    }
}

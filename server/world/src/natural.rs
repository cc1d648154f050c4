//! Guesses from a block's name whether the world made it, or someone placed it.

use model::BlockState;

use crate::edit::support::{is_fluid, is_one_of};
use crate::table;

/// Name suffixes, so that a mod's rocks and soils count too.
const GROUND: &str = "stone granite diorite andesite deepslate tuff calcite bedrock ore dirt grass_block podzol \
    mycelium mud clay gravel sand sandstone terracotta snow snow_block ice moss_block dripstone dripstone_block \
    netherrack nylium soil basalt blackstone magma_block glowstone obsidian ancient_debris sculk amethyst_block \
    budding_amethyst coral_block limestone";

const TREES: &str = "log leaves stem wart_block shroomlight mushroom_block roots bamboo cactus chorus_plant \
    chorus_flower bee_nest cocoa creaking_heart";

/// Plants that are not in the table as passable.
const SOLID_PLANTS: &str = "azalea moss_carpet lily_pad pumpkin melon sea_pickle dripleaf amethyst_bud \
    amethyst_cluster flower grass bush fern mushroom";

/// Passable blocks that people place.
const FITTINGS: &str = "torch sign rail redstone_wire button lever pressure_plate banner tripwire tripwire_hook \
    wheat carrots potatoes beetroots portal scaffolding";

const WORKED: [&str; 6] = ["stripped_", "polished_", "smooth_", "cut_", "chiseled_", "glazed_"];

/// Whether it looks as if someone had placed it. The blocks of a village do too.
pub(crate) fn looks_built(state: &BlockState) -> bool {
    let is_natural = state.is_air()
        || is_fluid(state)
        || [GROUND, TREES, SOLID_PLANTS].iter().any(|names| is_one_of(state, names))
        || table::is_passable(state) && !is_one_of(state, FITTINGS);
    !is_natural
        || state.get("persistent") == Some("true")
        || WORKED.iter().any(|word| state.name().contains(word))
}

/// Whether it is part of a tree or of another tall plant.
pub(crate) fn is_tree(state: &BlockState) -> bool {
    is_one_of(state, TREES) && !table::is_passable(state)
}

/// Whether it is a plant or a layer of snow, which a build can simply replace.
pub(crate) fn is_ground_cover(state: &BlockState) -> bool {
    !is_fluid(state)
        && (table::is_passable(state) || is_one_of(state, SOLID_PLANTS) || state.name() == "snow")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_people_place_is_told_from_what_grows_and_lies_around() {
        let looks_built = |name: &str| looks_built(&name.parse().unwrap());
        for natural in [
            "stone",
            "poppy",
            "oak_log",
            "oak_leaves[persistent=false]",
            "red_terracotta",
            "a:tin_ore",
        ] {
            assert!(!looks_built(natural), "{natural}");
        }
        for built in [
            "cobblestone",
            "torch",
            "stripped_oak_log",
            "oak_leaves[persistent=true]",
            "farmland",
            "a:mixer",
        ] {
            assert!(looks_built(built), "{built}");
        }
    }
}

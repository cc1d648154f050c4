//! Tells what a person changes about a block from what the game changes by itself.

use model::BlockState;

use super::support;
use crate::table;

/// The properties that only a person changes. Signals, connections and growth change by themselves.
const PLAYER_SET_PROPERTIES: [&str; 15] = [
    "axis",
    "candles",
    "delay",
    "face",
    "facing",
    "half",
    "hinge",
    "inverted",
    "layers",
    "mode",
    "note",
    "orientation",
    "part",
    "pickles",
    "rotation",
];

/// Whether the block is air, or a fluid or snow that fills air by itself.
pub(crate) fn is_vacant(state: &BlockState) -> bool {
    state.is_air() || support::is_fluid(state) || state.name() == "snow"
}

/// Pairs of blocks of which the first turns into the second by itself: grass that is covered, and
/// the stem of a plant whose tip is removed.
const RELATIVES: [(&str, &str); 10] = [
    ("grass_block", "dirt"),
    ("mycelium", "dirt"),
    ("farmland", "dirt"),
    ("dirt_path", "dirt"),
    ("kelp_plant", "kelp"),
    ("cave_vines_plant", "cave_vines"),
    ("weeping_vines_plant", "weeping_vines"),
    ("twisting_vines_plant", "twisting_vines"),
    ("bamboo_sapling", "bamboo"),
    ("big_dripleaf", "big_dripleaf_stem"),
];

/// The name of the game's block that this one can turn into by itself.
pub(super) fn becomes(state: &BlockState) -> Option<&'static str> {
    let name = state.id.strip_prefix("minecraft:")?;
    RELATIVES.iter().find(|(first, _)| *first == name).map(|&(_, second)| second)
}

/// A name that is the same for blocks that turn into each other by themselves.
pub(super) fn kind(state: &BlockState) -> &str {
    becomes(state).unwrap_or(state.id.trim_start_matches("minecraft:").trim_end_matches("_powder"))
}

/// Whether `then` can have become `now` without a player changing it.
pub(crate) fn is_same_block(now: &BlockState, then: &BlockState, data_version: i32) -> bool {
    let is_kept = |name: &&str| {
        let default = || table::default_of(&then.id, name, data_version);
        now.get(name).zip(then.get(name).or_else(default)).is_none_or(|(now, then)| now == then)
    };
    let is_slab_kept = !now.name().ends_with("_slab") || is_kept(&"type");
    is_vacant(now) && is_vacant(then)
        || kind(now) == kind(then) && PLAYER_SET_PROPERTIES.iter().all(is_kept) && is_slab_kept
}

/// What a command tests for, to replace a block only if no player has changed it.
pub(super) fn filter_for(state: &BlockState) -> BlockState {
    let mut filter = state.clone();
    filter.properties.retain(|name, _| PLAYER_SET_PROPERTIES.contains(&name.as_str()));
    filter
}

/// Whether placing `wanted`, whose missing properties get their defaults, would give `present`.
pub(super) fn satisfies(present: &BlockState, wanted: &BlockState, data_version: i32) -> bool {
    let default = |name: &str| table::default_of(&wanted.id, name, data_version);
    present.is_air() && wanted.is_air()
        || present.id == wanted.id
            && wanted.properties.keys().all(|name| present.properties.contains_key(name))
            && present
                .properties
                .iter()
                .all(|(name, value)| wanted.get(name).or_else(|| default(name)) == Some(value))
}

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
pub(super) fn is_vacant(state: &BlockState) -> bool {
    state.is_air() || support::is_fluid(state) || state.name() == "snow"
}

/// An id that is the same for blocks that turn into each other by themselves, such as grass and
/// dirt.
pub(super) fn kind(state: &BlockState) -> &str {
    match state.name() {
        "grass_block" | "mycelium" | "farmland" | "dirt_path" => "minecraft:dirt",
        _ => state.id.trim_end_matches("_powder"),
    }
}

/// Whether `then` can have become `now` without a player changing it.
pub(super) fn is_same_block(now: &BlockState, then: &BlockState, data_version: i32) -> bool {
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

//! The files want the id of each block entity, which is not always that of its block.

use model::{BlockPos, BlockState};

use super::Blueprint;
use super::file::Compound;
use crate::edit::support::is_one_of;

/// The ends of block names, and the block entity that they share. The first match counts.
const SHARED: [(&str, &str); 16] = [
    ("hanging_sign", "hanging_sign"),
    ("sign", "sign"),
    ("banner", "banner"),
    ("bed", "bed"),
    ("shulker_box", "shulker_box"),
    ("head skull", "skull"),
    ("campfire", "campfire"),
    ("bee_nest", "beehive"),
    ("command_block", "command_block"),
    ("trial_spawner", "trial_spawner"),
    ("spawner", "mob_spawner"),
    ("suspicious_sand suspicious_gravel", "brushable_block"),
    ("moving_piston", "piston"),
    ("copper_chest", "chest"),
    ("copper_golem_statue", "copper_golem_statue"),
    ("shelf", "shelf"),
];

/// The position, id and fields of each.
pub(super) fn all(blueprint: &Blueprint) -> impl Iterator<Item = (BlockPos, String, Compound)> {
    blueprint
        .data
        .iter()
        .map(|(&pos, data)| (pos, id_for(blueprint.state(pos)), data.fields.clone()))
}

pub(super) fn id_for(state: &BlockState) -> String {
    let shared = SHARED
        .iter()
        .find(|(ends, _)| state.id.starts_with("minecraft:") && is_one_of(state, ends));
    shared.map_or_else(|| state.id.clone(), |(_, id)| format!("minecraft:{id}"))
}

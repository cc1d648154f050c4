//! Boxes of blocks, as the tools take and give them and as the game has them.

use std::collections::BTreeMap;

use model::{BlockBox, BlockPos, BlockState};
use serde_json::{Value, json};
use simulator::Pos;

pub fn cube([x, y, z]: Pos) -> Value {
    json!({ "pos1": [x, y, z], "pos2": [x + 15, y + 15, z + 15] })
}

/// `arguments` with `more` added.
pub fn with(mut arguments: Value, more: Value) -> Value {
    arguments.as_object_mut().unwrap().extend(rmcp::model::object(more));
    arguments
}

pub fn positions(pos1: Pos, pos2: Pos) -> impl Iterator<Item = Pos> + Clone {
    let [a, b] = [pos1, pos2].map(|[x, y, z]| BlockPos { x, y, z });
    BlockBox::between(a, b).positions().map(Pos::from)
}

/// The blocks of one sample in json, as the simulator writes them.
pub fn states(sample: &Value) -> BTreeMap<Pos, String> {
    let block = |entry: &Value| {
        let (id, pos, properties) = serde_json::from_value(entry.clone()).unwrap();
        (pos, BlockState { id, properties }.to_string())
    };
    sample.as_array().unwrap().iter().map(block).collect()
}

/// What is really at `positions`, but for air.
pub fn truth(
    game: &mut simulator::Game,
    positions: impl Iterator<Item = Pos>,
) -> BTreeMap<Pos, String> {
    let blocks = positions.map(|pos| (pos, game.overworld().block(pos)));
    blocks
        .filter(|(_, it)| !matches!(it.name(), "air" | "cave_air" | "void_air"))
        .map(|(pos, it)| (pos, it.to_string()))
        .collect()
}

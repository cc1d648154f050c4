//! The work by which live reads and edits are both tested and measured.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastnbt::{Value as Nbt, nbt};
use parking_lot::Mutex;
use serde_json::{Value, json};
use simulator::Pos;

use super::agent::Agent;
use super::blocks::{positions, truth};
use super::game::Game;

/// The lowest corners of cubes of the survival world that hold its surface.
pub const TERRAIN: [Pos; 3] = [[-160, 117, 1088], [-112, 104, 1200], [-48, 93, 1072]];

pub type Blocks = BTreeMap<Pos, String>;

const REDSTONE_AREA: (Pos, Pos) = ([-56, -61, 118], [-2, -57, 148]);

/// A clock of 36 ticks that drives a piston, which moves a block.
const CIRCUIT: [(Pos, &str); 11] = [
    ([-30, -60, 130], "stone"),
    ([-30, -60, 131], "repeater[facing=south,delay=4]"),
    ([-29, -60, 132], "repeater[facing=east,delay=4]"),
    ([-27, -60, 130], "repeater[facing=west]"),
    ([-26, -60, 130], "sticky_piston[facing=east]"),
    ([-25, -60, 130], "gold_block"),
    ([-30, -60, 132], "redstone_wire"),
    ([-28, -60, 132], "redstone_wire"),
    ([-28, -60, 131], "redstone_wire"),
    ([-28, -60, 130], "redstone_wire"),
    ([-29, -60, 130], "redstone_wall_torch[facing=east]"),
];

/// A block that nothing moves, and that a player keeps placing and mining.
pub const LONE_BLOCK: Pos = [-9, -57, 121];

pub type History = Arc<Mutex<BTreeMap<i64, Blocks>>>;

/// The showcase world with that circuit in its redstone area, and how each tick has left the circuit
/// and the lone block.
pub async fn busy_redstone_area() -> (Game, History) {
    let (game, history) = (Game::on_real_world().await, History::default());
    game.state().settings.random_tick_speed = 0;
    game.keep_loaded((-4..0).flat_map(|x| (7..10).map(move |z| (x, z))));
    positions([-31, -60, 129], [-23, -58, 133])
        .for_each(|pos| game.set_without_updates(pos, "air"));
    CIRCUIT.into_iter().for_each(|(pos, block)| game.set(pos, block));

    let (handle, recorded) = (game.server.handle(), history.clone());
    game.server.on_tick(move || {
        let mut game = handle.game();
        record(&mut game, &recorded);
        let tick = game.clock.game_time;
        if tick % 45 == 0 {
            game.overworld().set(LONE_BLOCK, if tick % 2 == 0 { "dirt" } else { "air" }).unwrap();
        }
    });
    (game, history)
}

pub fn record(game: &mut simulator::Game, history: &History) {
    let watched = positions([-30, -60, 130], [-23, -60, 132]).chain([LONE_BLOCK]);
    history.lock().entry(game.clock.game_time).or_insert_with(|| truth(game, watched));
}

pub fn redstone_watch(ticks: u32) -> Value {
    json!({ "pos1": REDSTONE_AREA.0, "pos2": REDSTONE_AREA.1, "ticks": ticks })
}

pub const CHEST: Pos = [5, 1, 5];

pub fn place_full_chest(game: &Game) -> Nbt {
    let stack =
        |slot: i8| nbt!({ "Slot": slot, "id": "minecraft:diamond", "count": 64 - i32::from(slot) });
    let items = Nbt::List((0..27).map(stack).collect());
    game.set(CHEST, "chest");
    game.set_data(CHEST, "Items", items.clone());
    items
}

/// Makes 50 edits that overlap, one of them over the chest, and undoes them all.
pub async fn fifty_edits_and_undos(builder: &Agent) {
    let mut ids = Vec::new();
    for number in 0..50 {
        let (x, y, z) = (number % 10 * 3, number / 20, number / 10 * 2);
        let block = ["glass", "oak_planks", "air", "cobblestone_slab"][number % 4];
        let fill = json!({ "pos1": [x, y, z], "pos2": [x + 3, y + 1, z + 2], "block": block });
        let report = builder.call("fill_blocks", fill).await;
        assert_eq!((&report["state"], &report["failed"]), (&json!("done"), &Value::Null));
        ids.push(report["edit_id"].clone());
    }
    for id in ids.into_iter().rev() {
        assert_eq!(builder.call("undo_edit", json!({ "edit_id": id })).await["state"], "undone");
    }
}

//! A house with a full chest, a sign and a pet, and what a griefer and a neighbour do to the place.

use serde_json::{Value, json};
use simulator::Pos;

use super::blocks::{positions, truth};
use super::game::Game;
use super::workloads::{Blocks, CHEST, place_full_chest};

pub const SIGN: Pos = [4, 1, 4];
pub const NEIGHBOURS_BLOCK: Pos = [12, 1, 12];
const PET: &str = "00000001-0000-0002-0000-000300000004";

/// The box around the house and its neighbour.
pub fn plot() -> Value {
    json!({ "pos1": [0, -64, 0], "pos2": [15, 319, 15] })
}

pub async fn game_with_house() -> Game {
    let game = Game::on_flat_world().await;
    for command in [
        "fill 2 1 2 8 4 8 oak_planks",
        "fill 3 1 3 7 3 7 air",
        "setblock 3 2 5 wall_torch[facing=east]",
        r#"setblock 4 1 4 oak_sign{front_text:{messages:['"Home"','"of Alex"','""','""']}}"#,
        r#"summon wolf 6.5 1 6.5 {UUID:[I;1,2,3,4],Owner:[I;9,9,9,9],CustomName:'"Rex"',Health:20f,Sitting:1b}"#,
    ] {
        let reply = game.state().run(command);
        assert!(
            ["Successfully", "Changed", "Summoned"].iter().any(|it| reply.starts_with(it)),
            "{reply}"
        );
    }
    place_full_chest(&game);
    game
}

pub fn blow_up(game: &Game) {
    positions([2, 0, 2], [8, 4, 8]).for_each(|pos| game.set_without_updates(pos, "air"));
    assert!(game.state().run(&format!("kill {PET}")).starts_with("Killed"));
}

/// All that a restore has to get right.
#[derive(Debug, PartialEq)]
pub struct State {
    pub blocks: Blocks,
    items: Option<fastnbt::Value>,
    words: Option<fastnbt::Value>,
    pets: Vec<simulator::Compound>,
}

pub fn state(game: &Game) -> State {
    let (items, words) = (game.data(CHEST, "Items"), game.data(SIGN, "front_text"));
    let mut game = game.state();
    let pets = game.overworld().loaded_entities().cloned().collect();
    State { blocks: truth(&mut game, positions([0, 0, 0], [15, 6, 15])), items, words, pets }
}

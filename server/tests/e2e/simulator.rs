//! The simulator and the panel each have their own code for region files. This checks that they agree.

use serde_json::json;

use crate::support::game::Game;
use crate::support::panel::Panel;

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn the_panel_reads_real_terrain_as_the_simulator_has_saved_it() {
    let game = Game::on_survival_world().await;
    game.set_without_updates([-150, 130, 1100], "oak_stairs[facing=east,shape=inner_left]");
    game.state().flush().unwrap();
    let cube = json!({ "pos1": [-160, 117, 1088], "pos2": [-145, 132, 1103], "source": "saved" });
    let read = Panel::beside(&game).await.admin().post("/api/blocks", cube).await.json();

    let blocks = read[0].as_array().unwrap();
    assert!(blocks.len() > 500 && blocks.iter().any(|block| block[0] == "minecraft:oak_stairs"));
    for block in blocks {
        let truth = game.block_state(serde_json::from_value(block[1].clone()).unwrap());
        assert_eq!(truth.split('[').next(), block[0].as_str());
        for (name, value) in block[2].as_object().unwrap() {
            let value = value.as_str().map_or(value.to_string(), str::to_owned);
            assert!(truth.contains(&format!("{name}={value}")), "{block} is {truth}");
        }
    }
}

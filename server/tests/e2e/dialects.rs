//! Servers whose plugins have taken commands, or that lack some.

use serde_json::json;
use simulator::{Delivery, Mode, Reply};

use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually};

#[tokio::test]
async fn nothing_that_the_panel_does_reaches_essentials() {
    let game = Game::on_flat_world_in(Mode::Paper).await;
    let panel = Panel::beside(&game).await;
    let admin = panel.admin();
    for (route, fields) in [
        ("server/weather", json!({ "value": "rain" })),
        ("server/time", json!({ "value": "noon" })),
        ("players/Alex/give", json!({ "item": "stone" })),
        ("players/Alex/teleport", json!({ "pos": "1 70 2", "dimension": "nether" })),
    ] {
        assert_eq!(admin.post(&format!("/api/{route}"), fields).await.field("outcome"), "done");
    }
    let watch = json!({ "pos1": [0, 0, 0], "pos2": [3, 3, 3], "ticks": 2 });
    admin.post("/api/blocks/watch", watch).await.json();
    game.is_polled().await;

    assert_contains(game.state().run("data get entity Alex Dimension"), "the_nether");
    assert_eq!(game.state().stats.plugin_commands, 0);
}

#[tokio::test]
async fn a_typed_command_does_reach_the_plugin() {
    let game = Game::start_in(Mode::Paper).await;
    assert_contains(
        Panel::beside(&game).await.command("list").await.field("reply"),
        "out of maximum",
    );
}

#[tokio::test]
async fn the_dialect_is_learned_once_for_each_connection() {
    let mut game = Game::start_in(Mode::Paper).await;
    let _panel = Panel::beside(&game).await;
    let lessons =
        |game: &Game| game.state().commands.iter().filter(|it| it.contains("help")).count();
    game.is_polled().await;
    assert_eq!(lessons(&game), 1);
    game.stop().await;
    game.resume().await;
    eventually(async || lessons(&game), |&count| count == 2).await;
}

#[tokio::test]
async fn a_server_without_save_all_is_read_as_it_last_saved_and_says_so() {
    let game = Game::on_flat_world_in(Mode::Paper).await;
    game.state().faults.intercept = Some(|command| {
        let text = "Unknown command or insufficient permissions".to_owned();
        command.ends_with("help save-all").then_some(Reply { text, delivery: Delivery::Sent })
    });
    let read = json!({ "pos1": [0, 0, 0], "pos2": [0, 0, 0], "source": "saved" });
    let answer = Panel::beside(&game).await.admin().post("/api/blocks", read).await;
    assert_contains(&answer.text, "minecraft:stone");
    assert_contains(answer.header("x-blockdeck-note"), "no save-all command");
    assert_eq!(game.flushes(), 0);
}

const BEDROCK: [&str; 2] = [".Red Fox", ".Blue Jay"];

async fn online(panel: &Panel) -> Vec<String> {
    let list = panel.admin().get("/api/players").await.json();
    let online = list["players"].as_array().unwrap().iter().filter(|it| it["online"] == true);
    online.map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}

#[tokio::test]
async fn names_with_spaces_are_listed_whole_and_can_be_kicked_and_banned() {
    let game = Game::start_in(Mode::Paper).await;
    game.set_others_online(&BEDROCK);
    let panel = Panel::beside(&game).await;
    assert_eq!(online(&panel).await, [".Blue Jay", ".Red Fox", "Alex"]);
    assert_contains(panel.admin().get("/players").await.text, "/players/.Red%20Fox");
    for route in [".Red%20Fox/kick", ".Blue%20Jay/ban"] {
        let answer = panel.admin().post(&format!("/api/players/{route}"), json!({})).await;
        assert_eq!(answer.field("outcome"), "done");
    }
    assert_eq!(online(&panel).await, ["Alex"]);
    assert!(game.state().lists.bans.keys().eq([".Blue Jay"]));
}

#[tokio::test]
async fn a_name_with_a_space_is_found_past_papers_cut() {
    let game = Game::start_in(Mode::Paper).await;
    game.set_others_online(&["P1", "P2", "P3", "P4", "P5", "P6", BEDROCK[0]]);
    assert_eq!(online(&Panel::beside(&game).await).await[0], BEDROCK[0]);
}

#[tokio::test]
async fn an_offline_name_with_a_space_bans_nobody_else_and_says_why() {
    let game = Game::start().await;
    let answer =
        Panel::beside(&game).await.admin().post("/api/players/Alex%20Bo/ban", json!({})).await;
    assert_contains(answer.error(409, "conflict"), "while they are online");
    assert_eq!(game.state().lists.bans.keys().count(), 0);
}

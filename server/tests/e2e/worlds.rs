//! One data folder that serves more than one world.

use std::fs;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::chromium::{Chromium, Scripts};
use crate::support::game::{self, Game};
use crate::support::http::{Answer, Client};
use crate::support::panel::Panel;
use crate::support::world::save_level;
use crate::support::{assert_contains, eventually};

const HELD: &str = "1 undo record, 1 stored give, 1 timed ban, 1 building area";

/// A panel that has an undo record, a stored give, a timed ban and a builder's bounds for `game`.
async fn panel_with_records(game: &Game) -> (Panel, Client) {
    let panel = Panel::beside(game).await;
    let admin = panel.admin();
    let bounds = json!({ "pos1": [0, 0, 0], "pos2": [9, 9, 9] });
    let token = json!({ "name": "test", "role": "builder", "bounds": bounds });
    let builder = panel.anonymous().bearer(&admin.post("/api/tokens", token).await.field("token"));
    assert_eq!(build(&builder).await.field("state"), "done");
    admin.post("/api/players/Bo/give", json!({ "item": "diamond_sword" })).await.json();
    admin.post("/api/players/Kai/ban", json!({ "seconds": 3600 })).await.json();
    (panel, builder)
}

async fn build(builder: &Client) -> Answer {
    builder
        .post("/api/blocks/fill", json!({ "pos1": [1, 1, 1], "pos2": [1, 1, 1], "block": "dirt" }))
        .await
}

async fn undo(panel: &Panel) -> Answer {
    panel.admin().post("/api/edits/1/undo", json!({})).await
}

async fn held_worlds(panel: &Panel) -> Vec<Value> {
    panel.status().await["held_worlds"].as_array().unwrap().clone()
}

async fn runs(game: &Game, command: &str) {
    eventually(async || game.commands(), |commands| commands.iter().any(|it| it == command)).await;
}

#[tokio::test]
async fn another_server_gets_none_of_the_first_ones_records() {
    let (first, second) = (Game::on_flat_world().await, Game::on_flat_world().await);
    let (mut panel, builder) = panel_with_records(&first).await;
    second.set_others_online(&["Bo"]);
    second.state().ban("Kai", "For good");
    panel.switch_to(second.dir()).await;
    panel.alter("UPDATE timed_bans SET ends_at = 0").await;

    second.is_polled().await;
    assert_contains(undo(&panel).await.error(409, "conflict"), "another world");
    build(&builder).await.error(403, "forbidden");
    assert_eq!(second.commands(), [""; 0]);
}

#[tokio::test]
async fn a_server_that_is_reached_without_its_folder_counts_as_another() {
    let (first, second) = (Game::on_flat_world().await, Game::start().await);
    let (mut panel, _) = panel_with_records(&first).await;
    second.set_others_online(&["Bo"]);
    let settings = format!("RCON_PORT={}\nRCON_PASSWORD='{}'", second.port, game::PASSWORD);
    fs::write(panel.launch.dir.path().join(".env.local"), settings).unwrap();
    let empty = tempfile::tempdir().unwrap();
    panel.switch_to(empty.path()).await;
    second.is_polled().await;
    assert_eq!((held_worlds(&panel).await.len(), second.commands()), (1, vec![]));
}

#[tokio::test]
async fn visits_are_held_and_adopted_too() {
    let (first, second) = (Game::start().await, Game::start().await);
    first.set_others_online(&["Bo"]);
    let mut panel = Panel::beside(&first).await;
    let admin = panel.admin();
    let visits =
        async || admin.get("/api/players/Bo").await.json()["visits"].as_array().unwrap().len();
    eventually(visits, |&count| count == 1).await;
    panel.switch_to(second.dir()).await;
    assert_eq!(visits().await, 0);
    assert_eq!(admin.post("/api/worlds/1/adopt", json!({})).await.json()["visits"], 2);
    assert_eq!(visits().await, 1);
}

#[tokio::test]
async fn the_admin_is_told_what_is_held() {
    let (first, second) = (Game::on_flat_world().await, Game::on_flat_world().await);
    let (mut panel, _) = panel_with_records(&first).await;
    panel.switch_to(second.dir()).await;

    let doctor = panel.launch.run(&["doctor"]).await.stdout;
    for text in [panel.logs("another world").await, panel.admin().get("/").await.text, doctor] {
        assert_contains(&text, HELD);
        assert_contains(&text, first.dir().to_str().unwrap());
    }
}

#[tokio::test]
async fn the_first_world_has_its_records_again_when_it_returns() {
    let (first, second) = (Game::on_flat_world().await, Game::on_flat_world().await);
    let (mut panel, builder) = panel_with_records(&first).await;
    panel.switch_to(second.dir()).await;
    panel.alter("UPDATE timed_bans SET ends_at = 0").await;
    second.is_polled().await;
    first.set_others_online(&["Bo"]);
    panel.switch_to(first.dir()).await;

    runs(&first, "give Bo minecraft:diamond_sword 1").await;
    runs(&first, "pardon Kai").await;
    assert_eq!(undo(&panel).await.field("state"), "undone");
    assert_eq!(build(&builder).await.field("state"), "done");
}

#[tokio::test]
async fn one_command_adopts_a_world_that_has_moved() {
    let game = Game::on_flat_world().await;
    let (mut panel, _) = panel_with_records(&game).await;
    // The game goes on writing to its old path, which now leads to the new one.
    let moved = panel.launch.dir.path().join("moved");
    panel.stop(Signal::SIGTERM).await;
    fs::rename(game.dir(), &moved).unwrap();
    std::os::unix::fs::symlink(&moved, game.dir()).unwrap();
    panel.resume().await;
    assert_eq!(held_worlds(&panel).await.len(), 1);

    assert_contains(panel.launch.run(&["world", "adopt"]).await.stdout, HELD);
    assert!(held_worlds(&panel).await.is_empty());
    assert_eq!(undo(&panel).await.field("state"), "undone");
    game.set_others_online(&["Bo"]);
    runs(&game, "give Bo minecraft:diamond_sword 1").await;
    assert_contains(panel.launch.run(&["world", "adopt"]).await.stderr, "Nothing is held");
}

#[tokio::test]
async fn a_new_world_in_the_same_folder_keeps_only_the_servers_bans() {
    let game = Game::on_flat_world().await;
    save_level(&game.dir().join("world"), 1);
    let (panel, _) = panel_with_records(&game).await;
    save_level(&game.dir().join("world"), -2_000_000_000_000);
    game.set_others_online(&["Bo"]);
    game.state().commands.clear();

    undo(&panel).await.error(409, "conflict");
    panel.alter("UPDATE timed_bans SET ends_at = 0").await;
    game.is_polled().await;
    assert_eq!(game.commands(), ["pardon Kai"]);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn an_admin_deletes_what_is_held_from_the_overview() {
    let (first, second) = (Game::on_flat_world().await, Game::on_flat_world().await);
    let (mut panel, _) = panel_with_records(&first).await;
    panel.switch_to(second.dir()).await;
    let browser = Chromium::log_in(&panel, Scripts::Off).await;
    browser.sees("main", HELD).await;
    browser.press("Delete these records").await;
    browser.press("Yes, delete these records").await;
    eventually(async || held_worlds(&panel).await, Vec::is_empty).await;
    undo(&panel).await.error(404, "not_found");
}

//! A data folder that takes no more writes. A limit on the size of files stands in for the disk.

#![cfg(target_os = "linux")]

use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually};

#[tokio::test]
async fn errors_say_that_the_disk_is_full_until_there_is_space() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    panel.limit_file_size("0");
    assert_contains(panel.command("say lost").await.error(507, "disk_full"), "The disk is full");
    panel.logs("disk is full").await;
    for path in ["/", "/players", "/agents", "/audit"] {
        assert_eq!(panel.admin().get(path).await.status, 200, "{path}");
    }

    panel.limit_file_size("unlimited");
    panel.command("say hi").await.json();
    assert_eq!(game.commands(), ["say hi"]);
}

#[tokio::test]
async fn the_warning_of_an_unstored_stop_goes_when_agents_are_resumed() {
    let panel = Panel::alone().await;
    let set_stopped =
        async |stopped| panel.admin().put("/api/agents", json!({ "stopped": stopped })).await;
    let warnings = async || panel.status().await["warnings"].clone();
    panel.limit_file_size("0");
    set_stopped(true).await;
    eventually(warnings, |it| *it != json!([])).await;
    panel.limit_file_size("unlimited");
    set_stopped(false).await;
    eventually(warnings, |it| *it == json!([])).await;
}

#[tokio::test]
async fn agents_can_be_stopped_and_the_stop_is_stored_once_there_is_space() {
    let mut panel = Panel::alone().await;
    let agent = panel.anonymous().bearer(&panel.token("builder").await);
    let is_stopped = async || {
        assert_contains(
            agent.get("/api/edits").await.error(403, "forbidden"),
            "stopped all agents",
        );
    };
    panel.limit_file_size("0");
    assert_eq!(panel.admin().put("/api/agents", json!({ "stopped": true })).await.status, 204);
    is_stopped().await;

    let warnings = async || panel.status().await["warnings"].to_string();
    eventually(warnings, |it| it.contains("a restart of the panel would let them work")).await;
    panel.limit_file_size("unlimited");
    eventually(warnings, |it| !it.contains("would let them work")).await;
    panel.stop(Signal::SIGKILL).await;
    panel.resume().await;
    is_stopped().await;
}

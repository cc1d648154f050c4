//! What an operator can tell from the panel's log.

use futures_util::future::join_all;
use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::agent::Agent;
use crate::support::assert_contains;
use crate::support::game::{self, Game};
use crate::support::panel::{Launch, PASSWORD, Panel, after};

#[tokio::test]
async fn an_incident_names_the_action_the_caller_the_cause_and_the_place() {
    let panel = Panel::alone().await;
    panel.alter("DROP TABLE gifts").await;
    let message = panel.admin().get("/api/gifts").await.error(500, "internal");
    let incident = after(&message, "under incident ").unwrap().trim_end_matches('.');
    let line = panel.logs(incident).await;
    for part in ["gift.list", "caller=admin", "no such table: gifts", "gifts.rs:"] {
        assert_contains(&line, part);
    }
}

#[tokio::test]
async fn the_level_is_set_by_rust_log() {
    for (level, is_logged) in [("", false), ("debug", true)] {
        let mut panel = Launch::new().env("RUST_LOG", level).start().await;
        panel.status().await;
        panel.stop(Signal::SIGTERM).await;
        panel.logs("The panel is stopping").await;
        assert_eq!(panel.log().contains("The action succeeded"), is_logged, "{level}");
    }
    let mistake = Launch::new().env("RUST_LOG", "blockdeck=loud").run(&["status"]).await;
    assert_contains(mistake.stderr, "Give a level, such as debug");
}

#[tokio::test]
async fn no_level_logs_a_secret() {
    let game = Game::on_flat_world().await;
    let mut panel =
        Launch::new().flag("--server-dir", game.dir()).env("RUST_LOG", "trace").start().await;
    let (token, code) = (panel.token("observer").await, panel.pairing_code(json!({})).await);
    panel.anonymous().get(&format!("/api/setup?code={code}")).await;
    let holder = panel.anonymous().basic("", &code);
    let paired = holder.post("/api/pair", json!({ "computer_id": 7 })).await.field("token");
    let mut terminal = panel.admin().ttyd("dev1", 80, 24).await;
    terminal.ask_shell("echo typed-secret").await;
    panel.account("viewer").await.get("/").await;
    panel.anonymous().basic("admin", "mistyped-secret").get("/").await;
    let agent =
        Agent::over_http(&panel, &token, rmcp::service::ClientLifecycleMode::Initialize).await;
    agent.call("server_status", json!({})).await;
    panel.stop(Signal::SIGTERM).await;
    panel.logs("The panel is stopping").await;

    let (log, login) = (panel.log(), panel.admin().headers["authorization"].clone());
    assert_contains(&log, "server_status");
    let login = login.to_str().unwrap().trim_start_matches("Basic ");
    for secret in [PASSWORD, game::PASSWORD, login, &token, &code, &paired, "typed-secret"] {
        assert!(!log.contains(secret), "{secret} is in the log");
    }
}

#[tokio::test]
async fn a_run_of_wrong_passwords_is_logged_once() {
    let panel = Panel::alone().await;
    let guess = async |n| panel.anonymous().basic("admin", &format!("guess {n}")).get("/").await;
    join_all((0..40).map(guess)).await;
    assert_contains(panel.logs("a run of wrong passwords").await, "the account admin");
    assert_eq!(panel.log().matches("a run of wrong passwords").count(), 1);
}

#[tokio::test]
async fn a_failed_save_is_logged() {
    let game = Game::on_flat_world().await;
    game.state().faults.disk_is_full = true;
    let panel = Panel::beside(&game).await;
    panel
        .admin()
        .post("/api/blocks", json!({ "pos1": [0, 0, 0], "pos2": [0, 0, 0], "source": "saved" }))
        .await;
    assert_contains(panel.logs("A save failed").await, "disk space");
}

#[tokio::test]
async fn a_missing_world_is_logged() {
    let game = Game::start().await;
    std::fs::remove_dir_all(game.dir().join("world")).unwrap();
    Panel::beside(&game).await.logs("Check level-name").await;
}

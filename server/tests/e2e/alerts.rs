//! Alerts, at stand-ins for each service.

use std::fs;
use std::time::Duration;

use futures_util::future::join_all;
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::agent::Agent;
use crate::support::clock::Clock;
use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::services::{SECRET, SERVICES, Service};
use crate::support::{assert_contains, eventually};

async fn overview(panel: &Panel) -> Value {
    panel.admin().get("/api/alerts").await.json()
}

/// Waits until every message is delivered, and the panel has stored that.
async fn all_delivered(panel: &Panel) -> Value {
    let is_idle =
        |it: &Value| it["destinations"].as_array().unwrap().iter().all(|it| it["waiting"] == 0);
    eventually(async || overview(panel).await, is_idle).await
}

/// A game with an old crash report, and a panel that has had time to see both.
async fn watched_game() -> (Game, Panel) {
    let game = Game::start().await;
    write_report(&game, "2024-01-01", "An old one");
    let panel = Panel::beside(&game).await;
    game.is_polled().await;
    (game, panel)
}

fn write_report(game: &Game, day: &str, description: &str) {
    let folder = game.dir().join("crash-reports");
    let report = format!(
        "---- Minecraft Crash Report ----\n\nDescription: {description}\n\n\
         java.lang.IllegalStateException: @everyone /203.0.113.7:5123 broke it\n\
         \tat net.minecraft.server.MinecraftServer.tick(MinecraftServer.java:1)\n"
    );
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(format!("crash-{day}_06.40.03-server.txt")), report).unwrap();
}

async fn crash(game: &mut Game) {
    write_report(game, "2026-06-17", "Ticking entity");
    game.stop().await;
}

fn titles(messages: &[String]) -> Vec<&str> {
    messages.iter().map(|message| message.lines().next().unwrap()).collect()
}

async fn crash_and_recover(stop_of_panel: Option<Signal>) {
    let (mut game, mut panel) = watched_game().await;
    let services =
        join_all(SERVICES.map(|it| Service::told_by(&panel, it, &["game", "schedule"]))).await;
    crash(&mut game).await;
    for service in &services {
        let alert = service.messages(1).await.remove(0);
        for wanted in [
            "Ticking entity",
            "IllegalStateException: @everyone /(address)",
            &format!("{}/console/crashes", panel.url),
        ] {
            assert_contains(&alert, wanted);
        }
    }
    if let Some(signal) = stop_of_panel {
        all_delivered(&panel).await;
        panel.stop(signal).await;
        panel.resume().await;
        assert_eq!(overview(&panel).await["incidents"][0]["title"], "The game has crashed");
    }

    game.resume().await;
    join_all(services.iter().map(|it| it.messages(2))).await;
    game.is_polled().await;
    assert_eq!(all_delivered(&panel).await["incidents"], json!([]));
    for service in &services {
        let received = service.received();
        assert_eq!(titles(&received.messages), ["The game has crashed", "The game is back"]);
        assert_eq!((received.requests.len(), received.pings), (2, 0));
    }
}

#[tokio::test]
async fn a_crash_gives_each_service_one_alert_and_one_recovery() {
    crash_and_recover(None).await;
}

#[tokio::test]
async fn that_is_so_with_the_panel_killed_in_between() {
    crash_and_recover(Some(Signal::SIGKILL)).await;
}

#[tokio::test]
async fn a_message_that_is_refused_outlasts_a_restart_of_the_panel() {
    let (mut game, mut panel) = watched_game().await;
    let service = Service::told_by(&panel, "ntfy", &["game"]).await;
    service.received().refusals.push_back(502);
    crash(&mut game).await;
    let failed = eventually(
        async || overview(&panel).await,
        |it| it["destinations"][0]["problem"].is_string(),
    )
    .await;
    assert_eq!(failed["destinations"][0]["waiting"], 1);
    panel.stop(Signal::SIGKILL).await;
    panel.resume().await;
    assert_eq!(titles(&service.messages(1).await), ["The game has crashed"]);
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs prlimit")]
async fn a_crash_is_told_although_the_disk_is_full() {
    let (mut game, panel) = watched_game().await;
    let service = Service::told_by(&panel, "webhook", &["game"]).await;
    panel.limit_file_size("0");
    crash(&mut game).await;
    service.messages(1).await;
    game.resume().await;
    assert_eq!(titles(&service.messages(2).await), ["The game has crashed", "The game is back"]);
}

#[tokio::test]
async fn discord_is_left_alone_for_as_long_as_it_asks() {
    let (mut game, panel) = watched_game().await;
    let service = Service::told_by(&panel, "discord", &["game"]).await;
    service.received().refusals.push_back(429);
    crash(&mut game).await;
    service.messages(1).await;
    let requests = service.received().requests.clone();
    assert!(
        requests.len() == 2 && requests[1] - requests[0] >= Duration::from_secs(7),
        "{requests:?}"
    );
}

#[tokio::test]
async fn a_deleted_discord_webhook_is_not_used_again_until_a_test_succeeds() {
    let (mut game, panel) = watched_game().await;
    let (gone, other) = (
        Service::told_by(&panel, "discord", &["game"]).await,
        Service::told_by(&panel, "ntfy", &["game"]).await,
    );
    gone.received().refusals.push_back(404);
    crash(&mut game).await;
    let warnings = async || panel.status().await["warnings"].to_string();
    eventually(warnings, |it| it.contains("Alerts do not reach a destination")).await;
    game.resume().await;
    other.messages(2).await;
    assert_eq!(gone.received().requests.len(), 1);

    assert_eq!(panel.admin().post("/api/alerts/1/test", json!({})).await.status, 204);
    assert_eq!(
        titles(&gone.messages(3).await),
        ["A test from Blockdeck", "The game has crashed", "The game is back"]
    );
    eventually(warnings, |it| it == "[]").await;
}

#[tokio::test]
async fn a_failed_test_says_why_and_nothing_gives_the_address_away() {
    let panel = Panel::alone().await;
    let service = Service::told_by(&panel, "webhook", &["game"]).await;
    let again = json!({ "name": "again", "service": "webhook", "url": service.url });
    let mut seen = panel.admin().post("/api/alerts", again).await.error(409, "conflict");
    drop(service);
    let test =
        async || panel.admin().post("/api/alerts/1/test", json!({})).await.error(409, "conflict");
    seen += &eventually(test, |why| why.contains("Connection refused")).await;
    for path in ["/api/alerts", "/automation", "/api/audit", "/api/status"] {
        seen += &panel.admin().get(path).await.text;
    }
    assert!(!(seen + &panel.log()).contains(SECRET));
}

#[tokio::test]
async fn a_waiting_approval_is_told_with_its_link_and_pings_nobody() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let service = Service::told_by(&panel, "discord", &["approval"]).await;
    let agent = Agent::with_token(&panel, json!({ "role": "observer" })).await;
    agent
        .call("run_command", json!({ "command": "time set noon", "reason": "@everyone look" }))
        .await;
    assert_contains(
        &service.messages(1).await[0],
        &format!("time set noon\nIts reason: @everyone look\n<{}/agents>", panel.url),
    );
    panel.admin().post("/api/requests/1/deny", json!({})).await;
    assert_eq!(titles(&service.messages(2).await)[1], "Nothing waits for approval any more");
    assert_eq!(service.received().pings, 0);
}

#[tokio::test]
async fn a_failed_backup_is_told_and_so_is_the_next_good_one() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let service = Service::told_by(&panel, "webhook", &["backup"]).await;
    let in_the_way = panel.launch.dir.path().join("data/backups");
    fs::write(&in_the_way, "").unwrap();
    panel.start_job("/api/backups", json!({})).await;
    service.messages(1).await;
    fs::remove_file(in_the_way).unwrap();
    panel.back_up().await;
    assert_eq!(
        titles(&service.messages(2).await),
        ["A backup has failed", "A backup has succeeded again"]
    );
}

#[tokio::test]
async fn only_those_who_ask_are_told_of_joins() {
    let (game, panel) = watched_game().await;
    let (asking, other) = (
        Service::told_by(&panel, "ntfy", &["join"]).await,
        Service::told_by(&panel, "discord", &["game"]).await,
    );
    game.join("Bo");
    assert_contains(&asking.messages(1).await[0], "Bo has joined\nNew: Bo. Online now: 2.");
    all_delivered(&panel).await;
    assert_eq!(other.received().requests.len(), 0);
}

/// Runs the panel's clock fast until `service` has so many messages.
async fn after_minutes(clock: &Clock, service: &Service, count: usize) -> Vec<String> {
    let look = async || {
        clock.advance(1);
        service.received().messages.clone()
    };
    eventually(look, |messages| messages.len() >= count).await
}

#[tokio::test]
#[cfg_attr(not(has_faketime), ignore = "needs faketime; use scripts/test")]
async fn a_hang_is_told_once_it_lasts_and_so_is_its_end() {
    let game = Game::start().await;
    let (clock, panel) = Clock::of_panel_beside(&game).await;
    let service = Service::told_by(&panel, "webhook", &["game"]).await;
    game.is_polled().await;
    game.set_hung(true);
    after_minutes(&clock, &service, 1).await;
    game.set_hung(false);
    assert_eq!(
        titles(&after_minutes(&clock, &service, 2).await),
        ["The game hangs", "The game is back"]
    );
}

#[tokio::test]
#[cfg_attr(not(has_faketime), ignore = "needs faketime; use scripts/test")]
async fn the_crash_that_ends_a_hang_is_told_with_its_cause() {
    let mut game = Game::start().await;
    let (clock, panel) = Clock::of_panel_beside(&game).await;
    let service = Service::told_by(&panel, "webhook", &["game"]).await;
    game.is_polled().await;
    game.set_hung(true);
    after_minutes(&clock, &service, 1).await;
    crash(&mut game).await;
    assert_contains(&service.messages(2).await[1], "The game has crashed\nTicking entity");
}

#[tokio::test]
#[cfg_attr(not(has_faketime), ignore = "needs faketime; use scripts/test")]
async fn lasting_lag_is_told() {
    let game = Game::start().await;
    game.state().settings.busy_time = Duration::from_millis(200);
    let (clock, panel) = Clock::of_panel_beside(&game).await;
    let service = Service::told_by(&panel, "webhook", &["lag"]).await;
    assert_contains(
        &after_minutes(&clock, &service, 1).await[0],
        "lagging for 2 minutes\nA tick takes",
    );
}

#[tokio::test]
#[cfg_attr(not(has_faketime), ignore = "needs faketime; use scripts/test")]
async fn a_freeze_does_not_start_the_two_minutes_of_lag_again() {
    let game = Game::start().await;
    game.state().settings.busy_time = Duration::from_millis(200);
    let (clock, panel) = Clock::of_panel_beside(&game).await;
    let service = Service::told_by(&panel, "webhook", &["lag"]).await;
    game.is_polled().await;
    game.is_polled().await;

    game.set_hung(true);
    let silence = async || panel.status().await["minecraft"]["unanswered_seconds"].as_u64();
    eventually(silence, |seconds| *seconds >= Some(6)).await;
    clock.advance(120);
    game.set_hung(false);
    assert_contains(&service.messages(1).await[0], "lagging for 2 minutes");
}

#[tokio::test]
#[cfg_attr(not(has_ntfy), ignore = "needs BLOCKDECK_NTFY")]
async fn a_real_ntfy_server_takes_the_message_with_its_title_and_link() {
    let panel = Panel::alone().await;
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut ntfy = tokio::process::Command::new(std::env::var("BLOCKDECK_NTFY").unwrap());
    ntfy.args([
        "serve",
        "--config",
        "/dev/null",
        "--log-level",
        "error",
        "--listen-http",
        &address.to_string(),
    ]);
    let _ntfy = ntfy.env_clear().kill_on_drop(true).spawn().unwrap();
    let topic = format!("http://{address}/staff");
    panel
        .admin()
        .post("/api/alerts", json!({ "name": "Phone", "service": "ntfy", "url": topic }))
        .await
        .json();
    eventually(
        async || panel.admin().post("/api/alerts/1/test", json!({})).await.status,
        |it| *it == 204,
    )
    .await;

    let poll = crate::support::http::Client::anonymous(&topic).get("/json?poll=1").await;
    let message: Value = serde_json::from_str(poll.text.lines().next().unwrap()).unwrap();
    assert_eq!(
        (&message["title"], &message["click"]),
        (&json!("A test from Blockdeck"), &json!(format!("{}/automation", panel.url)))
    );
    assert_contains(message["message"].as_str().unwrap(), "admin has sent this");
}

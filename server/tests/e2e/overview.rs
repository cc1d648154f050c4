//! The server's history, and the quick actions.

use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::game::Game;
use crate::support::panel::{Launch, Panel};
use crate::support::{assert_contains, eventually, real_data};

#[tokio::test]
async fn history_is_polled_with_queries_alone_and_kept_for_a_week() {
    let game = Game::start().await;
    let mut panel = Panel::beside(&game).await;
    let points = async |panel: &Panel, period: &str| {
        let history = panel.admin().get(&format!("/api/history?period={period}")).await.json();
        history["points"].as_array().unwrap().clone()
    };
    let first =
        eventually(async || points(&panel, "hour").await, |points| !points.is_empty()).await;
    let busy_ms = game.state().settings.busy_time.as_secs_f64() * 1000.0;
    assert!(first[0]["tick_ms"].as_f64() >= Some(busy_ms) && first[0]["players"] == 1, "{first:?}");
    assert_eq!(game.commands(), [""; 0]);
    assert_contains(panel.admin().get("/").await.text, " ms in the last hour");

    panel.stop(Signal::SIGTERM).await;
    let db = panel.database().await;
    let hour = (panel::now().0 / 3600 - 48) * 3600;
    let insert = "INSERT INTO history VALUES (?1, 3, 30, 1, 30), (?1 + 60, 7, 30, 3, 21), (?1 - 6 * 86400, 9, 0, 0, 0)";
    sqlx::query(insert).bind(hour).execute(&db).await.unwrap();
    panel.resume().await;

    assert_eq!(
        points(&panel, "week").await[0],
        json!({ "at": hour, "tick_ms": 15.0, "tick_ms_max": 30.0, "players": 7 })
    );
    assert_eq!(points(&panel, "day").await[0]["players"], 1);
    let too_old = async || {
        sqlx::query_scalar("SELECT count(*) FROM history WHERE players = 9")
            .fetch_one(&db)
            .await
            .unwrap()
    };
    eventually(too_old, |count: &i64| *count == 0).await;
}

#[tokio::test]
async fn each_quick_action_sends_one_command() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let act = async |action: &str, value: &str| {
        panel.admin().post(&format!("/api/server/{action}"), json!({ "value": value })).await
    };
    for (action, value) in [
        ("save", ""),
        ("time", "noon"),
        ("weather", "rain"),
        ("difficulty", "hard"),
        ("broadcast", "hi @a"),
    ] {
        assert_eq!(act(action, value).await.field("outcome"), "done", "{action}");
    }
    for (action, value) in [("time", "noon\nop Bo"), ("broadcast", " "), ("broadcast", "a\nb")] {
        act(action, value).await.error(400, "invalid");
    }
    assert_eq!(
        game.commands(),
        ["save-all", "time set noon", "weather rain", "difficulty hard", "say hi ＠a"]
    );
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn the_version_comes_from_a_real_world() {
    let panel = Launch::new().flag("--server-dir", real_data("chunker")).start().await;
    let status = panel.status().await;
    assert_eq!(status["game_version"], json!({ "name": "1.20.5", "data_version": 3837 }));
}

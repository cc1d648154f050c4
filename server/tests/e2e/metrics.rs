//! `/metrics`.

use std::process::Stdio;

use serde_json::json;
use tokio::io::AsyncWriteExt;

use crate::support::game::Game;
use crate::support::panel::{Panel, after};
use crate::support::{assert_contains, eventually};

/// The metrics of a panel that knows every figure.
async fn all_figures(panel: &Panel) -> String {
    panel.back_up().await;
    let prometheus = panel.anonymous().bearer(&panel.token("metrics").await);
    eventually(async || prometheus.get("/metrics").await.text, |it| it.contains("tick_duration"))
        .await
}

#[tokio::test]
async fn they_give_the_games_figures_and_leave_out_what_is_not_known() {
    let mut game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let text = all_figures(&panel).await;
    let figure =
        |name: &str| after(&text, &format!("\nblockdeck_{name} ")).unwrap().parse::<f64>().unwrap();
    assert_eq!(["game_up", "players_online"].map(figure), [1.0, 1.0]);
    assert_eq!(
        panel.admin().get("/api/backups").await.json()["backups"][0]["at"].as_f64(),
        Some(figure("last_backup_timestamp_seconds"))
    );
    assert!((0.0..1.0).contains(&figure("tick_duration_seconds")));

    game.stop().await;
    let down = eventually(
        async || panel.admin().get("/metrics").await.text,
        |it| it.contains("game_up 0"),
    )
    .await;
    assert!(!down.contains("players_online") && !down.contains("tick_duration"), "{down}");
}

#[tokio::test]
async fn their_token_gets_no_other_right_and_is_not_stopped_with_the_agents() {
    let panel = Panel::alone().await;
    let token = json!({ "name": "p", "role": "metrics", "may_tell": true, "may_program": true });
    let made = panel.admin().post("/api/tokens", token).await;
    let prometheus = panel.anonymous().bearer(&made.field("token"));
    prometheus.post("/api/programs/ls", json!({})).await.error(403, "forbidden");
    let limits = format!("/api/tokens/{}/leave", made.json()["id"]);
    panel.admin().put(&limits, json!({ "role": "builder" })).await.error(400, "invalid");

    panel.admin().put("/api/agents", json!({ "stopped": true })).await;
    assert_contains(prometheus.get("/metrics").await.text, "blockdeck_game_up 0");
}

#[tokio::test]
#[cfg_attr(not(has_promtool), ignore = "needs BLOCKDECK_PROMTOOL")]
async fn promtool_has_no_complaint() {
    let game = Game::on_flat_world().await;
    let text = all_figures(&Panel::beside(&game).await).await;
    let mut promtool = tokio::process::Command::new(std::env::var("BLOCKDECK_PROMTOOL").unwrap());
    let mut promtool = promtool
        .args(["check", "metrics"])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    promtool.stdin.take().unwrap().write_all(text.as_bytes()).await.unwrap();
    let output = promtool.wait_with_output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

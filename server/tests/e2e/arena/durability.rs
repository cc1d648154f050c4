//! Crashes, and long runs.

use std::sync::atomic::{AtomicUsize, Ordering};

use nix::sys::signal::Signal;
use serde_json::json;

use super::agent::Agent;
use super::{TURN, call_as, panel_with, review, run};
use crate::support::{assert_contains, eventually};

#[tokio::test]
async fn killing_the_panel_amid_play_loses_and_doubles_no_action() {
    const LENGTH: usize = 7;
    let mut panel = panel_with(json!({ "max_actions": 100_000 })).await;
    let agent = Agent::stdio(&panel, &panel.token("contestant").await).await;
    agent.start("m").await;
    let acknowledged = AtomicUsize::new(0);
    let next_call = async || {
        let number = acknowledged.load(Ordering::Relaxed);
        let call = json!({ "actions": vec![TURN; LENGTH], "operation_id": number.to_string() });
        let result = agent.try_call("action_sequence", call).await?;
        assert_eq!(result["budget"]["actions_used"], LENGTH * (number + 1));
        Ok::<_, String>(acknowledged.fetch_add(1, Ordering::Relaxed))
    };

    for round in 1..=5 {
        let play = async { while next_call().await.is_ok() {} };
        let goal = acknowledged.load(Ordering::Relaxed) + round;
        let crash = async {
            eventually(async || acknowledged.load(Ordering::Relaxed), |done| *done >= goal).await;
            panel.stop(Signal::SIGKILL).await;
        };
        tokio::join!(play, crash);
        panel.resume().await;

        let done = LENGTH * acknowledged.load(Ordering::Relaxed);
        let stored = run(&panel, "run-1").await["actions"].clone();
        assert!(stored == done || stored == done + LENGTH, "{stored} stored, {done} acknowledged");
        assert_contains(next_call().await.unwrap_err(), "the panel has restarted");
        assert_eq!(review(&panel, &agent.resume("run-1").await, "approve", json!({})).await, 204);
        next_call().await.unwrap();
    }
    // The command line opens the same database, which must leave the lease alone.
    let total = LENGTH * acknowledged.load(Ordering::Relaxed);
    let checked = panel.launch.run(&["arena", "replay", "run-1"]).await.stdout;
    assert_contains(checked, &format!("holds: {total} actions"));
    next_call().await.unwrap();
}

#[tokio::test]
async fn a_run_of_50_000_actions_is_small_and_is_read_only_where_it_is_opened() {
    let panel = panel_with(json!({ "max_actions": 50_000 })).await;
    let (admin, db) = (panel.admin(), panel.database().await);
    call_as(&admin, "c", "start", json!({ "model_name": "m" })).await;
    for _ in 0..50 {
        let turns = json!({ "actions": vec!["rotate_camera_right"; 1000] });
        call_as(&admin, "c", "action_sequence", turns).await;
    }
    assert_eq!(run(&panel, "run-1").await["end_reason"], "budget");
    // At worst, each action is a call of its own, with an operation id.
    let operations = "INSERT INTO arena_operations
        SELECT 1, randomblob(16), randomblob(8), 1, number - 1, 1 FROM arena_steps";
    sqlx::query(operations).execute(&db).await.unwrap();
    let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    let bytes: i64 = sqlx::query_scalar(size).fetch_one(&db).await.unwrap();
    println!("{bytes} bytes");
    assert!(bytes < 10_000_000, "{bytes}");

    // Whatever read one of these rows would now fail.
    let spoil = "UPDATE arena_steps SET scene = x''
        WHERE number NOT BETWEEN 25001 AND 25010 AND number <= 49900";
    sqlx::query(spoil).execute(&db).await.unwrap();
    let near = admin.get("/api/arena/runs/run-1/actions?after=25000&limit=10").await.json();
    assert_eq!(near["actions"][9]["number"], 25_010);
    assert_eq!(near["actions"][0]["scene"]["camera"]["yaw"], "east");
    assert_contains(admin.get("/arena/runs/run-1?at=25004").await.text, "# G # . @");
    let mut socket = admin.socket("/api/arena/runs/run-1/socket").await.unwrap();
    assert_contains(socket.next().await.to_text().unwrap(), "\"number\":50000");
    assert_eq!(admin.get("/api/arena/runs/run-1/actions").await.status, 500);
}

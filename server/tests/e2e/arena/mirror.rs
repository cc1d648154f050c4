//! A run's room in Minecraft.

use nix::sys::signal::Signal;
use serde_json::json;

use super::{SOLUTION, TURN, call_as, create, run};
use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually};

const PLAYER: &str = "yellow_concrete";

/// Waits until the block above the cell `[x, y]` of a mirror at `[2, 0, 3]` is `wanted`.
async fn shows(game: &Game, [x, y]: [i32; 2], wanted: &str) {
    eventually(async || game.block([2 + x, 1, 3 + y]), |block| block == wanted).await;
}

#[tokio::test]
async fn a_mirror_follows_the_run_never_holds_it_up_and_is_undone_as_one_edit() {
    let game = Game::on_flat_world().await;
    game.set([4, 2, 4], "glass");
    let panel = Panel::beside(&game).await;
    let admin = panel.admin();
    create(&panel, json!({})).await;
    call_as(&admin, "c", "start", json!({ "model_name": "m" })).await;

    let mirror =
        async || admin.post("/api/arena/runs/run-1/mirror", json!({ "pos": [2, 0, 3] })).await;
    let edit = mirror().await.json()["edit_id"].clone();
    assert_contains(mirror().await.error(409, "conflict"), "has a mirror already");
    for (cell, block) in [([4, 4], PLAYER), ([1, 4], "magenta_concrete"), ([0, 0], "stone_bricks")]
    {
        shows(&game, cell, block).await;
    }
    assert_eq!([game.block([5, 0, 8]), game.block([4, 2, 4])], ["black_concrete", "air"]);
    assert_contains(
        admin.get("/arena/runs/run-1").await.text,
        &format!("/forms/edits/{edit}/undo"),
    );

    game.state().faults.waits_on = Some(PLAYER);
    call_as(&admin, "c", "action_sequence", json!({ "actions": SOLUTION[..1] })).await;
    shows(&game, [4, 4], "air").await;
    call_as(&admin, "c", "action_sequence", json!({ "actions": SOLUTION[1..9] })).await;
    assert_eq!(run(&panel, "run-1").await["gems"], 1);
    assert_eq!(game.block([3, 1, 7]), "magenta_concrete");
    game.state().faults.waits_on = None;
    game.release();
    shows(&game, [1, 4], PLAYER).await;

    assert_eq!(admin.get("/api/edits").await.json()["edits"].as_array().unwrap().len(), 1);
    let undone = admin.post(&format!("/api/edits/{edit}/undo"), json!({})).await;
    assert_eq!(undone.field("state"), "undone");
    call_as(&admin, "c", "action_sequence", json!({ "actions": ["up", TURN] })).await;
    let has_let_go = async || {
        admin.post("/api/arena/runs/run-1/mirror", json!({ "pos": [20, 0, 3] })).await.status
    };
    eventually(has_let_go, |status| *status == 200).await;
    for (x, z) in (2..11).flat_map(|x| (3..12).map(move |z| (x, z))) {
        let top = if (x, z) == (4, 4) { "glass" } else { "air" };
        assert_eq!([0, 1, 2].map(|y| game.block([x, y, z])), ["stone", "air", top]);
    }
}

/// Starts a mirror, and gives the path of its job.
async fn mirror_job(game: &Game, panel: &Panel) -> String {
    create(panel, json!({})).await;
    call_as(&panel.admin(), "c", "start", json!({ "model_name": "m" })).await;
    let mirror =
        panel.admin().post("/api/arena/runs/run-1/mirror", json!({ "pos": [2, 0, 3] })).await;
    shows(game, [4, 4], PLAYER).await;
    format!("/api/jobs/{}", mirror.json()["job_id"])
}

#[tokio::test]
async fn a_mirror_is_a_job_that_only_its_owner_sees_and_can_cancel() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let (job, admin) = (mirror_job(&game, &panel).await, panel.admin());
    assert_eq!(admin.get(&job).await.field("state"), "running");
    assert_contains(panel.logs("The job has started").await, "arena.mirror");

    let viewer = panel.account("viewer").await;
    assert_eq!(viewer.get("/api/jobs").await.json()["jobs"], json!([]));
    viewer.delete(&job).await.error(404, "not_found");

    assert_eq!(admin.delete(&job).await.status, 204);
    eventually(async || admin.get(&job).await.field("state"), |state| state == "cancelled").await;
}

#[tokio::test]
async fn a_job_that_a_crash_has_ended_is_not_shown_as_running() {
    let game = Game::on_flat_world().await;
    let mut panel = Panel::beside(&game).await;
    let job = mirror_job(&game, &panel).await;
    panel.stop(Signal::SIGKILL).await;
    panel.resume().await;
    let job = panel.admin().get(&job).await.json();
    assert_eq!(job["state"], "failed");
    assert_eq!(job["result"]["error"]["code"], "outcome_unknown");
}

#[tokio::test]
async fn a_mirror_that_nobody_is_near_is_still_built_and_a_mined_block_comes_back() {
    let game = Game::on_flat_world().await;
    let near = std::mem::take(&mut game.state().overworld().kept_loaded);
    let panel = Panel::beside(&game).await;
    let admin = panel.admin();
    create(&panel, json!({})).await;
    call_as(&admin, "c", "start", json!({ "model_name": "m" })).await;
    admin.post("/api/arena/runs/run-1/mirror", json!({ "pos": [2, 0, 3] })).await.json();
    shows(&game, [4, 4], PLAYER).await;
    eventually(async || game.state().overworld().force_loaded.len(), |held| *held == 0).await;

    game.state().overworld().kept_loaded = near;
    game.set([3, 1, 7], "air");
    call_as(&admin, "c", "action_sequence", json!({ "actions": SOLUTION[..9] })).await;
    shows(&game, [1, 4], PLAYER).await;
}

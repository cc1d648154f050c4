//! Undoing edits that overlap, and undoing an undo.

use serde_json::{Value, json};

use crate::support::agent::Agent;
use crate::support::assert_contains;
use crate::support::chromium::{Chromium, Scripts};
use crate::support::game::Game;
use crate::support::panel::Panel;

const WALL: [i32; 3] = [1, 1, 1];
const INSIDE: [i32; 3] = [3, 3, 3];

async fn fill(agent: &Agent, pos1: [i32; 3], pos2: [i32; 3], block: &str) {
    agent.call("fill_blocks", json!({ "pos1": pos1, "pos2": pos2, "block": block })).await;
}

/// Edit 1 fills a box with stone, and edit 2 hollows it.
async fn hollow_box() -> (Game, Panel, Agent) {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let builder = Agent::builder(&panel).await;
    fill(&builder, WALL, [5, 5, 5], "stone").await;
    fill(&builder, [2, 2, 2], [4, 4, 4], "air").await;
    (game, panel, builder)
}

async fn undo(agent: &Agent, id: impl Into<Value>) -> Value {
    agent.call("undo_edit", json!({ "edit_id": id.into() })).await
}

fn wall_and_inside(game: &Game) -> [String; 2] {
    [WALL, INSIDE].map(|pos| game.block(pos))
}

#[tokio::test]
async fn the_older_edit_is_refused_even_by_force_and_the_later_one_is_named() {
    let (game, panel, _) = hollow_box().await;
    for body in [json!({}), json!({ "force": true }), json!({ "dry_run": true })] {
        let refusal = panel.admin().post("/api/edits/1/undo", body).await.error(409, "conflict");
        assert_contains(&refusal, "in this order: 2. To undo them all at once, set with_later");
    }
    assert_eq!(wall_and_inside(&game), ["stone", "air"]);
}

#[tokio::test]
async fn undoing_the_newest_first_ends_at_the_world_as_it_was() {
    let (game, _panel, builder) = hollow_box().await;
    undo(&builder, 2).await;
    assert_eq!(undo(&builder, 1).await["state"], "undone");
    assert_eq!(wall_and_inside(&game), ["air", "air"]);
}

#[tokio::test]
async fn later_edits_and_those_that_rest_on_them_are_undone_together() {
    let (game, _panel, builder) = hollow_box().await;
    fill(&builder, [4, 3, 3], [8, 3, 3], "dirt").await;
    fill(&builder, [8, 3, 3], [9, 3, 3], "glass").await;
    let report = builder.call("undo_edit", json!({ "edit_id": 1, "with_later": true })).await;
    assert_eq!((&report["state"], &report["also_undone"]), (&json!("undone"), &json!([4, 3, 2])));
    assert_eq!([1, 3, 4, 5, 8, 9].map(|x| game.block([x, 3, 3])), ["air"; 6]);
}

#[tokio::test]
async fn an_edit_beside_it_is_no_obstacle() {
    let (game, _panel, builder) = hollow_box().await;
    fill(&builder, [1, 6, 1], [5, 6, 5], "glass").await;
    undo(&builder, 2).await;
    assert_eq!([INSIDE, [3, 6, 3]].map(|pos| game.block(pos)), ["stone", "glass"]);
}

#[tokio::test]
async fn a_builder_cannot_take_someone_elses_later_edit_along() {
    let (game, panel, builder) = hollow_box().await;
    fill(&Agent::builder(&panel).await, INSIDE, INSIDE, "dirt").await;
    let refusal = builder.refusal("undo_edit", json!({ "edit_id": 1, "with_later": true })).await;
    assert_contains(refusal, "Edit 3 is not yours");
    assert_eq!(wall_and_inside(&game), ["stone", "dirt"]);
}

#[tokio::test]
async fn an_undo_that_is_undone_stands_in_the_way_of_older_edits_again() {
    let (game, _panel, builder) = hollow_box().await;
    let undone = undo(&builder, 2).await;
    let redone = undo(&builder, undone["undo_id"].clone()).await;
    assert_eq!(wall_and_inside(&game), ["stone", "air"]);
    let refusal = builder.refusal("undo_edit", json!({ "edit_id": 1 })).await;
    assert_contains(refusal, &format!("in this order: {}.", redone["undo_id"]));
}

#[tokio::test]
async fn several_undos_are_reversed_together() {
    let (game, _panel, builder) = hollow_box().await;
    let report = builder.call("undo_edit", json!({ "edit_id": 1, "with_later": true })).await;
    builder.call("undo_edit", json!({ "edit_id": report["undo_id"], "with_later": true })).await;
    assert_eq!(wall_and_inside(&game), ["stone", "air"]);
}

#[tokio::test]
async fn undoing_a_forced_undo_brings_back_what_a_player_had_built() {
    let (game, panel, _) = hollow_box().await;
    game.set(INSIDE, "glass");
    let forced = panel.admin().post("/api/edits/2/undo", json!({ "force": true })).await.json();
    assert_eq!(game.block(INSIDE), "stone");
    panel.admin().post(&format!("/api/edits/{}/undo", forced["undo_id"]), json!({})).await.json();
    assert_eq!([INSIDE, [2, 2, 2]].map(|pos| game.block(pos)), ["glass", "air"]);
}

#[tokio::test]
async fn the_older_of_two_overlapping_mirrors_takes_the_newer_along() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let admin = panel.admin();
    admin.post("/api/arena/runs", json!({ "mode": "concurrent", "seats": 2 })).await.json();
    for (run, x) in [("run-1", 1), ("run-2", 4)] {
        admin
            .post(&format!("/api/arena/runs/{run}/mirror"), json!({ "pos": [x, 0, 3] }))
            .await
            .json();
        let is_painted = async || game.block([x + 8, 1, 11]) == "stone_bricks";
        crate::support::eventually(is_painted, |&it| it).await;
    }
    admin.post("/api/edits/1/undo", json!({ "force": true })).await.error(409, "conflict");
    admin.post("/api/edits/1/undo", json!({ "with_later": true })).await.json();
    for (x, z) in (1..13).flat_map(|x| (3..12).map(move |z| (x, z))) {
        assert_eq!([0, 1, 2].map(|y| game.block([x, y, z])), ["stone", "air", "air"], "{x} {z}");
    }
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn an_admin_undoes_an_edit_with_the_later_ones_from_the_agents_page() {
    let (game, panel, _) = hollow_box().await;
    let browser = Chromium::log_in(&panel, Scripts::Off).await;
    browser.press("Agents").await;
    let form = "[action='/forms/edits/1/undo']";
    for target in [
        format!("details:has({form}) summary"),
        format!("{form} [name=with_later]"),
        format!("{form} button"),
    ] {
        browser.find(&target).await.click().await.unwrap();
    }
    browser.sees("main", "with 1 later edit").await;
    assert_eq!(wall_and_inside(&game), ["air", "air"]);
}

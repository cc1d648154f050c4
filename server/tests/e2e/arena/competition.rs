//! A whole competition, as an admin runs and watches it in Chromium.

use fantoccini::key::Key;
use nix::sys::signal::Signal;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use super::agent::Agent;
use super::{FATAL, SOLUTION, call_as, panel_with, run};
use crate::support::chromium::{Chromium, Scripts};
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually};

const FIRST: &str = ".seat:nth-child(1)";
const SECOND: &str = ".seat:nth-child(2)";

/// Moves at random until `total` actions are used, and takes each fall back.
async fn stumble(agent: &Agent, dice: &mut StdRng, total: usize) {
    let mut result = agent.call("observe", json!({})).await;
    loop {
        let left = total - result["budget"]["actions_used"].as_u64().unwrap() as usize;
        let moves =
            std::iter::repeat_with(|| *["up", "down", "left", "right"].choose(dice).unwrap());
        if left == 0 {
            return;
        }
        let actions: Vec<_> = std::iter::once("undo").chain(moves).take(left.min(1000)).collect();
        result = agent.play(actions).await;
    }
}

/// Follows a `review_url`, and presses `buttons`.
async fn approve(browser: &Chromium, pending: Value, buttons: &[&str]) {
    browser.page.goto(pending["review_url"].as_str().unwrap()).await.unwrap();
    for button in buttons {
        browser.press(button).await;
    }
    browser.sees(".message", "goes to agent").await;
}

async fn picture(browser: &Chromium) -> Value {
    browser
        .page
        .execute("return document.querySelector('canvas').toDataURL()", vec![])
        .await
        .unwrap()
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn the_solver_beats_chance_through_a_killed_adapter_and_a_killed_panel() {
    let mut panel = Panel::alone().await;
    let browser = Chromium::log_in(&panel, Scripts::On).await;
    browser.press("Arena").await;
    browser.fill("[name=name]", &format!("Both{}", Key::Enter)).await;
    let token = browser.sees(".snippet", "bda_").await;
    browser.sees("main", "/mcp/arena").await;
    browser.find("[name=mode]").await.select_by_value("competition").await.unwrap();
    browser.find("[name=max_actions]").await.clear().await.unwrap();
    browser.fill("[name=max_actions]", "1500").await;
    browser.fill("[name=seed]", &format!("7{}", Key::Enter)).await;
    browser.press("group-1").await;
    browser.wait_until_live("Group 1").await;

    let (solver, random) = (Agent::stdio(&panel, &token).await, Agent::stdio(&panel, &token).await);
    let mut dice = StdRng::seed_from_u64(1);
    solver.start("<i>solver</i>").await;
    random.start("random").await;
    browser.sees(&format!("{FIRST} h2"), "<i>solver</i>").await;
    let opening = picture(&browser).await;
    solver.play(&SOLUTION[..12]).await;
    stumble(&random, &mut dice, 10).await;
    browser.sees(&format!("{FIRST} .actions"), "12 / 1500").await;
    browser.sees(&format!("{FIRST} .moves"), "collected gem").await;
    browser.sees(&format!("{SECOND} .actions"), "10 / 1500").await;
    assert_ne!(picture(&browser).await, opening);

    // Its lease outlives the adapter, so the approval asks a second time.
    solver.call("observe", json!({})).await;
    solver.kill_adapter();
    let solver = Agent::stdio(&panel, &token).await;
    approve(&browser, solver.resume("run-1").await, &["Approve", "Yes, approve"]).await;
    assert_eq!(solver.resume("run-1").await["budget"]["actions_used"], 12);
    solver.play(&SOLUTION[12..300]).await;
    browser.press("group-1").await;
    browser.wait_until_live("Group 1").await;
    assert_eq!(browser.complaints().await, [""; 0]);

    panel.stop(Signal::SIGKILL).await;
    browser.sees(&format!("{FIRST} .badge"), "reconnecting").await;
    panel.resume().await;
    browser.sees(&format!("{FIRST} .badge"), "playing").await;
    for (agent, id) in [(&solver, "run-1"), (&random, "run-2")] {
        assert_contains(agent.refusal("up", json!({})).await, "the panel has restarted");
        approve(&browser, agent.resume(id).await, &["Approve"]).await;
    }
    // These are about the sockets that found no panel.
    browser.complaints().await;
    browser.press("group-1").await;
    browser.wait_until_live("Group 1").await;
    for part in SOLUTION[300..].chunks(1000) {
        solver.play(part).await;
    }
    stumble(&random, &mut dice, 1500).await;
    browser.sees(&format!("{FIRST} .badge"), "rank 1").await;
    browser.sees(&format!("{SECOND} .badge"), "rank 2").await;
    browser.press("End").await;
    browser.sees(&format!("{FIRST} .summary"), "every gem collected: 25 of 25 gems").await;
    assert_eq!(run(&panel, "run-1").await["actions"], SOLUTION.len());
    assert!(run(&panel, "run-2").await["gems"].as_u64() <= Some(3));

    browser.page.refresh().await.unwrap();
    browser.sees("tbody tr", "<i>solver</i>").await;
    browser.press("Open run-1").await;
    browser.wait_until_live("Run 1").await;
    browser.sees(".moves", "collected gem").await;
    browser.fill("[type=range]", &format!("{}{}", Key::Home, Key::Right)).await;
    browser.sees(".moves", &format!("1  {}", SOLUTION[0])).await;
    assert_eq!(browser.sees(".gems", "/").await, "0 / 25");
    let first_move = picture(&browser).await;
    browser.press("Play").await;
    eventually(async || browser.sees(".gems", "/").await, |gems| gems != "0 / 25").await;
    assert_ne!(picture(&browser).await, first_move);
    assert_eq!(browser.complaints().await, [""; 0]);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_run_is_created_watched_cancelled_and_deleted_with_scripts_off() {
    let panel = Panel::alone().await;
    let browser = Chromium::log_in(&panel, Scripts::Off).await;
    browser.press("Arena").await;
    browser.fill("[name=seed]", &format!("7{}", Key::Enter)).await;
    browser.sees(".message", "run-1 has a free seat").await;
    call_as(&panel.admin(), "c", "start", json!({ "model_name": "m" })).await;
    call_as(&panel.admin(), "c", "action_sequence", json!({ "actions": FATAL })).await;

    browser.press("Free seat").await;
    browser.sees(".room-text", "# # . @ . . # . #").await;
    browser.find("[name=at]").await.clear().await.unwrap();
    browser.fill("[name=at]", &format!("0{}", Key::Enter)).await;
    browser.sees(".room-text", "# G # . @ . . . #").await;
    browser.press("Cancel play").await;
    browser.press("Yes, cancel play").await;
    browser.sees(".summary", "Ended, cancelled: 0 of 25 gems, 1 room, 1 fall and 2 actions").await;
    browser.press("Delete").await;
    browser.press("Yes, delete").await;
    browser.sees(".message", "It is deleted").await;
    browser.sees("main", "There is no run to show").await;
}

#[tokio::test]
#[cfg_attr(not(all(has_browser, has_axe)), ignore = "needs Chromium and BLOCKDECK_AXE")]
async fn axe_finds_no_serious_violation_on_the_arenas_pages() {
    let panel = panel_with(json!({ "mode": "competition", "max_actions": 20 })).await;
    for (name, moves) in [("done", 20), ("busy", 10)] {
        call_as(&panel.admin(), name, "start", json!({ "model_name": name })).await;
        call_as(&panel.admin(), name, "action_sequence", json!({ "actions": SOLUTION[..moves] }))
            .await;
    }
    let pending = call_as(&panel.admin(), "heir", "resume", json!({ "run_id": "run-2" })).await;
    let review = pending["review_url"].as_str().unwrap().strip_prefix(&panel.url).unwrap();

    let browser = Chromium::log_in(&panel, Scripts::On).await;
    for page in ["/arena", "/arena/groups/group-1", "/arena/runs/run-2", review] {
        for theme in ["dark", "light"] {
            browser.check_accessibility(&format!("{}{page}", panel.url), theme).await;
        }
    }
    assert_eq!(browser.complaints().await, [""; 0]);
}

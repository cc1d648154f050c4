//! No tap does something other than what it was aimed at, and none does it twice.

use std::time::Duration;

use fantoccini::key::Key;
use serde_json::json;

use super::on_a_bad_day;
use crate::support::agent::Agent;
use crate::support::eventually;

const DOUBLE_CLICK: Duration = Duration::from_millis(120);

/// Too late to count as a double click, and late enough for the page to have changed.
const SECOND_TAP: Duration = Duration::from_millis(700);

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_second_tap_on_approve_does_not_approve_the_next_command() {
    let (game, panel, browser) = on_a_bad_day("/agents").await;
    let agent = Agent::builder(&panel).await;
    for command in ["time set noon", "op Mallory"] {
        agent.call("run_command", json!({ "command": command })).await;
    }
    browser.sees(".requests li:nth-child(2)", "op Mallory").await;
    browser.double_tap("Approve", SECOND_TAP).await;
    browser.sees(".requests li:first-child", "approved").await;
    browser.wait_until_idle().await;
    browser.sees(".requests li:nth-child(2)", "Approve").await;
    assert_eq!(game.commands(), ["time set noon"]);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_question_stays_with_its_edit_when_another_is_made() {
    let (game, panel, browser) = on_a_bad_day("/agents").await;
    let agent = Agent::builder(&panel).await;
    agent.call("set_blocks", json!({ "blocks": [["glass", [1, 1, 1]]] })).await;
    browser.press("Undo").await;
    browser.sees(".confirm[open]", "Edit 1 by").await;
    agent.call("set_blocks", json!({ "blocks": [["sponge", [3, 1, 3]]] })).await;
    browser.sees("[aria-label=Edits]", "2. ").await;
    browser.click(".confirm[open] button").await;
    browser.sees(".result", "The undo of edit 1").await;
    assert_eq!([game.block([1, 1, 1]), game.block([3, 1, 3])], ["air", "sponge"]);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn two_taps_on_the_stop_leave_the_agents_stopped() {
    let (_game, panel, browser) = on_a_bad_day("/agents").await;
    for pause in [DOUBLE_CLICK, SECOND_TAP] {
        browser.double_tap("Stop all agents", pause).await;
        browser.sees(".alert.bad", "All agents are stopped").await;
        browser.wait_until_idle().await;
        assert_eq!(panel.admin().get("/api/agents").await.json()["stopped"], true);
        panel.admin().put("/api/agents", json!({ "stopped": false })).await;
    }
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn give_is_busy_until_the_game_has_answered_and_gives_once() {
    let (game, _panel, browser) = on_a_bad_day("/players/Alex").await;
    game.state().faults.waits_on = Some("give");
    browser.fill("[action$=give] [name=item]", "Diamond Sword").await;
    browser.double_tap("Give", SECOND_TAP).await;
    browser.fill("[action$=give] [name=item]", &format!("{}{}", Key::Enter, Key::Enter)).await;
    browser.find("button[aria-busy]").await;
    game.state().faults.waits_on = None;
    game.release();
    browser.sees(".toast", "Gave 1 [Diamond Sword] to Alex").await;
    browser.wait_until_idle().await;
    assert_eq!(game.commands(), ["give Alex minecraft:diamond_sword 1"]);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_double_click_makes_one_token_and_shows_its_secret() {
    let (_game, panel, browser) = on_a_bad_day("/agents").await;
    browser.fill("[name=name]", "Claude").await;
    browser.double_tap("Make a token", DOUBLE_CLICK).await;
    browser.wait_until_idle().await;
    browser.sees(".result .snippet", "bda_").await;
    assert_eq!(panel.admin().get("/api/tokens").await.text.matches("Claude").count(), 1);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn overwriting_is_only_offered_below_the_list_of_what_it_hits() {
    let (game, panel, browser) = on_a_bad_day("/agents").await;
    let blocks = json!({ "blocks": [["glass", [1, 1, 1]], ["glass", [2, 1, 1]]] });
    Agent::builder(&panel).await.call("set_blocks", blocks).await;
    game.set([1, 1, 1], "chest");
    browser.press("Undo").await;
    browser.press("Yes, undo").await;
    browser.sees(".result .warning", "Undone in part").await;

    browser.open(&panel, "/agents").await;
    assert!(!browser.sees("main", "See what is left").await.contains("Overwrite"));
    browser.press("See what is left").await;
    browser.sees(".result .blocks", "chest").await;
    assert_eq!(game.block([1, 1, 1]), "chest");
    browser.press("Overwrite those too").await;
    browser.press("Yes, overwrite those too").await;
    eventually(async || game.block([1, 1, 1]), |block| block == "air").await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_give_to_a_name_that_was_never_seen_asks_first() {
    let (game, panel, browser) = on_a_bad_day("/items?q=elytra").await;
    game.set_others_online(&["Steve"]);
    game.is_polled().await;
    browser.find("[name=player]").await.clear().await.unwrap();
    browser.fill("[name=player]", "Stve").await;
    browser.press("Give").await;
    browser.sees(".field-error", "Did you mean Steve?").await;
    assert_eq!(panel.admin().get("/api/gifts").await.json()["gifts"], json!([]));

    browser.click("[name=sure_of_name]").await;
    browser.press("Give").await;
    browser.sees(".toast", "Stored").await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_pairing_code_with_no_grants_asks_first() {
    let (_game, _panel, browser) = on_a_bad_day("/terminals").await;
    browser.press("Make a pairing code").await;
    browser.click("[name=without_grants]").await;
    browser.lacks("#pairing-code").await;
    browser.press("Make a pairing code").await;
    browser.find("#pairing-code").await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_new_password_that_is_typed_in_two_ways_is_refused() {
    let (_game, panel, browser) = on_a_bad_day("/settings").await;
    browser.fill("[name=password]", "a long new password").await;
    browser.fill("[name=password_again]", &format!("a long new passwrod{}", Key::Enter)).await;
    browser.find("[name=password_again][aria-invalid]").await;
    assert_eq!(panel.admin().get("/").await.status, 200);
}

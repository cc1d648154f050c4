//! A page that is left open stays true, or says that it cannot.

use fantoccini::key::Key;
use nix::sys::signal::Signal;
use serde_json::json;

use super::{NO_COMPLAINTS, on_a_bad_day};
use crate::support::agent::Agent;
use crate::support::chromium::{Chromium, Scripts};
use crate::support::eventually;
use crate::support::game::Game;
use crate::support::panel::Panel;

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_page_follows_the_game_down_and_up_again() {
    // The console follows the panel by other means than the rest.
    for path in ["/settings", "/console"] {
        let (mut game, _panel, browser) = on_a_bad_day(path).await;
        browser.sees("#brand", "Game connected").await;
        game.stop().await;
        browser.sees("#brand", "Game not connected").await;
        game.resume().await;
        browser.sees("#brand", "Game connected").await;
    }
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_page_says_when_the_panel_is_gone_and_recovers_by_itself() {
    let (_game, mut panel, browser) = on_a_bad_day("/players").await;
    panel.stop(Signal::SIGKILL).await;
    browser.sees(".stale", "The panel cannot be reached").await;
    browser.sees("#brand", "Panel not reachable").await;
    panel.resume().await;
    browser.lacks(".stale").await;
    browser.sees("#brand", "Game connected").await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_page_says_when_its_account_has_been_removed() {
    let (_game, panel, browser) = on_a_bad_day("/").await;
    let other = json!({ "name": "other", "role": "admin", "password": "a long password" });
    panel.admin().post("/api/accounts", other).await.json();
    let other = panel.anonymous().basic("other", "a long password");
    assert_eq!(other.delete("/api/accounts/1").await.status, 204);
    browser.sees(".stale", "changed or removed").await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_waiting_approval_shows_on_any_page_until_someone_has_decided() {
    let (_game, panel, browser) = on_a_bad_day("/items").await;
    Agent::builder(&panel).await.call("run_command", json!({ "command": "op Bo" })).await;
    browser.sees(".approval", "approve 1 command").await;
    panel.admin().post("/api/requests/1/deny", json!({})).await;
    browser.lacks(".approval").await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_delivery_shows_while_what_is_being_typed_stays() {
    let (game, panel, browser) = on_a_bad_day("/players").await;
    browser.press("Ban an address").await;
    browser.fill("[name=ip]", "203.0").await;
    panel.admin().post("/api/players/Kai/give", json!({ "item": "elytra" })).await.json();
    browser.sees("main", "waits for them to join").await;
    game.set_others_online(&["Kai"]);
    browser.lacks("[data-key='Stored gives']").await;
    browser.page.active_element().await.unwrap().send_keys(".113").await.unwrap();
    assert_eq!(browser.value_of("[name=ip]").await, "203.0.113");
    assert_eq!(browser.complaints().await, NO_COMPLAINTS);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn an_edit_whose_every_block_failed_is_not_green() {
    let (_game, panel, browser) = on_a_bad_day("/agents").await;
    let blocks = json!({ "blocks": [["redstone_wire", [9, 9, 9]]] });
    _ = Agent::builder(&panel).await.content("set_blocks", blocks).await;
    browser.sees("[aria-label=Edits] .badge.bad", "every block failed").await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn ctrl_k_jumps_to_a_page_a_player_or_an_item() {
    let (_game, _panel, browser) = on_a_bad_day("/").await;
    for (typed, heading) in [("aud", "Audit"), ("alex", "Alex"), ("elytr", "Items")] {
        browser.find("#jump").await;
        browser.fill("body", &format!("{}k", Key::Control)).await;
        browser.fill("#jump input", &format!("{typed}{}", Key::Enter)).await;
        browser.wait_until_live(heading).await;
    }
    browser.sees(".items", "Elytra").await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn on_a_phone_no_page_is_wider_than_the_screen_and_no_control_is_too_small() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let long = "W".repeat(64);
    panel.admin().post("/api/tokens", json!({ "name": long, "role": "builder" })).await.json();
    panel.admin().post("/api/accounts", json!({ "name": long, "role": "guest" })).await.json();
    let blueprint = json!({ "name": long, "pos1": [0, 0, 0], "pos2": [2, 2, 2] });
    panel.admin().post("/api/blueprints", blueprint).await.json();
    panel
        .admin()
        .post("/api/schedules", crate::schedules::commands(&[&"long".repeat(40)]))
        .await
        .json();
    let browser = Chromium::log_in(&panel, Scripts::On).await;
    browser.become_phone().await;
    let faults =
        "const small = [...document.querySelectorAll('nav a, button, select, summary, .button')]
            .filter(it => it.checkVisibility() && it.offsetHeight < 44).map(it => it.outerHTML);
        const rows = new Set([...document.querySelectorAll('nav a')].map(it => it.offsetTop));
        return [document.documentElement.scrollWidth, rows.size, small]";
    for path in "/ /console /players /players/Alex /items /terminals /terminals/dev1 /world /blueprints /blueprints/1 /automation /agents /arena /audit /settings".split(' ') {
        browser.open(&panel, path).await;
        assert_eq!(browser.run(faults).await, json!([390, 1, []]), "{path}");
    }
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn times_are_in_the_browsers_zone() {
    let (_game, panel, browser) = on_a_bad_day("/").await;
    browser.devtools("Emulation.setTimezoneOverride", json!({ "timezoneId": "Asia/Tokyo" })).await;
    panel.command("time set noon").await.json();
    browser.open(&panel, "/audit").await;
    let when = async || browser.sees("td", ":").await;
    eventually(when, |when| when.ends_with("JST")).await;
}

//! Nothing that was typed is lost.

use fantoccini::key::Key;
use nix::sys::signal::Signal;

use super::on_a_bad_day;
use crate::support::chromium::{Chromium, Scripts};
use crate::support::eventually;
use crate::support::game::Game;
use crate::support::panel::Panel;

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_refused_form_comes_back_filled_in_with_the_error_at_its_field() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    for scripts in [Scripts::On, Scripts::Off] {
        let browser = Chromium::log_in(&panel, scripts).await;
        browser.press("Agents").await;
        browser
            .find("[action$=tokens] [name=role]")
            .await
            .select_by_value("builder")
            .await
            .unwrap();
        browser.fill("[name=name]", "Claude").await;
        browser.fill("[action$=tokens] [name=pos1]", "1 2 3").await;
        browser.fill("[action$=tokens] [name=pos2]", &format!("4 five 6{}", Key::Enter)).await;
        browser.find("label:has([name=pos2][aria-invalid]) + .field-error").await;
        for (name, typed) in [("name", "Claude"), ("role", "builder"), ("pos2", "4 five 6")] {
            assert_eq!(browser.value_of(&format!("[action$=tokens] [name={name}]")).await, typed);
        }
    }
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_form_that_cannot_reach_the_panel_says_so_and_keeps_its_text() {
    let (_game, mut panel, browser) = on_a_bad_day("/").await;
    panel.stop(Signal::SIGKILL).await;
    browser.fill("[name=value][type=text]", &format!("Back in five{}", Key::Enter)).await;
    browser.find(".toast .bad").await;
    assert_eq!(browser.value_of("[name=value][type=text]").await, "Back in five");
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn the_console_keeps_its_history_across_a_restart_and_its_draft_across_a_search() {
    let (_game, mut panel, browser) = on_a_bad_day("/console").await;
    browser.fill("[name=command]", &format!("op Bo{}", Key::Enter)).await;
    browser.sees(".log .reply", "Made Bo").await;
    panel.stop(Signal::SIGTERM).await;
    panel.resume().await;

    browser.fill("[name=command]", "say half").await;
    browser.fill("[name=q]", &format!("nothing{}", Key::Enter)).await;
    browser.sees("main", "Nothing in the current log matches").await;
    let line = async || browser.value_of("[name=command]").await;
    eventually(line, |line| line == "say half").await;
    browser.fill("[name=command]", &Key::Up).await;
    assert_eq!(line().await, "op Bo");
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_reply_shows_while_a_filter_hides_it_from_the_log() {
    let (_game, _panel, browser) = on_a_bad_day("/console?show=errors").await;
    browser.fill("[name=command]", &format!("op Bo{}", Key::Enter)).await;
    browser.sees(".last-reply", "Made Bo a server operator").await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_search_is_in_the_address_and_survives_a_reload() {
    let (_game, _panel, browser) = on_a_bad_day("/items").await;
    browser.fill("[name=q]", "elytra").await;
    browser.sees(".count", "1 item").await;
    browser.page.refresh().await.unwrap();
    browser.sees(".count", "1 item").await;
    assert_eq!(browser.value_of("[name=q]").await, "elytra");
}

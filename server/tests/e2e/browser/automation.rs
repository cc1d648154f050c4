//! Schedules and alerts, from the dashboard.

use crate::schedules::commands;
use crate::support::chromium::{Chromium, Scripts};
use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::services::Service;

async fn choose(browser: &Chromium, name: &str, value: &str) {
    browser.find(&format!("[name={name}]")).await.select_by_value(value).await.unwrap();
}

async fn schedule_a_restart_and_test_an_alert(scripts: Scripts) {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let service = Service::told_by(&panel, "discord", &["game"]).await;
    let browser = Chromium::log_in(&panel, scripts).await;
    browser.press("Automation").await;
    browser.press("Add a schedule").await;
    browser.fill(".plan [name=name]", "Nightly <b>").await;
    choose(&browser, "kind", "restart").await;
    choose(&browser, "repeat", "Monday").await;
    browser.press("Save the schedule").await;
    browser.sees(".plan", "the panel cannot start the server").await;
    if scripts == Scripts::On {
        // The page is rendered again meanwhile, and the form must keep what was chosen.
        panel.admin().post("/api/schedules", commands(&["say meanwhile"])).await.json();
        browser.sees(".schedules", "say meanwhile").await;
    }
    browser.click(".card > details [name=restarts_itself]").await;
    browser.press("Save the schedule").await;
    let shown = browser.sees(".schedules", "Every Monday at 04:00").await;
    assert!(shown.contains("Nightly <b>") && shown.matches(" 04:00 UTC").count() == 3, "{shown}");

    browser.press("Send a test").await;
    browser.sees("main", "delivered").await;
    service.messages(1).await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn an_admin_schedules_a_restart_and_tests_an_alert() {
    schedule_a_restart_and_test_an_alert(Scripts::On).await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn that_also_works_without_scripts() {
    schedule_a_restart_and_test_an_alert(Scripts::Off).await;
}

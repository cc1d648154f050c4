//! The inspector and the Agents page, in Chromium.

use serde_json::json;

use crate::sampling::game_with_pulse;
use crate::support::agent::Agent;
use crate::support::assert_contains;
use crate::support::chromium::{Chromium, Scripts};
use crate::support::game::Game;
use crate::support::panel::Panel;

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn an_admin_looks_around_a_player_and_follows_a_signal() {
    let game = game_with_pulse().await;
    let panel = Panel::beside(&game).await;
    let browser = Chromium::log_in(&panel, Scripts::On).await;
    browser.press("Inspector").await;
    browser.press("Alex").await;
    browser.wait_until_live("Inspector").await;
    browser.sees("#layers h2", "Layer y = 1").await;
    let flushes = game.commands().len();
    browser.find("[aria-label='observer at [2, 1, 1]'] rect").await.click().await.unwrap();
    browser.sees(".properties", "facing").await;
    let picture =
        async || browser.run("return document.querySelector('.scene canvas').toDataURL()").await;
    let before = picture().await;
    browser.press("Turn left").await;
    crate::support::eventually(async || picture().await != before, |&has_turned| has_turned).await;
    browser.press("Down").await;
    browser.sees("#layers h2", "Layer y = 0").await;
    assert_eq!(game.commands().len(), flushes, "looking around has made the game save");

    for (corner, typed) in [("[name=pos1]", "0 0 0"), ("[name=pos2]", "5, 1, 5")] {
        browser.find(corner).await.clear().await.unwrap();
        browser.fill(corner, typed).await;
    }
    browser.press("Read").await;
    browser.sees("#layers", "from 0 to 1").await;
    browser.find("[name=source]").await.select_by_value("stepping").await.unwrap();
    browser.find("[name=ticks]").await.clear().await.unwrap();
    browser.fill("[name=ticks]", "8").await;
    game.state().faults.waits_on = Some("tick freeze");
    let power = async {
        crate::support::eventually(async || game.state().clock.is_frozen, |&it| it).await;
        game.set([1, 1, 1], "redstone_block");
        game.release();
    };
    tokio::join!(browser.press("Watch this box"), power);
    let trace = browser.find(".timeline [role=img]").await.attr("aria-label").await.unwrap();
    assert_eq!(trace.unwrap(), "0 at tick 0, 15 at tick 2, 0 at tick 4");
    assert_eq!(browser.complaints().await, [""; 0]);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn an_admin_makes_a_builder_follows_it_approves_undoes_and_stops_it() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let browser = Chromium::log_in(&panel, Scripts::On).await;
    browser.press("Agents").await;
    browser.fill("[name=name]", "<b>Bob</b>").await;
    browser.find("[action$=tokens] [name=role]").await.select_by_value("builder").await.unwrap();
    browser.fill("[action$=tokens] [name=pos1]", "0 0 0").await;
    browser.fill("[action$=tokens] [name=pos2]", "9 9 9").await;
    browser.press("Make a token").await;
    let token = browser.sees(".snippet", "bda_").await;
    browser.press("Codex").await;
    browser.sees(".clients", &format!("BLOCKDECK_TOKEN = \"{token}\"")).await;
    browser.wait_until_live("Agents").await;

    let builder =
        Agent::over_stdio(&panel, &token, rmcp::service::ClientLifecycleMode::Initialize).await;
    builder.call("set_blocks", json!({ "blocks": [["gold_block", [1, 1, 1]]] })).await;
    builder
        .call("run_command", json!({ "command": "time set noon", "reason": "<i>light</i>" }))
        .await;
    assert_contains(browser.sees("main", "(<b>Bob</b>) says: <i>light</i>").await, "set_blocks");
    browser.press("Approve").await;
    browser.sees(".message", "Set the time to 6000").await;
    browser.wait_until_live("Agents").await;
    browser.press("Undo").await;
    browser.press("Yes, undo").await;
    browser.sees(".message", "1 block restored").await;
    assert_eq!(game.block([1, 1, 1]), "air");
    browser.press("Stop all agents").await;
    browser.sees(".message", "All agents are stopped").await;
    assert_contains(builder.refusal("list_players", json!({})).await, "stopped all agents");
    assert_eq!(browser.complaints().await, [""; 0]);
}

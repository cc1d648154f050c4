//! Turning back time, from the dashboard.

use super::on_a_bad_day;
use crate::restores::inventory;
use crate::support::chromium::{Chromium, Scripts};
use crate::support::eventually;
use crate::support::house::{self, NEIGHBOURS_BLOCK, blow_up, game_with_house};
use crate::support::panel::Panel;

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_house_is_restored_while_a_neighbours_work_stays_and_that_is_undone() {
    let game = game_with_house().await;
    let (panel, mut whole) = (Panel::beside(&game).await, house::state(&game));
    let browser = Chromium::log_in(&panel, Scripts::On).await;
    browser.open(&panel, "/backups").await;
    browser.press("Turn on").await;
    browser.sees("tbody", "1. ").await;
    blow_up(&game);
    browser.fill("[name=label]", "The crater").await;
    browser.lacks("progress").await;
    browser.click("[action='/forms/backups'] button").await;
    browser.sees("tbody", "The crater").await;
    game.set(NEIGHBOURS_BLOCK, "gold_block");
    whole.blocks.insert(NEIGHBOURS_BLOCK, "minecraft:gold_block".into());
    let crater = house::state(&game);

    browser.open(&panel, "/map#8,8,10").await;
    browser.find("[name=since]").await.select_by_value("1").await.unwrap();
    browser.fill(".stepped [type=range]", &fantoccini::key::Key::Left).await;
    browser.find("#map[data-since='1'][data-backup='2']").await;
    browser.press("Select a box").await;
    browser.drag("#map canvas", [-75.0, -75.0], [75.0, 75.0]).await;
    browser.press("Compare, and preview a restore").await;
    browser.sees(".result", "It puts back 173 blocks, 1 of them with items, and 1 entity").await;
    browser.sees(".result .warning", "duplicate").await;
    browser.press("Restore").await;
    browser.press("Yes, restore").await;
    browser.sees(".restores .good", "done").await;
    assert_eq!(house::state(&game), whole);

    browser.press("Undo").await;
    browser.press("Yes, undo").await;
    browser.sees(".restores", "The undo took back 173 blocks and 1 entity").await;
    assert_eq!((house::state(&game), game.dropped()), (crater, vec![]));
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_dead_player_gets_their_enchanted_gear_back() {
    let (game, panel, browser) = on_a_bad_day("/backups").await;
    game.state().run("give Alex diamond_pickaxe[damage=12,enchantments={levels:{fortune:3}}]");
    game.state().run("give Alex bread 7");
    game.state().flush().unwrap();
    let before = inventory(&game);
    browser.press("Turn on").await;
    eventually(
        async || panel.admin().get("/api/gear/Alex").await.text,
        |it| it.contains(r#""v1""#),
    )
    .await;
    game.state().kill_player("Alex");
    game.state().flush().unwrap();

    browser.open(&panel, "/players/Alex").await;
    browser.click(".deaths a").await;
    browser.sees(".missing", "Fortune III").await;
    browser.press("Give all back").await;
    browser.press("Yes, give all back").await;
    eventually(async || inventory(&game), |now| *now == before).await;
    browser.sees("main", "Nothing of this moment is missing").await;
}

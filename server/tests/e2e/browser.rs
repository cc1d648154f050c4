//! The dashboard in Chromium.

mod automation;
mod blueprints;
mod live_pages;
mod map;
mod restoring;
mod taps;
mod terminal;
mod typing;

use fantoccini::Locator;
use fantoccini::key::Key;
use serde_json::json;

use crate::support::agent::Agent;
use crate::support::chromium::{Chromium, Scripts};
use crate::support::craftos::{Computer, Kind};
use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually, world};

const NO_COMPLAINTS: [&str; 0] = [];

/// A game whose ticks take 150 ms, and an admin at `path` on a slow connection.
async fn on_a_bad_day(path: &str) -> (Game, Panel, Chromium) {
    let game = Game::on_flat_world().await;
    game.state().settings.busy_time = std::time::Duration::from_millis(150);
    let panel = Panel::beside(&game).await;
    let browser = Chromium::log_in(&panel, Scripts::On).await;
    browser.add_latency().await;
    browser.open(&panel, path).await;
    (game, panel, browser)
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn an_admin_watches_the_log_runs_a_command_and_gives_a_sword() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let browser = Chromium::log_in(&panel, Scripts::On).await;
    browser.sees("main", "1 of 20").await;

    browser.press("Console").await;
    browser.wait_until_live("Console").await;
    game.log("<Alex> §c<b>help</b>");
    assert_eq!(browser.sees(".log .mc-c", "help").await, "<b>help</b>");
    browser.fill("[name=command]", &format!("op Bo{}", Key::Enter)).await;
    browser.sees(".log .reply", "Made Bo a server operator").await;
    browser.fill("[name=command]", &format!("{}{}ob{}", Key::Up, Key::Backspace, Key::Enter)).await;
    browser.sees(".log", "Made Bob a server operator").await;

    browser.press("Items").await;
    browser.wait_until_live("Items").await;
    browser.fill("[name=q]", "diamond sword").await;
    browser.sees("[role=status]", "1 item").await;
    browser.fill("[name=count]", &Key::Enter).await;
    browser.press("Give").await;
    browser.sees(".toast", "Gave 1 [Diamond Sword] to Alex").await;
    assert_eq!(game.commands(), ["op Bo", "op Bob", "give Alex minecraft:diamond_sword 1"]);

    for page in ["Players", "Terminals", "Agents", "Audit", "Overview"] {
        browser.press(page).await;
        browser.wait_until_live(page).await;
    }
    assert_eq!(browser.complaints().await, NO_COMPLAINTS);
    // The check above can fail: the log does hold what the page complains of.
    browser.page.execute("console.error('probe')", vec![]).await.unwrap();
    assert_eq!(browser.complaints().await.len(), 1);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn the_same_jobs_work_with_scripts_off() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let browser = Chromium::log_in(&panel, Scripts::Off).await;

    browser.press("Items").await;
    browser.fill("[name=q]", &format!("diamond sword{}", Key::Enter)).await;
    browser.sees("[role=status]", "1 item").await;
    browser.press("Give").await;
    browser.sees(".message", "Gave 1 [Diamond Sword] to Alex").await;
    browser.page.refresh().await.unwrap();

    browser.press("Players").await;
    browser.click(".roster td a").await;
    browser.press("Ban").await;
    browser.fill("[action$=ban] [name=reason]", &format!("<i>grief</i>{}", Key::Enter)).await;
    browser.sees(".message", "Banned Alex: <i>grief</i>").await;
    assert_eq!(game.commands(), ["give Alex minecraft:diamond_sword 1", "ban Alex <i>grief</i>"]);
    assert_eq!(
        panel.audit().await.pop().unwrap(),
        "admin page player.ban ban Alex <i>grief</i>: done"
    );

    browser.press("Console").await;
    browser.fill("[name=command]", &format!("op Bo{}", Key::Enter)).await;
    browser.sees(".message", "Made Bo a server operator").await;
    browser.find("iframe").await.enter_frame().await.unwrap();
    game.log("a later line");
    browser.sees(".log", "a later line").await;
    assert_eq!(browser.complaints().await, NO_COMPLAINTS);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn an_admin_pairs_a_computer_shares_its_terminal_and_revokes_it() {
    let panel = Panel::alone().await;
    let browser = Chromium::log_in(&panel, Scripts::On).await;
    browser.press("Terminals").await;
    browser.find("select[name=dev1]").await.select_by_value("type").await.unwrap();
    browser.press("Make a pairing code").await;
    browser.find("#pairing-code").await;

    let computer = Computer::place(Kind::Advanced, &panel.url);
    computer.boot();
    computer.enter(&browser.sees(".snippet", "wget run").await).await;
    computer.shows("1 dev1").await;
    computer.press("enter");
    computer.shows("F12 Esc").await;
    computer.enter("echo $((6 * 7))th").await;

    browser.click("[href='/terminals/dev1']").await;
    browser.sees(".screen", "42th").await;
    assert_eq!(panel.size_of("dev1"), "51x18");
    let keys = browser.page.active_element().await.unwrap();
    keys.send_keys(&format!("clear; printf '\\033[38;2;1;2;3m%s\\n' 日 ✓{}", Key::Enter))
        .await
        .unwrap();
    browser.sees(".screen", "日\n✓").await;
    let colour = browser.find(".screen .cell").await.css_value("color").await.unwrap();
    assert_eq!(colour, "rgba(1, 2, 3, 1)");

    let paste = "const data = new DataTransfer(); data.setData('text/plain', arguments[0]);
        document.activeElement.dispatchEvent(new ClipboardEvent('paste', { clipboardData: data, bubbles: true }))";
    browser.page.execute(paste, vec![json!("echo $((1 + 1))nd\necho $((2 + 1))rd")]).await.unwrap();
    keys.send_keys(&Key::Enter).await.unwrap();
    browser.sees(".screen", "2nd\n3rd").await;
    let copy = "getSelection().selectAllChildren(document.querySelector('.screen')); return `${getSelection()}`";
    assert_contains(
        browser.page.execute(copy, vec![]).await.unwrap().as_str().unwrap(),
        "\n2nd\n3rd\n",
    );

    browser.press("As in the game").await;
    browser.sees(".game .screen", "3rd").await;
    browser.press("Restart").await;
    browser.press("Yes, restart").await;
    computer.shows_that("term", |text| !text.contains("3rd") && text.contains("F12 Esc")).await;

    browser.press("Terminals").await;
    browser.sees("table", "dev1: type").await;
    browser.press("Change").await;
    browser.find("table select[name=dev1]").await.select_by_value("watch").await.unwrap();
    browser.press("Save").await;
    computer.shows("(watching)").await;
    browser.sees("table", "dev1: watch").await;
    browser.press("Revoke").await;
    browser.press("Yes, revoke").await;
    computer.shows("no longer paired").await;
    assert_eq!(browser.complaints().await, NO_COMPLAINTS);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn an_admin_drives_a_turtle_and_makes_a_token() {
    let panel = Panel::alone().await;
    let _turtle = crate::turtle::connected_turtle(&panel).await;
    let browser = Chromium::log_in(&panel, Scripts::On).await;
    browser.press("Terminals").await;
    browser.press("Drive").await;
    browser.press("Forward").await;
    browser.sees(".message", "Movement obstructed").await;
    browser.press("Burn the stack").await;
    browser.sees("main", "Fuel: 160").await;

    browser.press("Agents").await;
    browser.fill("[name=name]", &format!("Claude{}", Key::Enter)).await;
    let token = browser.sees(".snippet", "bda_").await;
    assert_contains(
        panel.anonymous().bearer(&token).get("/").await.error(403, "forbidden"),
        "not a token",
    );
    browser.page.refresh().await.unwrap();
    eventually(async || browser.page.source().await.unwrap().contains(&token), |shown| !shown)
        .await;
    assert_eq!(browser.complaints().await, NO_COMPLAINTS);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn an_admin_finds_a_crash_amid_spam_and_reads_back_while_more_comes() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let browser = Chromium::log_in(&panel, Scripts::On).await;
    browser.press("Console").await;
    browser.sees(".log-state", "Live").await;
    game.crash_amid_spam();
    browser.sees(".log .line:last-child", "spam 29999").await;
    assert!(browser.page.find_all(Locator::Css(".line")).await.unwrap().len() <= 600);

    browser
        .page
        .execute("document.querySelector('div.log').scrollTop = -500", vec![])
        .await
        .unwrap();
    browser.sees(".log-state", "Paused").await;
    game.log("while paused");
    eventually(
        async || panel.admin().get("/console").await.text.contains("while paused"),
        |is| *is,
    )
    .await;
    browser.sees(".log .line:last-child", "spam 29999").await;
    browser.press("Paused. Resume").await;
    browser.sees(".log .line:last-child", "while paused").await;

    browser.fill("[name=command]", &format!("give A{}", Key::Tab)).await;
    let typed = async || browser.find("[name=command]").await.prop("value").await.unwrap();
    eventually(typed, |line| line.as_deref() == Some("give Alex ")).await;

    browser.find("[name=show]").await.select_by_value("errors").await.unwrap();
    browser.press("Filter").await;
    assert_contains(browser.sees(".log .error", "OutOfMemoryError").await, "a.Tick.run");
    assert_eq!(browser.complaints().await, NO_COMPLAINTS);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn an_admin_gives_a_moderator_access_and_takes_it_away() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let browser = Chromium::log_in(&panel, Scripts::On).await;
    browser.press("Settings").await;
    browser.fill("[name=name]", &format!("<b>sam</b>{}", Key::Enter)).await;
    browser.sees("main h2", "The login of <b>sam</b>").await;
    let sam = panel.anonymous().basic("<b>sam</b>", &browser.sees(".snippet", "-").await);
    assert_eq!(sam.post("/api/players/Alex/kick", json!({})).await.field("outcome"), "done");

    browser.click("tr:last-child td:last-child summary").await;
    browser.click("tr:last-child td:last-child button").await;
    browser.sees(".message", "<b>sam</b> is removed").await;
    assert_eq!(sam.get("/").await.status, 401);

    browser.press("Audit").await;
    browser.fill("[name=actor]", &format!("sam{}", Key::Enter)).await;
    browser.sees("tbody tr:only-child", "kicked Alex").await;
    assert_eq!(browser.complaints().await, NO_COMPLAINTS);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn an_admin_bans_a_griefer_for_a_day_and_replaces_an_offline_players_sword() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let browser = Chromium::log_in(&panel, Scripts::On).await;
    browser.press("Players").await;
    browser.wait_until_live("Players").await;
    game.set_others_online(&["Griefer"]);
    browser.click("[href='/players/Griefer']").await;
    browser.press("Ban").await;
    browser.find("[name=seconds]").await.select_by_label("For a day").await.unwrap();
    browser.press("Yes, ban").await;
    browser.sees("main", ", in 1 day").await;
    let ends_at =
        panel.admin().get("/api/players/Griefer").await.json()["ban_ends_at"].as_i64().unwrap();
    assert!((86_000..=86_400).contains(&(ends_at - panel::now().0)));

    browser.press("Players").await;
    browser.wait_until_live("Players").await;
    browser.fill("[name=q]", "Kai").await;
    browser.press("Manage Kai, whom the server does not know").await;
    browser.fill("[action$=give] [name=item]", "diamond_sword").await;
    browser.fill("[name=enchantments]", "Sharpness V").await;
    browser.fill("[name=name]", &format!("<b>Edge{}", Key::Enter)).await;
    browser.click("[name=sure_of_name]").await;
    browser.press("Give").await;
    browser.sees("table", "named \"<b>Edge\", sharpness 5").await;

    game.state().commands.clear();
    game.set_others_online(&["Kai"]);
    assert_eq!(
        eventually(async || game.commands(), |commands| !commands.is_empty()).await,
        [
            r#"give Kai minecraft:diamond_sword[enchantments={levels:{"minecraft:sharpness":5}},custom_name='"<b>Edge"'] 1"#
        ]
    );
    assert_eq!(browser.complaints().await, NO_COMPLAINTS);
}

#[tokio::test]
#[cfg_attr(not(all(has_browser, has_axe)), ignore = "needs Chromium and BLOCKDECK_AXE")]
async fn axe_finds_no_serious_violation_on_any_page() {
    let mut game = crate::sampling::game_with_pulse().await;
    world::save_alex(&game.dir().join("world"));
    game.log("§0a§1b§2c§3d§4e§5f§6g§7h§8i§9j§ak§bl§cm§dn§eo§fp");
    let panel = Panel::beside(&game).await;
    panel.pair(json!({ "sessions": ["dev1"] })).await;
    panel.admin().post("/api/players/Bo/give", json!({ "item": "diamond_sword" })).await.json();

    let browser = Chromium::log_in(&panel, Scripts::On).await;
    let builder = Agent::builder(&panel).await;
    builder
        .call("set_blocks", json!({ "blocks": [["lever", [1, 1, 1], { "face": "floor" }]] }))
        .await;
    builder.call("run_command", json!({ "command": "time set noon" })).await;
    builder
        .call("save_blueprint", json!({ "name": "Lever", "pos1": [0, 0, 0], "pos2": [2, 2, 2] }))
        .await;
    let token = crate::access::form_token(&panel.admin()).await;
    let watch = [("csrf", &*token), ("pos1", "0 0 0"), ("pos2", "3 1 3"), ("ticks", "2")];
    let watched = panel.admin().post_form("/forms/world", &watch).await;
    let pages = format!(
        "/ /console /console?q=done /console/logs?around=2 /console/crashes /players /players/Alex /items?q=sword /terminals /terminals/dev1 {}&at=2,1,1 /agents /audit /settings /map?at=1,1 /map?pos1=0,0&pos2=9,9 /backups /automation /blueprints /blueprints/1",
        watched.header("location")
    );
    for (theme, game_is_up) in [("dark", true), ("light", true), ("light", false)] {
        if !game_is_up {
            game.stop().await;
            eventually(
                async || panel.admin().get("/api/players").await.status,
                |status| *status == 503,
            )
            .await;
        }
        for page in pages.split(' ').take(if game_is_up { usize::MAX } else { 4 }) {
            browser.check_accessibility(&format!("{}{page}", panel.url), theme).await;
        }
    }
}

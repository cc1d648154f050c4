//! A game that accepts RCON, and answers nothing.

use serde_json::json;

use crate::support::chromium::{Chromium, Scripts};
use crate::support::game::Game;
use crate::support::panel::{Launch, Panel};
use crate::support::{assert_contains, eventually};

const SILENCE: &str = "The game has not answered for ";

const PAGES: &str = "/ /console /players /players/Alex /items /terminals /world /blueprints /automation /agents /arena /audit /settings";

async fn notices_silence(panel: &Panel) {
    let is_silent = |status: &serde_json::Value| status["minecraft"]["unanswered_seconds"].is_u64();
    eventually(async || panel.status().await, is_silent).await;
}

#[tokio::test]
async fn no_page_waits_for_the_game_and_each_says_that_it_is_silent() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let visit = async {
        notices_silence(&panel).await;
        for path in PAGES.split(' ') {
            let page = panel.admin().get(path).await;
            assert_eq!(page.status, 200, "{path}");
            assert_contains(&page.text, SILENCE);
            assert!(!page.text.contains("Game connected"), "{path}");
        }
        game.release();
    };
    // A page that waited behind this command would only come once the command had timed out.
    let (answer, ()) = tokio::join!(panel.command("wait"), visit);
    assert_eq!(answer.field("reply"), "Waited");
}

#[tokio::test]
async fn the_status_and_the_log_say_that_it_is_silent_and_when_it_is_back() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    game.set_hung(true);
    notices_silence(&panel).await;
    let link = &panel.status().await["minecraft"];
    assert_eq!(
        (&link["connected"], &link["problem"]["code"]),
        (&json!(false), &json!("game_not_answering"))
    );
    assert_contains(link["problem"]["message"].as_str().unwrap(), SILENCE);
    panel.logs(SILENCE).await;

    game.set_hung(false);
    panel.logs("The game answers again").await;
    assert_eq!(panel.status().await["minecraft"]["connected"], true);
}

#[tokio::test]
async fn once_a_command_has_timed_out_others_are_refused_and_never_run_late() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    game.set_hung(true);
    notices_silence(&panel).await;
    // The poll is under way, so this one waits in the queue until the poll times out.
    for command in ["say queued", "say later"] {
        assert_contains(panel.command(command).await.error(503, "game_not_answering"), SILENCE);
    }

    game.set_hung(false);
    eventually(async || panel.command("say back").await.status, |status| *status == 200).await;
    assert_eq!(game.commands(), ["say back"]);
}

#[tokio::test]
async fn a_panel_starts_beside_a_hung_game() {
    let game = Game::start().await;
    game.set_hung(true);
    let panel = Panel::beside(&game).await;
    notices_silence(&panel).await;
    assert_contains(panel.admin().get("/players").await.text, SILENCE);
}

#[tokio::test]
async fn the_doctor_does_not_pass_a_hung_game() {
    let game = Game::start().await;
    game.set_hung(true);
    let printed = Launch::new().flag("--server-dir", game.dir()).run(&["doctor"]).await;
    assert_contains(printed.stdout.lines().find(|it| it.contains("RCON")).unwrap(), SILENCE);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_page_that_is_left_open_follows_the_game_and_the_panel() {
    let game = Game::start().await;
    let mut panel = Panel::beside(&game).await;
    let browser = Chromium::log_in(&panel, Scripts::On).await;
    browser.wait_until_live("Overview").await;
    browser.sees(".brand", "Game connected").await;

    game.set_hung(true);
    browser.sees(".brand", "Game not answering").await;
    for shown in [SILENCE, "Not answering", "The game has not said who is online"] {
        browser.sees("main", shown).await;
    }
    game.set_others_online(&["Bo"]);
    game.set_hung(false);
    browser.sees(".brand", "Game connected").await;
    browser.sees("main", "2 of 20").await;

    panel.stop(nix::sys::signal::Signal::SIGTERM).await;
    browser.sees(".brand", "Panel not reachable").await;
    panel.resume().await;
    browser.sees(".brand", "Game connected").await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn the_help_with_connecting_goes_when_the_game_is_back() {
    let mut game = Game::start().await;
    game.stop().await;
    let panel = Panel::beside(&game).await;
    let browser = Chromium::log_in(&panel, Scripts::On).await;
    browser.sees("main", "How to connect a server").await;
    game.resume().await;
    assert!(!browser.sees("main", "1 of 20").await.contains("How to connect a server"));
}

/// Opening a named pipe blocks like a disk that has stalled.
#[tokio::test]
async fn files_that_cannot_be_read_yet_hold_up_no_other_request() {
    let game = Game::start().await;
    let panel =
        Launch::new().flag("--server-dir", game.dir()).env("TOKIO_WORKER_THREADS", 1).start().await;
    let pipe = game.dir().join("banned-ips.json");
    std::fs::remove_file(&pipe).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());

    let admin = panel.admin();
    let meanwhile = async {
        // This returns once the panel has opened the other end.
        let mut writer = tokio::fs::File::options().write(true).open(&pipe).await.unwrap();
        assert_eq!(panel.command("repeat 1 alive").await.field("reply"), "alive");
        tokio::io::AsyncWriteExt::write_all(&mut writer, b"[]").await.unwrap();
    };
    let both = async { tokio::join!(admin.get("/api/ip-bans"), meanwhile) };
    let (bans, ()) = tokio::time::timeout(crate::support::DEADLINE, both).await.unwrap();
    assert_eq!(bans.status, 200);
}

//! Bans that end by themselves.

use std::fs;

use jiff::SignedDuration;
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::game::Game;
use crate::support::http::Answer;
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually};

const HOUR: Option<u32> = Some(3600);
const DAY: Option<u32> = Some(86_400);
const FOR_GOOD: Option<u32> = None;

async fn ban(panel: &Panel, name: &str, seconds: Option<u32>) -> Answer {
    panel.admin().post(&format!("/api/players/{name}/ban"), json!({ "seconds": seconds })).await
}

/// In how many hours the profile says that the ban ends.
async fn hours_left(panel: &Panel, name: &str) -> Option<i64> {
    let profile = panel.admin().get(&format!("/api/players/{name}")).await.json();
    assert_eq!(profile["banned"], true);
    profile["ban_ends_at"].as_i64().map(|end| (end - panel::now().0 + 1800) / 3600)
}

async fn two_hours_pass(panel: &Panel) {
    panel.alter("UPDATE timed_bans SET ends_at = ends_at - 7200").await;
}

async fn is_pardoned(game: &Game, name: &str) {
    eventually(async || game.state().lists.bans.contains(name), |is_banned| !is_banned).await;
}

fn pardons(game: &Game) -> Vec<String> {
    game.commands().into_iter().filter(|command| command.starts_with("pardon")).collect()
}

async fn warnings(panel: &Panel) -> Vec<Value> {
    panel.status().await["warnings"].as_array().unwrap().clone()
}

#[tokio::test]
async fn a_ban_that_ends_while_the_panel_is_down_is_lifted_and_audited() {
    let game = Game::start().await;
    let mut panel = Panel::beside(&game).await;
    assert_eq!(ban(&panel, "Bo", HOUR).await.field("outcome"), "done");
    panel.stop(Signal::SIGKILL).await;
    two_hours_pass(&panel).await;
    panel.resume().await;
    let audited = "the panel timer player.pardon pardon Bo: done";
    eventually(async || panel.audit().await, |log| log.last().unwrap() == audited).await;
    assert_eq!(pardons(&game), ["pardon Bo"]);
}

#[tokio::test]
async fn a_ban_gets_a_new_end_without_a_pardon() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    for (seconds, hours) in [(HOUR, Some(1)), (DAY, Some(24)), (FOR_GOOD, None), (HOUR, Some(1))] {
        assert_eq!(ban(&panel, "Bo", seconds).await.field("outcome"), "done");
        assert_eq!(hours_left(&panel, "Bo").await, hours);
    }
    assert_eq!(pardons(&game), [""; 0]);
}

#[tokio::test]
async fn a_second_ban_that_is_refused_leaves_the_first() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    ban(&panel, "Bo", HOUR).await.json();
    game.state().faults.refuses = Some("ban Bo");
    assert_eq!(ban(&panel, "Bo", DAY).await.field("outcome"), "refused");
    assert_eq!((hours_left(&panel, "Bo").await, pardons(&game)), (Some(1), vec![]));
}

#[tokio::test]
async fn a_second_ban_whose_reply_is_lost_frees_nobody() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    ban(&panel, "Bo", HOUR).await.json();
    game.state().faults.crashes_on = Some("ban Bo");
    ban(&panel, "Bo", DAY).await.error(503, "outcome_unknown");
    two_hours_pass(&panel).await;
    game.is_polled().await;
    assert_eq!((hours_left(&panel, "Bo").await, pardons(&game)), (Some(22), vec![]));
}

#[tokio::test]
async fn a_ban_ends_on_time_if_the_panel_is_killed_before_the_reply() {
    let game = Game::start().await;
    let mut panel = Panel::beside(&game).await;
    game.state().faults.waits_on = Some("ban Bo");
    tokio::select! {
        answer = ban(&panel, "Bo", HOUR) => panic!("{answer:?}"),
        _ = eventually(async || game.state().lists.bans.contains("Bo"), |&is_banned| is_banned) => {}
    }
    panel.stop(Signal::SIGKILL).await;
    panel.resume().await;
    assert_eq!(hours_left(&panel, "Bo").await, Some(1));
    two_hours_pass(&panel).await;
    is_pardoned(&game, "Bo").await;
}

#[tokio::test]
async fn a_ban_that_someone_has_made_anew_is_not_lifted() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    for name in ["ByConsole", "InGame", "Timed"] {
        ban(&panel, name, HOUR).await.json();
    }
    for command in ["pardon ByConsole", "ban ByConsole"] {
        panel.command(command).await.json();
    }
    {
        let mut state = game.state();
        state.lists.clock_offset = SignedDuration::from_mins(30);
        assert!(state.lists.bans.remove("InGame") && state.ban("InGame", "For good"));
    }
    two_hours_pass(&panel).await;
    game.is_polled().await;
    assert_eq!(pardons(&game), ["pardon ByConsole", "pardon Timed"]);
}

#[tokio::test]
async fn the_status_says_why_a_ban_cannot_end_while_the_list_is_unreadable() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    ban(&panel, "Bo", HOUR).await.json();
    fs::write(game.ban_list(), "[{").unwrap();
    two_hours_pass(&panel).await;
    let warning = eventually(async || warnings(&panel).await, |it| !it.is_empty()).await.remove(0);
    for text in [warning.to_string(), panel.admin().get("/").await.text, panel.logs("Bo").await] {
        assert_contains(&text, "The ban of Bo is due to end");
        assert_contains(&text, "Cannot read banned-players.json");
    }

    game.state().lists.bans.save();
    is_pardoned(&game, "Bo").await;
    eventually(async || warnings(&panel).await, Vec::is_empty).await;
}

#[tokio::test]
async fn a_ban_ends_although_the_game_has_left_its_list_empty() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    ban(&panel, "Bo", HOUR).await.json();
    fs::write(game.ban_list(), "").unwrap();
    two_hours_pass(&panel).await;
    is_pardoned(&game, "Bo").await;
}

#[tokio::test]
async fn the_status_says_when_the_game_refuses_to_end_a_ban() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    ban(&panel, "Bo", HOUR).await.json();
    game.state().faults.refuses = Some("pardon");
    two_hours_pass(&panel).await;
    let warning = eventually(async || warnings(&panel).await, |it| !it.is_empty()).await.remove(0);
    assert_contains(warning.to_string(), "The game answered `pardon` with");
}

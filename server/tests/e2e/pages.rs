//! What the pages say, where that needs no browser.

use serde_json::json;

use crate::support::agent::Agent;
use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::{assert_contains, world};

#[tokio::test]
async fn no_page_and_no_form_answers_with_json() {
    let panel = Panel::alone().await;
    let browser = panel.admin().header("accept", "text/html,*/*");
    let mut answers = vec![browser.post_form("/forms/tokens", &[("csrf", "stale")]).await];
    for path in ["/players?offset=x", "/turtles/x", "/audit?before=x", "/?period=year", "/nowhere"]
    {
        answers.push(browser.get(path).await);
    }
    answers.push(panel.anonymous().header("accept", "text/html").get("/").await);
    for answer in answers {
        assert!(answer.status >= 400 && answer.text.starts_with("<!doctype html>"), "{answer:?}");
    }
}

#[tokio::test]
async fn a_guest_sees_who_is_online_but_not_where_or_with_what() {
    let game = Game::on_flat_world().await;
    world::save_alex(&game.dir().join("world"));
    let panel = Panel::beside(&game).await;
    let guest = panel.account("guest").await;
    game.is_polled().await;
    let overview = guest.get("/").await.text;
    assert!(overview.contains("Alex") && !overview.contains("href=\"/players"));
    for path in ["/players", "/players/Alex", "/world", "/console"] {
        assert_eq!(guest.get(path).await.status, 403, "{path}");
    }
}

#[tokio::test]
async fn a_profile_offers_only_what_applies_and_shows_the_ban() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let offered = async || {
        let page = panel.admin().get("/players/Alex").await.text;
        (["Kick", "Ban", "Pardon"].map(|label| page.contains(&format!(">{label}</"))), page)
    };
    game.is_polled().await;
    assert_eq!(offered().await.0, [true, true, false]);
    panel
        .admin()
        .post("/api/players/Alex/ban", json!({ "reason": "Lava", "seconds": 86400 }))
        .await
        .json();
    game.is_polled().await;
    let (offered, page) = offered().await;
    assert_eq!(offered, [false, false, true]);
    ["Lava", "admin", "in 1 day"].iter().for_each(|fact| assert_contains(&page, fact));
}

#[tokio::test]
async fn edits_past_the_newest_page_can_be_reached() {
    let game = Game::on_flat_world().await;
    game.state().settings.remove_delays();
    let panel = Panel::beside(&game).await;
    let agent = Agent::builder(&panel).await;
    for at in 0..=model::ListEdits::PAGE_SIZE {
        agent.call("set_blocks", json!({ "blocks": [["glass", [at % 16, 1, at / 16]]] })).await;
    }
    let has_first = |page: &str| page.contains("/forms/edits/1/undo");
    let newest = panel.admin().get("/agents").await.text;
    assert!(!has_first(&newest) && newest.contains("href=\"/agents?before=2\""));
    assert!(has_first(&panel.admin().get("/agents?before=2").await.text));
}

#[tokio::test]
async fn the_audit_reads_as_sentences_and_finds_any_word() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    panel.admin().post("/api/players/Alex/ban", json!({ "seconds": 86400 })).await.json();
    panel.command("time set noon").await.json();
    let page = panel.admin().get("/audit?q=alex").await.text;
    assert!(
        page.contains(">banned<") && page.contains("1 day") && !page.contains("time set noon"),
        "{page}"
    );
}

#[tokio::test]
async fn a_token_tells_when_it_was_last_used() {
    let panel = Panel::alone().await;
    let token = panel.token("observer").await;
    let last_used = async || {
        panel.admin().get("/api/tokens").await.json()["tokens"][1]["last_used_at"].as_i64()
    };
    assert_eq!(last_used().await, None);
    panel.anonymous().bearer(&token).get("/api/jobs").await.json();
    crate::support::eventually(last_used, Option::is_some).await;
}

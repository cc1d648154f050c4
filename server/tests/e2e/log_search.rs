//! The search of the game's rotated logs.

use std::fs::File;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::support::agent::{Agent, text};
use crate::support::assert_contains;
use crate::support::game::Game;
use crate::support::panel::Panel;

const OLD_LOG: &str = "\
[23:58:00] [RCON Client /198.51.100.9 #1/INFO]: Alex[/203.0.113.7:5123] logged in
[23:58:01] [Async Chat Thread - #3/INFO]: [Owner] Alex » <b>hi
[23:59:00] [Server thread/ERROR]: Out of \x1b[91mmemory\x1b[0m
\tat a.Tick.run
";

/// A server with one good rotated log and a newer one that is damaged.
async fn restarted_server() -> (Game, Panel) {
    let game = Game::start().await;
    let file = File::create(game.dir().join("logs/2024-06-17-1.log.gz")).unwrap();
    GzEncoder::new(file, Compression::fast()).write_all(OLD_LOG.as_bytes()).unwrap();
    std::fs::write(game.dir().join("logs/2024-06-18-1.log.gz"), "this is not gzip").unwrap();
    let panel = Panel::beside(&game).await;
    (game, panel)
}

#[tokio::test]
async fn the_route_finds_a_crash_in_a_rotated_log() {
    let (_game, panel) = restarted_server().await;
    let found = panel.admin().get("/api/logs/search?q=of+memory&around=1").await.json();
    let entry = |time, thread, kind, text| json!({ "time": time, "thread": thread, "kind": kind, "text": text });
    let expected = json!({
        "date": "2024-06-17",
        "file": "2024-06-17-1.log.gz",
        "entry": entry("23:59:00", "Server thread", "error", "Out of §cmemory§r\n\tat a.Tick.run"),
        "before": [entry("23:58:01", "Async Chat Thread - #3", "info", "[Owner] Alex » <b>hi")],
        "after": [],
    });
    assert_eq!(found["matches"], json!([expected]));
    assert_contains(found["warnings"].to_string(), "2024-06-18-1.log.gz is damaged");

    let later = panel.admin().get("/api/logs/search?q=of+memory&from=2024-06-18").await.json();
    assert_eq!(later["matches"], json!([]));
    let refusal = panel.admin().get("/api/logs/search?to=yesterday").await.error(400, "invalid");
    assert_contains(refusal, "Write it like 2026-03-31.");
}

#[tokio::test]
async fn only_an_admin_sees_or_finds_an_address_in_an_old_log() {
    let (_game, panel) = restarted_server().await;
    let moderator = panel.account("moderator").await;
    let by_address = "/api/logs/search?q=203.0.113";
    assert_contains(panel.admin().get(by_address).await.text, "Alex[/203.0.113.7:5123]");
    assert_eq!(moderator.get(by_address).await.json()["matches"], json!([]));
    for path in ["/api/logs/search?q=logged", "/console/logs?q=logged", "/console?q=logged"] {
        let text = moderator.get(path).await.text;
        assert_contains(&text, "Alex[/(address)] logged in");
        assert!(!text.contains("203.0.113") && !text.contains("198.51.100"), "{path}");
    }
    assert_eq!(panel.account("viewer").await.get("/console/logs").await.status, 403);
}

#[tokio::test]
async fn the_tool_gives_old_matches_under_their_day() {
    let (_game, panel) = restarted_server().await;
    let agent = Agent::with_token(&panel, json!({ "role": "observer" })).await;
    let read =
        async |arguments: Value| text(&agent.content("read_console", arguments).await.unwrap()[0]);
    assert_eq!(
        read(json!({ "show": "chat", "to": "2024-06-17", "around": 1 })).await,
        "--- 2024-06-17 (2024-06-17-1.log.gz) ---\n  \
         [23:58:00 info] Alex[/(address)] logged in\n\
         [23:58:01 info] [Owner] Alex » <b>hi\n  \
         [23:59:00 error] Out of memory\n\tat a.Tick.run"
    );
    let nothing = read(json!({ "query": "113.7" })).await;
    assert!(nothing.starts_with("No line matches.\nNote: 2024-06-18-1.log.gz is"), "{nothing}");
}

#[tokio::test]
async fn a_search_on_the_console_page_shows_earlier_matches_as_text() {
    let (_game, panel) = restarted_server().await;
    let page = panel.admin().get("/console?show=chat").await.text;
    assert_contains(&page, "[Owner] Alex » &lt;b&gt;hi");
    assert_contains(&page, "href=\"/console/logs?q=&amp;show=chat\"");
    assert_contains(
        panel.admin().get("/console/logs?q=memory").await.text,
        "class=\"mc-c\">memory",
    );
}

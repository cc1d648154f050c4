//! The console's streams.

use std::fs;

use reqwest::{Method, Response};
use serde_json::Value;
use tokio::time::timeout;

use crate::support::game::Game;
use crate::support::http::Client;
use crate::support::panel::{Panel, after};
use crate::support::{DEADLINE, assert_contains, real_data};

struct Stream {
    response: Response,
    last_id: String,
}

impl Stream {
    async fn open(client: &Client) -> Self {
        let response = client.request(Method::GET, "/api/console/stream").send().await.unwrap();
        Self { response, last_id: String::new() }
    }

    /// The lines of the next events, up to the event that holds `wanted`.
    async fn until(&mut self, wanted: &str) -> Vec<Value> {
        let mut text = Vec::new();
        while !(String::from_utf8_lossy(&text).contains(wanted) && text.ends_with(b"\n\n")) {
            text.extend(timeout(DEADLINE, self.response.chunk()).await.unwrap().unwrap().unwrap());
        }
        let mut lines = Vec::new();
        for event in
            String::from_utf8(text).unwrap().split("\n\n").filter(|it| it.starts_with("id:"))
        {
            self.last_id = after(event, "id:").unwrap().to_owned();
            let batch: Value = serde_json::from_str(after(event, "data:").unwrap()).unwrap();
            lines.extend(batch["lines"].as_array().unwrap().iter().cloned());
        }
        lines
    }
}

fn brief(lines: &[Value]) -> Vec<String> {
    let brief =
        |line: &Value| ["kind", "source", "text"].map(|key| line[key].as_str().unwrap()).join("|");
    lines.iter().map(brief).collect()
}

#[tokio::test]
async fn the_log_and_commands_are_merged_and_a_reader_can_resume() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let mut stream = Stream::open(&panel.admin()).await;
    stream.until("Done").await;

    game.log("<Alex> §ahi");
    assert_eq!(brief(&stream.until("Alex").await), ["info|Server thread|<Alex> §ahi"]);

    panel.command("/op Bo").await.json();
    let mut resumed = Stream::open(&panel.admin().header("last-event-id", &stream.last_id)).await;
    assert_eq!(
        brief(&resumed.until("Made").await),
        ["command|admin|op Bo", "reply||Made Bo a server operator"]
    );
}

#[tokio::test]
async fn markup_in_the_log_stays_text_and_colour_codes_become_classes() {
    let game = Game::start().await;
    game.log("<Bo> §c§l<img src=x onerror=alert(1)>\"</script>");
    let page = Panel::beside(&game).await.admin().get("/console").await.text;
    assert_contains(&page, "class=\"mc-c bold\">&lt;img src=x onerror=alert(1)&gt;");
    assert!(!page.contains("<img"));
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn every_entry_of_real_logs_gets_its_time_and_thread() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let mut stream = Stream::open(&panel.admin()).await;
    stream.until("Done").await;

    let files = fs::read_dir(real_data("logs")).unwrap().map(|entry| entry.unwrap().path());
    let logs: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|it| it == "log")).collect();
    assert_eq!(logs.len(), 7);
    for path in logs {
        let text = fs::read_to_string(&path).unwrap() + "\nthe very end\n";
        fs::write(game.dir().join("logs/next"), &text).unwrap();
        fs::rename(game.dir().join("logs/next"), game.dir().join("logs/latest.log")).unwrap();

        let lines = stream.until("the very end").await;
        let with_thread =
            lines.iter().filter(|line| line["time"] != "" && line["source"] != "").count();
        let is_entry =
            |line: &&str| line.starts_with('[') && line[1..].starts_with(char::is_numeric);
        assert_eq!(with_thread, text.lines().filter(is_entry).count(), "{path:?}");
    }
}

#[tokio::test]
async fn a_search_finds_what_spam_has_pushed_out_and_a_filtered_stream_passes_only_its_kind() {
    let game = Game::start().await;
    game.crash_amid_spam();
    let panel = Panel::beside(&game).await;
    let found = async |query: &str| {
        let answer = panel.admin().get(&format!("/api/console/search?{query}")).await.json();
        brief(answer["lines"].as_array().unwrap())
    };
    assert!(found("").await.iter().all(|line| line.contains("spam")));
    let crash = [
        "error|Server thread|Encountered an unexpected exception\njava.lang.OutOfMemoryError\n\tat a.Tick.run",
    ];
    assert_eq!(found("show=errors").await, crash);
    assert_eq!(found("q=outofmemory").await, crash);

    let response = panel.admin().request(Method::GET, "/api/console/stream?show=chat").send().await;
    let mut chat = Stream { response: response.unwrap(), last_id: String::new() };
    game.log("Bo joined the game");
    game.log("<Bo> hello");
    assert_eq!(brief(&chat.until("hello").await), ["info|Server thread|<Bo> hello"]);
}

#[tokio::test]
async fn commands_players_and_items_are_completed() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    for (typed, line, candidates) in [
        ("/whi", "/whitelist ", 0),
        ("sav", "save-", 3),
        ("give+a", "give Alex ", 0),
        ("give+Alex+diamond_sw", "give Alex diamond_sword ", 0),
        ("give+Alex+computercraft:turtle", "give Alex computercraft:turtle_", 2),
    ] {
        let found = panel.admin().get(&format!("/api/console/completions?line={typed}")).await;
        assert_eq!(
            (&*found.field("line"), found.json()["candidates"].as_array().unwrap().len()),
            (line, candidates)
        );
    }
}

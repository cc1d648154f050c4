//! What a paired computer, and so any player near it, can reach.

use std::sync::Arc;

use axum::response::Html;
use axum::routing::get;
use parking_lot::Mutex;
use serde_json::json;

use crate::support::craftos::{Computer, Kind};
use crate::support::http::Client;
use crate::support::panel::{Launch, PASSWORD, Panel, after};
use crate::support::{assert_contains, eventually};

#[tokio::test]
async fn a_computer_opens_only_what_it_is_granted() {
    let panel = Panel::alone().await;
    let (_, nothing) = panel.pair(json!({})).await;
    let (_, browser) = panel.pair(json!({ "sessions": ["browser1"] })).await;
    assert_eq!(nothing.get("/api/sessions").await.json()["sessions"], json!([]));
    for route in ["session", "screen"] {
        for (computer, name) in
            [(&nothing, "dev1"), (&nothing, "browser1"), (&browser, "dev1"), (&browser, "browser2")]
        {
            assert_eq!(computer.socket(&format!("/{route}/{name}")).await.unwrap_err(), 403);
        }
    }
    assert_eq!(panel.tmux(&["list-sessions"]), "");
    assert_eq!(
        panel.audit().await.pop().unwrap(),
        "computer 2 (Lab) api terminal.open browser2: denied"
    );
}

#[tokio::test]
async fn the_panel_drops_a_watchers_input_and_size_whatever_its_client_does() {
    let panel = Panel::alone().await;
    let mut typist = panel.admin().ttyd("dev1", 80, 24).await;
    let (_, watcher) = panel.pair(json!({ "watch": ["dev1"] })).await;

    let mut bytes = watcher.ttyd("dev1", 200, 10).await;
    bytes.send("0seen=ttyd\r").await;
    bytes.sent_so_far().await;
    let mut frames = watcher.socket("/screen/dev1").await.unwrap();
    frames.send(r#"{"type":"view","encoding":"blit","columns":200,"rows":10,"main":true}"#).await;
    frames.send(r#"{"type":"text","text":"seen=screen\r"}"#).await;
    frames.sent_so_far().await;
    eventually(async || panel.tmux(&["list-clients"]).lines().count(), |clients| *clients == 3)
        .await;

    assert_eq!(typist.ask_shell("echo ${seen-nothing} $(stty size)").await, "nothing 24 80");
    bytes.output_until("nothing 24 80").await;

    drop(typist);
    eventually(async || panel.tmux(&["list-clients"]).lines().count(), |clients| *clients == 2)
        .await;
    bytes.send(r#"1{"columns":2,"rows":1}"#).await;
    bytes.sent_so_far().await;
    assert_eq!(panel.size_of("dev1"), "80x24");
}

#[tokio::test]
async fn changed_and_revoked_grants_take_effect_on_a_running_computer() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    let set_grants = async |grants| {
        assert_eq!(panel.admin().put("/api/computers/1/grants", grants).await.status, 204)
    };

    set_grants(json!({ "watch": ["dev1"] })).await;
    computer.shows("(watching)").await;
    set_grants(json!({})).await;
    computer.shows("No terminal granted").await;
    set_grants(json!({ "sessions": ["dev1"] })).await;
    computer.shows("1 dev1").await;
    computer.press("enter");
    computer.shows("$\n").await;

    assert_eq!(panel.admin().delete("/api/computers/1").await.status, 204);
    assert!(!computer.shows("no longer paired").await.contains('$'));
    eventually(async || panel.tmux(&["list-clients"]), String::is_empty).await;

    computer.enter("blockdeck pair").await;
    computer.enter(&panel.pairing_code(json!({ "sessions": ["dev1"] })).await).await;
    computer.shows("F12 Esc").await;
}

#[tokio::test]
async fn the_bridge_has_only_the_routes_that_computers_need() {
    let panel = Launch::new().flag("--bridge-bind", "127.0.0.1:0").start().await;
    let url = after(&panel.banner, "Bridge ").unwrap();
    let admin = Client::anonymous(url).basic("admin", PASSWORD);
    for path in ["/", "/api/status", "/api/command", "/api/pairing-codes", "/mcp"] {
        admin.get(path).await.error(404, "not_found");
    }
    assert_eq!(admin.ttyd("dev1", 80, 24).await.ask_shell("echo hi").await, "hi");

    let page = panel.admin().get("/terminals").await.text;
    assert_contains(&page, &format!("wget run {url}/api/setup?code="));
    assert_contains(
        &page,
        &format!(
            "host = \"127.0.0.1\"\nport = {}\naction = \"allow\"",
            url.rsplit(':').next().unwrap()
        ),
    );
}

#[tokio::test]
#[cfg_attr(not(has_programs), ignore = "needs vim, htop and lynx; use scripts/test")]
async fn a_browser_terminal_leads_to_no_shell_and_no_file() {
    let panel = Panel::alone().await;
    let computer =
        Computer::paired(Kind::Advanced, &panel, json!({ "sessions": ["browser1"] })).await;
    computer.press("enter");
    computer.shows("Minecraft Wiki").await;
    let go_to = async |address: &str| {
        computer
            .shows_that("term", |text| !text.contains("not allowed") && !text.contains("disabled"))
            .await;
        computer.press("g");
        computer.shows("URL to open").await;
        computer.enter(address).await;
    };

    computer.type_text("!").await;
    computer.shows("Spawning is currently disabled").await;
    for address in ["file:///etc/passwd", "lynxexec:/bin/sh"] {
        go_to(address).await;
        computer.shows("not allowed").await;
    }

    // lynx's own restrictions do not cover a form that uploads a file.
    let uploads = Arc::new(Mutex::new(Vec::new()));
    let received = uploads.clone();
    let form = r#"<a href=/>Top</a><form method=post enctype=multipart/form-data>
        <input type=file name=f><input type=submit value=Upload></form>"#;
    let upload = async move |body: String| received.lock().push(body);
    let site = axum::Router::new().route("/", get(Html(form)).post(upload));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    go_to(&format!("http://{}/", listener.local_addr().unwrap())).await;
    tokio::spawn(axum::serve(listener, site).into_future());
    computer.shows("Upload").await;
    computer.press("down");
    computer.enter("/etc/passwd").await;
    computer.press("enter");
    let uploads = eventually(async || uploads.lock().clone(), |uploads| !uploads.is_empty()).await;
    assert!(uploads[0].contains("/etc/passwd") && !uploads[0].contains("root:"), "{uploads:?}");

    // Quitting, or Ctrl+C, starts lynx again rather than a shell.
    computer.press("leftCtrl c");
    computer.shows("Minecraft Wiki").await;
}

#[tokio::test]
async fn a_computer_cannot_flood_the_audit_log() {
    let panel = Panel::alone().await;
    let (_, computer) = panel.pair(json!({})).await;
    let started = std::time::Instant::now();
    for _ in 0..400 {
        computer.post("/api/command", json!({ "command": "op Bo" })).await.error(403, "forbidden");
    }
    let entries =
        panel.admin().get("/api/audit").await.json()["entries"][0]["id"].as_u64().unwrap();
    assert!((200..=205 + started.elapsed().as_secs()).contains(&entries), "{entries}");
}

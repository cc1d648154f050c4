//! A page under load, the memory that this takes, and what the browser is sent.

use axum::Router;
use axum::body::Bytes;
use axum::response::Html;
use axum::routing::get;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio::process::Command;
use tokio::task::JoinHandle;

use crate::report::{Report, Target, mebibytes, median};
use crate::support::game::Game;
use crate::support::http::Client;
use crate::support::panel::{Panel, after};

/// The panel also checks the login and renders the page, so it is slower than a bare handler.
const LEAST_SHARE_OF_BARE_HANDLER: f64 = 0.04;

const MAX_IDLE_MIB: f64 = 40.0;
const MAX_SCRIPT_KIB: f64 = 300.0;

pub async fn under_load(report: &mut Report) {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let admin = panel.admin();
    let page = admin.get("/items").await.text;
    assert_eq!(page.matches("name=\"item\"").count(), 100);
    let idle = mebibytes(&panel, "VmRSS");

    let (url, server) = serve_bare(page.clone().into()).await;
    let bare = Client { url, ..admin.clone() };
    assert!(bare.get("/items").await.text == page);
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    // The two take turns, so that a change in the machine's load affects both.
    for _ in 0..5 {
        theirs.push(pages_a_second(&bare).await);
        ours.push(pages_a_second(&admin).await);
    }
    let loaded = mebibytes(&panel, "VmRSS");
    server.abort();

    report.row(
        "A page of 100 items, signed in, 16 connections",
        "a second",
        median(ours),
        ("a bare axum handler with the same bytes", median(theirs)),
        Target::AtLeast(LEAST_SHARE_OF_BARE_HANDLER),
    );
    report.absolute("Resident memory, idle after a login", "MiB", idle, Some(MAX_IDLE_MIB));
    report.absolute("Resident memory, after that load", "MiB", loaded, None);
    let script = script_kibibytes(&admin, &page).await;
    report.absolute("Script and wasm, gzipped", "KiB", script, Some(MAX_SCRIPT_KIB));
}

/// Serves `page` at `/items` with no other work, and returns the server's address and task.
async fn serve_bare(page: Bytes) -> (String, JoinHandle<()>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let listener = listener.tap_io(|stream| stream.set_nodelay(true).unwrap());
    let router = Router::new().route("/items", get(move || async move { Html(page) }));
    (url, tokio::spawn(async move { axum::serve(listener, router).await.unwrap() }))
}

async fn pages_a_second(client: &Client) -> f64 {
    let login = format!("Authorization: {}", client.headers["authorization"].to_str().unwrap());
    let wrk = Command::new("wrk")
        .args(["-t1", "-c16", "-d3s", "-H", &login, &format!("{}/items", client.url)])
        .output()
        .await;
    let summary = String::from_utf8(wrk.unwrap().stdout).unwrap();
    assert!(!summary.contains("Non-2xx") && !summary.contains("Socket errors"), "{summary}");
    after(&summary, "Requests/sec:").unwrap().parse().unwrap()
}

async fn script_kibibytes(admin: &Client, page: &str) -> f64 {
    let folder = page.split('"').find_map(|it| it.strip_suffix("/boot.js")).unwrap();
    let mut bytes = 0;
    for file in ["boot.js", "app.js", "app_bg.wasm"] {
        let request = admin.request(reqwest::Method::GET, &format!("{folder}/{file}"));
        let response = request.header("accept-encoding", "gzip").send().await.unwrap();
        assert!(response.headers()["cache-control"].to_str().unwrap().contains("immutable"));
        bytes += response.bytes().await.unwrap().len();
    }
    bytes as f64 / 1024.0
}

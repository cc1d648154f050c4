//! A page under load, the memory that this takes, and what the browser is sent.

use tokio::process::Command;

use crate::report::{Report, Target, mebibytes};
use crate::support::game::Game;
use crate::support::panel::{Panel, after};

/// A bare Next.js 16 page of 100 rows, as measured once on 2 cores.
const NEXT: &str = "Next.js 16 (stated)";
const NEXT_PAGES_A_SECOND: f64 = 184.0;
const NEXT_IDLE_MIB: f64 = 86.0;
const NEXT_LOADED_MIB: f64 = 228.0;
const NEXT_SCRIPT_KIB: f64 = 133.0;

pub async fn under_load(report: &mut Report) {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let admin = panel.admin();
    let page = admin.get("/items").await.text;
    assert_eq!(page.matches("name=\"item\"").count(), 100);
    let idle = mebibytes(&panel, "VmRSS");

    let login = format!("Authorization: {}", admin.headers["authorization"].to_str().unwrap());
    let wrk = Command::new("wrk")
        .args(["-t1", "-c16", "-d10s", "-H", &login, &format!("{}/items", panel.url)])
        .output()
        .await;
    let summary = String::from_utf8(wrk.unwrap().stdout).unwrap();
    assert!(!summary.contains("Non-2xx") && !summary.contains("Socket errors"), "{summary}");
    let rate = after(&summary, "Requests/sec:").unwrap().parse().unwrap();
    report.row(
        "A page of 100 items, signed in, 16 connections",
        "a second",
        rate,
        (NEXT, NEXT_PAGES_A_SECOND),
        Target::AtLeast(10.0),
    );
    report.row(
        "Resident memory, idle after a login",
        "MiB",
        idle,
        (NEXT, NEXT_IDLE_MIB),
        Target::AtMost(28.0 / NEXT_IDLE_MIB),
    );
    let loaded = mebibytes(&panel, "VmRSS");
    report.row(
        "Resident memory, after that load",
        "MiB",
        loaded,
        (NEXT, NEXT_LOADED_MIB),
        Target::AtMost(57.0 / NEXT_LOADED_MIB),
    );

    let folder = page.split('"').find_map(|it| it.strip_suffix("/boot.js")).unwrap();
    let mut bytes = 0;
    for file in ["boot.js", "app.js", "app_bg.wasm"] {
        let request = admin.request(reqwest::Method::GET, &format!("{folder}/{file}"));
        let response = request.header("accept-encoding", "gzip").send().await.unwrap();
        assert!(response.headers()["cache-control"].to_str().unwrap().contains("immutable"));
        bytes += response.bytes().await.unwrap().len();
    }
    report.row(
        "Script and wasm, gzipped",
        "KiB",
        bytes as f64 / 1024.0,
        (NEXT, NEXT_SCRIPT_KIB),
        Target::AtMost(2.0),
    );
}

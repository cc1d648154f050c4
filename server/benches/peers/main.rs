//! Measures the `dist` binary beside its peers, and prints the tables of `docs/performance.md`.

#![allow(clippy::unwrap_used, reason = "a panic is the report")]

mod growth;
mod libraries;
mod live;
mod pages;
mod report;
mod terminals;
mod worlds;

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/e2e"]
mod e2e {
    pub mod support;
}

use std::process::ExitCode;

use self::e2e::support;
use self::report::Report;

#[tokio::main]
async fn main() -> ExitCode {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let wants = |row: &str| chosen.is_empty() || chosen.iter().any(|it| it == row);
    let mut report = Report::new();
    if wants("decode") {
        libraries::decode(&mut report);
    }
    if wants("commands") {
        libraries::commands(&mut report).await;
    }
    if wants("live") {
        live::beside_saves(&mut report).await;
    }
    if wants("terminals") {
        terminals::beside_ttyd(&mut report).await;
    }
    if wants("pages") {
        pages::under_load(&mut report).await;
    }
    if wants("stalls") {
        terminals::during_large_reads(&mut report).await;
    }
    if wants("growth") {
        growth::tenfold(&mut report).await;
    }
    if wants("map") {
        worlds::map(&mut report).await;
        worlds::search(&mut report).await;
    }
    if wants("backups") {
        worlds::backups(&mut report).await;
    }
    if wants("regions") {
        worlds::many_regions(&mut report).await;
    }
    report.verdict()
}

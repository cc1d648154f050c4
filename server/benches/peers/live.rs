//! Live reads and edits, on a simulated game whose ticks take 20 ms and whose saves take 1 s.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::report::{Report, Target, median, millis};
use crate::support::agent::Agent;
use crate::support::blocks::{cube, with};
use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::workloads::{
    TERRAIN, busy_redstone_area, fifty_edits_and_undos, place_full_chest, redstone_watch,
};

/// How the game has fared during some work.
#[derive(Clone, Copy)]
struct Strain {
    seconds: f64,
    ticks_per_second: f64,
    longest_delay: Duration,
    saves: usize,
}

async fn strain<T>(game: &Game, work: impl Future<Output = T>) -> (T, Strain) {
    game.state().stats.longest_tick_delay = Duration::ZERO;
    let (before, began) = (game.state().stats.clone(), Instant::now());
    let result = work.await;
    let (after, seconds) = (game.state().stats.clone(), began.elapsed().as_secs_f64());
    let ticks_per_second = (after.ticks - before.ticks) as f64 / seconds;
    let saves = after.flushes - before.flushes;
    (result, Strain { seconds, ticks_per_second, longest_delay: after.longest_tick_delay, saves })
}

pub async fn beside_saves(report: &mut Report) {
    if report.real_server("Live reads and edits").is_none() {
        return;
    }
    let reads = cubes(report).await;

    let (game, _history) = busy_redstone_area().await;
    let panel = Panel::beside(&game).await;
    let watch = async |arguments| panel.admin().post("/api/blocks/watch", arguments).await.json();
    let missed = |watched: Value| watched["missed_ticks"].as_array().map_or(0, Vec::len) as f64;
    let ((), idle) = strain(&game, tokio::time::sleep(Duration::from_secs(5))).await;
    let (watched, watching) = strain(&game, watch(redstone_watch(200))).await;
    report.absolute("Ticks missed in a watch of 200", "ticks", missed(watched), Some(0.0));
    let (_, stepping) =
        strain(&game, watch(with(redstone_watch(100), json!({ "source": "stepping" })))).await;
    report.row(
        "Stepping 100 ticks",
        "s",
        stepping.seconds,
        ("the ticks alone", 100.0 / idle.ticks_per_second),
        Target::AtMost(3.0),
    );

    let game = Game::on_flat_world().await;
    place_full_chest(&game);
    let panel = Panel::beside(&game).await;
    let ((), editing) = strain(&game, fifty_edits_and_undos(&Agent::builder(&panel).await)).await;
    report.absolute("50 edits and their undos", "s", editing.seconds, Some(60.0));

    let all = [reads, watching, stepping, editing];
    report.absolute(
        "Saves during all of that",
        "saves",
        all.iter().map(|it| it.saves).sum::<usize>() as f64,
        Some(1.0),
    );
    let slowest = all.iter().map(|it| it.ticks_per_second).fold(f64::MAX, f64::min);
    report.row(
        "The game's lowest tick rate meanwhile",
        "a second",
        slowest,
        ("left alone", idle.ticks_per_second),
        Target::AtLeast(0.98),
    );
    let longest = all.iter().map(|it| it.longest_delay).max().unwrap();
    report.absolute(
        "The longest that a command delayed a tick",
        "ms",
        longest.as_secs_f64() * 1000.0,
        None,
    );
}

async fn cubes(report: &mut Report) -> Strain {
    let game = Game::on_survival_world().await;
    game.keep_loaded(TERRAIN.map(|[x, _, z]| (x >> 4, z >> 4)));
    let panel = Panel::beside(&game).await;
    let read = async |corner, source: &str| {
        let arguments = with(cube(corner), json!({ "source": source }));
        millis(async { panel.admin().post("/api/blocks", arguments).await.json() }).await
    };
    let live_reads = async {
        let mut times = Vec::new();
        for corner in TERRAIN.repeat(33) {
            times.push(read(corner, "live").await);
        }
        median(times)
    };
    let (live, strain) = strain(&game, live_reads).await;
    report.row(
        "Reading a cube of 16 blocks live",
        "ms",
        live,
        ("after a save", read(TERRAIN[0], "saved").await),
        Target::AtMost(0.1),
    );
    strain
}

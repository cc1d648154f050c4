//! The same work at its usual size and at ten times that, each on a panel of its own.

use std::fs;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::report::{Report, Target, mebibytes, median, millis};
use crate::support::game::Game;
use crate::support::panel::Panel;

/// Tenfold, and half again for noise.
const MOST_GROWTH: f64 = 15.0;

/// The time that the work takes, and the panel's peak memory meanwhile.
type Cost = (f64, f64);

async fn cost(panel: &Panel, rounds: usize, mut work: impl AsyncFnMut()) -> Cost {
    // The first login's Argon2 is no part of the work. Writing 5 resets the peak.
    panel.admin().get("/api/status").await.json();
    fs::write(format!("/proc/{}/clear_refs", panel.pid()), "5").unwrap();
    let mut times = Vec::new();
    for _ in 0..rounds {
        times.push(millis(work()).await);
    }
    (median(times), mebibytes(panel, "VmHWM"))
}

async fn cost_of_get(panel: &Panel, path: &str) -> Cost {
    cost(panel, 7, async || assert_eq!(panel.admin().get(path).await.status, 200)).await
}

async fn compare(
    report: &mut Report,
    work: &str,
    size: usize,
    measure: impl AsyncFn(usize) -> Cost,
) {
    // A shared machine has slow spells, so the sizes take turns, and the middle ratio counts.
    let mut turns = Vec::new();
    for _ in 0..5 {
        turns.push((measure(size / 10).await, measure(size).await));
    }
    turns.sort_by(|(a, large_a), (b, large_b)| (large_a.0 / a.0).total_cmp(&(large_b.0 / b.0)));
    let (usual, large) = turns[turns.len() / 2];
    report.row(work, "ms", large.0, ("a tenth", usual.0), Target::AtMost(MOST_GROWTH));
    report.row("… peak memory", "MiB", large.1, ("a tenth", usual.1), Target::AtMost(10.0));
}

pub async fn tenfold(report: &mut Report) {
    if report.real_server("Blocks read").is_some() {
        compare(report, "Reading 4,096,000 blocks as json", 4_096_000, blocks).await;
    }
    compare(report, "The Players page, with 10,000 known", 10_000, players).await;
    compare(report, "Searching 1,000,000 audit rows", 1_000_000, audit).await;
    compare(report, "Searching 1,000,000 log lines", 1_000_000, log).await;
    compare(report, "200 spectators, each sent 200 actions", 200, spectators).await;
    compare(report, "Playing 50,000 arena actions", 50_000, async |count| actions(count).await.0)
        .await;
    compare(report, "Seeking among 50,000 arena actions", 50_000, async |count| {
        actions(count).await.1
    })
    .await;
}

async fn blocks(volume: usize) -> Cost {
    let game = Game::on_real_world().await;
    game.state().settings.remove_delays();
    let panel = Panel::beside(&game).await;
    let area = json!({ "pos1": [-256, -64, 0], "pos2": [-1, -1, volume / (256 * 64) - 1], "source": "saved" });
    cost(&panel, 7, async || {
        assert_eq!(panel.admin().post("/api/blocks", area.clone()).await.status, 200)
    })
    .await
}

async fn players(count: usize) -> Cost {
    let game = Game::start().await;
    let player = |n| json!({ "name": format!("player{n}"), "uuid": format!("00000000-0000-4000-8000-{n:012}") });
    for list in ["usercache.json", "whitelist.json"] {
        fs::write(game.dir().join(list), (0..count).map(player).collect::<Value>().to_string())
            .unwrap();
    }
    cost_of_get(&Panel::beside(&game).await, "/players").await
}

async fn audit(rows: usize) -> Cost {
    let panel = Panel::alone().await;
    let fill = sqlx::query(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
         INSERT INTO audit (actor, door, action, detail) SELECT 'admin', 'api', 'command', 'say ' || i FROM n",
    );
    fill.bind(rows as i64).execute(&panel.database().await).await.unwrap();
    cost_of_get(&panel, "/api/audit?actor=nobody").await
}

async fn log(lines: usize) -> Cost {
    let game = Game::start().await;
    game.log(&"[12:34:56] [Server thread/INFO]: <Alex> a line of chat\n".repeat(lines));
    cost_of_get(&Panel::beside(&game).await, "/api/console/search?q=nowhere").await
}

async fn call(panel: &Panel, tool: &str, arguments: Value) {
    let call = json!({ "tool": tool, "arguments": arguments, "harness": "bench", "controller": "b".repeat(32) });
    panel.admin().post("/api/arena/calls", call).await.json();
}

async fn panel_with_run() -> Panel {
    let panel = Panel::alone().await;
    panel
        .admin()
        .post("/api/arena/runs", json!({ "seed": 1, "max_actions": 100_000 }))
        .await
        .json();
    call(&panel, "start", json!({ "model_name": "bench" })).await;
    panel
}

async fn spectators(count: usize) -> Cost {
    let panel = panel_with_run().await;
    let watch = async || {
        let admin = panel.admin();
        let sockets =
            join_all((0..count).map(|_| admin.socket("/api/arena/runs/run-1/socket"))).await;
        let follow = sockets.into_iter().map(async |socket| {
            let mut socket = socket.unwrap();
            while !socket.next().await.to_string().contains("\"number\":200,") {}
        });
        let play = async {
            for _ in 0..200 {
                call(&panel, "rotate_camera_left", json!({})).await;
            }
        };
        tokio::join!(join_all(follow), play);
    };
    cost(&panel, 1, watch).await
}

/// The cost of playing so many, and then of reading some from their middle.
async fn actions(count: usize) -> (Cost, Cost) {
    let panel = panel_with_run().await;
    let play = async || {
        for _ in 0..count / 1000 {
            call(&panel, "action_sequence", json!({ "actions": vec!["rotate_camera_left"; 1000] }))
                .await;
        }
    };
    let seek = format!("/api/arena/runs/run-1/actions?after={}&limit=100", count / 2);
    (cost(&panel, 1, play).await, cost_of_get(&panel, &seek).await)
}

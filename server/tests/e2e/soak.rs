//! Everything at once, while everything around it fails.
//!
//! `BLOCKDECK_SOAK_ROUNDS` makes it longer, and `BLOCKDECK_SOAK_SEED` picks other faults.

mod automation;
mod backups;
mod work;

use std::cell::Cell;
use std::fs;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use tokio::time::sleep;

use self::work::{Tally, Workers};
use crate::support::eventually;
use crate::support::game::Game;
use crate::support::panel::Panel;

#[derive(Debug, Clone, Copy)]
enum Fault {
    KillPanel,
    StopPanel,
    /// Every socket of the panel stalls.
    SuspendPanel,
    KillGame,
    StallGame,
    KillTmux,
    FullDisk,
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

impl Fault {
    async fn strike(self, panel: &mut Panel, game: &mut Game, length: Duration) {
        match self {
            Self::KillPanel | Self::StopPanel => {
                panel
                    .stop(if matches!(self, Self::KillPanel) {
                        Signal::SIGKILL
                    } else {
                        Signal::SIGTERM
                    })
                    .await;
                panel.resume().await;
            }
            Self::SuspendPanel => {
                kill(panel.pid(), Signal::SIGSTOP).unwrap();
                sleep(length).await;
                kill(panel.pid(), Signal::SIGCONT).unwrap();
            }
            Self::KillGame => {
                game.stop().await;
                sleep(length).await;
                game.resume().await;
            }
            Self::StallGame => {
                game.state().faults.read_delay = length / 4;
                sleep(length).await;
                game.state().faults.read_delay = Duration::ZERO;
            }
            Self::KillTmux => _ = panel.tmux(&["kill-server"]),
            Self::FullDisk => {
                panel.limit_file_size("0");
                sleep(length).await;
                panel.limit_file_size("unlimited");
            }
        }
    }
}

/// The panel's children, and its descriptors but for the database's, whose pool grows with use.
fn holdings(panel: &Panel) -> (Vec<String>, usize) {
    let entries =
        |folder| fs::read_dir(format!("/proc/{}/{folder}", panel.pid())).unwrap().flatten();
    let children: String = entries("task")
        .filter_map(|it| fs::read_to_string(it.path().join("children")).ok())
        .collect();
    let files = entries("fd").filter_map(|it| fs::read_link(it.path()).ok());
    let files = files.filter(|it| !it.to_string_lossy().contains("blockdeck.db"));
    (children.split_whitespace().map(String::from).collect(), files.count())
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /proc and prlimit")]
async fn nothing_is_lost_doubled_leaked_or_left_frozen() {
    let seed = setting("BLOCKDECK_SOAK_SEED", 1);
    let mut dice = StdRng::seed_from_u64(seed);
    let mut game = Game::on_flat_world().await;
    let mut panel = Panel::beside(&game).await;
    panel.admin().post("/api/arena/runs", json!({ "max_actions": 100_000 })).await.json();
    // No connection of a test's client stays open, and the link to the game is up by now.
    let (_, descriptors) = holdings(&panel);

    let (tally, is_over) = (Tally::default(), Cell::new(false));
    let workers = Workers { admin: panel.admin(), tally: &tally, is_over: &is_over };
    let havoc = async {
        use Fault::*;
        for _ in 0..setting("BLOCKDECK_SOAK_ROUNDS", 1) {
            // Restarts come first in a round, since they would hide what the other faults leak.
            let mut faults =
                [KillPanel, StopPanel, SuspendPanel, KillGame, StallGame, KillTmux, FullDisk];
            faults[..2].shuffle(&mut dice);
            faults[2..].shuffle(&mut dice);
            for fault in faults {
                println!("seed {seed}: {fault:?}");
                sleep(Duration::from_millis(dice.random_range(0..200))).await;
                fault
                    .strike(
                        &mut panel,
                        &mut game,
                        Duration::from_millis(dice.random_range(100..600)),
                    )
                    .await;
                let before = tally.successes();
                eventually(
                    async || tally.successes(),
                    |now| now.iter().zip(before).all(|(&now, then)| now > then),
                )
                .await;
            }
        }
        is_over.set(true);
    };
    tokio::join!(workers.run(), havoc);

    let at_rest = async || {
        let mut state = game.state();
        (state.clock.is_frozen, state.overworld().force_loaded.len(), holdings(&panel))
    };
    eventually(at_rest, |(is_frozen, loaded, (children, open))| {
        !is_frozen && *loaded == 0 && children.is_empty() && *open <= descriptors
    })
    .await;
    tally.check(&panel, &game).await;
    let verdict: String = sqlx::query_scalar("PRAGMA integrity_check")
        .fetch_one(&panel.database().await)
        .await
        .unwrap();
    assert_eq!(verdict, "ok");
}

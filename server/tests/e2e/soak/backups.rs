//! Backups, prunes and restores that are cut short.

use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use tokio::time::sleep;

use super::{Fault, setting};
use crate::support::eventually;
use crate::support::game::Game;
use crate::support::house::{self, blow_up, game_with_house, plot};
use crate::support::panel::Panel;

const FAULTS: [Fault; 3] = [Fault::KillPanel, Fault::KillGame, Fault::FullDisk];
const FAULT_LENGTH: Duration = Duration::from_millis(600);

/// Starts a job, and strikes while the game holds its reply to a command that contains `held`.
async fn interrupt(
    panel: &mut Panel,
    game: &mut Game,
    fault: Fault,
    (path, body, held): (&str, serde_json::Value, &'static str),
) {
    game.is_polled().await;
    game.state().commands.clear();
    game.state().faults.waits_on = Some(held);
    let job = panel.start_job(path, body).await;
    eventually(
        async || game.state().commands.iter().any(|it| it.contains(held)),
        |&is_held| is_held,
    )
    .await;
    game.state().faults.waits_on = None;
    if matches!(fault, Fault::FullDisk) {
        panel.limit_file_size("0");
        game.release();
        fault.strike(panel, game, FAULT_LENGTH).await;
    } else {
        fault.strike(panel, game, FAULT_LENGTH).await;
        game.release();
    }
    panel.ended_job(&job).await;
}

async fn assert_sound(panel: &Panel, game: &Game) {
    let at_rest = async || {
        let mut state = game.state();
        (state.is_saving, state.overworld().force_loaded.len())
    };
    eventually(at_rest, |it| *it == (true, 0)).await;
    let printed = panel.launch.run(&["world", "verify"]).await;
    assert!(printed.succeeded, "{printed:?}");
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs prlimit")]
async fn a_backup_or_a_prune_that_is_cut_short_leaves_the_others_whole_and_saving_on() {
    let (mut dice, mut game) =
        (StdRng::seed_from_u64(setting("BLOCKDECK_SOAK_SEED", 1)), game_with_house().await);
    game.state().settings.remove_delays();
    let mut panel = Panel::beside(&game).await;
    panel.back_up().await;
    for (round, fault) in (0..setting("BLOCKDECK_SOAK_ROUNDS", 1)).flat_map(|_| FAULTS).enumerate()
    {
        println!("{fault:?}");
        game.set([20, 1 + round as i32 % 300, 5], "gold_block");
        interrupt(&mut panel, &mut game, fault, ("/api/backups", json!({}), "save-all")).await;
        assert_sound(&panel, &game).await;

        game.set([21, 1 + round as i32 % 300, 5], "gold_block");
        let delete = panel
            .admin()
            .request(reqwest::Method::DELETE, &format!("/api/backups/{}", panel.back_up().await));
        let strike = async {
            sleep(Duration::from_millis(dice.random_range(0..30))).await;
            fault.strike(&mut panel, &mut game, FAULT_LENGTH).await;
        };
        _ = tokio::join!(delete.send(), strike);
        assert_sound(&panel, &game).await;
    }
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs prlimit")]
async fn a_restore_that_is_cut_short_is_continued_to_its_end() {
    let mut game = game_with_house().await;
    game.state().settings.remove_delays();
    let (mut panel, whole) = (Panel::beside(&game).await, house::state(&game));
    panel.back_up().await;
    for fault in (0..setting("BLOCKDECK_SOAK_ROUNDS", 1)).flat_map(|_| FAULTS) {
        println!("{fault:?}");
        blow_up(&game);
        interrupt(&mut panel, &mut game, fault, ("/api/backups/1/restore", plot(), "oak_planks"))
            .await;
        game.is_polled().await;
        let restore = panel.admin().get("/api/restores").await.json()["restores"][0].take();
        if restore["state"] != "done" {
            panel.run_job(&format!("/api/restores/{}/continue", restore["id"]), json!({})).await;
        }
        assert_eq!(house::state(&game), whole);
        assert_sound(&panel, &game).await;
    }
}

//! Schedules, alerts and a turtle's files, while everything around them fails.

use std::cell::Cell;
use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{Fault, setting};
use crate::computer_programs::digger;
use crate::schedules::commands;
use crate::support::eventually;
use crate::support::game::Game;
use crate::support::http::Client;
use crate::support::panel::Panel;
use crate::support::services::Service;

const FAULTS: [Fault; 4] = [Fault::KillPanel, Fault::StopPanel, Fault::KillGame, Fault::FullDisk];

/// Pushes files of one repeated letter, and gives how many arrived.
async fn push_files(admin: Client, is_over: &Cell<bool>) -> usize {
    let mut pushed = 0;
    for letter in ('a'..='z').cycle().take_while(|_| !is_over.get()) {
        let file = json!({ "computer": "Digger", "path": "data", "text": letter.to_string().repeat(150_000) });
        let answer =
            admin.request(reqwest::Method::POST, "/api/programs/push").json(&file).send().await;
        pushed += usize::from(answer.is_ok_and(|it| it.status() == 200));
        sleep(Duration::from_millis(200)).await;
    }
    pushed
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs prlimit")]
async fn no_run_is_doubled_no_failure_goes_untold_and_no_file_is_torn() {
    let mut dice = StdRng::seed_from_u64(setting("BLOCKDECK_SOAK_SEED", 1));
    let mut game = Game::start().await;
    let mut panel = Panel::beside(&game).await;
    let (service, turtle) =
        (Service::told_by(&panel, "webhook", &["schedule"]).await, digger(&panel).await);
    let (admin, is_over) = (panel.admin(), Cell::new(false));
    let havoc = async {
        let faults = (0..setting("BLOCKDECK_SOAK_ROUNDS", 1)).flat_map(|_| FAULTS);
        for (number, fault) in (1..).zip(faults) {
            // The second command is refused, so every run ends in an alert.
            let (said, mut plan) = (format!("say {number}"), commands(&[]));
            (plan["name"], plan["task"]["commands"]) =
                (json!(format!("<{number}>")), json!([said, "nonsense"]));
            panel.admin().post("/api/schedules", plan).await.json();
            panel.alter("UPDATE schedules SET next_at = unixepoch()").await;
            sleep(Duration::from_millis(dice.random_range(0..3500))).await;
            fault
                .strike(&mut panel, &mut game, Duration::from_millis(dice.random_range(100..1500)))
                .await;

            let is_told = |messages: &Vec<String>| {
                messages.iter().any(|it| it.contains(&format!("<{number}> has failed")))
            };
            eventually(async || service.received().messages.clone(), is_told).await;
            assert!(game.commands().iter().filter(|it| **it == said).count() <= 1, "{fault:?}");
            let file = turtle.file("data").unwrap_or_else(|| "-".repeat(150_000));
            assert!(file == file[..1].repeat(150_000), "{fault:?} has torn the file");
            assert_eq!(panel.admin().delete(&format!("/api/schedules/{number}")).await.status, 204);
        }
        is_over.set(true);
    };
    assert!(tokio::join!(push_files(admin, &is_over), havoc).0 > 0);
    let waiting =
        async || panel.admin().get("/api/alerts").await.json()["destinations"][0]["waiting"].take();
    eventually(waiting, |waiting: &Value| *waiting == 0).await;
}

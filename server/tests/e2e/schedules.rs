//! Schedules.

use jiff::Timestamp;
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::clock::Clock;
use crate::support::game::Game;
use crate::support::http::Client;
use crate::support::panel::{PASSWORD, Panel};
use crate::support::services::Service;
use crate::support::{assert_contains, eventually, with};

/// A plan that does not come due by itself during a test.
pub fn plan(task: Value) -> Value {
    json!({ "name": "Test", "cron": "0 0 29 2 *", "zone": "UTC", "task": task, "restarts_itself": true })
}

pub fn commands(commands: &[&str]) -> Value {
    plan(json!({ "kind": "commands", "commands": commands }))
}

async fn create(maker: &Client, plan: Value) -> Value {
    maker.post("/api/schedules", plan).await.json()
}

async fn histories(panel: &Panel) -> Vec<Vec<Value>> {
    let list = panel.admin().get("/api/schedules").await.json();
    list["schedules"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["history"].as_array().unwrap().clone())
        .collect()
}

/// Makes every schedule due, at a second at which none has run.
async fn make_due(panel: &Panel) {
    panel.alter("UPDATE schedules SET next_at = max(unixepoch(), (SELECT coalesce(max(due_at), 0) + 1 FROM schedule_runs))").await;
}

/// Waits until each schedule has ended so many runs, and gives the last of each as `state: detail`.
async fn last_runs(panel: &Panel, count: usize) -> Vec<String> {
    let has_ended = |runs: &Vec<Value>| runs.len() >= count && runs[0]["state"] != "running";
    let all = eventually(async || histories(panel).await, |all| all.iter().all(has_ended)).await;
    all.iter()
        .map(|runs| {
            format!(
                "{}: {}",
                runs[0]["state"].as_str().unwrap(),
                runs[0]["detail"].as_str().unwrap()
            )
        })
        .collect()
}

async fn next_run(panel: &Panel) -> String {
    moment(&panel.admin().get("/api/schedules").await.json()["schedules"][0]["next_runs"][0])
}

fn moment(seconds: &Value) -> String {
    Timestamp::from_second(seconds.as_i64().unwrap()).unwrap().to_string()
}

#[tokio::test]
#[cfg_attr(not(has_faketime), ignore = "needs faketime; use scripts/test")]
async fn a_nightly_schedule_runs_once_each_night_across_both_changes_of_the_clocks() {
    // The panel is there at each time at which a clock in Madrid could be taken to show 02:30.
    for (days, expected) in [
        (["03-27", "03-28", "03-29"], ["03-27T01:30", "03-28T01:00", "03-29T00:30"]),
        (["10-30", "10-31", "11-01"], ["10-30T00:30", "10-31T00:30", "11-01T01:30"]),
    ] {
        let game = Game::start().await;
        let (clock, panel) = Clock::of_panel_beside(&game).await;
        clock.set(&format!("2027-{}T00:00:00Z", days[0]));
        let nightly = with(
            commands(&["say good night"]),
            json!({ "cron": "30 2 * * *", "zone": "Europe/Madrid" }),
        );
        let expected = expected.map(|time| format!("2027-{time}:00Z"));
        let shown = create(&panel.admin(), nightly).await["next_runs"].take();
        assert_eq!(shown.as_array().unwrap().iter().map(moment).collect::<Vec<_>>(), expected);
        // This one shows when the panel has looked at the clock.
        create(&panel.admin(), with(commands(&["seed"]), json!({ "cron": "0,30 0,1 * * *" })))
            .await;

        for time in days.iter().flat_map(|day| {
            ["00:30", "01:00", "01:30"].map(|time| format!("2027-{day}T{time}:00Z"))
        }) {
            clock.set(&time);
            let is_over = |all: &Vec<Vec<Value>>| {
                all[1].first().is_some_and(|run| moment(&run["due_at"]) == time)
                    && all.iter().flatten().all(|run| run["state"] != "running")
            };
            eventually(async || histories(&panel).await, is_over).await;
        }
        let runs = histories(&panel).await.remove(0);
        assert_eq!(
            runs.iter().rev().map(|run| moment(&run["due_at"])).collect::<Vec<_>>(),
            expected
        );
        assert_eq!(game.commands().iter().filter(|it| *it == "say good night").count(), 3);
    }
}

#[tokio::test]
#[cfg_attr(not(has_faketime), ignore = "needs faketime; use scripts/test")]
async fn a_clock_that_is_set_back_does_not_repeat_a_run_even_after_a_change() {
    let game = Game::start().await;
    let (clock, panel) = Clock::of_panel_beside(&game).await;
    let nightly = with(commands(&["say good night"]), json!({ "cron": "0 4 * * *" }));
    clock.set("2027-01-01T03:00:00Z");
    create(&panel.admin(), nightly.clone()).await;
    clock.set("2027-01-01T04:00:00Z");
    last_runs(&panel, 1).await;

    clock.set("2027-01-01T03:00:00Z");
    panel.admin().put("/api/schedules/1", nightly).await.json();
    clock.set("2027-01-01T04:00:00Z");
    eventually(async || next_run(&panel).await, |next| next == "2027-01-02T04:00:00Z").await;
    game.is_polled().await;
    assert_eq!(game.commands(), ["say good night"]);
}

#[tokio::test]
async fn a_run_that_a_crash_cuts_short_is_reported_and_not_repeated() {
    let game = Game::start().await;
    let mut panel = Panel::beside(&game).await;
    create(&panel.admin(), commands(&["say once", "wait", "say never"])).await;
    make_due(&panel).await;
    eventually(async || game.commands(), |sent| sent.len() == 2).await;
    panel.stop(Signal::SIGKILL).await;
    game.release();
    panel.resume().await;
    assert_contains(&last_runs(&panel, 1).await[0], "failed: The panel stopped");
    assert_eq!(game.commands(), ["say once", "wait"]);
}

#[tokio::test]
async fn a_missed_run_is_reported_and_only_a_backup_is_made_late() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let service = Service::told_by(&panel, "ntfy", &["schedule"]).await;
    create(&panel.admin(), commands(&["say late"])).await;
    create(&panel.admin(), plan(json!({ "kind": "backup" }))).await;
    panel.alter("UPDATE schedules SET next_at = unixepoch() - 600").await;
    let runs = last_runs(&panel, 1).await;
    assert_eq!(
        runs,
        [
            "missed: The panel was not running, or could not write, so it missed 1 run.",
            "done: Made backup 1."
        ]
    );
    assert_contains(&service.messages(1).await[0], "The schedule Test was missed");
    assert!(!game.commands().contains(&"say late".to_owned()));
}

#[tokio::test]
async fn resuming_a_schedule_does_not_report_its_old_failure_again() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let service = Service::told_by(&panel, "ntfy", &["schedule"]).await;
    let incidents = async || panel.admin().get("/api/alerts").await.json()["incidents"].take();
    create(&panel.admin(), commands(&["wether clear"])).await;
    panel.alter("UPDATE schedules SET next_at = unixepoch() - 5").await;
    assert_contains(&service.messages(1).await[0], "The schedule Test has failed");
    panel.admin().put("/api/schedules/1/paused", json!({ "paused": true })).await;
    eventually(incidents, |open| *open == json!([])).await;
    panel.admin().put("/api/schedules/1/paused", json!({ "paused": false })).await;

    // This one shows when the panel has looked at the schedules again.
    create(&panel.admin(), with(commands(&["wether rain"]), json!({ "name": "Other" }))).await;
    panel.alter("UPDATE schedules SET next_at = unixepoch() WHERE id = 2").await;
    assert_contains(&service.messages(2).await[1], "The schedule Other has failed");
    assert_eq!(incidents().await.as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_schedule_has_the_rights_that_its_maker_has_now() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let account = json!({ "name": "sam", "role": "admin", "password": PASSWORD });
    let account = format!(
        "/api/accounts/{}",
        panel.admin().post("/api/accounts", account).await.json()["id"]
    );
    let sam = panel.anonymous().basic("sam", PASSWORD);
    create(&sam, commands(&["op Alex"])).await;
    create(&sam, plan(json!({ "kind": "broadcast", "message": "Hello @a" }))).await;

    panel.admin().put(&format!("{account}/role"), json!({ "role": "moderator" })).await;
    make_due(&panel).await;
    let runs = last_runs(&panel, 1).await;
    assert_eq!(
        runs,
        ["failed: This takes an admin's account; you are signed in as: moderator.", "done: "]
    );
    assert!(panel.audit().await.contains(&"sam timer command op Alex: denied".to_owned()));

    // A new account of the same name is someone else.
    panel.admin().delete(&account).await;
    panel.admin().post("/api/accounts", json!({ "name": "sam", "role": "admin" })).await.json();
    make_due(&panel).await;
    assert!(last_runs(&panel, 2).await.iter().all(|run| run.contains("is gone")));
    assert_eq!(game.commands(), ["say Hello ＠a"]);
}

#[tokio::test]
async fn a_refused_command_fails_the_run_and_the_rest_is_not_sent() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    create(&panel.admin(), commands(&[" /say first \r", "", "wether clear", "say never"])).await;
    make_due(&panel).await;
    assert_contains(
        &last_runs(&panel, 1).await[0],
        "failed: To `wether clear`, the game said: Unknown",
    );
    assert_eq!(game.commands(), ["say first", "wether clear"]);
}

#[tokio::test]
async fn conditions_go_by_who_is_and_has_been_online() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    for condition in ["empty", "played"] {
        create(&panel.admin(), with(commands(&["say hi"]), json!({ "condition": condition })))
            .await;
    }
    game.is_polled().await;
    make_due(&panel).await;
    assert_eq!(last_runs(&panel, 1).await, ["skipped: Someone was online.", "done: "]);

    game.state().leave("Alex");
    game.is_polled().await;
    panel.alter("UPDATE visits SET joined_at = joined_at - 900, last_seen = last_seen - 900").await;
    make_due(&panel).await;
    assert_eq!(
        last_runs(&panel, 2).await,
        ["done: ", "skipped: Nobody has played since its last run."]
    );
}

#[tokio::test]
async fn a_restart_counts_down_and_then_stops_the_server() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    create(&panel.admin(), plan(json!({ "kind": "restart", "countdown_seconds": 6 }))).await;
    make_due(&panel).await;
    assert_eq!(last_runs(&panel, 1).await, ["done: Stopping the server"]);
    assert_eq!(
        game.commands(),
        ["say The server restarts in 6 seconds.", "say The server restarts in 5 seconds.", "stop"]
    );
}

#[tokio::test]
async fn pausing_a_schedule_calls_its_countdown_off() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    create(&panel.admin(), plan(json!({ "kind": "restart", "countdown_seconds": 200 }))).await;
    make_due(&panel).await;
    eventually(async || game.commands(), |sent| !sent.is_empty()).await;
    panel.admin().put("/api/schedules/1/paused", json!({ "paused": true })).await;
    assert_contains(&last_runs(&panel, 1).await[0], "skipped: An admin paused");
    assert_eq!(game.commands()[1..], ["say The restart is called off."]);
}

#[tokio::test]
async fn a_plan_that_cannot_work_is_refused_with_its_field() {
    let panel = Panel::alone().await;
    let unconfirmed = json!({ "restarts_itself": false });
    for (plan, start) in [
        (
            with(plan(json!({ "kind": "restart", "countdown_seconds": 60 })), unconfirmed.clone()),
            "restarts_itself: This runs `stop`",
        ),
        (with(commands(&["save-all", "/minecraft:stop"]), unconfirmed), "restarts_itself: "),
        (commands(&[" "]), "commands: Give 1 to 20"),
        (with(commands(&["seed"]), json!({ "zone": "Mars/Olympus" })), "zone: "),
        (with(commands(&["seed"]), json!({ "cron": "0 0 31 2 *" })), "cron: No day"),
    ] {
        let refusal = panel.admin().post("/api/schedules", plan).await.error(400, "invalid");
        assert!(refusal.starts_with(start), "{refusal}");
    }
}

#[tokio::test]
#[cfg_attr(not(has_faketime), ignore = "needs faketime; use scripts/test")]
async fn a_clock_that_was_a_month_ahead_does_not_stop_the_schedules() {
    let game = Game::start().await;
    let (clock, panel) = Clock::of_panel_beside(&game).await;
    clock.set("2027-02-01T03:00:00Z");
    create(&panel.admin(), with(commands(&["seed"]), json!({ "cron": "0 4 * * *" }))).await;
    clock.set("2027-02-01T04:00:00Z");
    last_runs(&panel, 1).await;
    clock.set("2027-01-01T03:00:00Z");
    eventually(async || next_run(&panel).await, |next| next == "2027-01-01T04:00:00Z").await;
}

#[tokio::test]
async fn a_command_that_finds_nobody_does_not_fail_the_run() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    create(&panel.admin(), commands(&["kick Nobody", "say next"])).await;
    make_due(&panel).await;
    assert_eq!(last_runs(&panel, 1).await, ["done: "]);
}

#[tokio::test]
async fn pausing_a_schedule_keeps_the_rest_of_its_commands_back() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    create(&panel.admin(), commands(&["wait", "stop"])).await;
    make_due(&panel).await;
    eventually(async || game.commands(), |sent| !sent.is_empty()).await;
    panel.admin().put("/api/schedules/1/paused", json!({ "paused": true })).await;
    game.release();
    assert_contains(&last_runs(&panel, 1).await[0], "skipped: An admin paused");
    assert_eq!(game.commands(), ["wait"]);
}

#[tokio::test]
async fn an_admin_can_back_up_during_a_countdown() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    create(&panel.admin(), plan(json!({ "kind": "restart", "countdown_seconds": 200 }))).await;
    make_due(&panel).await;
    eventually(async || game.commands(), |sent| !sent.is_empty()).await;
    panel.back_up().await;
    assert_eq!(histories(&panel).await[0][0]["state"], "running");
}

#[tokio::test]
async fn a_run_that_falls_into_a_scheduled_restart_is_skipped() {
    let mut game = Game::start().await;
    let panel = Panel::beside(&game).await;
    create(&panel.admin(), commands(&["stop"])).await;
    make_due(&panel).await;
    last_runs(&panel, 1).await;
    game.stop().await;
    eventually(async || panel.status().await, |it| it["minecraft"]["connected"] == false).await;
    make_due(&panel).await;
    assert_eq!(last_runs(&panel, 2).await, ["skipped: The server was restarting."]);
}

#[tokio::test]
async fn a_zone_that_has_gone_missing_fails_the_run() {
    let panel = Panel::alone().await;
    create(&panel.admin(), commands(&["seed"])).await;
    panel.alter("UPDATE schedules SET plan = json_set(plan, '$.zone', 'Mars/Olympus')").await;
    make_due(&panel).await;
    assert!(last_runs(&panel, 1).await[0].starts_with("failed: "));
}

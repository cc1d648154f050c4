//! Following a circuit: by probe, by stepping, and from saves.

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::agent::Agent;
use crate::support::craftos::Computer;
use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually};

/// An observer that is on from 2 to 4 ticks after a block is placed at [1, 1, 1].
pub async fn game_with_pulse() -> Game {
    let game = Game::on_flat_world().await;
    game.set([2, 1, 1], "observer[facing=west]");
    game
}

/// The tick at which the game saw the trigger.
fn triggered_at(game: &Game) -> i64 {
    game.state().overworld().fired[0].tick - 2
}

fn watch(changes: Value) -> Value {
    let mut arguments =
        rmcp::model::object(json!({ "pos1": [0, 1, 0], "pos2": [3, 1, 3], "ticks": 8 }));
    arguments.extend(rmcp::model::object(changes));
    arguments.into()
}

/// The changes of a watch, with their ticks counted from when the game saw the trigger.
fn since_power(game: &Game, watched: &Value) -> Vec<String> {
    let lead = watched["start_tick"].as_i64().unwrap() - triggered_at(game);
    let line = |it: &Value| {
        format!(
            "{} {} {}",
            it["tick"].as_i64().unwrap() + lead,
            it["pos"],
            it["to"].as_str().unwrap()
        )
    };
    watched["changes"].as_array().unwrap().iter().map(line).collect()
}

const PULSE: [&str; 3] = [
    "0 [1,1,1] minecraft:redstone_block",
    "2 [2,1,1] minecraft:observer[powered=true]",
    "4 [2,1,1] minecraft:observer[powered=false]",
];

#[tokio::test]
async fn the_served_probe_reports_a_two_tick_pulse_at_the_right_ticks() {
    let game = game_with_pulse().await;
    let panel = Panel::beside(&game).await;
    let (_probe, builder) = (Computer::probe(&panel, &game).await, Agent::builder(&panel).await);
    let trigger = json!([["redstone_block", [1, 1, 1]]]);
    // A stall of this machine makes the game hurry through some ticks, which the watch then reports.
    let attempt = async || {
        game.set_without_updates([1, 1, 1], "air");
        game.state().overworld().fired.clear();
        builder.call("watch_blocks", watch(json!({ "trigger": trigger }))).await
    };
    let watched = eventually(attempt, |watched| watched["missed_ticks"].is_null()).await;
    assert_eq!(since_power(&game, &watched), PULSE);
    assert_contains(watched["note"].as_str().unwrap(), "Source: a probe");
    assert_eq!(game.flushes(), 0);

    let [_, note] = builder
        .get_blocks(json!({ "pos1": [2, 1, 1], "pos2": [2, 1, 1], "count": 3, "interval": 5 }))
        .await
        .unwrap();
    let ticks = crate::support::panel::after(&note, "each sample: ").unwrap().trim_end_matches('.');
    let ticks: Vec<u64> = ticks.split(", ").map(|it| it.parse().unwrap()).collect();
    assert!(ticks.len() == 3 && ticks.windows(2).all(|pair| pair[1] >= pair[0] + 5), "{ticks:?}");
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn the_probe_gives_what_the_saved_reader_gives_and_loads_no_chunk() {
    let game = Game::on_real_world().await;
    game.keep_loaded((-4..0).flat_map(|x| (7..10).map(move |z| (x, z))));
    let panel = Panel::beside(&game).await;
    let _probe = Computer::probe(&panel, &game).await;
    let read = async |mut arguments: Value, source: &str| {
        arguments["source"] = source.into();
        panel.admin().post("/api/blocks", arguments).await
    };
    for (format, entities) in [("json", true), ("grid", false)] {
        let redstone = json!({ "pos1": [-56, -61, 118], "pos2": [-2, -57, 148], "format": format, "include_entities": entities });
        let (live, saved) = (read(redstone.clone(), "auto").await, read(redstone, "saved").await);
        assert_eq!(
            [&live, &saved].map(|it| it.header("x-blockdeck-source")),
            ["probe", "saved-regions"]
        );
        assert!(live.text == saved.text && live.text.contains("comparator"));
        assert_eq!(
            live.header("x-blockdeck-note").contains("entities are from the saved regions"),
            entities
        );
    }

    let unloaded = json!({ "pos1": [100, -61, 100], "pos2": [100, -61, 100] });
    assert_contains(
        read(unloaded.clone(), "probe").await.error(422, "unknown_chunks"),
        "is not loaded",
    );
    assert_eq!(read(unloaded, "auto").await.header("x-blockdeck-source"), "live");
    read(json!({ "pos1": [9000, 0, 0], "pos2": [9000, 0, 0] }), "auto")
        .await
        .error(422, "unknown_chunks");
    assert_eq!(game.state().overworld().generated, 0);
}

#[tokio::test]
async fn only_a_computer_that_is_paired_as_a_probe_is_believed() {
    let panel = Panel::alone().await;
    assert_eq!(
        panel.pair(json!({ "sessions": ["dev1"] })).await.1.socket("/api/probe").await.unwrap_err(),
        403
    );
    assert!(panel.pair(json!({ "probe": true })).await.1.socket("/api/probe").await.is_ok());
}

#[tokio::test]
async fn stepping_sees_every_tick_and_leaves_the_game_as_it_was() {
    for was_frozen in [false, true] {
        let game = game_with_pulse().await;
        game.state().clock.is_frozen = was_frozen;
        let panel = Panel::beside(&game).await;
        let trigger = json!([["redstone_block", [1, 1, 1]]]);
        let watched = Agent::builder(&panel)
            .await
            .call("watch_blocks", watch(json!({ "trigger": trigger, "source": if was_frozen { "auto" } else { "stepping" } })))
            .await;
        assert_eq!(
            (since_power(&game, &watched), &watched["ticks"]),
            (PULSE.map(String::from).into(), &json!(8))
        );
        assert_eq!(watched["start_tick"], triggered_at(&game));
        assert_eq!(game.state().clock.is_frozen, was_frozen);
    }
}

#[tokio::test]
async fn stepping_takes_a_right_and_an_admin_must_ask_for_it() {
    let game = game_with_pulse().await;
    let panel = Panel::beside(&game).await;
    let observer = Agent::with_token(&panel, json!({ "role": "observer" })).await;
    assert_contains(
        observer.refusal("watch_blocks", watch(json!({ "source": "stepping" }))).await,
        "allowed to step",
    );
    let trigger = json!({ "trigger": [["redstone_block", [1, 1, 1]]] });
    assert_contains(observer.refusal("watch_blocks", watch(trigger)).await, "a builder's token");
    let watched = panel.admin().post("/api/blocks/watch", watch(json!({ "ticks": 14 }))).await;
    assert_contains(watched.field("note"), "Source: live");
    assert_eq!(game.commands(), [""; 0]);
}

#[tokio::test]
async fn a_watch_from_saves_takes_few_samples_and_says_what_it_misses() {
    let game = game_with_pulse().await;
    game.state().settings.flush_time /= 10;
    let panel = Panel::beside(&game).await;
    let watched = panel
        .admin()
        .post("/api/blocks/watch", watch(json!({ "ticks": 30, "source": "saved" })))
        .await;
    assert_contains(watched.field("note"), "a pulse between two samples is missed");
    assert!((2..=8).contains(&game.flushes()));
}

#[tokio::test]
async fn the_game_is_unfrozen_when_the_caller_leaves_or_the_panel_is_stopped_or_killed() {
    let game = game_with_pulse().await;
    let mut panel = Panel::beside(&game).await;
    let long = json!({ "pos1": [0, 1, 0], "pos2": [0, 1, 0], "count": 2, "interval": 1000, "source": "stepping" });
    let is_frozen =
        async |wanted| eventually(async || game.state().clock.is_frozen, |&it| it == wanted).await;
    let builder = Agent::builder(&panel).await;
    for ending in [None, Some(Signal::SIGTERM), Some(Signal::SIGKILL)] {
        let (admin, began) = (panel.admin(), game.state().clock.game_time);
        let request = admin.request(reqwest::Method::POST, "/api/blocks").json(&long).send();
        let call = tokio::spawn(request);
        is_frozen(true).await;
        match ending {
            None => call.abort(),
            Some(signal) => {
                panel.stop(signal).await;
                assert_eq!(game.state().clock.is_frozen, signal == Signal::SIGKILL);
                panel.resume().await;
            }
        }
        is_frozen(false).await;
        assert!(game.state().clock.game_time < began + 1000, "{ending:?} did not end the step");
    }
    panel.logs("Sent `tick unfreeze`, to reverse what an earlier run").await;
    let began = game.state().clock.game_time;
    tokio::select! {
        _ = builder.get_blocks(long) => panic!("the series has ended"),
        _ = is_frozen(true) => builder.0.cancellation_token().cancel(),
    }
    is_frozen(false).await;
    assert!(game.state().clock.game_time < began + 1000);
}

#[tokio::test]
async fn a_server_without_the_games_own_tick_command_is_never_frozen() {
    let game = Game::on_flat_world_in(simulator::Mode::Carpet1_20).await;
    let panel = Panel::beside(&game).await;
    let series = json!({ "pos1": [0, 1, 0], "pos2": [0, 1, 0], "count": 2, "source": "stepping" });
    assert_contains(Agent::builder(&panel).await.get_blocks(series).await.unwrap_err(), "1.20.3");
    assert_eq!(game.commands(), [""; 0]);
    assert!(!game.state().clock.is_frozen);
}

#[tokio::test]
async fn a_frozen_paused_or_unloaded_world_is_not_passed_off_as_a_circuit_at_rest() {
    let game = game_with_pulse().await;
    let panel = Panel::beside(&game).await;
    let (_probe, observer) = (
        Computer::probe(&panel, &game).await,
        Agent::with_token(&panel, json!({ "role": "observer" })).await,
    );
    for (is_frozen, is_paused, why) in [
        (true, false, "game is frozen"),
        (false, true, "game is paused"),
        (false, false, "is not loaded"),
    ] {
        let x = if is_frozen || is_paused { 1 } else { 17 };
        {
            let clock = &mut game.state().clock;
            (clock.is_frozen, clock.is_paused) = (is_frozen, is_paused);
        }
        let area = json!({ "pos1": [x, 1, 0], "pos2": [x, 1, 0] });
        assert_contains(observer.refusal("watch_blocks", watch(area)).await, why);
        let series = json!({ "pos1": [x, 1, 0], "pos2": [x, 1, 0], "count": 2 });
        assert_contains(&observer.get_blocks(series).await.unwrap()[1], why);
    }
}

#[tokio::test]
async fn a_probe_that_cannot_read_names_the_real_cause() {
    let game = Game::on_flat_world().await;
    game.keep_loaded([(0, 0)]);
    let panel = Panel::beside(&game).await;
    let probe = Computer::probe(&panel, &game).await;
    let read_at = async |y: i32| {
        let read = json!({ "pos1": [0, y, 0], "pos2": [0, y, 0], "source": "probe" });
        panel.admin().post("/api/blocks", read).await.error(422, "unknown_chunks")
    };
    assert_eq!(
        read_at(320).await,
        "The probe says: the box reaches above or below the height that can be built in."
    );
    probe.call::<()>("switch_command_blocks_off", ());
    assert_contains(read_at(0).await, "set enable-command-block=true");
}

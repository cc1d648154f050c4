//! Watching and stepping the running game without a save.

use model::BlockState;
use serde_json::{Value, json};
use simulator::{Mode, Pos};

use crate::support::agent::Agent;
use crate::support::blocks::with;
use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::workloads::{Blocks, LONE_BLOCK, busy_redstone_area, record, redstone_watch};
use crate::support::{assert_contains, eventually};

/// `blocks` after the changes that a watch gives for one tick.
fn apply(blocks: &mut Blocks, watched: &Value, tick: i64) {
    for change in watched["changes"].as_array().unwrap().iter().filter(|it| it["tick"] == tick) {
        let (pos, mut state): (Pos, BlockState) =
            serde_json::from_value(json!([change["pos"], change["to"]])).unwrap();
        if let Some(old) = blocks
            .remove(&pos)
            .map(|it| it.parse::<BlockState>().unwrap())
            .filter(|it| it.id == state.id)
        {
            state.properties = old.properties.into_iter().chain(state.properties).collect();
        }
        blocks.extend((!state.is_air()).then(|| (pos, state.to_string())));
    }
}

fn without_lone_block(mut blocks: Blocks) -> Blocks {
    blocks.remove(&LONE_BLOCK);
    blocks
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn a_watch_has_every_moving_part_right_at_every_tick_that_it_does_not_report_missed() {
    let (game, history) = busy_redstone_area().await;
    let panel = Panel::beside(&game).await;
    let watched = panel.admin().post("/api/blocks/watch", redstone_watch(200)).await.json();
    record(&mut game.state(), &history);
    let (start, history) = (watched["start_tick"].as_i64().unwrap(), history.lock().clone());
    let missed: Vec<i64> =
        serde_json::from_value(watched["missed_ticks"].clone()).unwrap_or_default();

    // The first sample may have taken several ticks, and then is not the picture of any.
    let first_seen = (1..=200).find(|tick| !missed.contains(tick)).expect("every tick was missed");
    let (mut blocks, mut stale_samples) = (history[&(start + first_seen)].clone(), 0);
    for tick in first_seen + 1..=200 {
        apply(&mut blocks, &watched, tick);
        if !missed.contains(&tick) {
            let real = history[&(start + tick)].clone();
            stale_samples = if blocks.get(&LONE_BLOCK) == real.get(&LONE_BLOCK) {
                0
            } else {
                stale_samples + 1
            };
            assert!(stale_samples < 10, "at tick {tick}");
            assert_eq!(
                without_lone_block(blocks.clone()),
                without_lone_block(real),
                "at tick {tick}"
            );
        }
    }
    assert_contains(watched["changes"].to_string(), "sticky_piston[extended=true]");
    assert_eq!(game.commands(), [""; 0], "it has frozen or saved the game");
    let tests = game.state().commands.iter().filter(|it| it.contains(" block")).count();
    assert!(tests < 200 * 30, "{tests}");
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn stepping_has_every_block_right_at_each_of_a_hundred_ticks_with_no_save() {
    let (game, history) = busy_redstone_area().await;
    let panel = Panel::beside(&game).await;
    let watch = with(redstone_watch(100), json!({ "source": "stepping" }));
    let watched = panel.admin().post("/api/blocks/watch", watch).await.json();
    record(&mut game.state(), &history);
    let (start, history) = (watched["start_tick"].as_i64().unwrap(), history.lock().clone());

    let mut blocks = history[&start].clone();
    for tick in 1..=100 {
        apply(&mut blocks, &watched, tick);
        assert_eq!(blocks, history[&(start + tick)], "at tick {tick}");
    }
    assert_contains(watched["changes"].to_string(), "moving_piston");
    assert_eq!(
        (&watched["missed_ticks"], game.flushes(), game.state().clock.is_frozen),
        (&Value::Null, 0, false)
    );
    assert!(game.command_count() < 100 * 120, "{}", game.command_count());
}

fn small_watch() -> Value {
    json!({ "pos1": [0, 1, 0], "pos2": [3, 1, 3], "ticks": 30 })
}

#[tokio::test]
async fn the_ticks_of_a_lag_spike_are_reported_as_missed() {
    let game = Game::on_flat_world().await;
    let (panel, handle) = (Panel::beside(&game).await, game.server.handle());
    // Two rounds of the game loop in one leave no time for a command between them.
    game.server.on_tick(move || handle.game().tick());
    let watched = panel.admin().post("/api/blocks/watch", small_watch()).await.json();
    assert!(watched["missed_ticks"].as_array().unwrap().len() >= 15, "{watched}");
    assert_contains(watched["note"].as_str().unwrap(), "a pulse between two samples is missed");
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn a_watch_that_is_shorter_than_a_round_of_checks_still_sees_every_block() {
    let (game, _) = busy_redstone_area().await;
    let panel = Panel::beside(&game).await;
    let (builder, spots) =
        (Agent::builder(&panel).await, [-50, -40, -20, -5].map(|x| [x, -57, 140]));
    game.state().faults.waits_on = Some("run fill");
    let player = async {
        eventually(async || game.block([-3, -57, 119]), |block| block == "dirt").await;
        spots.into_iter().for_each(|pos| game.set(pos, "gold_block"));
        game.release();
    };
    let watch = with(redstone_watch(1), json!({ "trigger": [["dirt", [-3, -57, 119]]] }));
    let (watched, ()) = tokio::join!(builder.call("watch_blocks", watch), player);
    let changed: Vec<_> =
        watched["changes"].as_array().unwrap().iter().map(|it| &it["pos"]).collect();
    assert!(spots.iter().all(|pos| changed.contains(&&json!(pos))), "{watched}");
}

#[tokio::test]
async fn a_watch_of_an_empty_server_says_that_its_hoppers_stand_still() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let observer = Agent::with_token(&panel, json!({ "role": "observer" })).await;
    for is_empty in [false, true] {
        let note = observer.call("watch_blocks", with(small_watch(), json!({ "ticks": 1 }))).await
            ["note"]
            .to_string();
        assert_eq!(note.contains("stops its hoppers"), is_empty, "{note}");
        game.state().leave("Alex");
    }
}

#[tokio::test]
async fn a_watch_on_paper_sends_nothing_to_its_plugins() {
    let game = Game::on_flat_world_in(Mode::Paper).await;
    let panel = Panel::beside(&game).await;
    let before = game.state().stats.plugin_commands;
    assert_contains(
        panel.admin().post("/api/blocks/watch", small_watch()).await.field("note"),
        "Source: live",
    );
    assert_eq!(game.state().stats.plugin_commands, before);
}

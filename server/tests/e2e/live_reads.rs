//! Reading the running game without a save.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use fastnbt::nbt;
use parking_lot::Mutex;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use simulator::{Delivery, Mode, Pos, Reply};

use crate::support::agent::Agent;
use crate::support::blocks::{cube, positions, states, truth, with};
use crate::support::game::Game;
use crate::support::http::Answer;
use crate::support::panel::Panel;
use crate::support::workloads::TERRAIN;
use crate::support::{assert_contains, eventually};

const MODES: [Mode; 4] = [Mode::Vanilla, Mode::Paper, Mode::V1_20, Mode::V26];

async fn read(panel: &Panel, arguments: Value) -> Answer {
    panel.admin().post("/api/blocks", arguments).await
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn a_cube_of_real_terrain_takes_at_most_sixty_commands_and_no_save() {
    let game = Game::on_survival_world().await;
    game.state().settings.random_tick_speed = 0;
    game.keep_loaded(TERRAIN.map(|[x, _, z]| (x >> 4, z >> 4)));
    let panel = Panel::beside(&game).await;
    for corner in TERRAIN {
        let before = game.command_count();
        let answer = read(&panel, cube(corner)).await;
        assert!(
            (20..=60).contains(&(game.command_count() - before)),
            "{} at {corner:?}",
            game.command_count() - before
        );
        assert_eq!(
            (answer.header("x-blockdeck-source"), answer.header("x-blockdeck-age")),
            ("live", "0")
        );
        assert_eq!(
            states(&answer.json()[0]),
            truth(&mut game.state(), positions(corner, corner.map(|it| it + 15)))
        );
    }
    assert_eq!((game.flushes(), game.state().overworld().loaded_by_commands), (0, 0));
}

#[tokio::test]
async fn a_block_placed_a_moment_ago_is_read_with_no_save_on_every_kind_of_server() {
    for mode in MODES {
        let game = Game::on_flat_world_in(mode).await;
        let panel = Panel::beside(&game).await;
        game.set([3, 1, 4], "waxed_cut_copper_stairs[facing=west,half=top,waterlogged=true]");
        let answer = read(&panel, cube([0; 3])).await;
        assert_eq!(states(&answer.json()[0])[&[3, 1, 4]], game.block_state([3, 1, 4]), "{mode:?}");
        assert_eq!(game.flushes(), 0);
    }
}

#[tokio::test]
async fn what_one_read_has_found_costs_the_next_nothing() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    game.set([3, 1, 4], "zombie_head");
    read(&panel, cube([0; 3])).await.json();
    let before = game.command_count();
    assert_contains(read(&panel, cube([0; 3])).await.text, "zombie_head");
    assert!(game.command_count() - before < 10, "{}", game.command_count() - before);
}

/// A random state of any block that the game has.
fn any_state(game: &Game, random: &mut StdRng) -> String {
    type Versions<'a> = Vec<(i32, Option<BTreeMap<&'a str, &'a str>>)>;
    let table: BTreeMap<&str, (bool, Versions<'_>)> =
        serde_json::from_str(include_str!("../../../assets/blocks.json")).unwrap();
    let blocks: Vec<_> = table.into_iter().collect();
    loop {
        let (name, (_, versions)) = blocks.choose(random).unwrap();
        let Some(properties) = &versions.choose(random).unwrap().1 else { continue };
        let property = |(name, values): (&&str, &&str)| {
            format!("{name}={}", values.split(' ').collect::<Vec<_>>().choose(random).unwrap())
        };
        let state =
            format!("{name}[{}]", properties.iter().map(property).collect::<Vec<_>>().join(","));
        if game.state().run(&format!("execute if block 0 0 0 {state}")).starts_with("Test") {
            return state;
        }
    }
}

#[tokio::test]
async fn whatever_changes_behind_its_back_a_live_read_is_the_truth_or_marked_unknown() {
    const CORNERS: (Pos, Pos) = ([8, 0, 4], [23, 5, 11]);
    for (seed, mode) in (0..).zip(MODES) {
        let game = Game::on_flat_world_in(mode).await;
        game.keep_loaded([(1, 0)]);
        game.state().register_block("a:pipe", &[("flow", &["0", "1", "2"])]);
        game.state().settings.random_tick_speed = 0;
        let (panel, mut random) = (Panel::beside(&game).await, StdRng::seed_from_u64(seed));
        let everywhere: Vec<_> = positions(CORNERS.0, CORNERS.1).collect();
        for round in 0..6 {
            for _ in 0..4 {
                let state = match random.random_range(0..8) {
                    0 => format!("a:pipe[flow={}]", random.random_range(0..3)),
                    1 => "cave_air".into(),
                    2 => "air".into(),
                    _ => any_state(&game, &mut random),
                };
                let (corner, side) = (
                    *everywhere.choose(&mut random).unwrap(),
                    *[0, 0, 1, 2].choose(&mut random).unwrap(),
                );
                positions(corner, corner.map(|it| it + side))
                    .for_each(|pos| game.set_without_updates(pos, &state));
            }
            if round == 3 {
                game.state().flush().unwrap();
            }
            let answer =
                read(&panel, json!({ "pos1": CORNERS.0, "pos2": CORNERS.1, "source": "live" }))
                    .await;
            let (found, mut real) =
                (states(&answer.json()[0]), truth(&mut game.state(), everywhere.iter().copied()));
            let unknown = real
                .extract_if(.., |pos, it| it.starts_with("a:") && !found.contains_key(pos))
                .count();
            assert_eq!(found, real, "{mode:?}, round {round}");
            assert_eq!(answer.header("x-blockdeck-unknown-blocks"), unknown.to_string());
        }
        assert_eq!(game.flushes(), 0);
    }
}

#[tokio::test]
async fn a_new_block_of_a_mod_costs_one_save_and_is_then_read_live() {
    let game = Game::on_flat_world().await;
    game.state().register_block("a:pipe", &[("flow", &["0", "1", "2"])]);
    let panel = Panel::beside(&game).await;
    for (flow, source) in [(1, "saved-regions"), (2, "live")] {
        game.set([1, 1, 1], &format!("a:pipe[flow={flow}]"));
        let answer = read(&panel, cube([0; 3])).await;
        assert_eq!(states(&answer.json()[0])[&[1, 1, 1]], format!("a:pipe[flow={flow}]"));
        assert_eq!((answer.header("x-blockdeck-source"), game.flushes()), (source, 1));
    }
}

#[tokio::test]
async fn where_the_game_cannot_save_what_is_proved_is_given_and_the_rest_marked() {
    let game = Game::on_flat_world().await;
    game.state().register_block("a:pipe", &[]);
    game.state().faults.disk_is_full = true;
    game.set([0, 1, 0], "a:pipe");
    game.set([1, 1, 0], "dirt");
    let answer = read(
        &Panel::beside(&game).await,
        json!({ "pos1": [0, 1, 0], "pos2": [1, 1, 0], "format": "grid" }),
    )
    .await;
    assert_contains(&answer.text, "?   d\n");
    assert_eq!(answer.header("x-blockdeck-unknown-chunks"), "1");
    assert_contains(answer.header("x-blockdeck-note"), "confirmed no guess: [0, 1, 0]");
}

#[tokio::test]
async fn a_loaded_chunk_that_has_never_been_saved_costs_one_save() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    game.keep_loaded([(9, 9)]);
    eventually(async || game.state().overworld().generated, |&count| count > 0).await;
    assert_eq!(read(&panel, cube([144, 0, 144])).await.json()[0].as_array().unwrap().len(), 256);
    assert_eq!(game.flushes(), 1);
}

#[tokio::test]
async fn a_box_that_is_too_large_costs_one_save_unless_live_was_asked_for() {
    let game = Game::on_flat_world().await;
    let (panel, large) =
        (Panel::beside(&game).await, json!({ "pos1": [0, 0, 0], "pos2": [64, 63, 63] }));
    let refusal = read(&panel, with(large.clone(), json!({ "source": "live" })))
        .await
        .error(413, "too_large");
    assert_contains(refusal, "262,144");
    assert_eq!(
        (read(&panel, large).await.header("x-blockdeck-source"), game.flushes()),
        ("saved-regions", 1)
    );
}

#[tokio::test]
async fn chunks_that_are_not_loaded_are_read_from_disk_and_stay_unloaded() {
    let game = Game::on_flat_world().await;
    game.keep_loaded([(2, 0)]);
    let answer =
        read(&Panel::beside(&game).await, json!({ "pos1": [0, 0, 0], "pos2": [47, 3, 15] })).await;
    assert_eq!(answer.json()[0].as_array().unwrap().len(), 48 * 16);
    assert_contains(
        answer.header("x-blockdeck-note"),
        "as the game has saved it: chunk [1, 0] (x 16..31, z 0..15).",
    );
    assert_eq!((game.flushes(), game.state().overworld().loaded_by_commands), (0, 0));
}

#[tokio::test]
async fn an_edit_is_read_back_though_the_game_has_not_yet_written_its_unloaded_chunk() {
    let game = Game::on_flat_world().await;
    game.state().settings.write_delay_ticks = 10_000;
    let panel = Panel::beside(&game).await;
    Agent::builder(&panel)
        .await
        .call("set_blocks", json!({ "blocks": [["dirt", [20, 1, 1]]] }))
        .await;
    eventually(async || game.state().overworld().is_loaded((1, 0)), |is_loaded| !is_loaded).await;
    assert_contains(read(&panel, cube([16, 0, 0])).await.text, "minecraft:dirt");
}

#[tokio::test]
async fn a_box_that_reaches_past_the_floor_and_the_ceiling_is_read_live() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    [-64, 319].into_iter().for_each(|y| game.set([0, y, 0], "dirt"));
    let answer = read(&panel, json!({ "pos1": [0, -99, 0], "pos2": [1, 400, 1] })).await;
    assert_eq!((answer.text.matches("dirt").count(), game.flushes()), (2, 0));
}

#[tokio::test]
async fn a_chests_contents_cost_a_save_only_where_the_reply_is_cut() {
    for (mode, saves) in [(Mode::Vanilla, 0), (Mode::V26, 0), (Mode::Paper, 1)] {
        let game = Game::on_flat_world_in(mode).await;
        let panel = Panel::beside(&game).await;
        game.set([1, 1, 1], "chest");
        let stack = |slot: i8| nbt!({ "Slot": slot, "id": "minecraft:coal", "count": 9 });
        game.set_data([1, 1, 1], "Items", fastnbt::Value::List((0..27).map(stack).collect()));
        let chest =
            panel.admin().post("/api/blocks/data", json!({ "pos": [1, 1, 1] })).await.json();
        assert_eq!(
            chest["data"]["Items"][26],
            json!({ "Slot": 26, "id": "minecraft:coal", "count": 9 })
        );
        assert_eq!(game.flushes(), saves, "{mode:?}");
    }
}

#[tokio::test]
async fn a_game_whose_ticks_run_long_is_sent_few_commands_in_each() {
    let game = Game::on_flat_world().await;
    game.state().faults.intercept = Some(|command| {
        let text =
            "The game is running normallyAverage time per tick: 49.0ms (Target: 50.0ms)".into();
        (command == "tick query").then_some(Reply { text, delivery: Delivery::Sent })
    });
    let panel = Panel::beside(&game).await;
    game.set([3, 1, 4], "zombie_head");
    let (counts, handle) = (Arc::new(Mutex::new(Vec::new())), game.server.handle());
    let recorded = counts.clone();
    game.server.on_tick(move || recorded.lock().push(handle.game().commands.len()));
    assert_contains(read(&panel, cube([0; 3])).await.text, "zombie_head");
    let mut bursts: Vec<_> =
        counts.lock().windows(2).map(|it| it[1] - it[0]).filter(|&it| it > 0).collect();
    bursts.sort_unstable();
    assert!(bursts.len() >= 4 && bursts[bursts.len() / 2] <= 10, "{bursts:?}");
}

#[tokio::test]
async fn a_series_that_loses_the_game_returns_the_samples_that_it_has() {
    let mut game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let series = read(&panel, with(cube([0; 3]), json!({ "count": 500, "interval": 2 })));
    let crash = async {
        let proofs =
            async || game.state().commands.iter().filter(|it| it.contains("if blocks")).count();
        eventually(proofs, |&count| count >= 3).await;
        game.stop().await;
    };
    let (answer, ()) = tokio::join!(series, crash);
    assert!((2..500).contains(&answer.json().as_array().unwrap().len()));
    assert_contains(answer.header("x-blockdeck-note"), "The call ended early, after sample");
}

#[tokio::test]
async fn the_download_of_a_revoked_token_is_ended() {
    let game = Game::on_flat_world().await;
    game.state().settings.flush_time = Duration::ZERO;
    for z in 0..4 {
        game.keep_loaded((0..4).map(|x| (x, z)));
        (0..8).for_each(|y| {
            _ = game.state().run(&format!(
                "fill 0 {} {} 63 {} {} dirt",
                y * 32,
                z * 16,
                y * 32 + 31,
                z * 16 + 15
            ))
        });
    }
    let panel = Panel::beside(&game).await;
    let token = panel
        .admin()
        .post("/api/tokens", json!({ "name": "slow", "role": "observer" }))
        .await
        .json();
    let request = panel
        .anonymous()
        .request(reqwest::Method::POST, "/api/blocks")
        .bearer_auth(token["token"].as_str().unwrap());
    let response =
        request.json(&json!({ "pos1": [0, 0, 0], "pos2": [63, 255, 63] })).send().await.unwrap();
    assert_eq!(panel.admin().delete(&format!("/api/tokens/{}", token["id"])).await.status, 204);
    assert!(response.status() == 200 && response.bytes().await.is_err());
}

#[tokio::test]
async fn a_chunk_that_is_loaded_but_does_not_tick_is_read_live() {
    let game = Game::on_flat_world().await;
    game.state().settings.border_chunks = 2;
    let panel = Panel::beside(&game).await;
    game.is_polled().await;
    game.set([20, 1, 3], "gold_block");
    let read = json!({ "pos1": [16, 0, 0], "pos2": [31, 3, 15] });
    let answer = panel.admin().post("/api/blocks", read).await;
    assert_contains(&answer.text, "minecraft:gold_block");
    assert_eq!((answer.header("x-blockdeck-unloaded-chunks"), game.flushes()), ("0", 0));
}

//! `get_blocks` from the saved regions, and what it asks of the game.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::game::Game;
use crate::support::http::Answer;
use crate::support::panel::{Launch, Panel, after};
use crate::support::world::save_cube;
use crate::support::{assert_contains, eventually, real_data};

/// Reads the block at the origin, with `changes` to the arguments.
async fn read(panel: &Panel, changes: Value) -> Answer {
    let mut arguments =
        rmcp::model::object(json!({ "pos1": [0, 0, 0], "pos2": [0, 0, 0], "source": "saved" }));
    arguments.extend(rmcp::model::object(changes));
    panel.admin().post("/api/blocks", arguments.into()).await
}

/// A game whose saved world is an hour old, and whose flushes save `b1`, `b2` and so on.
async fn changing_game() -> Game {
    let game = Game::start().await;
    let (world, mut flushes) = (game.dir().join("world"), 0);
    save_cube(&world, "stale", 3600);
    game.state().faults.on_flush = Some(Box::new(move || {
        flushes += 1;
        save_cube(&world, &format!("b{flushes}"), 0);
    }));
    game
}

fn first_ids(answer: &Answer) -> Vec<String> {
    answer
        .json()
        .as_array()
        .unwrap()
        .iter()
        .map(|sample| sample[0][0].as_str().unwrap().to_owned())
        .collect()
}

#[tokio::test]
async fn a_read_flushes_first_and_again_after_the_panel_has_changed_something() {
    let game = changing_game().await;
    let panel = Panel::beside(&game).await;
    let answer = read(&panel, json!({ "pos1": [0.0, 0, 0], "count": null })).await;
    assert_eq!(answer.text, r#"[[["minecraft:b1",[0,0,0],{}]]]"#);
    assert_eq!(
        (answer.header("x-blockdeck-source"), answer.header("x-blockdeck-flushed")),
        ("saved-regions", "true")
    );

    panel.command("setblock 0 0 0 dirt").await.json();
    assert_eq!(first_ids(&read(&panel, json!({})).await), ["minecraft:b2"]);
}

#[tokio::test]
async fn fifty_simultaneous_reads_cause_at_most_two_flushes() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    // The first flush lasts until every read has arrived, however slow this machine is.
    game.state().faults.waits_on = Some("save-all");
    let all_arrived = async {
        eventually(async || panel.audit().await.len(), |&count| count >= 50).await;
        game.state().faults.waits_on = None;
        game.release();
    };
    let (answers, ()) =
        tokio::join!(join_all((0..50).map(|_| read(&panel, json!({})))), all_arrived);
    for answer in answers {
        assert_eq!(
            (first_ids(&answer), answer.header("x-blockdeck-flushed")),
            (vec!["minecraft:stone".into()], "true")
        );
    }
    assert!(game.commands().len() <= 2, "{:?}", game.commands());
}

#[tokio::test]
async fn each_sample_of_a_series_has_its_own_flush_and_tick() {
    let game = changing_game().await;
    game.keep_loaded([(0, 0)]);
    let panel = Panel::beside(&game).await;
    let started = std::time::Instant::now();
    let answer = read(&panel, json!({ "count": 3, "interval": 4 })).await;
    assert!(started.elapsed().as_millis() >= 2 * 4 * 50);
    assert_eq!(first_ids(&answer), ["minecraft:b1", "minecraft:b2", "minecraft:b3"]);
    let ticks = after(answer.header("x-blockdeck-note"), "Game tick of each sample: ").unwrap();
    let ticks: Vec<u64> =
        ticks.trim_end_matches('.').split(", ").map(|it| it.parse().unwrap()).collect();
    assert!(ticks.len() == 3 && ticks.is_sorted() && ticks[0] < ticks[2], "{ticks:?}");
}

#[tokio::test]
async fn with_the_game_down_the_last_save_is_read_and_called_that() {
    let mut game = changing_game().await;
    game.stop().await;
    let answer = read(&Panel::beside(&game).await, json!({ "count": 2, "source": "auto" })).await;
    assert_eq!(first_ids(&answer), ["minecraft:stale"; 2]);
    assert_eq!(answer.header("x-blockdeck-flushed"), "false");
    assert!((3600..3700).contains(&answer.header("x-blockdeck-age").parse::<i32>().unwrap()));
    assert_contains(answer.header("x-blockdeck-note"), "cannot show any change");
}

#[tokio::test]
async fn a_failed_save_is_never_passed_off_as_fresh() {
    let game = changing_game().await;
    game.state().faults.disk_is_full = true;
    let panel = Panel::beside(&game).await;
    let single = read(&panel, json!({})).await;
    assert_eq!(single.header("x-blockdeck-flushed"), "false");
    assert_contains(single.header("x-blockdeck-note"), "enough disk space");
    read(&panel, json!({ "count": 2 })).await.error(502, "unexpected_reply");
}

#[tokio::test]
async fn unknown_chunks_are_marked_and_a_box_of_nothing_else_is_an_error() {
    let game = changing_game().await;
    let panel = Panel::beside(&game).await;
    let edge =
        read(&panel, json!({ "pos1": [15, 0, 0], "pos2": [16, 0, 0], "format": "grid" })).await;
    assert_eq!(
        edge.text,
        "[y=0]\n     x:15 x:16\nz:0    b    ?\n\nLegend:\nb: minecraft:b1\n?: unknown"
    );
    assert_eq!(edge.header("x-blockdeck-unknown-chunks"), "1");
    assert_contains(
        edge.header("x-blockdeck-note"),
        "chunk [1, 0] (x 16..31, z 0..15) has never been saved",
    );

    let far = read(&panel, json!({ "pos1": [999, 0, 0], "pos2": [999, 0, 0] })).await;
    assert_contains(far.error(422, "unknown_chunks"), "The whole box is unknown");
}

#[tokio::test]
async fn each_dimension_is_read_from_its_own_folder() {
    let game = changing_game().await;
    save_cube(&game.dir().join("world/DIM-1"), "netherrack", 0);
    let panel = Panel::beside(&game).await;
    assert_eq!(
        first_ids(&read(&panel, json!({ "dimension": "minecraft:the_nether" })).await),
        ["minecraft:netherrack"]
    );
    assert_contains(
        read(&panel, json!({ "dimension": "neither" })).await.error(404, "not_found"),
        "minecraft:the_nether",
    );
    read(&panel, json!({ "dimension": "x:../../world" })).await.error(400, "invalid");
}

#[tokio::test]
async fn a_call_past_a_limit_is_refused_before_the_game_is_touched() {
    let game = changing_game().await;
    let panel = Panel::beside(&game).await;
    let largest = json!([255, 63, 255]);
    for (changes, status, code, words) in [
        (json!({ "pos2": [256, 63, 255] }), 413, "too_large", "4,194,304"),
        (json!({ "pos2": largest, "count": 2 }), 413, "too_large", "4,194,304"),
        (json!({ "count": 0 }), 400, "invalid", "from 1 to 1,001"),
        (json!({ "count": 9 }), 400, "invalid", "from 1 to 8"),
        (json!({ "count": 3, "interval": 501 }), 400, "invalid", "at most 500"),
        (json!({ "pos1": [0, 0] }), 400, "invalid", "pos1: A position is three integers"),
        (json!({ "pos1": [0, 0.5, 0] }), 400, "invalid", "pos1[1]"),
        (json!({ "entities": true }), 400, "invalid", "include_entities"),
    ] {
        assert_contains(read(&panel, changes).await.error(status, code), words);
    }
    assert_eq!(game.commands(), [""; 0]);
    assert_eq!(
        read(&panel, json!({ "pos2": largest })).await.json()[0].as_array().unwrap().len(),
        4096
    );
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn a_large_box_of_a_real_world_has_its_known_number_of_blocks() {
    let panel = Launch::new().flag("--server-dir", real_data("chunker")).start().await;
    let answer = read(&panel, json!({ "pos1": [-128, -64, 32], "pos2": [-1, -1, 159] })).await;
    assert_eq!(answer.json()[0].as_array().unwrap().len(), 66_660);
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn only_the_finished_chunks_of_real_regions_are_known() {
    for (folder, [x, z], finished) in
        [("prismarine/1.21.1", [0, 0], 16), ("ens-gijs/1_20_4/region", [-1536, -1536], 5)]
    {
        let server = tempfile::tempdir().unwrap();
        std::fs::create_dir(server.path().join("world")).unwrap();
        std::os::unix::fs::symlink(real_data(folder), server.path().join("world/region")).unwrap();
        let panel = Launch::new().flag("--server-dir", server.path()).start().await;

        let floor =
            read(&panel, json!({ "pos1": [x, -64, z], "pos2": [x + 511, -64, z + 511] })).await;
        assert_eq!(floor.text.matches("minecraft:bedrock").count(), finished * 256);
        assert_eq!(floor.header("x-blockdeck-unknown-chunks"), (1024 - finished).to_string());
    }
}

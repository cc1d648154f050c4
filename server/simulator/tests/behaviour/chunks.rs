//! Loading and saving.

use blockdeck_simulator::{Game, Mode};

use crate::World;

const DIRT: &str = "minecraft:dirt";
const AIR: &str = "minecraft:air";

/// A world whose chunk at the origin has been saved, and then been given dirt at [1, 1, 1].
fn changed_since_save() -> World {
    let mut world = World::new();
    world.run("save-all flush");
    world.build("setblock 1 1 1 dirt");
    world
}

#[test]
fn a_change_reaches_the_file_only_with_a_flush() {
    let mut world = changed_since_save();
    world.ticks(100);
    assert_eq!(world.saved([1, 1, 1]), AIR);
    assert_eq!(
        world.run("save-all flush"),
        "Saving the game (this may take a moment!)Saved the game"
    );
    assert_eq!((world.saved([1, 1, 1]), world.game.stats.flushes), (DIRT.into(), 2));
}

#[test]
fn a_plain_save_only_queues_its_writes() {
    let mut world = changed_since_save();
    world.run("save-all");
    assert_eq!(world.saved([1, 1, 1]), AIR);
    world.ticks(3);
    assert_eq!(world.saved([1, 1, 1]), DIRT);
}

#[test]
fn an_autosave_writes_loaded_chunks() {
    let mut world = changed_since_save();
    world.game.settings.autosave_ticks = 10;
    world.ticks(13);
    assert_eq!(world.saved([1, 1, 1]), DIRT);
}

#[test]
fn the_file_of_an_unloaded_chunk_is_stale_for_a_few_ticks() {
    let mut world = changed_since_save();
    world.game.overworld().kept_loaded.clear();
    world.ticks(3);
    assert_eq!(world.run("execute if loaded 1 1 1"), "Test failed");
    assert_eq!(world.saved([1, 1, 1]), AIR);
    world.ticks(1);
    assert_eq!(world.saved([1, 1, 1]), DIRT);
}

#[test]
fn a_chunk_that_loads_before_its_write_has_landed_keeps_its_changes() {
    let mut world = changed_since_save();
    world.game.overworld().kept_loaded.clear();
    world.ticks(1);
    world.build("forceload add 0 0");
    assert_eq!(world.run("execute if block 1 1 1 dirt"), "Test passed");
}

#[test]
fn save_off_holds_back_the_write_of_an_unloaded_chunk() {
    let mut world = changed_since_save();
    assert_eq!(world.run("save-off"), "Automatic saving is now disabled");
    world.game.overworld().kept_loaded.clear();
    world.ticks(20);
    assert_eq!(world.saved([1, 1, 1]), AIR);
    world.run("save-on");
    world.ticks(4);
    assert_eq!(world.saved([1, 1, 1]), DIRT);
}

#[test]
fn chunks_follow_a_player() {
    let mut world = World::new();
    world.game.settings.view_distance = Some(1);
    world.game.join("Alex", [100.0, 1.0, 0.0]);
    assert_eq!(world.run("execute if block 120 0 0 stone"), "Test passed");
    world.game.player("Alex").unwrap().pos[0] = 200.0;
    assert_eq!(world.run("execute if block 120 0 0 stone"), "That position is not loaded");
}

#[test]
fn a_border_chunk_takes_commands_but_does_not_count_as_loaded() {
    let mut world = World::new();
    world.game.settings.border_chunks = 2;
    world.build("setblock 40 1 1 dirt");
    assert_eq!(world.run("execute if loaded 40 1 1"), "Test failed");
    assert_eq!(world.game.overworld().loaded_by_commands, 0);
}

#[test]
fn a_fill_across_an_unloaded_chunk_loads_it() {
    let mut world = World::after("forceload add 32 0; fill 0 1 0 32 1 0 dirt");
    assert_eq!((world.name([20, 1, 0]), world.game.overworld().loaded_by_commands), ("dirt", 1));
}

#[test]
fn a_comparison_that_reaches_past_its_corners_generates_a_chunk() {
    let mut world = World::new();
    assert_eq!(world.run("execute if blocks 0 0 0 15 0 0 1 0 0 all"), "Test passed, count: 16");
    let level = world.game.overworld();
    assert_eq!((level.generated, level.loaded_by_commands), (2, 1));
}

#[test]
fn forceload_has_a_reply_for_each_case() {
    let mut world = World::new();
    for (arguments, reply) in [
        ("query", "No force loaded chunks were found in minecraft:overworld"),
        ("add -1 0", "Marked chunk [-1, 0] in minecraft:overworld to be force loaded"),
        ("add -16 15", "No chunks were marked for force loading"),
        ("query", "A force loaded chunk was found in minecraft:overworld at: [-1, 0]"),
        (
            "add 0 0 16 0",
            "Marked 2 chunks in minecraft:overworld from [0, 0] to [1, 0] to be force loaded",
        ),
        (
            "query",
            "3 force loaded chunks were found in minecraft:overworld at: [0, 0], [1, 0], [-1, 0]",
        ),
        ("query 0 16", "Chunk at [0, 1] in minecraft:overworld is not marked for force loading"),
        ("add 0 0 256 256", "Too many chunks in the specified area (maximum 256, specified 289)"),
        ("remove 0 0", "Unmarked chunk [0, 0] in minecraft:overworld for force loading"),
        ("remove all", "Unmarked all force loaded chunks in minecraft:overworld"),
    ] {
        assert_eq!(world.run(&format!("forceload {arguments}")), reply);
    }
}

#[test]
fn a_save_keeps_states_cave_air_and_block_entities() {
    let mut world = World::after(
        r#"setblock 1 1 1 cave_air; setblock 2 -64 1 barrel[open=true]{Items:[{id:"stone"}]}"#,
    );
    world.run("save-all flush");
    assert_eq!(world.saved([1, 1, 1]), "minecraft:cave_air");
    assert_eq!(world.saved([2, -64, 1]), "minecraft:barrel[facing=north,open=true]");
    let mut reopened = Game::open(&world.config).unwrap();
    assert_eq!(reopened.overworld().data([2, -64, 1]), world.game.overworld().data([2, -64, 1]));
}

#[test]
fn a_block_that_the_version_lacks_survives_a_save() {
    let mut world = World::of(Mode::Vanilla);
    world.build("setblock 1 1 1 crafter[triggered=true]");
    world.run("save-all flush");
    let before = world.saved([1, 1, 1]);

    let mut older = world.config.clone();
    older.mode = Mode::V1_20;
    let mut older = Game::open(&older).unwrap();
    older.overworld().set([2, 1, 1], "dirt").unwrap();
    older.flush().unwrap();
    assert_eq!([[1, 1, 1], [2, 1, 1]].map(|pos| world.saved(pos)), [before, DIRT.into()]);
}

#[test]
fn an_old_id_is_renamed_when_its_chunk_loads() {
    let mut world = World::of(Mode::V1_20);
    world.build("setblock 1 1 1 grass");
    world.run("save-all flush");
    world.config.mode = Mode::Vanilla;
    assert_eq!(world.saved([1, 1, 1]), "minecraft:short_grass");
}

//! What the game does to placed blocks, in each version that does it otherwise.

use fastnbt::nbt;
use serde_json::{Value, json};
use simulator::{Firing, Mode, Pos};

use crate::support::agent::Agent;
use crate::support::blocks::{positions, truth};
use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually};

const VERSIONS: [Mode; 3] = [Mode::V1_20, Mode::Vanilla, Mode::V26];

struct Site {
    game: Game,
    builder: Agent,
    _panel: Panel,
}

impl Site {
    async fn with(mode: Mode, blocks: &[(Pos, &str)]) -> Self {
        let game = Game::on_flat_world_in(mode).await;
        blocks.iter().for_each(|&(pos, block)| game.set_without_updates(pos, block));
        let panel = Panel::beside(&game).await;
        Self { game, builder: Agent::builder(&panel).await, _panel: panel }
    }

    async fn set(&self, blocks: Value) -> Value {
        self.builder.call("set_blocks", json!({ "blocks": blocks })).await
    }

    async fn undo(&self, id: &Value) -> Value {
        let report = self.builder.call("undo_edit", json!({ "edit_id": id })).await;
        assert_eq!(
            (&report["state"], &report["failed"]),
            (&json!("undone"), &Value::Null),
            "{report}"
        );
        report
    }

    async fn let_ticks_pass(&self, ticks: i64) {
        let end = self.game.state().clock.game_time + ticks;
        eventually(async || self.game.state().clock.game_time, |&tick| tick >= end).await;
    }
}

#[tokio::test]
async fn a_door_is_turned_and_turned_back() {
    for mode in VERSIONS {
        let site = Site::with(
            mode,
            &[([5, 1, 5], "oak_door[half=lower]"), ([5, 2, 5], "oak_door[half=upper]")],
        )
        .await;
        let facing = |side| {
            [1, 2].map(|y| site.game.block_state([5, y, 5]).contains(&format!("facing={side}")))
        };
        let report = site.set(json!([["oak_door[half=lower,facing=east]", [5, 1, 5]]])).await;
        assert_eq!((facing("east"), &report["failed"]), ([true; 2], &Value::Null), "{mode:?}");
        site.undo(&report["edit_id"]).await;
        assert_eq!((facing("north"), site.game.dropped()), ([true; 2], vec![]));
    }
}

#[tokio::test]
async fn stairs_that_the_game_reshapes_are_reported() {
    for (mode, is_reshaped) in [(Mode::Vanilla, true), (Mode::V26, false)] {
        let site = Site::with(mode, &[]).await;
        let report = site.set(json!([["oak_stairs[shape=inner_left]", [5, 1, 5]]])).await;
        assert_eq!(site.game.block_state([5, 1, 5]).contains("shape=straight"), is_reshaped);
        assert_eq!(
            report["failed"].to_string().contains("fitted it to its neighbours"),
            is_reshaped,
            "{report}"
        );
    }
}

#[tokio::test]
async fn parallel_tracks_keep_their_shapes() {
    let site = Site::with(Mode::Vanilla, &[]).await;
    let tracks = positions([4, 1, 4], [7, 1, 5]);
    let report =
        site.set(tracks.clone().map(|pos| json!(["rail[shape=east_west]", pos])).collect()).await;
    assert!(tracks.map(|pos| site.game.block_state(pos)).all(|it| it.contains("east_west")));
    assert_eq!(report["failed"], Value::Null);
}

#[tokio::test]
async fn a_torch_that_would_float_is_warned_of_in_the_dry_run_and_the_report() {
    let site = Site::with(Mode::Vanilla, &[]).await;
    for is_dry_run in [true, false] {
        let torch = json!({ "blocks": [["torch", [5, 5, 5]]], "dry_run": is_dry_run });
        assert_contains(
            site.builder.call("set_blocks", torch).await["warnings"].to_string(),
            "They float",
        );
    }
}

#[tokio::test]
async fn an_item_frame_that_has_never_been_saved_is_warned_of() {
    let site = Site::with(Mode::Vanilla, &[([5, 1, 5], "dirt")]).await;
    site.game.state().overworld().add_entity("item_frame", [5.5, 1.5, 6.03]);
    assert_contains(
        site.set(json!([["air", [5, 1, 5]]])).await["warnings"].to_string(),
        "Item frames",
    );
    assert_eq!(site.set(json!([["dirt", [9, 0, 9]]])).await["warnings"], Value::Null);
}

#[tokio::test]
async fn unopened_loot_and_a_furnaces_experience_are_not_spilled_and_come_back() {
    for mode in VERSIONS {
        let site = Site::with(mode, &[([5, 1, 5], "chest"), ([7, 1, 5], "furnace")]).await;
        let fields = [
            ([5, 1, 5], "LootTable", nbt!("minecraft:chests/simple_dungeon")),
            ([7, 1, 5], "RecipesUsed", nbt!({ "minecraft:glass": 9 })),
        ];
        fields.iter().for_each(|(pos, key, value)| site.game.set_data(*pos, key, value.clone()));
        let report = site.set(json!([["air", [5, 1, 5]], ["stone", [7, 1, 5]]])).await;
        site.undo(&report["edit_id"]).await;
        assert_eq!(site.game.dropped(), [], "{mode:?}");
        fields
            .into_iter()
            .for_each(|(pos, key, value)| assert_eq!(site.game.data(pos, key), Some(value)));
    }
}

#[tokio::test]
async fn a_wide_portal_comes_back_lit() {
    let inside = || positions([3, 2, 5], [10, 4, 5]);
    let frame = positions([2, 1, 5], [11, 5, 5]).map(|pos| (pos, "obsidian"));
    let portal: Vec<_> = frame.chain(inside().map(|pos| (pos, "nether_portal[axis=x]"))).collect();
    for mode in VERSIONS {
        let site = Site::with(mode, &portal).await;
        let report = site.set(json!([["air", [2, 3, 5]]])).await;
        assert_eq!(
            (&report["dropped"]["count"], site.game.block([10, 4, 5])),
            (&json!(24), "air".into())
        );
        site.undo(&report["edit_id"]).await;
        assert!(inside().all(|pos| site.game.block(pos) == "nether_portal"), "{mode:?}");
    }
}

#[tokio::test]
async fn sand_that_has_fallen_through_grass_is_taken_back_and_the_grass_restored() {
    let site =
        Site::with(Mode::Vanilla, &[([5, 0, 5], "grass_block"), ([5, 1, 5], "short_grass")]).await;
    let report = site.set(json!([["sand", [5, 4, 5]]])).await;
    eventually(async || site.game.block([5, 1, 5]), |block| block == "sand").await;
    site.undo(&report["edit_id"]).await;
    assert_eq!(
        (site.game.block([5, 1, 5]), &report["failed"]),
        ("short_grass".into(), &Value::Null)
    );
}

#[tokio::test]
async fn the_air_of_a_cave_is_replaced_like_any_air_and_restored_as_it_was() {
    let site = Site::with(Mode::Vanilla, &[([5, 1, 5], "cave_air")]).await;
    let fill = json!({ "pos1": [4, 0, 5], "pos2": [5, 1, 5], "block": "dirt", "replace": "air" });
    let report = site.builder.call("fill_blocks", fill).await;
    assert_eq!(
        [[4, 1, 5], [5, 1, 5], [5, 0, 5]].map(|pos| site.game.block(pos)),
        ["dirt", "dirt", "stone"]
    );
    site.undo(&report["edit_id"]).await;
    assert_eq!(site.game.block([5, 1, 5]), "cave_air");
}

/// A door of two by two blocks that four sticky pistons hold shut while the lever is off. An observer
/// on the lever fires a dropper.
fn piston_door() -> Vec<(Pos, &'static str)> {
    let mut blocks = vec![
        ([5, 1, 1], "lever[face=floor]"),
        ([6, 1, 1], "observer[facing=west]"),
        ([7, 1, 1], "dropper[facing=east]"),
        ([5, 1, 2], "repeater[facing=north,delay=2]"),
        ([5, 1, 3], "stone"),
        ([5, 1, 4], "redstone_wall_torch[facing=south]"),
    ];
    blocks.extend(positions([2, 1, 5], [7, 1, 5]).map(|pos| (pos, "redstone_wire")));
    for (x, door, piston) in
        [(2, 3, "sticky_piston[facing=east]"), (7, 6, "sticky_piston[facing=west]")]
    {
        blocks.extend([
            ([x, 1, 6], "repeater[facing=north]"),
            ([x, 1, 7], "stone"),
            ([x, 2, 7], "redstone_wire[north=side,south=side,east=side,west=side]"),
        ]);
        blocks.extend([1, 2].map(|y| ([door, y, 8], "iron_block")));
        blocks.extend([([x, 2, 8], piston), ([x, 1, 8], piston)]);
    }
    blocks
}

#[tokio::test]
async fn a_piston_door_is_copied_run_and_undone_with_nothing_fired_by_accident() {
    let run = async |mode| {
        let site = Site::with(mode, &[]).await;
        site.game.keep_loaded([(1, 0)]);
        for ([x, y, z], block) in piston_door() {
            assert_contains(
                site.game.state().run(&format!("setblock {x} {y} {z} {block}")),
                "Changed the block",
            );
        }
        let is_shut = |x: i32| {
            positions([x + 4, 1, 8], [x + 5, 2, 8]).all(|pos| site.game.block(pos) == "iron_block")
        };
        let machine = |x: i32| -> Vec<_> {
            let blocks = truth(&mut site.game.state(), positions([x, 1, 0], [x + 9, 3, 9]));
            blocks.into_iter().map(|(pos, state)| ([pos[0] - x, pos[1], pos[2]], state)).collect()
        };
        let take_fired = async || -> Vec<_> {
            site.let_ticks_pass(20).await;
            site.game.state().overworld().fired.drain(..).map(|it| it.what).collect()
        };
        eventually(async || is_shut(0), |&is_shut| is_shut).await;
        take_fired().await;

        let original =
            site.builder.call("get_blocks", json!({ "pos1": [0, 1, 0], "pos2": [9, 3, 9] })).await;
        let copy = site
            .builder
            .call("set_blocks", json!({ "blocks": original, "offset": [16, 0, 0] }))
            .await;
        assert_eq!(
            (take_fired().await, &copy["failed"]),
            (vec![], &Value::Null),
            "{mode:?}: {copy}"
        );
        assert_eq!(machine(16), machine(0), "{mode:?}");

        for is_to_be_shut in [false, true] {
            site.game.state().overworld().use_switch([21, 1, 1]);
            let fired = take_fired().await;
            assert!(
                fired.contains(&Firing::Shot) && is_shut(16) == is_to_be_shut,
                "{mode:?}: {fired:?}"
            );
        }

        let undone = site.undo(&copy["edit_id"]).await;
        assert_eq!((take_fired().await, machine(16)), (vec![], vec![]), "{mode:?}");
        site.undo(&undone["undo_id"]).await;
        assert_eq!((take_fired().await, machine(16)), (vec![], machine(0)), "{mode:?}");
        assert_eq!((site.game.dropped(), site.game.flushes()), (vec![], 0), "{mode:?}");
    };
    futures_util::future::join_all(VERSIONS.map(run)).await;
}

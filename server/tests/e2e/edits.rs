//! Building, and undoing it.

use fastnbt::{Value as Nbt, nbt};
use futures_util::future::join_all;
use nix::sys::signal::Signal;
use serde_json::{Value, json};
use simulator::Debris;

use crate::support::agent::Agent;
use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually};

async fn site(game: &Game) -> (Panel, Agent) {
    let panel = Panel::beside(game).await;
    let builder = Agent::builder(&panel).await;
    (panel, builder)
}

fn fill(pos1: [i32; 3], pos2: [i32; 3], block: &str) -> Value {
    json!({ "pos1": pos1, "pos2": pos2, "block": block })
}

async fn undo(agent: &Agent, report: &Value) -> Value {
    agent.call("undo_edit", json!({ "edit_id": report["edit_id"] })).await
}

fn changes(game: &Game) -> Vec<String> {
    game.commands().into_iter().filter(|it| it.contains(" run ")).collect()
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn a_real_redstone_area_is_copied_read_back_identical_and_undone() {
    let game = Game::on_real_world().await;
    let (_panel, builder) = site(&game).await;
    let read = async |[x, y, z]: [i32; 3]| {
        builder
            .call("get_blocks", json!({ "pos1": [x, y, z], "pos2": [x + 54, y + 4, z + 4] }))
            .await
    };
    let (from, to, offset) = ([-56, -61, 144], [-53, -40, 51], [3, 21, -93]);
    let (original, before) = (read(from).await, read(to).await);
    for part in ["lever", "comparator", "sticky_piston", "hopper", "repeater", "redstone_wire"] {
        assert_contains(original.to_string(), &format!("minecraft:{part}\""));
    }

    let report = builder.call("set_blocks", json!({ "blocks": original, "offset": offset })).await;
    let count = original[0].as_array().unwrap().len();
    assert_eq!(
        (&report["state"], &report["blocks"], &report["failed"]),
        (&json!("done"), &json!(count), &Value::Null)
    );
    assert!(report["commands"].as_u64().unwrap() < count as u64 / 2, "{report}");
    let mut copy = read(to).await;
    for block in copy[0].as_array_mut().unwrap() {
        block[1] = (0..3).map(|axis| block[1][axis].as_i64().unwrap() - offset[axis]).collect();
    }
    assert_eq!(copy, original);

    assert_eq!(undo(&builder, &report).await["state"], "undone");
    assert_eq!(read(to).await, before);
    assert_eq!(game.dropped(), []);
    let mut state = game.state();
    assert_eq!((state.overworld().force_loaded.len(), state.overworld().generated), (0, 0));
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn an_edit_over_a_real_well_filled_chest_is_undone_with_its_contents() {
    let game = Game::on_real_world().await;
    let (_panel, builder) = site(&game).await;
    let chest = [32, -60, 1];
    let items = || game.data(chest, "Items");
    let (stored, shown) = (items(), builder.call("get_block_data", json!({ "pos": chest })).await);
    assert_eq!(shown["data"]["Items"][0]["id"], "minecraft:decorated_pot");
    let around = json!({ "pos1": [29, -62, -2], "pos2": [35, -57, 4] });
    let before = builder.call("get_blocks", around.clone()).await;

    let report = builder.call("fill_blocks", fill([31, -60, 0], [33, -59, 2], "stone")).await;
    assert_eq!(items(), None);
    assert_eq!(undo(&builder, &report).await["state"], "undone");
    assert_eq!((items(), builder.call("get_blocks", around).await), (stored, before));
    let stack_by_stack =
        changes(&game).iter().filter(|it| it.contains("32 -60 1 Items append")).count();
    assert_eq!(stack_by_stack, shown["data"]["Items"].as_array().unwrap().len());
}

#[tokio::test]
async fn supports_come_first_runs_are_merged_and_what_does_not_stay_is_reported() {
    let game = Game::on_flat_world().await;
    game.state().settings.fill_limit = 6;
    let (_panel, builder) = site(&game).await;
    let mut blocks = vec![
        json!(["wall_torch", [2, 3, 1], { "facing": "north" }]),
        json!(["oak_door", [4, 5, 2], { "half": "upper" }]),
        json!(["oak_door", [4, 4, 2], { "half": "lower" }]),
        json!(["oak_sign", [5, 4, 2], {}, { "front_text": { "messages": ["a \"b\" \\ é"] } }]),
        json!(["redstone_wire", [9, 9, 9]]),
    ];
    blocks.extend((2..18).map(|x| json!(["dirt", [x, 3, 2], {}])));

    let planned = builder.call("set_blocks", json!({ "blocks": blocks, "dry_run": true })).await;
    assert_eq!(
        [&planned["state"], &planned["blocks"], &planned["commands"]],
        [&json!("planned"), &json!(21), &json!(7)]
    );
    assert_eq!(changes(&game), [""; 0]);

    let report = builder.call("set_blocks", json!({ "blocks": blocks })).await;
    let unheld = "minecraft:redstone_wire did not stay; it needs a block to hold it";
    assert_eq!(report["failed"], json!({ "count": 1, "first": [[[9, 9, 9], unheld]] }));
    assert!((2..18).all(|x| game.block([x, 3, 2]) == "dirt"));
    let sign = builder.call("get_block_data", json!({ "pos": [5, 4, 2] })).await;
    assert_eq!(sign["data"]["front_text"]["messages"][0], json!("a \"b\" \\ é").to_string());

    let undone = undo(&builder, &report).await;
    assert_eq!(undone["state"], "undone", "{undone}");
    assert_eq!(game.dropped(), [Debris::Block("minecraft:redstone_wire")]);
    assert_eq!([[2, 3, 1], [4, 5, 2], [17, 3, 2]].map(|pos| game.block(pos)), ["air"; 3]);
}

#[tokio::test]
async fn an_undo_restores_dropped_neighbours_and_leaves_alone_what_someone_has_changed() {
    let game = Game::on_flat_world().await;
    game.set([1, 1, 1], "torch");
    let (panel, builder) = site(&game).await;
    let blocks = json!([
        ["air", [1, 0, 1]],
        ["redstone_wire", [3, 1, 1]],
        ["repeater", [4, 1, 1]],
        ["dirt", [5, 1, 1]],
        ["chest", [6, 1, 1]],
    ]);
    let report = builder.call("set_blocks", json!({ "blocks": blocks })).await;
    assert_eq!(report["dropped"]["first"], json!([[[1, 1, 1], "minecraft:torch"]]));
    game.set([3, 1, 1], "redstone_wire[power=9,east=side]");
    game.set([4, 1, 1], "repeater[delay=4]");
    game.set([5, 1, 1], "gold_block");
    game.set_data([6, 1, 1], "Items", nbt!([{ "Slot": 0_i8, "id": "a:gem" }]));

    let undone = undo(&builder, &report).await;
    assert_eq!(
        (&undone["state"], &undone["left_alone"]["count"]),
        (&json!("partly_undone"), &json!(3))
    );
    assert_contains(
        undone["left_alone"].to_string(),
        "[[6,1,1],\"has other contents: minecraft:chest",
    );
    let row = || [1, 3, 4, 5, 6].map(|x| game.block([x, 1, 1]));
    assert_eq!(row(), ["torch", "air", "repeater", "gold_block", "chest"]);

    // A second undo only takes up what the first has left.
    game.set([5, 1, 1], "dirt");
    game.set([3, 1, 1], "redstone_wire");
    assert_eq!(undo(&builder, &report).await["blocks"], 1);
    assert_eq!(row(), ["torch", "redstone_wire", "repeater", "air", "chest"]);
    assert_contains(
        builder.refusal("undo_edit", json!({ "edit_id": 1, "force": true })).await,
        "an admin's account",
    );
    assert_eq!(
        panel.admin().post("/api/edits/1/undo", json!({ "force": true })).await.field("state"),
        "undone"
    );
    assert_eq!(row(), ["torch", "redstone_wire", "air", "air", "air"]);
}

#[tokio::test]
async fn repeating_an_undo_that_partly_failed_does_not_refill_a_chest() {
    let game = Game::on_flat_world().await;
    game.set([1, 1, 1], "redstone_wire");
    game.set([2, 1, 1], "chest");
    game.set_data([2, 1, 1], "Items", nbt!([{ "Slot": 0_i8, "id": "a:gem" }]));
    let (panel, builder) = site(&game).await;
    let report = builder.call("fill_blocks", fill([1, 1, 1], [2, 1, 1], "air")).await;
    game.set([1, 0, 1], "air");
    assert_eq!(undo(&builder, &report).await["failed"]["count"], 1);

    assert_ne!(game.data([2, 1, 1], "Items"), Some(nbt!([])));
    game.set_data([2, 1, 1], "Items", nbt!([]));
    game.set([1, 0, 1], "stone");
    assert_eq!(undo(&builder, &report).await["state"], "undone");
    assert!(
        game.block([1, 1, 1]) == "redstone_wire" && game.data([2, 1, 1], "Items") == Some(nbt!([]))
    );

    let high_up = json!({ "bounds": { "pos1": [0, 9, 0], "pos2": [9, 9, 9] } });
    assert_eq!(panel.admin().put("/api/tokens/2/leave", high_up).await.status, 204);
    assert_contains(
        builder.refusal("undo_edit", json!({ "edit_id": 1 })).await,
        "may edit [0, 9, 0]",
    );
    assert_contains(
        builder.refusal("fill_blocks", fill([5, 9, 5], [5, 9, 5], "anvil")).await,
        "land at [5, 1, 5]",
    );
}

#[tokio::test]
async fn a_chest_keeps_its_contents_when_it_is_filled_over_or_turned() {
    let game = Game::on_flat_world().await;
    let page = |n| format!("Page {n}\n{}", "\"x\" ".repeat(60));
    let book = nbt!({ "Slot": 3_i8, "id": "a:book", "count": 1, "components": { "a:pages": Vec::from_iter((0..20).map(page)) } });
    game.set([2, 1, 1], "chest");
    game.set_data([2, 1, 1], "Items", Nbt::List(vec![book.clone()]));
    let (_panel, builder) = site(&game).await;
    for block in ["chest", "chest[facing=east]"] {
        builder.call("fill_blocks", fill([1, 1, 1], [3, 1, 1], block)).await;
        assert_eq!(game.data([2, 1, 1], "Items").unwrap(), Nbt::List(vec![book.clone()]));
    }
}

#[tokio::test]
async fn what_a_builder_may_not_do_or_could_not_undo_is_refused_before_any_change() {
    let game = Game::on_flat_world().await;
    game.set([1, 1, 1], "spawner");
    game.set([2, 1, 1], "chest");
    game.set_data([2, 1, 1], "CustomName", "x".repeat(2000).into());
    let (panel, builder) = site(&game).await;
    let with_data = |block, data| json!([block, [5, 1, 1], {}, data]);
    let click = r#"{"text":"a","clickEvent":{"action":"run_command","value":"/op Bo"}}"#;
    for (block, why) in [
        (json!(["stone", [201, 1, 1]]), "may edit [-200, -64, -200] to [200, 400, 200]"),
        (json!(["chain_command_block", [5, 1, 1]]), "cannot place command"),
        (json!(["computercraft:computer_command", [5, 1, 1]]), "cannot place command"),
        (json!(["tnt", [5, 1, 1]]), "nor TNT"),
        (json!(["jigsaw", [5, 1, 1]]), "cannot place command"),
        (json!(["air", [1, 1, 1]]), "cannot replace the minecraft:spawner"),
        (json!(["air", [2, 1, 1]]), "could not be undone"),
        (json!(["stone", [100, 1, 1]]), "has never been saved"),
        (json!(["sand", [5, 200, 1]]), "would fall too far to be recorded"),
        (json!(["stonee", [5, 1, 1]]), "There is no block stonee. Did you mean stone"),
        (json!(["stone{a:b}", [5, 1, 1]]), "is not a game id"),
        (with_data("chest", json!({ "LootTable": "a" })), "not allowed"),
        (
            with_data(
                "chest",
                json!({ "Items": [{ "Slot": 0, "id": "stone", "components": { "container": [] } }] }),
            ),
            "not allowed",
        ),
        (
            with_data(
                "dropper",
                json!({ "Items": [{ "Slot": 0, "id": "command_block_minecart" }] }),
            ),
            "cannot put",
        ),
        (with_data("oak_sign", json!({ "front_text": { "messages": [click] } })), "click event"),
    ] {
        assert_contains(builder.refusal("set_blocks", json!({ "blocks": [block] })).await, why);
    }
    let stone = fill([5, 1, 1], [5, 1, 1], "stone");
    for (role, why) in [("observer", "a builder's token"), ("builder", "no bounds")] {
        let agent = Agent::with_token(&panel, json!({ "role": role })).await;
        assert_contains(agent.refusal("fill_blocks", stone.clone()).await, why);
    }
    let elsewhere = json!({ "blocks": [["stone", [5, 1, 1]]], "dimension": "the_end" });
    assert_contains(builder.refusal("set_blocks", elsewhere).await, "may edit");
    assert_eq!(changes(&game), [""; 0]);
    assert_contains(
        builder.refusal("fill_blocks", fill([5, 318, 1], [5, 321, 1], "stone")).await,
        "y = 321 is outside",
    );

    let admins = panel.admin().post("/api/blocks/fill", stone).await.json();
    assert_contains(
        builder.refusal("undo_edit", json!({ "edit_id": admins["edit_id"] })).await,
        "no edit",
    );
}

#[tokio::test]
async fn overlapping_edits_take_turns_and_a_retry_does_nothing_twice() {
    let game = Game::on_flat_world().await;
    game.state().overworld().force_loaded.insert((1, 0));
    let (_panel, builder) = site(&game).await;
    let order = |block: &str, id: &str| json!({ "pos1": [10, 1, 1], "pos2": [40, 2, 2], "block": block, "operation_id": id });
    let calls = [order("dirt", "a"), order("glass", "b"), order("dirt", "a")];
    let mut reports = join_all(calls.map(|call| builder.call("fill_blocks", call))).await;
    assert_eq!(reports[0]["edit_id"], reports[2]["edit_id"]);
    assert_eq!(changes(&game).iter().filter(|it| it.contains(" fill ")).count(), 2);
    assert_contains(
        builder.refusal("fill_blocks", order("stone", "a")).await,
        "placed other blocks",
    );

    reports.truncate(2);
    reports.sort_by_key(|it| -it["edit_id"].as_i64().unwrap());
    for report in &reports {
        assert_eq!(undo(&builder, report).await["blocks"], 124);
    }
    assert_eq!(game.block([40, 2, 2]), "air");
    assert_eq!(Vec::from_iter(game.state().overworld().force_loaded.clone()), [(1, 0)]);
}

pub fn checkerboard() -> Value {
    let cells = (0..32).flat_map(|x| (0..16).map(move |z| (x, z)));
    json!({ "blocks": cells.map(|(x, z)| json!([if (x + z) % 2 == 0 { "dirt" } else { "glass" }, [x, 1, z]])).collect::<Value>(), "operation_id": "board" })
}

#[tokio::test]
async fn an_edit_that_a_crash_cuts_short_lets_go_of_its_chunks_and_can_be_undone() {
    let game = Game::on_flat_world().await;
    let (mut panel, builder) = site(&game).await;
    game.state().faults.waits_on = Some("fill 20 1 0 ");
    let crash = async {
        eventually(async || game.block([20, 1, 0]), |block| block == "dirt").await;
        panel.stop(Signal::SIGKILL).await;
    };
    tokio::join!(builder.refusal("set_blocks", checkerboard()), crash);
    game.state().faults.waits_on = None;
    assert_eq!(game.state().overworld().force_loaded.len(), 2);

    panel.resume().await;
    eventually(async || game.state().overworld().force_loaded.len(), |&count| count == 0).await;
    let retried = builder.call("set_blocks", checkerboard()).await;
    assert_eq!((&retried["state"], game.block([31, 1, 15])), (&json!("unfinished"), "air".into()));
    assert_eq!(undo(&builder, &retried).await["state"], "undone");
    assert_eq!(
        builder.call("get_blocks", json!({ "pos1": [0, 1, 0], "pos2": [31, 1, 15] })).await,
        json!([[]])
    );
}

#[tokio::test]
async fn stopping_all_agents_ends_an_edit_midway_and_refuses_every_token_until_lifted() {
    let game = Game::on_flat_world().await;
    let (panel, builder) = site(&game).await;
    let switch =
        async |stopped| panel.admin().put("/api/agents", json!({ "stopped": stopped })).await;
    game.state().faults.waits_on = Some("fill 2 1 0 ");
    let stop = async {
        eventually(async || game.block([2, 1, 0]), |block| block == "dirt").await;
        switch(true).await;
        game.release();
    };
    let (refusal, ()) = tokio::join!(builder.refusal("set_blocks", checkerboard()), stop);
    assert_contains(refusal, "Edit 1 was cut short");
    assert_eq!(game.block([30, 1, 0]), "air");
    assert_contains(builder.refusal("server_status", json!({})).await, "stopped all agents");

    switch(false).await;
    assert_eq!(builder.call("server_status", json!({})).await["pace"], "running");
}

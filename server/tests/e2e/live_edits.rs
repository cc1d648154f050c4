//! Edits and undos on a game that saves slowly, and in which others go on building.

use serde_json::{Value, json};
use simulator::Mode;

use crate::edits::checkerboard;
use crate::support::agent::Agent;
use crate::support::blocks::{cube, positions, truth, with};
use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::workloads::{CHEST, fifty_edits_and_undos, place_full_chest};
use crate::support::{assert_contains, eventually};

#[tokio::test]
async fn fifty_edits_and_their_undos_take_no_save_or_on_paper_one_for_the_chest() {
    let run = async |mode, saves| {
        let game = Game::on_flat_world_in(mode).await;
        let (items, panel) = (place_full_chest(&game), Panel::beside(&game).await);
        let world = || truth(&mut game.state(), positions([0, 0, 0], [31, 4, 15]));
        let before = world();
        fifty_edits_and_undos(&Agent::builder(&panel).await).await;
        assert_eq!((world(), game.data(CHEST, "Items")), (before, Some(items)));
        assert_eq!((game.flushes(), game.dropped()), (saves, vec![]), "{mode:?}");
        assert!(game.state().commands.iter().any(|it| it.contains("5 1 5 Items append")));
    };
    tokio::join!(run(Mode::Vanilla, 0), run(Mode::Paper, 1));
}

#[tokio::test]
async fn a_chest_that_a_player_places_just_before_the_command_stays_as_it_is() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let builder = Agent::builder(&panel).await;
    game.state().faults.waits_on = Some("forceload add");
    let blocks = json!([["dirt", [4, 1, 5]], ["chest", CHEST, {}, { "Items": [{ "Slot": 0, "id": "stick" }] }]]);
    let player = async {
        eventually(async || game.state().overworld().force_loaded.len(), |&count| count > 0).await;
        let items = place_full_chest(&game);
        game.set([4, 1, 5], "gold_block");
        game.state().faults.waits_on = None;
        game.release();
        items
    };
    let (report, items) =
        tokio::join!(builder.call("set_blocks", json!({ "blocks": blocks })), player);
    assert_eq!(report["failed"]["count"], 2, "{report}");
    assert_contains(report["failed"].to_string(), "minecraft:gold_block is there instead");
    builder.call("undo_edit", json!({ "edit_id": report["edit_id"] })).await;
    assert_eq!(
        (game.block([4, 1, 5]), game.data(CHEST, "Items")),
        ("gold_block".into(), Some(items))
    );
}

#[tokio::test]
async fn an_undo_gets_its_save_when_readers_have_used_all_of_theirs() {
    let game = Game::on_flat_world_in(Mode::Paper).await;
    game.state().settings.flush_time = std::time::Duration::from_millis(3100);
    let panel = Panel::beside(&game).await;
    let builder = Agent::builder(&panel).await;
    let items: Value = (0..9).map(|slot| json!({ "Slot": slot, "id": "stick" })).collect();
    builder
        .call("set_blocks", json!({ "blocks": [["chest", CHEST, {}, { "Items": items }]] }))
        .await;
    let saved = with(cube([0, 1, 0]), json!({ "source": "saved" }));
    builder.get_blocks(saved.clone()).await.unwrap();
    assert_contains(
        builder.get_blocks(with(saved, json!({ "count": 2 }))).await.unwrap_err(),
        "has had its share",
    );
    assert_eq!(builder.call("undo_edit", json!({ "edit_id": 1 })).await["state"], "undone");
    assert_eq!((game.flushes(), game.block(CHEST)), (2, "air".into()));
}

async fn admins_undo(panel: &Panel, id: u32, body: Value) -> Value {
    panel.admin().post(&format!("/api/edits/{id}/undo"), body).await.json()
}

#[tokio::test]
async fn an_admin_undoes_a_trigger_while_its_long_watch_goes_on() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let builder = Agent::builder(&panel).await;
    let watch = with(
        cube([16, 0, 0]),
        json!({ "ticks": 1000, "trigger": [["redstone_block", [20, 1, 1]]] }),
    );
    let undo = async {
        eventually(async || game.block([20, 1, 1]), |block| block == "redstone_block").await;
        admins_undo(&panel, 1, json!({})).await
    };
    tokio::select! {
        _ = builder.call("watch_blocks", watch) => panic!("the undo has waited for the watch"),
        report = undo => {
            assert_eq!((&report["state"], game.block([20, 1, 1])), (&json!("undone"), "air".into()));
            assert!(game.state().overworld().force_loaded.contains(&(1, 0)), "the watch has lost its chunk");
        }
    }
}

/// Has the game answer slowly, so that the checkerboard takes far longer than an undo.
async fn while_the_board_is_built<T>(
    game: &Game,
    builder: &Agent,
    undo: impl Future<Output = T>,
) -> (T, String, Result<(), String>) {
    game.state().settings.command_time = std::time::Duration::from_millis(4);
    let undo = async {
        eventually(async || game.block([2, 1, 0]), |block| block == "dirt").await;
        (undo.await, game.block([31, 1, 14]))
    };
    let (edit, (undone, last_block)) =
        tokio::join!(builder.content("set_blocks", checkerboard()), undo);
    (undone, last_block, edit.map(drop))
}

#[tokio::test]
async fn an_admins_undo_runs_beside_an_agents_edit_elsewhere() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let builder = Agent::builder(&panel).await;
    builder.call("set_blocks", json!({ "blocks": [["dirt", [44, 1, 1]]] })).await;
    let (undone, last_block, edit) =
        while_the_board_is_built(&game, &builder, admins_undo(&panel, 1, json!({}))).await;
    assert_eq!((&undone["state"], &*last_block, edit), (&json!("undone"), "air", Ok(())));
    assert_eq!(game.block([31, 1, 14]), "glass");
}

#[tokio::test]
async fn an_admins_undo_cuts_short_the_edit_that_it_undoes() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let builder = Agent::builder(&panel).await;
    let (undone, _, edit) =
        while_the_board_is_built(&game, &builder, admins_undo(&panel, 1, json!({}))).await;
    assert_contains(edit.unwrap_err(), "An admin is undoing blocks in the same place");
    assert_eq!(
        (&undone["state"], truth(&mut game.state(), positions([0, 1, 0], [31, 1, 15]))),
        (&json!("undone"), [].into())
    );
}

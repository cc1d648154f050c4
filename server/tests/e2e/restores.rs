//! Putting back a place, and a player's gear.

use serde_json::{Value, json};

use crate::support::blocks::with;
use crate::support::eventually;
use crate::support::game::Game;
use crate::support::house::{self, blow_up, game_with_house, plot};
use crate::support::panel::Panel;

const RESTORE: &str = "/api/backups/1/restore";

#[tokio::test]
async fn a_preview_counts_what_would_be_put_back_and_changes_nothing() {
    let game = game_with_house().await;
    let panel = Panel::beside(&game).await;
    panel.back_up().await;
    blow_up(&game);
    let (crater, bad) = (house::state(&game), panel.back_up().await);
    let plan = panel.run_job(RESTORE, with(plot(), json!({ "bad": bad, "dry_run": true }))).await;
    assert_eq!([&plan["blocks"], &plan["containers"], &plan["entities"]], [173, 1, 1], "{plan}");
    assert_eq!(house::state(&game), crater);
}

#[tokio::test]
async fn a_block_that_was_changed_after_the_bad_moment_stays() {
    let game = game_with_house().await;
    let panel = Panel::beside(&game).await;
    panel.back_up().await;
    blow_up(&game);
    let bad = panel.back_up().await;
    game.set([2, 0, 2], "gold_block");
    let report = panel.run_job(RESTORE, with(plot(), json!({ "bad": bad }))).await;
    assert_eq!([game.block([2, 0, 2]), game.block([3, 0, 2])], ["gold_block", "stone"]);
    assert_eq!(report["left_alone"]["count"], 1, "{report}");
}

#[tokio::test]
async fn a_pet_that_has_only_walked_away_is_not_brought_back() {
    let game = game_with_house().await;
    let panel = Panel::beside(&game).await;
    panel.back_up().await;
    game.state().run("tp @e[type=wolf,limit=1] 40 1 5");
    assert_eq!(panel.run_job(RESTORE, plot()).await["entities"], 0);
    assert!(!game.commands().iter().any(|it| it.contains("summon")));
}

/// Alex has a sword whose data is longer than a command can be, and a backup has that.
async fn alex_with_sword() -> (Game, Panel, String) {
    let game = Game::on_flat_world().await;
    let lore: Vec<_> =
        (0..60).map(|line| format!(r#"'"Line {line} of a story that goes on and on"'"#)).collect();
    game.state().run(&format!(
        "give Alex diamond_sword[damage=7,enchantments={{levels:{{sharpness:5}}}},lore=[{}]]",
        lore.join(",")
    ));
    let (panel, inventory) = (Panel::beside(&game).await, inventory(&game));
    assert!(inventory.len() > 1446, "{inventory}");
    panel.back_up().await;
    game.state().kill_player("Alex");
    (game, panel, inventory)
}

pub fn inventory(game: &Game) -> String {
    game.state().run("data get entity Alex Inventory")
}

async fn returns(panel: &Panel) -> Value {
    panel.admin().get("/api/gear/Alex").await.json()["returns"].take()
}

#[tokio::test]
async fn gear_waits_for_an_offline_player_and_comes_back_exact_and_once() {
    let (game, panel, before) = alex_with_sword().await;
    game.state().leave("Alex");
    game.is_polled().await;
    let give_back = async || panel.admin().post("/api/gear/Alex", json!({ "moment": "b1" })).await;
    assert_eq!(give_back().await.json()["returns"][0]["state"], "stored");
    give_back().await.error(409, "conflict");

    game.join("Alex");
    eventually(async || returns(&panel).await, |it| it[0]["state"] == "done").await;
    assert_eq!(inventory(&game), before);
    eventually(
        async || game.state().overworld().loaded_entities().count(),
        |carriers| *carriers == 0,
    )
    .await;
}

#[tokio::test]
async fn gear_never_replaces_what_is_now_in_its_slot() {
    let (game, panel, _) = alex_with_sword().await;
    game.state().run("give Alex dirt 2304");
    panel
        .admin()
        .post("/api/gear/Alex", json!({ "moment": "b1", "slot": "container.0" }))
        .await
        .json();
    eventually(async || returns(&panel).await, |it| it[0]["detail"] == "waits for a free slot")
        .await;

    game.state().run("clear Alex dirt 64");
    eventually(async || returns(&panel).await, |it| it[0]["state"] == "done").await;
    assert_eq!(inventory(&game).matches("minecraft:dirt").count(), 35);
}

#[tokio::test]
async fn a_box_that_was_empty_is_emptied_again() {
    let game = game_with_house().await;
    game.set([5, 1, 3], "shulker_box");
    let panel = Panel::beside(&game).await;
    panel.back_up().await;
    game.state()
        .run(r#"data merge block 5 1 3 {Items:[{Slot:0b,id:"minecraft:diamond",count:9}]}"#);
    assert_eq!(panel.run_job(RESTORE, plot()).await["blocks"], 1);
    assert!(!game.state().run("data get block 5 1 3").contains("diamond"));
}

#[tokio::test]
async fn a_trampled_field_gets_its_farmland_back() {
    let game = game_with_house().await;
    let field = [[10, 0, 3], [10, 1, 3]];
    field.into_iter().zip(["farmland", "wheat"]).for_each(|(pos, block)| game.set(pos, block));
    let panel = Panel::beside(&game).await;
    panel.back_up().await;
    field
        .into_iter()
        .zip(["dirt", "air"])
        .for_each(|(pos, block)| game.set_without_updates(pos, block));
    panel.run_job(RESTORE, plot()).await;
    assert_eq!(field.map(|pos| game.block(pos)), ["farmland", "wheat"]);
}

#[tokio::test]
async fn an_undo_spares_a_restored_pet_that_has_been_given_items() {
    let game = game_with_house().await;
    let panel = Panel::beside(&game).await;
    panel.back_up().await;
    blow_up(&game);
    panel.run_job(RESTORE, plot()).await;
    game.state().run(r#"data merge entity @e[type=wolf,limit=1] {body_armor_item:{id:"minecraft:wolf_armor",count:1}}"#);
    let report = panel.run_job("/api/restores/1/undo", json!({})).await;
    assert_eq!(report["left_alone"]["count"], 1, "{report}");
    assert_eq!(game.state().overworld().loaded_entities().count(), 1);
}

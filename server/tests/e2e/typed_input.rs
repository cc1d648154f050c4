//! What people type is understood, or refused in words that they understand.

use serde_json::json;

use crate::support::assert_contains;
use crate::support::game::Game;
use crate::support::panel::Panel;

#[tokio::test]
async fn an_item_is_given_by_its_name() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    for name in ["Diamond Sword", "Block of Iron"] {
        panel.admin().post("/api/players/Alex/give", json!({ "item": name })).await.json();
    }
    assert_eq!(
        game.commands(),
        ["give Alex minecraft:diamond_sword 1", "give Alex minecraft:iron_block 1"]
    );
}

#[tokio::test]
async fn a_teleport_takes_coordinates_from_the_f3_screen() {
    let game = Game::start().await;
    let place = json!({ "pos": "XYZ: 8.500 / 70.00000 / -2.700", "dimension": "Nether" });
    Panel::beside(&game).await.admin().post("/api/players/Alex/teleport", place).await.json();
    assert_eq!(game.commands(), ["execute in minecraft:the_nether run tp Alex 8.5 70 -2.7"]);
}

#[tokio::test]
async fn a_refusal_names_the_field_and_gives_an_example_of_its_kind() {
    let panel = Panel::alone().await;
    let corners = |dimension| json!({ "pos1": "0 0 0", "pos2": [0, 0, 0], "dimension": dimension });
    for (route, fields, start, example) in [
        ("players/Bo/ban", json!({ "seconds": 0 }), "seconds: ", "such as 60"),
        ("arena/runs", json!({ "seed": "1e3" }), "seed: ", "such as 1000"),
        ("blocks", corners("the nether!"), "dimension: ", "such as minecraft:the_nether"),
    ] {
        let message =
            panel.admin().post(&format!("/api/{route}"), fields).await.error(400, "invalid");
        assert!(message.starts_with(start), "{message}");
        assert_contains(message, example);
    }
}

#[tokio::test]
async fn a_box_where_nobody_has_been_is_refused_in_a_few_words() {
    let game = Game::on_flat_world().await;
    let far = json!({ "pos1": [9000, 0, 9000], "pos2": [9200, 0, 9200] });
    let message = Panel::beside(&game)
        .await
        .admin()
        .post("/api/blocks", far)
        .await
        .error(422, "unknown_chunks");
    assert!(message.contains("as with 195 more") && message.len() < 300, "{message}");
}

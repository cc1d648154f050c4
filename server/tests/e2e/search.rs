//! `search_world`.

use serde_json::{Value, json};

use crate::support::agent::Agent;
use crate::support::assert_contains;
use crate::support::game::Game;
use crate::support::house::{SIGN, game_with_house};
use crate::support::panel::Panel;

async fn search(game: &Game, arguments: Value) -> Value {
    game.state().flush().unwrap();
    let panel = Panel::beside(game).await;
    let found = Agent::with_token(&panel, json!({ "role": "observer" }))
        .await
        .call("search_world", arguments)
        .await;
    assert_eq!((&found["is_complete"], game.flushes()), (&json!(true), 0));
    found
}

#[tokio::test]
async fn an_item_is_found_by_its_enchantment_with_a_player_and_in_a_frame() {
    let game = Game::on_flat_world().await;
    game.state().run("give Alex elytra[enchantments={levels:{mending:1}}]");
    game.state().run("give Alex elytra");
    game.state().run(r#"summon item_frame 3 1 3 {Item:{id:"minecraft:bow",count:1,components:{"minecraft:enchantments":{levels:{"minecraft:mending":1}}}}}"#);
    let found = search(&game, json!({ "item": "Mending" })).await;
    assert_eq!(found["total"], 2, "{found}");
    assert_contains(found["hits"].to_string(), r#""player":"Alex""#);
}

#[tokio::test]
async fn a_sign_a_pet_and_a_block_are_found_where_they_are() {
    let game = game_with_house().await;
    for (term, pos) in [
        (json!({ "sign": "of alex" }), SIGN),
        (json!({ "entity": "rex" }), [6, 1, 6]),
        (json!({ "block": "*_torch" }), [3, 2, 5]),
    ] {
        let found = search(&game, term).await;
        assert_eq!(
            (&found["total"], &found["hits"][0]["pos"]),
            (&json!(1), &json!(pos)),
            "{found}"
        );
    }
}

#[tokio::test]
async fn crowded_chunks_are_ranked_and_say_whether_they_are_loaded() {
    let game = Game::on_flat_world().await;
    for (x, count) in [(5.0, 40), (40.0, 90)] {
        (0..count).for_each(|_| game.state().overworld().add_entity("chicken", [x, 1.0, 5.0]));
    }
    let found = search(&game, json!({ "crowded": true })).await;
    assert_eq!([0, 1].map(|place| &found["hits"][place]["is_loaded"]), [false, true], "{found}");
    assert_contains(found["note"].to_string(), "hint");
}

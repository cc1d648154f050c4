//! Listing players and acting on them.

use std::fs;

use serde_json::json;

use crate::support::assert_contains;
use crate::support::game::{ALEX_UUID, Game};
use crate::support::panel::Panel;

#[tokio::test]
async fn the_list_joins_who_is_online_with_the_servers_files() {
    let game = Game::start().await;
    fs::write(game.dir().join("ops.json"), json!([{ "name": "alex", "level": 4 }]).to_string())
        .unwrap();
    fs::write(game.dir().join("banned-players.json"), json!([{ "name": "Aaron" }]).to_string())
        .unwrap();
    fs::write(game.dir().join("whitelist.json"), "[{").unwrap();

    let list = Panel::beside(&game).await.admin().get("/api/players").await.json();
    assert_eq!(
        list["players"],
        json!([
            { "name": "Alex", "uuid": ALEX_UUID, "online": true, "op": true, "whitelisted": false, "banned": false },
            { "name": "Aaron", "uuid": null, "online": false, "op": false, "whitelisted": false, "banned": true },
        ])
    );
    assert_contains(list["warnings"][0].as_str().unwrap(), "Cannot read whitelist.json");
}

#[tokio::test]
async fn each_action_sends_one_command_and_is_audited_with_the_real_outcome() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let nether = json!({ "x": -1, "y": 64, "z": 0.5, "dimension": "the_nether" });
    for (route, fields, command, outcome) in [
        ("Alex/kick", json!({ "reason": "tell @a" }), "kick Alex tell ＠a", "done"),
        ("Bo/kick", json!({}), "kick Bo", "refused"),
        (".Steve/ban", json!({ "reason": "grief" }), "ban .Steve grief", "done"),
        (".Steve/ban", json!({}), "ban .Steve", "refused"),
        (".Steve/pardon", json!({}), "pardon .Steve", "done"),
        ("Bo/op", json!({}), "op Bo", "done"),
        ("Bo/deop", json!({}), "deop Bo", "done"),
        ("Bo/whitelist", json!({}), "whitelist add Bo", "done"),
        ("Bo/unwhitelist", json!({}), "whitelist remove Bo", "done"),
        ("Alex/gamemode", json!({ "mode": "creative" }), "gamemode creative Alex", "done"),
        ("Alex/gamemode", json!({ "mode": "survival" }), "gamemode survival Alex", "answered"),
        ("Alex/teleport", json!({ "target": "Bo" }), "tp Alex Bo", "refused"),
        ("Alex/teleport", json!({ "x": 1, "y": 2, "z": 3 }), "tp Alex 1 2 3", "done"),
        ("Alex/teleport", nether, "execute in minecraft:the_nether run tp Alex -1 64 0.5", "done"),
        (
            "Alex/give",
            json!({ "item": "diamond_sword", "count": 2 }),
            "give Alex minecraft:diamond_sword 2",
            "done",
        ),
    ] {
        let answer = panel.admin().post(&format!("/api/players/{route}"), fields).await;
        assert_eq!(answer.field("outcome"), outcome, "{route}");
        assert_eq!(game.commands(), [command]);
        game.state().commands.clear();
        let verb = route.split_once('/').unwrap().1;
        assert_eq!(
            panel.audit().await.pop().unwrap(),
            format!("admin api player.{verb} {command}: {outcome}")
        );
    }
    let last = &panel.admin().get("/api/audit").await.json()["entries"][0];
    assert_eq!(last["result"], "Gave 2 [Diamond Sword] to Alex");
}

#[tokio::test]
async fn no_field_can_smuggle_in_a_selector_or_a_second_argument() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    for (route, fields) in [
        ("@a/op", json!({})),
        ("Alex%20Bo/op", json!({})),
        ("Alex%0Aop%20Bo/kick", json!({})),
        ("Alex/kick", json!({ "reason": "bye\nop Bo" })),
        ("Alex/teleport", json!({ "target": "@e" })),
        ("Alex/teleport", json!({ "x": 0, "y": 0, "z": 0, "dimension": "overworld run op Bo" })),
        ("Alex/gamemode", json!({ "mode": "creative @a" })),
        ("Alex/give", json!({ "item": "stone 6400" })),
        ("Alex/give", json!({ "item": "command_block[block_entity_data={}]" })),
    ] {
        panel.admin().post(&format!("/api/players/{route}"), fields).await.error(400, "invalid");
    }
    assert_contains(
        panel.admin().post("/api/players/Alex/kill", json!({})).await.error(404, "not_found"),
        "kick, ban",
    );
    assert_eq!(game.commands(), [""; 0]);
}

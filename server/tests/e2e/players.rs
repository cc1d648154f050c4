//! Listing players and acting on them.

use std::fs;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::access::form_token;
use crate::support::game::{ALEX_UUID, Game};
use crate::support::panel::{Launch, Panel};
use crate::support::{assert_contains, eventually, real_data, world};

#[tokio::test]
async fn the_list_joins_who_is_online_with_the_servers_files() {
    let (game, kai) = (Game::start().await, ALEX_UUID.replace('1', "2"));
    let aaron = ALEX_UUID.replace('1', "4");
    fs::write(
        game.dir().join("usercache.json"),
        json!([{ "name": "Kai", "uuid": kai }]).to_string(),
    )
    .unwrap();
    fs::write(
        game.dir().join("ops.json"),
        json!([{ "name": "alex", "uuid": ALEX_UUID.replace('1', "3") }, { "name": "OldName", "uuid": kai }]).to_string(),
    )
    .unwrap();
    fs::write(
        game.dir().join("banned-players.json"),
        json!([{ "name": "Aaron", "uuid": aaron }]).to_string(),
    )
    .unwrap();
    fs::write(game.dir().join("whitelist.json"), "[{").unwrap();

    let list = Panel::beside(&game).await.admin().get("/api/players").await.json();
    let flags =
        |player: &Value| ["name", "uuid", "online", "op", "banned"].map(|key| player[key].clone());
    let players: Vec<_> = list["players"].as_array().unwrap().iter().map(flags).collect();
    assert_eq!(
        json!(players),
        json!([
            ["Alex", ALEX_UUID, true, false, false],
            ["Aaron", aaron, false, false, true],
            ["Kai", kai, false, true, false]
        ])
    );
    assert_contains(
        list["warnings"][0].as_str().unwrap(),
        "ops.json lists alex under another UUID",
    );
    assert_contains(list["warnings"][1].as_str().unwrap(), "Cannot read whitelist.json");
}

#[tokio::test]
async fn each_action_sends_one_command_and_is_audited_with_the_real_outcome() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    game.state().run("give Alex tnt");
    let nether = json!({ "x": -1, "y": 64, "z": 0.5, "dimension": "the_nether" });
    for (route, fields, command, outcome) in [
        ("Alex/kick", json!({ "reason": "tell @a" }), "kick Alex tell ＠a", "done"),
        ("Bo/kick", json!({}), "kick Bo", "refused"),
        (".Steve/ban", json!({ "reason": "grief" }), "ban .Steve grief", "done"),
        (".Steve/ban", json!({}), "ban .Steve", "refused"),
        (".Steve/pardon", json!({}), "pardon .Steve", "done"),
        ("Bo/op", json!({}), "op Bo", "done"),
        ("Alex/ban-ip", json!({}), "ban-ip Alex", "done"),
        ("Alex/message", json!({ "text": "hi @p" }), "tell Alex hi ＠p", "done"),
        ("Alex/clear", json!({ "item": "tnt" }), "clear Alex minecraft:tnt", "done"),
        ("Bo/deop", json!({}), "deop Bo", "done"),
        ("Bo/whitelist", json!({}), "whitelist add Bo", "done"),
        ("Bo/unwhitelist", json!({}), "whitelist remove Bo", "done"),
        ("Alex/gamemode", json!({ "mode": "creative" }), "gamemode creative Alex", "done"),
        ("Alex/gamemode", json!({ "mode": "creative" }), "gamemode creative Alex", "answered"),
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
        game.join("Alex");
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

#[tokio::test]
async fn papers_cut_and_reworded_lists_still_tell_who_is_online_and_gifts_reach_the_unnamed() {
    let game = Game::start_in(simulator::Mode::Paper).await;
    let panel = Panel::beside(&game).await;
    panel.admin().get("/api/players").await.json();
    let give =
        panel.admin().post("/api/players/P19/give", json!({ "item": "diamond_sword" })).await;
    assert_eq!(give.field("outcome"), "stored");
    for (count, named) in [(10, 10), (20, 14)] {
        game.set_others_online(&Vec::from_iter((1..count).map(|n| format!("P{n}"))));
        let list = panel.admin().get("/api/players").await.json();
        let online =
            list["players"].as_array().unwrap().iter().filter(|it| it["online"] == true).count();
        assert_eq!((&list["online"], online), (&json!(count), named));
        assert_eq!(list["warnings"].as_array().unwrap().is_empty(), count == named);
    }
    assert_eq!(panel.admin().get("/api/players/P18").await.json()["online"], true);
    eventually(async || gifts(&panel).await, Vec::is_empty).await;
}

async fn gifts(panel: &Panel) -> Vec<Value> {
    panel.admin().get("/api/gifts").await.json()["gifts"].as_array().unwrap().clone()
}

#[tokio::test]
async fn a_give_to_an_offline_player_waits_through_a_restart_and_fake_joins_and_comes_once() {
    let game = Game::start().await;
    let mut panel = Panel::beside(&game).await;
    for count in [1, 2] {
        let stack = json!({ "item": "diamond_sword", "count": count });
        assert_eq!(
            panel.admin().post("/api/players/.Steve/give", stack).await.field("outcome"),
            "stored"
        );
    }
    assert_eq!(panel.admin().delete("/api/gifts/1").await.status, 204);
    panel.stop(Signal::SIGKILL).await;
    game.state().commands.clear();
    panel.resume().await;

    game.log(".Steve joined the game");
    game.is_polled().await;
    assert_eq!(game.commands(), [""; 0]);

    game.set_others_online(&[".Steve"]);
    eventually(async || gifts(&panel).await, Vec::is_empty).await;
    assert_eq!(game.commands(), ["give .Steve minecraft:diamond_sword 2"]);
    assert_eq!(
        panel.admin().get("/api/players/.steve").await.json()["visits"].as_array().unwrap().len(),
        1
    );
}

#[tokio::test]
async fn a_delivery_whose_reply_is_lost_is_not_repeated() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    panel.admin().post("/api/players/Bo/give", json!({ "item": "diamond_sword" })).await.json();
    game.state().commands.clear();
    game.state().faults.crashes_on = Some("give");
    game.join("Bo");
    eventually(async || game.commands(), |commands| !commands.is_empty()).await;
    game.is_polled().await;
    assert_eq!((game.commands().len(), &gifts(&panel).await[0]["state"]), (1, &json!("unknown")));
}

#[tokio::test]
async fn addresses_are_banned_listed_and_pardoned() {
    let game = Game::start().await;
    game.state().run("ban-ip 203.0.113.9 <i>bots");
    let panel = Panel::beside(&game).await;
    let admin = panel.admin();
    admin.post("/api/ip-bans", json!({ "ip": "@a" })).await.error(400, "invalid");
    assert_eq!(
        admin.post("/api/ip-bans", json!({ "ip": "203.0.113.7" })).await.field("outcome"),
        "done"
    );
    assert_contains(admin.get("/players").await.text, "&lt;i&gt;bots");
    assert_eq!(admin.delete("/api/ip-bans/203.0.113.7").await.field("outcome"), "done");
    assert_eq!(game.commands(), ["ban-ip 203.0.113.7", "pardon-ip 203.0.113.7"]);
}

#[tokio::test]
async fn a_double_click_on_a_form_gives_once_and_a_second_visit_gives_again() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let (admin, token) = (panel.admin(), form_token(&panel.admin()).await);
    let give = async |back: &str| {
        let fields =
            [("csrf", &*token), ("back", back), ("player", "Alex"), ("item", "diamond_sword")];
        admin.post_form("/forms/players/give", &fields).await.header("location").to_owned()
    };
    let (first, second) = tokio::join!(give("/items"), give("/items"));
    assert_eq!((&first, game.commands().len()), (&second, 1));
    give(&first).await;
    assert_eq!(game.commands().len(), 2);
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn a_real_player_file_is_read_while_the_game_is_down() {
    let panel = Launch::new().flag("--server-dir", real_data("chunker")).start().await;
    panel.admin().get("/api/players").await.error(503, "no_server");
    assert_contains(panel.admin().get("/players").await.text, &format!("/players/{ALEX_UUID}"));
    let profile = panel.admin().get(&format!("/api/players/{ALEX_UUID}")).await.json();
    assert_eq!(
        (&profile["saved"]["food"], &profile["saved"]["inventory"]),
        (&json!(20), &json!([]))
    );
    assert_eq!(profile["saved"]["dimension"], "minecraft:overworld");
    assert!(profile["play_seconds"].as_u64().unwrap() > 0);
}

#[tokio::test]
async fn a_players_page_shows_what_they_carry_as_text() {
    let game = Game::start().await;
    world::save_alex(&game.dir().join("world"));
    let page = Panel::beside(&game).await.admin().get("/players/alex").await.text;
    for shown in [
        "[10, 64, -4]</a>",
        "17.0 of 20",
        "&lt;b&gt;Edge&lt;/b&gt;",
        "Sharpness V",
        "12 × Emerald",
        "may have changed",
    ] {
        assert_contains(&page, shown);
    }
}

//! Server folders as people really have them.

use std::fs;

use fastnbt::nbt;
use serde_json::{Value, json};

use crate::support::assert_contains;
use crate::support::game::{ALEX_UUID, Game};
use crate::support::panel::{Launch, Panel};
use crate::support::world::{save_cube, save_nbt};

fn uuid(digit: &str) -> String {
    ALEX_UUID.replace('1', digit)
}

fn read(dimension: &str) -> Value {
    json!({ "pos1": [0, 0, 0], "pos2": [0, 0, 0], "dimension": dimension })
}

/// The names of the players with this flag, and the warnings, once `file` holds `entries`.
async fn listed(file: &str, entries: Value, flag: &str) -> (Vec<String>, Value) {
    let game = Game::start().await;
    fs::write(game.dir().join(file), entries.to_string()).unwrap();
    let list = Panel::beside(&game).await.admin().get("/api/players").await.json();
    let flagged = list["players"].as_array().unwrap().iter().filter(|it| it[flag] == true);
    (flagged.map(|it| it["name"].as_str().unwrap().to_owned()).collect(), list["warnings"].clone())
}

#[tokio::test]
async fn an_emoji_in_the_motd_has_no_effect() {
    let game = Game::start().await;
    game.set_properties(r"motd=\uD83D\uDD25");
    let status = Panel::beside(&game).await.status().await;
    assert_eq!(
        (&status["minecraft"]["problem"], &status["world"]["problem"]),
        (&json!(null), &json!(null))
    );
}

#[tokio::test]
async fn bukkits_other_worlds_are_listed_and_read() {
    let game = Game::start().await;
    save_cube(&game.dir().join("Creative"), "glass", 0);
    save_cube(&game.dir().join("hub_nether/DIM-1"), "netherrack", 0);
    let panel = Panel::beside(&game).await;
    let listed = panel.admin().get("/api/dimensions").await.json()["dimensions"].take();
    assert_eq!(listed.as_array().unwrap()[3..], ["minecraft:creative", "minecraft:hub_nether"]);
    assert_contains(panel.admin().get("/world").await.text, "value=\"minecraft:creative\"");
    for (dimension, block) in [("minecraft:creative", "glass"), ("hub_nether", "netherrack")] {
        assert_contains(panel.admin().post("/api/blocks", read(dimension)).await.text, block);
    }
}

#[tokio::test]
async fn a_world_that_no_setting_leads_to_is_named_with_a_flag() {
    let (game, elsewhere) = (Game::start().await, tempfile::tempdir().unwrap());
    let world = elsewhere.path().join("map");
    save_cube(&world, "glass", 0);
    let panel =
        Launch::new().flag("--server-dir", game.dir()).flag("--world-dir", &world).start().await;
    assert_contains(panel.admin().post("/api/blocks", read("overworld")).await.text, "glass");
}

#[tokio::test]
async fn a_linear_region_is_refused_by_the_name_of_its_format() {
    let game = Game::start().await;
    fs::create_dir_all(game.dir().join("world/region")).unwrap();
    fs::write(game.dir().join("world/region/r.0.0.linear"), "x").unwrap();
    let answer = Panel::beside(&game).await.admin().post("/api/blocks", read("overworld")).await;
    assert_contains(answer.error(422, "unknown_chunks"), ".linear format");
}

#[tokio::test]
async fn operators_without_real_names_are_each_listed_with_no_warning() {
    for name in ["", "unknown"] {
        let ops = ["2", "3", "4"].map(|digit| json!({ "name": name, "uuid": uuid(digit) }));
        assert_eq!(
            listed("ops.json", json!(ops), "op").await,
            (["2", "3", "4"].map(uuid).into(), json!([]))
        );
    }
}

#[tokio::test]
async fn a_whitelist_entry_with_no_name_costs_no_other() {
    let entries = json!([{ "uuid": uuid("2") }, { "name": "Bo", "uuid": uuid("3") }]);
    let (names, warnings) = listed("whitelist.json", entries, "whitelisted").await;
    assert_eq!(names, ["Bo"]);
    assert_contains(warnings.to_string(), "Entry 1 of whitelist.json has no name");
}

#[tokio::test]
async fn a_ban_holds_until_it_expires() {
    let game = Game::start().await;
    let ban = |name, digit, year| json!({ "name": name, "uuid": uuid(digit), "expires": format!("{year}-01-01 00:00:00 +0000") });
    fs::write(game.ban_list(), json!([ban("Bo", "2", 2024), ban("Kai", "3", 2099)]).to_string())
        .unwrap();
    let panel = Panel::beside(&game).await;
    for (name, state) in [("Bo", json!([false, null])), ("Kai", json!([true, 4_070_908_800_i64]))] {
        let profile = panel.admin().get(&format!("/api/players/{name}")).await.json();
        assert_eq!(json!([profile["banned"], profile["ban_ends_at"]]), state);
    }
}

#[tokio::test]
async fn an_old_bukkit_player_file_gives_a_name_and_all_its_stacks() {
    let game = Game::start().await;
    let stack = |id: &str| nbt!({ "Slot": 0_i8, "id": id, "Count": 1_i8 });
    let shulker = nbt!({ "Slot": 0_i8, "id": "minecraft:shulker_box", "Count": 1_i8, "tag": {
        "BlockEntityTag": { "Items": [stack("minecraft:elytra")] },
    }});
    let saved = nbt!({
        "Pos": [1.0, 2.0, 3.0], "Dimension": -1, "bukkit": { "lastKnownName": "Veteran" },
        "Inventory": [shulker], "ForgeCaps": { "baubles:container": { "Items": [stack("botania:monocle")] } },
    });
    save_nbt(&game.dir().join(format!("world/playerdata/{}.dat", uuid("2"))), &saved);
    let page = Panel::beside(&game).await.admin().get("/players/veteran").await.text;
    for shown in ["Veteran", "Nether", "1 × Elytra", "baubles:container", "Monocle"] {
        assert_contains(&page, shown);
    }
}

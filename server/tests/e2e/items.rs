//! The catalog, with a server's version, its mods and the admin's client jar.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use reqwest::Method;
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::support::game::Game;
use crate::support::panel::{Launch, Panel};
use crate::support::{assert_contains, real_data};

/// A string is written as it is, after a PNG's first bytes.
fn write_jar(path: &Path, assets: Value) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut jar = zip::ZipWriter::new(File::create(path).unwrap());
    for (name, content) in assets.as_object().unwrap() {
        jar.start_file(format!("assets/{name}"), SimpleFileOptions::default()).unwrap();
        let bytes = content
            .as_str()
            .map_or(content.to_string().into_bytes(), |it| [b"\x89PNG", it.as_bytes()].concat());
        jar.write_all(&bytes).unwrap();
    }
    jar.finish().unwrap();
}

async fn icon(panel: &Panel, id: &str) -> Option<String> {
    let response =
        panel.admin().request(Method::GET, &format!("/api/icons/{id}")).send().await.unwrap();
    let png = response.error_for_status().ok()?.bytes().await.unwrap();
    Some(String::from_utf8(png[4..].to_vec()).unwrap())
}

#[tokio::test]
async fn mods_add_items_while_the_panel_runs_and_jars_give_icons_in_both_layouts() {
    let game = Game::start().await;
    let client = game.dir().join("client.jar");
    let bow = json!({ "on_true": { "model": "item/drawn" }, "on_false": { "model": "minecraft:item/bow" } });
    write_jar(
        &client,
        json!({
            "minecraft/items/bow.json": { "model": bow },
            "minecraft/models/item/bow.json": { "textures": { "layer0": "item/bow" } },
            "minecraft/models/block/cube_all.json": { "textures": { "side": "#all" } },
            "minecraft/textures/item/bow.png": "bow",
        }),
    );
    let panel =
        Launch::new().flag("--server-dir", game.dir()).flag("--client-jar", &client).start().await;
    assert_eq!(
        [icon(&panel, "minecraft:bow").await, icon(&panel, "minecraft:stone").await],
        [Some("bow".into()), None]
    );

    write_jar(
        &game.dir().join("mods/tin.jar"),
        json!({
            "tin/lang/en_us.json": {
                "block.tin.ore": "<b>Tin Ore", "item.tin.loop": "Loop", "item.tin.loop.tooltip": "No", "block.tin.flowing": "No",
            },
            "tin/models/item/ore.json": { "parent": "tin:block/ore" },
            "tin/models/block/ore.json": { "parent": "block/cube_all", "textures": { "all": "tin:block/ore" } },
            "tin/models/item/loop.json": { "parent": "tin:item/loop", "textures": { "all": "#all" } },
            "tin/textures/block/ore.png": "ore",
        }),
    );
    fs::write(game.dir().join("mods/broken.jar"), "not a zip").unwrap();

    let found = panel.admin().get("/api/items?mod=tin").await.json();
    assert_eq!(
        found["items"],
        json!([
            { "id": "tin:loop", "name": "Loop", "stack_size": null, "category": "other", "has_icon": false },
            { "id": "tin:ore", "name": "<b>Tin Ore", "stack_size": null, "category": "blocks", "has_icon": true },
        ])
    );
    assert_contains(found["warnings"][0].as_str().unwrap(), "broken.jar");
    assert_eq!(icon(&panel, "tin:ore").await.as_deref(), Some("ore"));

    let page = panel.admin().get("/items?q=&mod=tin&category=blocks").await.text;
    assert_contains(&page, "&lt;b&gt;Tin Ore");
    assert!(page.contains("src=\"/api/icons/tin:ore\"") && !page.contains("tin:loop"));
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn the_catalog_is_that_of_the_worlds_version() {
    let older = Launch::new().flag("--server-dir", real_data("chunker")).start().await;
    for (panel, total) in [(older, 0), (Panel::alone().await, 1)] {
        assert_eq!(
            panel.admin().get("/api/items?q=music_disc_precipice").await.json()["total"],
            total
        );
    }
}

fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut jar = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        jar.start_file(*name, SimpleFileOptions::default()).unwrap();
        jar.write_all(bytes).unwrap();
    }
    jar.finish().unwrap().into_inner()
}

fn mod_with_names(names: &str) -> Vec<u8> {
    zipped(&[
        ("assets/tin/lang/en_us.json", names.as_bytes()),
        ("assets/tin/models/item/torch.json", b"{}"),
    ])
}

async fn catalog_with(jar: Vec<u8>) -> Value {
    let game = Game::start().await;
    fs::create_dir(game.dir().join("mods")).unwrap();
    fs::write(game.dir().join("mods/tin.jar"), jar).unwrap();
    Panel::beside(&game).await.admin().get("/api/items?mod=tin").await.json()
}

#[tokio::test]
async fn a_mod_inside_another_with_comments_in_its_names_has_its_items() {
    let inner = mod_with_names("{ // Torches\n\"item.tin.torch\": \"§bTime Torch\" }");
    for place in ["META-INF/jars/tin.jar", "META-INF/jarjar/tin.jar"] {
        assert_eq!(
            catalog_with(zipped(&[(place, &inner)])).await["items"][0]["name"],
            "Time Torch"
        );
    }
}

#[tokio::test]
async fn a_mod_whose_names_cannot_be_read_is_not_missing_without_a_word() {
    let found = catalog_with(mod_with_names("{ \"item.tin.torch\" }")).await;
    assert_contains(found["warnings"].to_string(), "The items of tin may be missing");
}

//! How the Lua client gets onto a computer, and stays up to date there.

use std::io::{Cursor, read_to_string};

use serde_json::json;

use crate::support::craftos::{Computer, Kind};
use crate::support::panel::{Launch, Panel, after};

async fn datapack(panel: &Panel) -> Vec<u8> {
    let download = panel.admin().request(reqwest::Method::GET, "/api/datapack").send().await;
    download.unwrap().bytes().await.unwrap().into()
}

/// A new computer that is off, on a server with this datapack.
fn placed_with(datapack: &[u8], url: &str) -> Computer {
    let mut pack = zip::ZipArchive::new(Cursor::new(datapack)).unwrap();
    let computer = Computer::place(Kind::Advanced, url);
    for path in ["rom/autorun/blockdeck.lua", "rom/programs/blockdeck.lua"] {
        let file = pack.by_name(&format!("data/computercraft/lua/{path}")).unwrap();
        computer.write_file(path, &read_to_string(file).unwrap());
    }
    computer
}

async fn wget_line(panel: &Panel) -> String {
    let code = panel.pairing_code(json!({ "sessions": ["dev1"] })).await;
    format!("wget run {}/api/setup?code={code}", panel.url)
}

#[tokio::test]
async fn a_players_own_startup_is_kept_and_still_runs() {
    let panel = Panel::alone().await;
    for path in ["/startup.lua", "/startup", "/startup/mine.lua"] {
        let computer = Computer::place(Kind::Normal, &panel.url);
        computer.boot();
        computer.write_file(path, "fs.open('/ran', 'w').write('yes')");
        computer.set_up(&panel, json!({ "sessions": ["dev1"] })).await;
        assert_eq!(computer.file("/ran"), None);

        computer.boot();
        computer.shows("Pick a terminal").await;
        assert_eq!(computer.file("/ran").as_deref(), Some("yes"), "{path}");
    }
}

#[tokio::test]
async fn a_computer_updates_itself_and_keeps_its_program_if_that_fails() {
    let panel = Panel::alone().await;
    let computer = Computer::paired(Kind::Advanced, &panel, json!({ "sessions": ["dev1"] })).await;
    let current = computer.file("/blockdeck.lua").unwrap();
    let old = current.replace("Pick a terminal.", "An old version.");
    computer.write_file("/blockdeck.lua", &old);

    // This much of it would compile.
    computer.natives.state().cut_downloads_at = current.find("\nloaders.");
    computer.boot();
    computer.shows("An old version.").await;

    computer.natives.state().cut_downloads_at = None;
    computer.call::<()>("set_disk_capacity", current.len() + 5000);
    computer.boot();
    computer.shows("An old version.").await;
    assert!(computer.file("/blockdeck.lua") == Some(old));

    computer.call::<()>("set_disk_capacity", 1_000_000);
    computer.boot();
    computer.shows("Pick a terminal.").await;
    assert!(computer.file("/blockdeck.lua") == Some(current));
}

#[tokio::test]
async fn with_the_datapack_a_new_computer_offers_once_and_a_used_one_never() {
    let server = tempfile::tempdir().unwrap();
    std::fs::create_dir(server.path().join("world")).unwrap();
    let launch = Launch::new().flag("--server-dir", server.path());
    let panel = launch.env("BLOCKDECK_BRIDGE_BIND", "127.0.0.1:0").start().await;
    let bridge = after(&panel.banner, "Bridge ").unwrap();
    // The command is not told the panel's address again.
    let mut install = panel.launch.command();
    install.args(["datapack", "--install"]).env_remove("BLOCKDECK_BRIDGE_BIND");
    assert!(install.output().await.unwrap().status.success());
    let zip = std::fs::read(server.path().join("world/datapacks/blockdeck.zip")).unwrap();
    assert!(datapack(&panel).await == zip);

    let mut pack = zip::ZipArchive::new(Cursor::new(&zip)).unwrap();
    let meta: serde_json::Value =
        serde_json::from_reader(pack.by_name("pack.mcmeta").unwrap()).unwrap();
    assert_eq!(meta["pack"]["pack_format"], 48);
    let place = || placed_with(&zip, bridge);

    let used = place();
    used.write_file("/startup.lua", "print('mine')");
    used.boot();
    assert!(used.text("term").starts_with("CraftOS 1.9\nmine\n>"));

    let declined = place();
    declined.boot();
    declined.press("n");
    declined.shows("To connect later").await;
    declined.boot();
    assert!(declined.text("term").starts_with("CraftOS 1.9\n>"));
    declined.enter("blockdeck").await;
    declined.enter("abcdefgh").await;
    declined.shows("A pairing code has 12 characters, and this one has").await;

    let new = place();
    new.boot();
    new.press("y");
    new.enter(&panel.pairing_code(json!({ "sessions": ["dev1"] })).await).await;
    new.shows("1 dev1").await;
    new.press("enter");
    new.shows("F12 Esc").await;
    new.enter("echo $((6 * 7))th").await;
    new.shows("42th").await;
}

#[tokio::test]
async fn with_the_datapack_the_pages_wget_line_pairs_wherever_it_is_pasted() {
    let panel = Panel::alone().await;
    for is_at_offer in [true, false] {
        let computer = placed_with(&datapack(&panel).await, &panel.url);
        computer.boot();
        if !is_at_offer {
            computer.press("y");
            computer.shows("Pairing code:").await;
        }
        computer.paste(&wget_line(&panel).await);
        if !is_at_offer {
            computer.press("enter");
        }
        computer.shows("1 dev1").await;
    }
}

#[tokio::test]
async fn with_the_datapack_the_code_can_follow_the_command() {
    let panel = Panel::alone().await;
    let computer = placed_with(&datapack(&panel).await, &panel.url);
    computer.boot();
    computer.press("n");
    let code = panel.pairing_code(json!({ "sessions": ["dev1"] })).await;
    computer.enter(&format!("blockdeck pair {code}")).await;
    computer.shows("1 dev1").await;
}

#[tokio::test]
async fn after_the_datapacks_offer_the_first_quit_quits() {
    let panel = Panel::alone().await;
    let computer = placed_with(&datapack(&panel).await, &panel.url);
    computer.boot();
    computer.paste(&wget_line(&panel).await);
    computer.shows("1 dev1").await;
    computer.press("q");
    computer.shows("To go back, run: blockdeck\n>").await;
    computer.boot();
    computer.shows("1 dev1").await;
}

#[tokio::test]
async fn a_code_that_is_one_character_short_is_called_that() {
    let panel = Panel::alone().await;
    let computer = Computer::paired(Kind::Advanced, &panel, json!({})).await;
    computer.press("q");
    let code = panel.pairing_code(json!({})).await;
    computer.enter(&format!("blockdeck pair {}", &code[1..])).await;
    computer
        .shows_that("term", |text| {
            text.replace('\n', " ").contains("12 characters, and this one has 11")
        })
        .await;
}

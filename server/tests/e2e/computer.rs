//! The Lua that `/api/setup` serves, on a computer, against real tmux.

use std::io::{Cursor, read_to_string};

use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::craftos::{Computer, Kind};
use crate::support::panel::{Launch, Panel, after};
use crate::support::{assert_contains, eventually};

/// Runs `cat -v` on raw input, which spells out each byte that a key sends.
async fn showing_keys(panel: &Panel, modes: &str) -> Computer {
    let computer = Computer::in_shell(Kind::Advanced, panel).await;
    computer.enter(&format!("clear; stty raw -echo; printf '{modes}%s' RE ADY:; cat -v")).await;
    computer.shows("READY:").await;
    computer
}

#[tokio::test]
async fn a_computer_pairs_picks_dev1_and_finds_the_same_shell_after_any_restart() {
    let mut panel = Panel::alone().await;
    let computer = Computer::place(Kind::Advanced, &panel.url);
    computer.call::<()>("set_label", mlua::BString::from(&b"Se\xF1or \x03"[..]));
    computer.boot();
    computer.set_up(&panel, json!({ "sessions": ["dev1", "dev2"], "watch": ["browser1"] })).await;
    assert_contains(computer.text("term"), " 1 dev1\n 2 dev2\n 3 browser1  watch only\n q Quit");
    let paired = &panel.admin().get("/api/computers").await.json()["computers"][0];
    assert_eq!((&paired["label"], &paired["computer_id"]), (&json!("Señor ?"), &json!(42)));

    computer.type_text("1").await;
    computer.shows("F12 Esc").await;
    computer.enter("clear; kept=41; printf '\\033[31m%s\\033[m\\n' $((6 * 7))").await;
    computer.shows_that("term", |text| text.starts_with("42\n")).await;
    assert_eq!(computer.call::<(u8, u32, u32)>("cell", ("term", 1, 1)), (b'4', 0xE0524D, 0x111111));

    panel.stop(Signal::SIGKILL).await;
    computer.shows("Trying again").await;
    panel.resume().await;
    computer.shows("42\n").await;
    computer.enter("echo $((kept + 2))").await;
    computer.shows("\n43\n").await;

    computer.boot();
    computer.shows("\n43\n").await;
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
async fn the_menu_and_craftos_are_a_key_away_and_the_palette_is_given_back() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    for leave in [0, 1] {
        assert!(!computer.call::<bool>("has_default_palette", "term"));
        match leave {
            0 => computer.press("leftShift f12"),
            _ => computer.event(("mouse_click", 1, 9, 19)),
        }
        computer.shows("dev1      running").await;
        assert!(computer.call::<bool>("has_default_palette", "term"));
        computer.event(("mouse_click", 1, 5, 3));
        computer.shows("$\n").await;
    }
    computer.event("terminate");
    computer.shows("To go back, run: blockdeck\n>").await;
    assert!(computer.call::<bool>("has_default_palette", "term"));
    assert_eq!(computer.natives.state().open_sockets(), 0);

    computer.enter("blockdeck").await;
    computer.shows("F12 Esc").await;
    computer.enter("exit").await;
    computer.shows("Pick a terminal").await;
    computer.press("q");
    computer.enter("blockdeck uninstall").await;
    computer.shows("removed").await;
    assert_eq!(
        [computer.file("/blockdeck.lua"), computer.file("/.blockdeck/state.json")],
        [None, None]
    );
}

#[tokio::test]
async fn every_kind_of_key_reaches_the_program() {
    let panel = Panel::alone().await;
    let computer = showing_keys(&panel, "").await;
    let mut expected = String::from("READY:");
    for (chord, bytes) in [
        ("leftCtrl b", "^B"),
        ("leftAlt f", "^[f"),
        ("up", "^[[A"),
        ("rightCtrl left", "^[[1;5D"),
        ("f5", "^[[15~"),
        ("leftShift tab", "^[[Z"),
        ("leftShift enter", "^[[13;2u"),
        ("f12", "^["),
        ("leftCtrl leftBracket", "^["),
        ("backspace", "^?"),
    ] {
        computer.press(chord);
        expected += bytes;
        computer.shows_that("term", |text| text.replace('\n', "").starts_with(&expected)).await;
    }
    // The bar's Escape; AltGr as Windows reports it; a Latin-1 letter; the font's heart.
    computer.event(("mouse_click", 1, 2, 19));
    expected += "^[";
    computer.shows_that("term", |text| text.replace('\n', "").starts_with(&expected)).await;
    computer.event(("key", 341, false));
    computer.event(("key", 346, false));
    computer.type_text("@").await;
    computer.event(("key_up", 341));
    computer.event(("key_up", 346));
    computer.type_text("ñ\x03").await;
    expected += "@M-CM-1M-bM-^YM-%";
    computer.shows_that("term", |text| text.replace('\n', "").starts_with(&expected)).await;
}

#[tokio::test]
async fn pastes_and_the_mouse_reach_a_program_that_asks_for_them() {
    let panel = Panel::alone().await;
    let computer = showing_keys(&panel, "\\033[?2004h\\033[?1002h\\033[?1006h").await;
    computer.paste("a b");
    computer.shows("^[[200~a b^[[201~").await;
    for (event, value) in [("mouse_click", 1), ("mouse_up", 1), ("mouse_scroll", -1)] {
        computer.event((event, value, 7, 3));
    }
    computer
        .shows_that("term", |text| {
            text.replace('\n', "").contains("^[[<0;7;3M^[[<0;7;3m^[[<64;7;3M")
        })
        .await;
}

#[tokio::test]
async fn the_wheel_scrolls_back_until_the_next_key() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    computer.enter("seq -f 'line %g' 40").await;
    assert!(!computer.shows("line 40\n$").await.contains("line 22\n"));
    computer.event(("mouse_scroll", -1, 5, 5));
    computer.shows("line 22\n").await;
    computer.enter("echo $((6 * 7))").await;
    computer.shows("$ echo $((6 * 7))\n42\n$").await;

    // Were it not bracketed, the tab would complete.
    computer.event(("mouse_scroll", -1, 5, 5));
    computer.shows_that("term", |text| !text.contains("42")).await;
    computer.paste("echo 'a\tb' | wc -c");
    computer.shows("| wc -c").await;
    computer.press("leftShift enter");
    computer.enter("echo $((2 + 3))").await;
    computer.shows("\n4\n5\n$").await;
}

#[tokio::test]
async fn a_monitor_mirrors_or_leads_and_can_come_and_go() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    computer.enter("echo $((6 * 7))").await;
    computer.call::<()>("attach_monitor", ("top", 8, 6, true));
    computer.shows_that("top", |text| text.contains(" 42\n")).await;
    assert_eq!((computer.call("size", "top"), panel.size_of("dev1")), ((55, 27), "51x18".into()));

    computer.call::<()>("detach_monitor", "top");
    computer.call::<()>("attach_monitor", ("left", 5, 3, true));
    computer.shows_that("left", |text| text.contains(" 42\n")).await;

    // What the monitor was like is not forgotten in a reboot.
    computer.boot();
    computer.shows("\n42\n").await;
    computer.press("leftShift f12");
    computer.shows("Monitor: mirror").await;
    assert_eq!(
        (computer.call("size", "left"), computer.call("has_default_palette", "left")),
        ((50, 19), true)
    );
    computer.press("m");
    computer.shows("Monitor: main screen").await;
    computer.press("enter");
    eventually(async || panel.size_of("dev1"), |size| size == "100x38").await;

    // The wall has all of it, and the computer the part with the cursor.
    computer.enter("clear; stty raw -echo; printf '\\033[?1000h\\033[?1006h%s\\033[36;70H%s' TOP END; cat -v").await;
    computer.shows_that("left", |text| text.starts_with("TOP") && text.contains("END")).await;
    computer.shows_that("term", |text| text.contains("END") && !text.contains("TOP")).await;
    computer.event(("monitor_touch", "left", 90, 30));
    computer.shows_that("left", |text| text.contains("^[[<0;90;30M^[[<0;90;30m")).await;
}

#[tokio::test]
async fn neither_a_pocket_computer_nor_a_watcher_shrinks_the_typists_screen() {
    let panel = Panel::alone().await;
    let typist = Computer::in_shell(Kind::Advanced, &panel).await;
    let watcher = Computer::paired(Kind::Turtle, &panel, json!({ "watch": ["dev1"] })).await;
    watcher.press("enter");
    watcher.shows("(watching)").await;
    watcher.enter("echo from the watcher").await;

    let pocket = Computer::paired(Kind::Pocket, &panel, json!({ "sessions": ["dev1"] })).await;
    pocket.press("enter");
    pocket.shows("$\n").await;
    pocket.enter("stty size").await;
    for viewer in [&typist, &watcher, &pocket] {
        assert!(!viewer.shows("\n18 51\n").await.contains("watcher"));
    }
    assert_eq!(panel.tmux(&["list-clients"]).lines().count(), 1);

    let mut by_ttyd = panel.admin().ttyd("dev1", 80, 24).await;
    pocket.enter("").await;
    assert_eq!(by_ttyd.ask_shell("stty size").await, "24 80");
}

#[tokio::test]
async fn a_lost_frame_heals_and_an_idle_terminal_sends_only_a_heartbeat() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    computer.natives.state().messages_to_lose = 1;
    computer.enter("echo $((6 * 7))").await;
    computer.shows("$ echo $((6 * 7))\n42\n$").await;
    assert_eq!(computer.natives.state().messages_to_lose, 0);

    computer.natives.state().message_lengths.clear();
    let lengths = async || computer.natives.state().message_lengths.clone();
    let idle = eventually(lengths, |lengths| lengths.ends_with(&[9, 9])).await;
    assert!(idle.len() <= 3, "{idle:?}");
}

#[tokio::test]
async fn a_flood_of_output_fills_no_queue_and_ctrl_c_ends_it_while_others_are_stalled() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    let stalled = Computer::in_shell(Kind::Normal, &panel).await;
    stalled.natives.state().stalled = true;
    let _never_read = panel.admin().ttyd("dev1", 51, 18).await;

    computer.enter("yes | cat -n").await;
    computer.natives.state().message_lengths.clear();
    eventually(async || computer.natives.state().message_lengths.len(), |frames| *frames > 30)
        .await;
    computer.press("leftCtrl c");
    computer.enter("echo $((6 * 7))th").await;
    computer.shows("42th").await;

    assert!(computer.natives.state().most_messages_queued <= 2);
    assert!(stalled.natives.state().most_messages_queued <= 6);
    stalled.natives.state().stalled = false;
    stalled.shows("42th").await;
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
    let download =
        panel.admin().request(reqwest::Method::GET, "/api/datapack").send().await.unwrap();
    assert!(download.bytes().await.unwrap() == zip);

    let mut pack = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    let meta: serde_json::Value =
        serde_json::from_reader(pack.by_name("pack.mcmeta").unwrap()).unwrap();
    assert_eq!(meta["pack"]["pack_format"], 48);
    let mut place = || {
        let computer = Computer::place(Kind::Advanced, bridge);
        for path in ["rom/autorun/blockdeck.lua", "rom/programs/blockdeck.lua"] {
            let file = pack.by_name(&format!("data/computercraft/lua/{path}")).unwrap();
            computer.write_file(path, &read_to_string(file).unwrap());
        }
        computer
    };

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
    declined.shows("That code is wrong").await;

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
async fn leaving_a_terminal_before_it_has_opened_leaks_no_socket() {
    let panel = Panel::alone().await;
    let computer = Computer::paired(Kind::Advanced, &panel, json!({ "sessions": ["dev1"] })).await;
    for _ in 0..3 {
        computer.natives.state().slow_sockets = true;
        computer.press("enter");
        computer.shows("F12 Esc").await;
        computer.press("leftShift f12");
        computer.shows("Pick a terminal").await;
        assert_eq!(computer.natives.state().open_sockets(), 1);
        computer.natives.state().slow_sockets = false;
        // The panel would also close it in the end, for never having said its size.
        eventually(async || computer.natives.state().open_sockets(), |open| *open == 0).await;
        assert_eq!(computer.natives.state().closed_by_panel, 0);
    }
}

#[tokio::test]
async fn ctrl_s_does_not_freeze_a_shell() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    computer.enter("clear; echo $((6 * 7)); cat -v").await;
    computer.shows("42\n").await;
    computer.press("leftCtrl s");
    computer.shows("^S").await;
}

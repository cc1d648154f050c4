//! The Lua that `/api/setup` serves, on a computer, against real tmux.

use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::craftos::{Computer, Kind};
use crate::support::panel::Panel;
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
        ("leftAlt leftShift period", "^[>"),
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

#[tokio::test]
async fn a_lost_first_message_is_sent_again_on_the_same_socket() {
    let panel = Panel::alone().await;
    let computer = Computer::paired(Kind::Advanced, &panel, json!({ "sessions": ["dev1"] })).await;
    computer.natives.state().sends_to_lose = 1;
    computer.press("enter");
    computer.shows("F12 Esc").await;
    computer.enter("echo $((6 * 7))th").await;
    computer.shows("42th").await;
    let state = computer.natives.state();
    assert_eq!((state.sends_to_lose, state.sockets_opened), (0, 1));
}

#[tokio::test]
async fn a_fast_tick_rate_is_not_taken_for_silence() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    computer.natives.state().tick_rate = Some(100.0);
    computer.enter("").await;
    computer.natives.state().message_lengths.clear();
    let lengths = async || computer.natives.state().message_lengths.clone();
    eventually(lengths, |lengths| lengths.ends_with(&[9, 9])).await;
    assert_eq!(computer.natives.state().sockets_opened, 1);
}

#[tokio::test]
async fn shift_enter_is_enter_to_a_program_that_reads_lines() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    computer.enter("read -rp $((6 * 7))? a; read -r b; echo \"<$a|$b>\"").await;
    computer.shows("42?").await;
    for (word, chord) in [("one", "leftShift enter"), ("two", "leftCtrl enter")] {
        computer.type_text(word).await;
        computer.press(chord);
    }
    computer.shows("<one|two>").await;
}

#[tokio::test]
async fn shift_page_up_scrolls_back_on_a_turtle() {
    let panel = Panel::alone().await;
    let turtle = Computer::in_shell(Kind::Turtle, &panel).await;
    turtle.enter("seq -f 'line %g' 40").await;
    turtle.shows("line 40\n$").await;
    for (chord, shown) in
        [("pageUp", "line 22\n"), ("pageUp", "line 12\n"), ("pageDown", "line 22\n")]
    {
        turtle.press(&format!("leftShift {chord}"));
        turtle.shows(shown).await;
    }
    turtle.enter("echo $((6 * 7))").await;
    turtle.shows("$ echo $((6 * 7))\n42\n$").await;
}

#[tokio::test]
async fn shift_insert_names_the_games_paste_key_and_types_nothing() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    computer.press("leftShift insert");
    computer.shows("Paste with Ctrl+V").await;
    computer.enter("echo $((6 * 7))").await;
    computer.shows("$ echo $((6 * 7))\n42\n$").await;
}

#[tokio::test]
async fn tmux_has_the_focus_events_that_claude_code_asks_for() {
    let panel = Panel::alone().await;
    let _computer = Computer::in_shell(Kind::Advanced, &panel).await;
    assert_eq!(panel.tmux(&["show", "-gv", "focus-events"]), "on");
}

#[tokio::test]
async fn an_open_picker_shows_a_new_grant_and_keeps_its_selection() {
    let panel = Panel::alone().await;
    let computer =
        Computer::paired(Kind::Advanced, &panel, json!({ "sessions": ["dev2", "dev3"] })).await;
    computer.press("down");
    let grants = json!({ "sessions": ["dev1", "dev2", "dev3"] });
    assert_eq!(panel.admin().put("/api/computers/1/grants", grants).await.status, 204);
    computer.shows(" 1 dev1\n 2 dev2\n 3 dev3").await;
    computer.press("enter");
    assert!(computer.shows("F12 Esc").await.ends_with("dev3"));
}

#[tokio::test]
async fn f12_during_an_outage_does_not_forget_the_terminal() {
    let mut panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    panel.stop(Signal::SIGKILL).await;
    computer.shows("Trying again").await;
    computer.press("f12");
    panel.resume().await;
    computer.shows("F12 Esc").await;
}

#[tokio::test]
async fn a_pocket_computer_says_that_it_only_watches() {
    let panel = Panel::alone().await;
    let pocket = Computer::paired(Kind::Pocket, &panel, json!({ "watch": ["dev1"] })).await;
    pocket.press("enter");
    pocket.shows("(watching) Shift+F12 Menu").await;
}

#[tokio::test]
async fn the_bell_plays_on_a_speaker_that_touches_the_computer() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    computer.call::<()>("attach_speaker", "left");
    computer.enter("printf '\\a\\a\\a'; echo $((6 * 7))th").await;
    computer.shows("42th").await;
    let notes = async || computer.call::<Vec<String>>("notes", ());
    assert_eq!(eventually(notes, |notes| !notes.is_empty()).await, ["bell"]);
}

#[tokio::test]
async fn a_dropped_file_lands_in_the_shells_home_beside_any_of_that_name() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    let largest = mlua::BString::from(vec![0xFF; 512 * 1024]);
    for (contents, saved) in [(largest, "~/my ore.lua"), ("new".into(), "~/my ore-2.lua")] {
        computer.event(("file_transfer", "my ore.lua", contents));
        computer.shows(saved).await;
    }
    computer.enter("stat -c '%s %U' my\\ ore.lua my*2.lua | sed s/$USER/mine/").await;
    computer.shows("\n524288 mine\n3 mine\n").await;
}

#[tokio::test]
async fn only_those_who_may_type_in_a_shell_can_drop_files() {
    let panel = Panel::alone().await;
    let (_, computer) =
        panel.pair(json!({ "sessions": ["dev2", "browser1"], "watch": ["dev1"] })).await;
    for (terminal, file, status) in
        [("dev1", "a", 403), ("dev3", "a", 403), ("browser1", "a", 403), ("dev2", "../a", 400)]
    {
        let path = format!("/api/sessions/{terminal}/files?file={file}");
        assert_eq!(computer.post(&path, json!("text")).await.status, status, "{path}");
    }
}

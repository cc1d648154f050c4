//! The Lua client on monitors.

use serde_json::json;

use crate::support::craftos::{Computer, Kind};
use crate::support::eventually;
use crate::support::panel::Panel;

/// A computer in `dev1`, whose wall of 5 by 3 blocks is the main screen.
async fn with_main_screen(panel: &Panel) -> Computer {
    let computer = Computer::in_shell(Kind::Advanced, panel).await;
    computer.call::<()>("attach_monitor", ("top", 5, 3, true));
    computer.press("leftShift f12");
    computer.shows("Monitor: mirror").await;
    computer.press("m");
    computer.shows("Monitor: main screen").await;
    computer.press("enter");
    eventually(async || panel.size_of("dev1"), |size| size == "100x38").await;
    computer.shows("pans").await;
    computer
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
    computer.shows_that("left", |text| text.contains("\n42\n")).await;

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
async fn a_wall_of_five_by_three_is_filled_and_loses_no_column() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    computer.call::<()>("attach_monitor", ("top", 5, 3, true));
    eventually(async || panel.size_of("dev1"), |size| size == "50x18").await;
    computer.enter("clear; printf '%051d\\n' 7").await;
    let wrapped = format!("{}\n7\n", "0".repeat(50));
    for screen in ["top", "term"] {
        computer.shows_that(screen, |text| text.starts_with(&wrapped)).await;
    }
    assert_eq!(computer.call::<(u16, u16)>("size", "top"), (50, 19));

    computer.call::<()>("detach_monitor", "top");
    eventually(async || panel.size_of("dev1"), |size| size == "51x18").await;
}

#[tokio::test]
async fn under_the_monitor_program_the_terminal_is_on_the_wall_with_one_socket() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    computer.event("terminate");
    computer.shows("To go back").await;
    computer.call::<()>("attach_monitor", ("top", 5, 3, true));
    computer.enter("monitor top blockdeck").await;
    computer.shows_that("top", |text| text.contains("F12 Esc")).await;
    computer.enter("echo $((6 * 7))th").await;
    computer.shows_that("top", |text| text.contains("42th")).await;
    assert_eq!(computer.natives.state().sockets_opened, 2);
}

#[tokio::test]
async fn of_two_computers_one_keeps_the_wall_and_the_other_says_so() {
    // A turtle wants another scale than a computer does.
    for kind in [Kind::Turtle, Kind::Advanced] {
        let panel = Panel::alone().await;
        let first = Computer::in_shell(Kind::Advanced, &panel).await;
        first.enter("echo $((6 * 7))th").await;
        first.call::<()>("attach_monitor", ("top", 8, 6, true));
        first.shows_that("top", |text| text.contains("42th")).await;

        let second = Computer::paired(kind, &panel, json!({ "sessions": ["dev2"] })).await;
        second.call::<()>("set_id", 7);
        second.press("enter");
        second.shows("F12 Esc").await;
        first.share_monitor("top", &second);
        second.enter("clear; echo $((6 * 8))th").await;
        first.shows("#7 has the monitor").await;
        first.enter("echo $((6 * 9))th").await;
        first.shows("54th").await;
        let wall = first.shows_that("top", |text| text.contains("48th")).await;
        assert!(!wall.contains("54th"), "{wall}");
        assert_eq!(first.natives.state().sockets_opened, 2);

        second.press("leftShift f12");
        first.shows_that("top", |text| text.contains("54th")).await;
    }
}

#[tokio::test]
async fn a_wall_that_a_program_has_taken_is_left_as_that_program_set_it() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    computer.enter("echo $((6 * 7))th").await;
    computer.call::<()>("attach_monitor", ("top", 8, 6, true));
    computer.shows_that("top", |text| text.contains("42th")).await;
    computer.call::<()>("call_peripheral", ("top", "setTextScale", 5));
    computer.shows("Monitor in use").await;

    computer.press("leftShift f12");
    computer.shows("Monitor: mirror").await;
    assert_eq!(computer.call::<f64>("call_peripheral", ("top", "getTextScale")), 5.0);
}

#[tokio::test]
async fn a_monitor_on_the_wired_network_is_only_used_once_it_is_chosen() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    computer.enter("echo $((6 * 7))th").await;
    computer.call::<()>("attach_monitor", ("monitor_0", 8, 6, true));
    computer.call::<()>("attach_monitor", ("top", 3, 2, true));
    computer.shows_that("top", |text| text.contains("42th")).await;
    assert_eq!(computer.text("monitor_0").trim(), "");

    computer.press("leftShift f12");
    computer.shows("Use monitor: top").await;
    computer.press("n");
    computer.shows("Use monitor: monitor_0").await;
    computer.press("enter");
    computer.shows_that("monitor_0", |text| text.contains("42th")).await;
}

#[tokio::test]
async fn a_chosen_monitor_can_be_given_up_when_none_touches_the_computer() {
    let panel = Panel::alone().await;
    let computer = Computer::paired(Kind::Advanced, &panel, json!({})).await;
    computer.call::<()>("attach_monitor", ("monitor_0", 8, 6, true));
    for shown in ["none", "monitor_0", "none"] {
        computer.shows(&format!("Use monitor: {shown}")).await;
        computer.press("n");
    }
}

#[tokio::test]
async fn a_touch_on_a_small_mirror_leaves_the_size_alone() {
    let panel = Panel::alone().await;
    let computer = Computer::in_shell(Kind::Advanced, &panel).await;
    computer
        .enter("clear; stty raw -echo; printf '\\033[?1000h\\033[?1006h%s' RE ADY; cat -v")
        .await;
    computer.call::<()>("attach_monitor", ("top", 1, 1, true));
    // After a reboot, nobody has typed.
    computer.shows("READY").await;
    computer.boot();
    computer.shows("READY").await;
    computer.shows_that("top", |text| text.contains("READY")).await;
    computer.event(("monitor_touch", "top", 2, 2));
    computer.shows("^[[<0;2;2m").await;
    assert_eq!(panel.size_of("dev1"), "51x18");
}

#[tokio::test]
async fn beside_a_main_screen_the_computer_shows_the_top_of_htop_and_can_pan() {
    let panel = Panel::alone().await;
    let computer = with_main_screen(&panel).await;
    computer.enter("HTOPRC=/dev/null htop -p $$").await;
    computer.shows_that("top", |text| text.contains("F1Help")).await;
    computer.shows_that("term", |text| text.contains("Mem") && text.contains("PID")).await;
    computer.take_picture("term", "htop-beside-a-wall");

    for (arrow, shown) in [("right", "Uptime"), ("down", "F10Quit")] {
        (0..3).for_each(|_| computer.press(&format!("leftCtrl leftShift {arrow}")));
        computer.shows(shown).await;
    }
}

#[tokio::test]
async fn a_watcher_ends_a_pan_with_any_other_key() {
    let panel = Panel::alone().await;
    let typist = with_main_screen(&panel).await;
    typist.enter("clear; printf '%s%60s\\n' $((6 * 7))th $((6 * 8))th").await;
    let watcher = Computer::paired(Kind::Advanced, &panel, json!({ "watch": ["dev1"] })).await;
    watcher.press("enter");
    watcher.shows("42th").await;
    watcher.press("leftCtrl leftShift right");
    watcher.shows("48th").await;
    watcher.press("enter");
    watcher.shows("42th").await;
}

#[tokio::test]
async fn beside_a_main_screen_the_computer_shows_all_options_of_a_prompt() {
    let panel = Panel::alone().await;
    let computer = with_main_screen(&panel).await;
    let prompt =
        r"seq 50; printf '\033[?25l> %s. Yes\n  %s. Always\n  %s. No\n\033[3A' 1 2 3; read";
    computer.enter(prompt).await;
    computer.shows("> 1. Yes\n  2. Always\n  3. No").await;
}

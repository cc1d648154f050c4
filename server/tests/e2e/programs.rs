//! Real terminal programs, driven through the served Lua on every size of screen.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::craftos::{Computer, Kind};
use crate::support::game::Game;
use crate::support::panel::{PASSWORD, Panel};
use crate::support::{assert_contains, eventually};

/// A computer, and the screen on it that the terminal fills.
struct Seat {
    computer: Computer,
    screen: &'static str,
    name: String,
}

impl Seat {
    async fn shows(&self, wanted: &str) -> String {
        self.computer.shows_that(self.screen, |text| text.contains(wanted)).await
    }

    fn take_picture(&self, program: &str) {
        self.computer.take_picture(self.screen, &format!("{program}-{}", self.name));
    }

    async fn open(&self, key: &str) {
        self.computer.shows("Pick a terminal").await;
        self.computer.type_text(key).await;
        self.computer.shows("F12 Esc").await;
    }

    /// Goes from lynx's start page to a page of the panel.
    async fn log_in(&self, url: &str, user: &str) {
        self.shows("Minecraft Wiki").await;
        self.computer.press("g");
        for (question, answer) in [("URL", url), ("Username", user), ("Password", PASSWORD)] {
            self.shows(question).await;
            self.computer.enter(answer).await;
        }
        self.shows("Game connected").await;
    }

    async fn at_prompt(&self) {
        self.computer.enter("PS1='$ '; cd; clear").await;
        self.computer.shows_that(self.screen, |text| text.starts_with("$\n")).await;
    }
}

async fn use_everything(kind: Kind, wall: bool, size: &str) {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let computer =
        Computer::paired(kind, &panel, json!({ "sessions": ["dev1", "browser1"] })).await;
    if wall {
        computer.call::<()>("attach_monitor", ("top", 5, 3, true));
        computer.shows("Monitor: mirror").await;
        computer.press("m");
        computer.shows("Monitor: main screen").await;
    }
    let seat = Seat {
        computer,
        screen: if wall { "top" } else { "term" },
        name: format!("{kind:?}-{size}"),
    };
    seat.open("1").await;
    eventually(async || panel.size_of("dev1"), |found| found == size).await;

    edit_in_vim(&seat, &panel).await;
    watch_htop(&seat).await;
    show_test_screen(&seat, &panel).await;
    seat.computer.press("leftShift f12");
    seat.open("2").await;
    browse_the_panel(&seat, &panel).await;
}

async fn edit_in_vim(seat: &Seat, panel: &Panel) {
    let computer = &seat.computer;
    let dir = tempfile::tempdir_in("/tmp").unwrap();
    std::fs::set_permissions(&dir, PermissionsExt::from_mode(0o777)).unwrap();
    seat.at_prompt().await;
    computer.enter(&format!("cd {}", dir.path().display())).await;
    computer.enter("vim --clean a.lua").await;
    // On a pocket computer, vim waits for Enter after this message.
    seat.shows("[New]").await;
    computer.press("enter");
    computer.enter("ilocal n = 42").await;
    computer.type_text("print(\"señal\") -- hi").await;
    seat.shows("-- hi").await;
    seat.take_picture("vim");
    computer.press("f12");
    computer.shows_that(seat.screen, |text| !text.contains("INS")).await;
    computer.enter(":wq").await;

    // The alternate screen is gone, and the shell's is back.
    seat.shows("$ vim --clean").await;
    assert_eq!(
        std::fs::read_to_string(dir.path().join("a.lua")).unwrap(),
        "local n = 42\nprint(\"señal\") -- hi\n"
    );
    assert_eq!(panel.tmux(&["display", "-p", "#{alternate_on}"]), "0");
}

async fn watch_htop(seat: &Seat) {
    seat.at_prompt().await;
    seat.computer.enter("HTOPRC=/dev/null htop -p $$").await;
    assert_contains(seat.shows("F1Help").await, "Mem");
    seat.shows("PID").await;
    assert!(!seat.computer.call::<(u16, u16, bool)>("cursor", seat.screen).2);
    seat.take_picture("htop");
    seat.computer.press("f10");
    seat.shows("$ HTOPRC").await;
}

async fn show_test_screen(seat: &Seat, panel: &Panel) {
    seat.at_prompt().await;
    seat.computer
        .enter("clear; stty -echo; echo $((6 * 7)); read -r text; clear; printf \"$text\"; read")
        .await;
    seat.shows("42\n").await;
    panel.tmux(&[
        "send-keys",
        "-l",
        &include_str!("test_screen.txt").replace('\n', "\\n"),
        ";",
        "send-keys",
        "Enter",
    ]);
    let text = seat.shows("end|").await;
    seat.take_picture("glyphs");
    assert!(!text.contains('?'), "{text}");
    let columns: Vec<_> =
        text.lines().filter_map(|line| line.chars().position(|it| it == '|')).collect();
    assert_eq!(columns, [22; 4], "{text}");
}

async fn browse_the_panel(seat: &Seat, panel: &Panel) {
    let computer = &seat.computer;
    panel.account("viewer").await;
    seat.shows("Minecraft Wiki").await;
    seat.take_picture("lynx-start");
    seat.log_in(&format!("{}/items?q=diamond_sw", panel.url), "viewer").await;
    assert!(!seat.shows("Game connected").await.contains("Terminals"));
    seat.take_picture("lynx");
    computer.enter("/Diamond Sword").await;
    seat.shows("diamond_sword").await;
}

#[tokio::test]
#[cfg_attr(not(has_programs), ignore = "needs vim, htop and lynx; use scripts/test")]
async fn on_a_computer() {
    use_everything(Kind::Advanced, false, "51x18").await;
}

#[tokio::test]
#[cfg_attr(not(has_programs), ignore = "needs vim, htop and lynx; use scripts/test")]
async fn on_a_grey_computer() {
    use_everything(Kind::Normal, false, "51x18").await;
}

#[tokio::test]
#[cfg_attr(not(has_programs), ignore = "needs vim, htop and lynx; use scripts/test")]
async fn on_a_turtle() {
    use_everything(Kind::Turtle, false, "39x12").await;
}

#[tokio::test]
#[cfg_attr(not(has_programs), ignore = "needs vim, htop and lynx; use scripts/test")]
async fn on_a_pocket_computer() {
    use_everything(Kind::Pocket, false, "26x19").await;
}

#[tokio::test]
#[cfg_attr(not(has_programs), ignore = "needs vim, htop and lynx; use scripts/test")]
async fn on_a_wall() {
    use_everything(Kind::Advanced, true, "100x38").await;
}

#[tokio::test]
#[cfg_attr(not(has_programs), ignore = "needs vim, htop and lynx; use scripts/test")]
async fn an_admin_can_give_an_item_from_lynx() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let computer =
        Computer::paired(Kind::Advanced, &panel, json!({ "sessions": ["browser1"] })).await;
    let seat = Seat { computer, screen: "term", name: String::new() };
    seat.open("1").await;
    seat.log_in(&format!("{}/items?q=bread", panel.url), "admin").await;
    seat.computer.enter("/bread").await;
    seat.shows("Textfield").await;
    seat.computer.press("leftCtrl u");
    seat.computer.enter("diamond_sw").await;
    seat.computer.enter("/BUTTON").await;
    seat.shows("Submit (").await;
    seat.computer.press("enter");
    let has_loaded = |line: &str| line.starts_with("-more-") && line.contains("q=diamond_sw");
    seat.computer.shows_that("term", |text| text.lines().any(has_loaded)).await;
    seat.computer.enter("/minecraft:diamond_sword").await;
    seat.shows("Submit to").await;
    seat.computer.press("enter");
    seat.shows("Server: Gave 1 [Diamond Sword] to Alex").await;
}

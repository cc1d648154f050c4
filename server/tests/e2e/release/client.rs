//! The released Lua client, on a computer that was paired with the release.

use serde_json::json;

use super::{released_text, token, upgraded_panel};
use crate::support::craftos::{Computer, Kind};
use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually};

const PROGRAM: &str = "/blockdeck.lua";
const RELEASED_URL: &str = "http://127.0.0.1:45637";

/// Makes the installed program differ from today's, even if the Lua has not changed since.
const MARKER: &str = "-- Installed by the release.\n";

/// A computer that is switched off, with the files that the release left on its disk.
fn installed(panel: &Panel) -> Computer {
    let released = released_text("client.lua");
    assert_contains(&released, RELEASED_URL);
    let computer = Computer::place(Kind::Advanced, &panel.url);
    let program = format!("{MARKER}{}", released.replace(RELEASED_URL, &panel.url));
    let state = json!({ "token": token("computer") });
    computer.write_file(PROGRAM, &program);
    computer.write_file("/.blockdeck/state.json", &state.to_string());
    computer.write_file("/startup/zz_blockdeck.lua", "shell.run(\"/blockdeck.lua\")\n");
    computer
}

async fn assert_runs_a_command_in_dev1(computer: &Computer) {
    computer.shows("1 dev1").await;
    computer.press("enter");
    computer.shows("F12 Esc").await;
    computer.enter("clear; echo $((6 * 7))th").await;
    computer.shows("42th").await;
}

#[tokio::test]
async fn the_released_client_works_until_it_can_update() {
    let game = Game::on_flat_world().await;
    let panel = upgraded_panel(&game).await;
    let computer = installed(&panel);
    // This cuts off the program, and no other answer.
    computer.natives.state().cut_downloads_at = Some(10_000);
    computer.boot();
    assert_runs_a_command_in_dev1(&computer).await;
    assert!(computer.file(PROGRAM).unwrap().starts_with(MARKER));
}

#[tokio::test]
async fn the_released_client_updates_itself() {
    let game = Game::on_flat_world().await;
    let panel = upgraded_panel(&game).await;
    let paired = panel.anonymous().basic("computer", &token("computer"));
    let today = Some(paired.get("/api/setup").await.text);
    let computer = installed(&panel);
    assert!(computer.file(PROGRAM) != today);

    computer.boot();
    eventually(async || computer.file(PROGRAM) == today, |is_updated| *is_updated).await;
    assert_runs_a_command_in_dev1(&computer).await;
}

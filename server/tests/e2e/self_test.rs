//! `blockdeck doctor --try`.

use std::fs;

use simulator::Mode;

use crate::support::assert_contains;
use crate::support::blocks::{positions, truth};
use crate::support::game::{self, Game};
use crate::support::panel::{Launch, Panel, Printed};

async fn try_at(launch: &Launch, spot: &str) -> Printed {
    launch.run(&["doctor", "--try", spot]).await
}

/// The parts of the self-test that are not `ok`.
fn remarks(printed: &Printed) -> Vec<String> {
    let lines: Vec<_> =
        printed.stdout.lines().skip_while(|line| !line.contains(" Clock ")).take(8).collect();
    assert!(lines.last().is_some_and(|line| line.contains(" Undo ")), "{printed:?}");
    lines
        .iter()
        .filter(|line| !line.starts_with("ok"))
        .map(|line| line[..17].trim_end().to_owned())
        .collect()
}

#[tokio::test]
async fn it_says_what_works_on_each_kind_of_server_and_leaves_the_spot_empty() {
    let run = async |(mode, expected): (_, &[&str])| {
        let game = Game::on_flat_world_in(mode).await;
        let printed = try_at(&Launch::new().flag("--server-dir", game.dir()), "20,5,3").await;
        assert_eq!(remarks(&printed), expected, "{mode:?}: {printed:?}");
        let mut state = game.state();
        assert_eq!(truth(&mut state, positions([16, 1, 0], [31, 15, 15])), [].into());
        assert_eq!(
            (
                state.clock.is_frozen,
                state.overworld().force_loaded.len(),
                state.overworld().dropped.len()
            ),
            (false, 0, 0)
        );
    };
    let servers: [(_, &[&str]); 4] = [
        (Mode::Vanilla, &[]),
        (Mode::V26, &[]),
        (Mode::Paper, &["note  Block data"]),
        (Mode::Carpet1_20, &["note  Stepping"]),
    ];
    futures_util::future::join_all(servers.map(run)).await;
}

#[tokio::test]
async fn its_transcript_has_commands_and_replies_and_nothing_private() {
    let game = Game::on_flat_world().await;
    let launch = Launch::new().flag("--server-dir", game.dir());
    try_at(&launch, "3,5,3").await;
    let transcript =
        fs::read_to_string(launch.dir.path().join("blockdeck-transcript.txt")).unwrap();
    assert_contains(&transcript, "> save-all flush\n< \"Saving the game");
    for private in [game::PASSWORD, "Alex", "127.0.0.1", game.dir().to_str().unwrap()] {
        assert!(!transcript.contains(private), "{private}");
    }
}

#[tokio::test]
async fn a_spot_that_is_not_empty_is_left_alone() {
    let game = Game::on_flat_world().await;
    game.set([7, 9, 7], "glass");
    let launch = Launch::new().flag("--server-dir", game.dir());
    for (spot, block) in [("3,5,3", "[7, 9, 7]"), ("-2,5,3", "[-2, 5, 3]")] {
        assert_contains(
            try_at(&launch, spot).await.stderr,
            &format!("{block} is not known to be air"),
        );
    }
    assert_eq!(game.commands(), [""; 0]);
}

#[tokio::test]
async fn it_does_not_run_beside_a_panel() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    assert_contains(try_at(&panel.launch, "3,5,3").await.stderr, "Run `blockdeck stop`");
    assert_eq!(game.commands(), [""; 0]);
}

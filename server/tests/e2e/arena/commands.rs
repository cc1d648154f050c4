//! `blockdeck arena`.

use std::process::Stdio;

use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;

use super::{SOLUTION, call_as, panel_with};
use crate::support::assert_contains;
use crate::support::panel::{Launch, Panel};

#[tokio::test]
async fn a_room_that_is_shown_can_be_played_offline_by_typed_commands() {
    let launch = Launch::new();
    let place = ["--seed", "7", "--level", "CxD"];
    let show =
        async |flags: &[&str]| launch.run(&[&["arena", "show"], &place[..], flags].concat()).await;
    let (text, all) = tokio::join!(show(&["--pitch", "low"]), show(&["--json", "--omniscient"]));
    assert_contains(&text.stdout, "Room CxD");
    assert!(text.stdout.matches('?').count() > 1 && !all.stdout.contains('?'));
    assert!(text.stdout.lines().all(|line| line.len() <= 51));

    let all: Value = serde_json::from_str(&all.stdout).unwrap();
    let way: Vec<_> =
        all["solution"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    let mut command = launch.command();
    command.args(["arena", "play"]).args(place).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut game = command.spawn().unwrap();
    let typed = format!("jump\ngo_to_level AxA\n{}\n", way.join(" "));
    game.stdin.take().unwrap().write_all(typed.as_bytes()).await.unwrap();
    let printed = String::from_utf8(game.wait_with_output().await.unwrap().stdout).unwrap();
    for wanted in [
        "\"jump\" is not an action",
        "not been in AxA",
        &format!("1 of 25 gems in {} actions", way.len()),
    ] {
        assert_contains(&printed, wanted);
    }
    assert!(!launch.dir.path().join("data").exists());
}

#[tokio::test]
async fn it_can_be_played_by_keys_in_a_terminal_of_a_computers_size() {
    let panel = Panel::alone().await;
    let mut shell = panel.admin().ttyd("dev1", 51, 18).await;
    shell.send("0clear; blockdeck arena play --seed 7\r").await;
    shell.output_until("quit").await;
    shell.send("0\x1b[Ds").await;
    shell.output_until("You fell").await;
    assert!(panel.tmux(&["capture-pane", "-p", "-t", "=dev1:"]).starts_with("Room AxA"));
    shell.send("0u").await;
    shell.output_until("undone").await;
    shell.send("0q").await;
    shell.output_until("0 of 25 gems in 3 actions").await;
    assert_eq!(shell.ask_shell("stty -a | grep -c -- -icanon").await, "0");
}

#[tokio::test]
async fn a_run_is_exported_checked_and_filmed_and_a_forgery_is_found_out() {
    let mut panel = panel_with(json!({ "max_actions": 30 })).await;
    call_as(&panel.admin(), "c", "start", json!({ "model_name": "m" })).await;
    call_as(&panel.admin(), "c", "action_sequence", json!({ "actions": SOLUTION[..30] })).await;
    panel.stop(nix::sys::signal::Signal::SIGTERM).await;
    let arena = async |arguments: &str| {
        panel.launch.run(&format!("arena {arguments}").split(' ').collect::<Vec<_>>()).await
    };
    let folder = panel.launch.dir.path().join("run-1");
    let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();

    assert_contains(arena("export run-1").await.stdout, "with 30 actions");
    assert_contains(arena("export run-1").await.stderr, "is not empty");
    assert_contains(arena("export run-2").await.stderr, "There is no run-2");
    assert_contains(read("manifest.json"), "\"format\": \"blockdeck-arena-run\"");
    assert_eq!(read("actions.jsonl").lines().count(), 30);
    assert_eq!(read("world.json").matches("\"gem\"").count(), 25);

    assert_contains(arena("replay run-1 --output film.gif").await.stdout, "Wrote 31 frames");
    let film = std::fs::read(panel.launch.dir.path().join("film.gif")).unwrap();
    assert!(film.starts_with(b"GIF89a") && film.ends_with(b";"));
    assert_contains(arena("replay ./run-1").await.stdout, "holds: 30 actions, 1 of 25 gems");

    for (name, honest, forged, why) in [
        ("summary.json", "\"gems\": 1", "\"gems\": 9", "The summary's gems"),
        (
            "actions.jsonl",
            "\"moved\"",
            "\"collected_gem\"",
            "Action 1 is recorded as collected_gem",
        ),
    ] {
        std::fs::write(folder.join(name), read(name).replacen(honest, forged, 1)).unwrap();
        let checked = arena("replay ./run-1").await;
        assert!(!checked.succeeded && checked.stderr.contains(why), "{checked:?}");
    }
}

//! `/session/{name}`, on real tmux.

use nix::sys::signal::Signal;
use nix::unistd::{Uid, User};
use serde_json::json;

use crate::support::panel::{Launch, Panel};
use crate::support::{assert_contains, eventually};

#[tokio::test]
async fn both_openings_work_and_nothing_is_sent_before_one() {
    let panel = Panel::alone().await;
    for (name, opening) in [
        ("dev1", r#"{"AuthToken":"","columns":90,"rows":30}"#),
        ("dev2", r#"1{"columns":90,"rows":30}"#),
    ] {
        let mut socket = panel.admin().socket(&format!("/session/{name}")).await.unwrap();
        socket.send("0echo too early\r").await;
        assert_eq!(socket.sent_so_far().await, []);

        socket.send(opening).await;
        assert_eq!(socket.next().await.into_data(), format!("1{name}"));
        assert_eq!(socket.next().await.into_data(), "2{}");
        assert_eq!(socket.ask_shell("stty size").await, "30 90");

        socket.send(r#"1{"columns":100,"rows":38}"#).await;
        eventually(async || socket.ask_shell("stty size").await, |size| size == "38 100").await;
    }
}

#[tokio::test]
async fn there_are_exactly_ten_terminals() {
    let panel = Panel::alone().await;
    let roster = panel.admin().get("/api/sessions").await.json();
    let names: Vec<_> = roster["sessions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["name"].as_str().unwrap())
        .collect();
    assert_eq!(
        names.join(" "),
        "dev1 dev2 dev3 dev4 dev5 browser1 browser2 browser3 browser4 browser5"
    );
    for name in ["dev0", "dev6", "dev", "DEV1", "dev1;ls", "dev1%20"] {
        assert_eq!(
            panel.admin().socket(&format!("/session/{name}")).await.unwrap_err(),
            404,
            "{name}"
        );
    }
}

#[tokio::test]
async fn output_waits_while_paused_and_arrives_on_resume() {
    let panel = Panel::alone().await;
    let mut socket = panel.admin().ttyd("dev1", 80, 24).await;
    socket.send("2").await;
    socket.sent_so_far().await;

    socket.send("0echo $((6 * 7))th\r").await;
    panel.admin().ttyd("dev1", 80, 24).await.ask_shell("true").await;
    assert_eq!(socket.sent_so_far().await, []);

    socket.send("3").await;
    socket.output_until("42th").await;
}

#[tokio::test]
async fn a_shell_outlives_the_panel_and_ends_with_its_own_exit() {
    let mut panel = Panel::alone().await;
    let mut socket = panel.admin().ttyd("dev3", 80, 24).await;
    let pid = socket.ask_shell("echo $$").await;
    for signal in [Signal::SIGTERM, Signal::SIGKILL] {
        panel.stop(signal).await;
        panel.resume().await;
        socket = panel.admin().ttyd("dev3", 80, 24).await;
        assert_eq!(socket.ask_shell("echo $$").await, pid);
    }
    eventually(async || panel.tmux(&["list-clients"]).lines().count(), |clients| *clients == 1)
        .await;

    assert_eq!(panel.admin().post("/api/sessions/dev3/restart", json!({})).await.status, 204);
    assert_ne!(socket.ask_shell("echo $$").await, pid);
    socket.send("0exit\r").await;
    assert_eq!(socket.closing().await.0, 1000);
}

#[tokio::test]
async fn no_tmux_process_is_root_or_knows_a_secret() {
    let panel =
        Launch::new().env("RCON_PASSWORD", "correct horse").env("RCON_PORT", 0).start().await;
    let mut shell = panel.admin().ttyd("dev1", 120, 24).await;
    let own = User::from_uid(Uid::effective()).unwrap().unwrap();
    let user = if own.uid.is_root() { "nobody" } else { &own.name };
    assert_eq!(shell.ask_shell("id -un").await, user);
    assert_eq!(shell.ask_shell("env | grep -c 'correct hors[e]'").await, "0");
    assert_eq!(shell.ask_shell("test -w ~ && echo é─✓ $LANG").await, "é─✓ C.UTF-8");
    if own.uid.is_root() {
        assert_contains(
            shell.ask_shell(&format!("ls {}/data 2>&1", panel.launch.dir.path().display())).await,
            "denied",
        );
    }

    // This runs its command in place of the client, with the client's user and environment.
    shell.send("0tmux detach -E 'echo \"as $(id -un) with $(env | grep -c hors[e]).\"'\r").await;
    shell.output_until(&format!("as {user} with 0.")).await;
}

#[tokio::test]
async fn no_key_is_tmuxs_own_and_a_server_with_other_options_is_put_right() {
    let panel = Panel::alone().await;
    panel.admin().ttyd("dev1", 80, 24).await;
    panel.tmux(&["set", "-g", "prefix", "C-b", ";", "bind", "c", "new-window"]);
    panel.admin().ttyd("dev2", 80, 24).await;

    let keys = panel.tmux(&["list-keys"]);
    let mut bound: Vec<_> = keys
        .lines()
        .map(|line| line.split_whitespace().skip(2).take(2).collect::<Vec<_>>().join(" "))
        .collect();
    bound.sort();
    assert_eq!(
        bound.join(", "),
        "copy-mode Any, copy-mode S-NPage, copy-mode S-PPage, copy-mode WheelDownPane, \
         copy-mode WheelUpPane, root C-Enter, root S-Enter, root S-NPage, root S-PPage, \
         root WheelDownPane, root WheelUpPane"
    );
    for (option, value) in [("prefix", "None"), ("escape-time", "10"), ("extended-keys", "always")]
    {
        assert_eq!(panel.tmux(&["show", "-gv", option]), value);
    }
}

#[tokio::test]
async fn a_session_user_is_honoured_and_an_unknown_one_costs_only_the_terminals() {
    let own = User::from_uid(Uid::effective()).unwrap().unwrap().name;
    let panel = Launch::new().flag("--session-user", &own).start().await;
    assert_eq!(panel.admin().ttyd("dev1", 80, 24).await.ask_shell("id -un").await, own);
    assert_contains(panel.admin().get("/terminals").await.text, "amounts to admin rights");

    let panel = Launch::new().flag("--session-user", "no-such-user").start().await;
    assert_contains(
        panel.admin().get("/api/sessions").await.error(503, "terminal_unavailable"),
        "--session-user",
    );
    assert_eq!(panel.admin().get("/terminals").await.status, 200);
}

#[tokio::test]
async fn a_client_that_is_paused_through_a_flood_is_still_read_and_gets_a_fresh_screen() {
    let panel = Panel::alone().await;
    let mut paused = panel.admin().ttyd("dev1", 500, 200).await;
    paused.send("2").await;
    paused.sent_so_far().await;
    let screen = async || panel.tmux(&["capture-pane", "-p"]);
    paused.send("0clear; printf '%099000d' 7\r").await;
    eventually(screen, |screen| screen.contains("00007")).await;

    // The flood is made of redraws of 100 kB. tmux queues one only when the client has taken all
    // earlier output, so the count stops unless the panel reads. A program's output would not do:
    // tmux counts it even if nobody reads, and discards it once a reader has fallen behind.
    let redraw = async || {
        let count = ["refresh-client", ";", "list-clients", "-F", "#{client_written}"];
        panel.tmux(&count).parse::<u64>().unwrap()
    };
    eventually(redraw, |bytes| *bytes > 2_000_000).await;
    paused.send("0clear; echo $((6 * 7))th\r").await;
    eventually(screen, |screen| screen.contains("42th")).await;

    paused.send("3").await;
    assert!(paused.output_until("42th").await.len() < 1_000_000);
}

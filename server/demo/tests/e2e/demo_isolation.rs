//! The demo uses nothing of the user's, and leaves nothing behind.

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;
use std::path::Path;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use reqwest::Method;
use serde_json::json;
use tokio::process::Command;

use crate::support::{DEMO, Running, command, delete_terminal_files, eventually};

fn names_in(dir: &Path) -> Vec<String> {
    let entries = fs::read_dir(dir).unwrap().map(|it| it.unwrap().file_name());
    let mut names: Vec<_> = entries.map(|it| it.into_string().unwrap()).collect();
    names.sort();
    names
}

/// Whether the process exists and is more than a zombie.
async fn is_running(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().await.unwrap().stdout;
    !matches!(state.trim_ascii().first(), None | Some(b'Z'))
}

/// The panel's process, as `blockdeck status` gives it.
async fn panel_pid(demo: &Running) -> String {
    let mut status = Command::new(Path::new(DEMO).with_file_name("blockdeck"));
    let folder = demo.printed_after("Files");
    status.args(["status", "--data-dir", "data"]).env_clear().current_dir(folder);
    let printed = String::from_utf8(status.output().await.unwrap().stdout).unwrap();
    printed.split_once("process ").unwrap().1.split('.').next().unwrap().to_owned()
}

#[tokio::test]
async fn the_settings_of_a_real_panel_are_left_alone() {
    let home = tempfile::tempdir().unwrap();
    let real_game = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = real_game.local_addr().unwrap().port().to_string();
    let real_data = home.path().join("data");
    fs::create_dir(&real_data).unwrap();
    // A panel that read this file would not start.
    fs::write(home.path().join(".env.local"), "BLOCKDECK_BRIDGE_BIND=nonsense\n").unwrap();
    let properties = format!("enable-rcon=true\nrcon.password=real\nrcon.port={port}\n");
    fs::write(home.path().join("server.properties"), properties).unwrap();

    let mut command = command(DEMO, &home);
    command.envs([("BLOCKDECK_DATA_DIR", &*real_data), ("BLOCKDECK_SERVER_DIR", home.path())]);
    command.envs([("RCON_PORT", &*port), ("RCON_PASSWORD", "real"), ("BLOCKDECK_USER", "owner")]);
    let mut demo = Running::demo(command.env("BLOCKDECK_PASSWORD", "the real password")).await;
    assert_eq!(demo.get("/api/status").await["minecraft"]["connected"], true);
    assert!(demo.stop(Signal::SIGTERM).await.success());

    real_game.set_nonblocking(true).unwrap();
    assert_eq!(real_game.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(names_in(home.path()), [".env.local", "data", "server.properties"]);
    assert!(names_in(&real_data).is_empty());
}

#[tokio::test]
async fn a_flag_that_names_a_real_folder_is_refused() {
    let home = tempfile::tempdir().unwrap();
    for flags in [&["--data-dir", "mine"][..], &["--server-dir=mine"]] {
        let output = command(DEMO, &home).args(flags).output().await.unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && message.contains("Leave out either"), "{message}");
    }
    assert!(names_in(home.path()).is_empty());
}

#[tokio::test]
async fn ctrl_c_ends_the_panel_and_the_terminals_and_deletes_their_files() {
    let home = tempfile::tempdir().unwrap();
    let mut demo = Running::demo(&mut command(DEMO, &home)).await;
    demo.post("/api/sessions/dev1/restart", json!({})).await;
    let (panel, socket) = (panel_pid(&demo).await, demo.tmux_socket().await);
    let mut ask = Command::new("tmux");
    let answer = ask.arg("-S").arg(&socket).args(["display", "-p", "#{pid}"]).output().await;
    let tmux = String::from_utf8(answer.unwrap().stdout).unwrap();
    assert!(is_running(tmux.trim()).await);

    assert!(demo.stop(Signal::SIGINT).await.success());
    assert!(!is_running(&panel).await);
    eventually("tmux ends", async || !is_running(tmux.trim()).await).await;
    assert!(!socket.ancestors().nth(2).unwrap().exists());
    assert!(names_in(home.path()).is_empty());
}

#[tokio::test]
async fn the_demo_ends_when_the_panel_is_killed() {
    let home = tempfile::tempdir().unwrap();
    let mut demo = Running::demo(&mut command(DEMO, &home)).await;
    kill(Pid::from_raw(panel_pid(&demo).await.parse().unwrap()), Signal::SIGKILL).unwrap();
    assert!(!demo.ended().await.success());
    assert!(names_in(home.path()).is_empty());
}

#[tokio::test]
async fn the_panel_ends_when_the_demo_is_killed() {
    let home = tempfile::tempdir().unwrap();
    let mut demo = Running::demo(&mut command(DEMO, &home)).await;
    let (panel, socket) = (panel_pid(&demo).await, demo.tmux_socket().await);
    demo.stop(Signal::SIGKILL).await;
    eventually("the panel ends", async || !is_running(&panel).await).await;
    assert!(demo.request(Method::GET, "/").send().await.is_err());
    delete_terminal_files(&socket);
}

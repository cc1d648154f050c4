//! Running without a terminal, backing up, and the limits of a connection.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use nix::sys::signal::Signal;
use serde_json::json;
use sqlx::migrate::Migrator;
use sqlx_sqlite::{SqliteConnectOptions, SqlitePool};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::http::Client;
use crate::support::panel::{Launch, Panel, after};
use crate::support::{assert_contains, eventually};

/// Stops a panel in the background even if its test fails.
struct Background(Launch);

impl Drop for Background {
    fn drop(&mut self) {
        _ = self.0.command().arg("stop").as_std_mut().output();
    }
}

#[tokio::test]
async fn a_panel_is_started_in_the_background_found_restarted_as_it_was_and_stopped() {
    let Background(launch) = &Background(Launch::new().env("BLOCKDECK_PASSWORD", ""));
    let opener = launch.dir.path().join("xdg-open");
    fs::write(&opener, "#!/bin/sh\necho \"$1\" > \"$HOME/opened\"\n").unwrap();
    fs::set_permissions(&opener, fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(launch.command().arg("status").status().await.unwrap().code(), Some(3));

    let mut start = launch.command();
    start
        .args(["serve", "--background", "--open", "--bind", "127.0.0.1:0"])
        .env("PATH", launch.dir.path());
    start.env("BLOCKDECK_PUBLIC_URL", "https://panel.example.org").env("RCON_PASSWORD", "hush");
    let banner = String::from_utf8(start.output().await.unwrap().stdout).unwrap();
    let (url, password) =
        (after(&banner, "listening on ").unwrap(), after(&banner, "Password ").unwrap());
    eventually(
        async || fs::read_to_string(launch.dir.path().join("opened")).unwrap_or_default(),
        |it| it.trim() == url,
    )
    .await;
    assert_contains(launch.run(&["status"]).await.stdout, url);
    assert_contains(
        launch.run(&["serve", "--background"]).await.stderr,
        "Another panel is running",
    );
    for file in ["data/panel.log", "data/panel.lock"] {
        let text = fs::read_to_string(launch.dir.path().join(file)).unwrap();
        assert!(!text.contains(password) && !text.contains("hush"), "{text}");
    }

    assert_contains(launch.run(&["restart"]).await.stderr, "started with RCON_PASSWORD");
    assert_contains(launch.run(&["status"]).await.stdout, url);
    fs::write(launch.dir.path().join(".env.local"), "RCON_PASSWORD=hush").unwrap();
    let banner = launch.run(&["restart"]).await.stdout;
    assert_contains(&banner, "`blockdeck stop --data-dir ");
    let admin =
        Client::anonymous(after(&banner, "listening on ").unwrap()).basic("admin", password);
    assert_eq!(admin.header("host", "panel.example.org").get("/api/status").await.status, 200);

    assert_contains(launch.run(&["stop"]).await.stdout, "Stopped");
    assert!(!launch.run(&["status"]).await.succeeded);
    let failed = launch.run(&["serve", "--background", "--server-dir", "/no/such"]).await;
    assert!(!failed.succeeded && failed.stderr.contains("is not a folder"), "{failed:?}");
}

#[tokio::test]
async fn a_restart_stops_no_panel_that_could_not_start_again_and_starts_one_that_is_down() {
    let Background(launch) = &Background(Launch::new());
    assert_contains(launch.run(&["restart"]).await.stderr, "No panel has run");
    let (folder, moved) = (launch.dir.path().join("from"), launch.dir.path().join("moved"));
    fs::create_dir_all(folder.join("server")).unwrap();
    let mut start = launch.command();
    start.args(["--background", "--bind", "127.0.0.1:0", "--server-dir", "server"]);
    assert!(start.current_dir(&folder).output().await.unwrap().status.success());

    for (gone, why) in [(folder.join("server"), "is not a folder"), (folder, "folder is gone")] {
        fs::rename(&gone, &moved).unwrap();
        assert_contains(launch.run(&["restart"]).await.stderr, why);
        assert!(launch.run(&["status"]).await.succeeded);
        fs::rename(&moved, &gone).unwrap();
    }
    for command in ["stop", "restart", "status"] {
        assert!(launch.run(&[command]).await.succeeded, "{command}");
    }
}

#[tokio::test]
async fn a_backup_of_a_running_panel_serves_as_its_database() {
    let panel = Panel::alone().await;
    let token = panel.token("observer").await;
    assert!(panel.launch.run(&["backup", "copy.db"]).await.succeeded);
    assert_contains(panel.launch.run(&["backup", "copy.db"]).await.stderr, "exists");
    let copy = panel.launch.dir.path().join("copy.db");
    assert_eq!(copy.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let elsewhere = Launch::new();
    assert_contains(elsewhere.run(&["backup", "none.db"]).await.stderr, "no database");
    fs::create_dir(elsewhere.dir.path().join("data")).unwrap();
    fs::copy(copy, elsewhere.dir.path().join("data/blockdeck.db")).unwrap();
    let restored = elsewhere.start().await;
    restored.anonymous().bearer(&token).get("/api/status").await.error(403, "forbidden");
}

async fn migrations() -> Migrator {
    Migrator::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../migrations")).await.unwrap()
}

#[tokio::test]
async fn no_command_migrates_the_database_under_an_older_panel() {
    let launch = Launch::new();
    let data = launch.dir.path().join("data");
    fs::create_dir(&data).unwrap();
    let file =
        SqliteConnectOptions::new().filename(data.join("blockdeck.db")).create_if_missing(true);
    let database = SqlitePool::connect_with(file).await.unwrap();
    migrations().await.run_to(5, &database).await.unwrap();
    // The released panel holds this lock for as long as it runs.
    let lock = fs::File::create(data.join("panel.lock")).unwrap();
    lock.lock().unwrap();

    for command in [&["doctor"][..], &["token", "list"], &["token", "create", "x"], &["password"]] {
        let printed = launch.run(command).await;
        assert!(!printed.succeeded, "{command:?}");
        assert_contains(printed.stderr, "An older release of Blockdeck is running");
    }
    let version = async || {
        let query = sqlx::query_scalar::<_, i64>("SELECT max(version) FROM _sqlx_migrations");
        query.fetch_one(&database).await.unwrap()
    };
    assert_eq!(version().await, 5);

    lock.unlock().unwrap();
    assert!(launch.run(&["token", "list"]).await.succeeded);
    assert!(version().await > 5);
}

#[tokio::test]
async fn a_database_from_a_newer_release_is_refused_and_one_from_the_first_opens_whole() {
    let mut panel = Panel::alone().await;
    panel.stop(Signal::SIGTERM).await;
    let data = panel.launch.dir.path().join("data");
    fs::remove_dir_all(&data).and_then(|()| fs::create_dir(&data)).unwrap();
    fs::write(data.join("blockdeck.db"), "").unwrap();
    let database = panel.database().await;
    migrations().await.run_to(3, &database).await.unwrap();
    let old = "INSERT INTO tokens (name, role, secret_hash) VALUES ('old', 'builder', x'00')";
    sqlx::query(old).execute(&database).await.unwrap();
    database.close().await;

    panel.resume().await;
    let token = &panel.admin().get("/api/tokens").await.json()["tokens"][0];
    assert_eq!(
        (&token["name"], &token["leave"]),
        (
            &json!("old"),
            &json!({ "bounds": null, "may_program": false, "may_step": false, "may_tell": false })
        )
    );
    panel.stop(Signal::SIGTERM).await;
    let newer = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time) VALUES (999, '', 1, x'', 0)";
    panel.alter(newer).await;
    assert_contains(
        panel.launch.run(&["--bind", "127.0.0.1:0"]).await.stderr,
        "from a newer release",
    );
}

#[tokio::test]
async fn completions_name_the_commands_and_a_closed_pipe_is_no_crash() {
    let launch = Launch::new();
    assert_contains(launch.run(&["completions", "bash"]).await.stdout, "--server-dir");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let listing = launch
        .command()
        .args(["token", "list"])
        .stdout(writer)
        .stderr(std::process::Stdio::piped())
        .spawn();
    let complaint = listing.unwrap().wait_with_output().await.unwrap().stderr;
    assert!(!String::from_utf8(complaint).unwrap().contains("panicked"));
}

#[tokio::test]
async fn headers_bodies_and_nesting_past_their_limits_are_refused() {
    let panel = Panel::alone().await;
    let observer = panel.anonymous().bearer(&panel.token("observer").await);
    let connect = async || TcpStream::connect(&panel.url["http://".len()..]).await.unwrap();
    let status_after = async |request: String| {
        let (mut stream, mut status) = (connect().await, [0; 12]);
        _ = stream.write_all(request.as_bytes()).await;
        stream.read_exact(&mut status).await.unwrap();
        String::from_utf8_lossy(&status[9..]).into_owned()
    };
    assert_eq!(
        status_after(format!("GET / HTTP/1.1\r\nx: {}", "a".repeat(64 * 1024))).await,
        "431"
    );
    // Refused by its declared length, before a byte of it has been sent.
    for (caller, length) in [(&observer, 65_537), (&panel.admin(), 4_194_305)] {
        let login = caller.headers["authorization"].to_str().unwrap();
        let head = format!(
            "POST /mcp HTTP/1.1\r\nauthorization: {login}\r\ncontent-length: {length}\r\n\r\n"
        );
        assert_eq!(status_after(head).await, "413");
    }
    let nested = observer
        .request(reqwest::Method::POST, "/api/blocks")
        .header("content-type", "application/json");
    let nested = crate::support::http::Answer::to(nested.body("[".repeat(60_000))).await;
    assert_contains(nested.error(400, "invalid"), "recursion limit");
}

#[tokio::test]
async fn connections_without_a_login_cannot_lock_an_admin_out() {
    let panel = Panel::alone().await;
    let mut idle = Vec::new();
    for _ in 0..520 {
        idle.push(TcpStream::connect(&panel.url["http://".len()..]).await.unwrap());
    }
    assert_eq!(panel.admin().get("/").await.status, 200);
    assert_contains(panel.logs("512 connections are open").await, "that have no login");
}

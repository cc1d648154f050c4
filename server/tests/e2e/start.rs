//! Starting, the command line, and configuration.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::game::Game;
use crate::support::panel::{Launch, PASSWORD, Panel, after};
use crate::support::{assert_contains, world};

#[tokio::test]
async fn without_a_server_the_catalog_works_and_the_pages_say_how_to_connect_one() {
    let panel = Panel::alone().await;
    let admin = panel.admin();
    assert_eq!(admin.get("/api/status").await.json()["minecraft"]["connected"], false);
    assert_contains(panel.command("list").await.error(503, "no_server"), "--server-dir");
    for page in ["/", "/console", "/players"] {
        assert_contains(admin.get(page).await.text, "enable-rcon=true");
    }

    let all = admin.get("/api/items?limit=2&offset=1353").await.json();
    assert_eq!((&all["total"], all["items"].as_array().unwrap().len()), (&json!(1354), 1));
    assert_eq!(
        admin.get("/api/items?q=diamond+sword").await.json()["items"],
        json!([{ "id": "minecraft:diamond_sword", "name": "Diamond Sword", "stack_size": 1, "category": "combat", "has_icon": false }])
    );
    admin.get("/api/items?limit=many").await.error(400, "invalid");
}

#[tokio::test]
async fn a_server_folder_gives_rcon_world_and_log() {
    let game = Game::start().await;
    game.set_properties("level-name=my world");
    world::save_cube(&game.dir().join("my world"), "stone", 0);
    let panel = Panel::beside(&game).await;

    let status = panel.status().await;
    assert_eq!(status["minecraft"]["connected"], true);
    assert_eq!(status["world"]["path"], json!(game.dir().join("my world")));
    assert_eq!(status["log"]["path"], json!(game.dir().join("logs/latest.log")));
    assert_contains(&panel.banner, &format!("RCON at 127.0.0.1:{}", game.port));
}

#[tokio::test]
async fn the_current_folder_is_the_server_if_it_looks_like_one() {
    let (game, launch) = (Game::start().await, Launch::new());
    fs::copy(game.dir().join("server.properties"), launch.dir.path().join("server.properties"))
        .unwrap();
    assert_eq!(launch.start().await.command("repeat 1 hi").await.field("reply"), "hi");
}

#[tokio::test]
async fn the_first_start_prints_a_password_once_and_stores_only_its_hash() {
    let mut panel = Launch::new().env("BLOCKDECK_PASSWORD", "").start().await;
    let password = after(&panel.banner, "Password ").unwrap().to_owned();
    panel.stop(Signal::SIGTERM).await;

    let data = panel.launch.dir.path().join("data");
    assert_eq!(fs::metadata(&data).unwrap().permissions().mode() & 0o777, 0o700);
    let stored =
        String::from_utf8_lossy(&fs::read(data.join("blockdeck.db")).unwrap()).into_owned();
    assert!(stored.contains("$argon2id$v=19$m=19456,t=2,p=1$") && !stored.contains(&password));

    panel.resume().await;
    assert!(!panel.banner.contains("Password"));
    assert_eq!(panel.anonymous().basic("admin", &password).get("/").await.status, 200);
}

#[tokio::test]
async fn a_password_reset_takes_effect_at_once_and_closes_open_sockets() {
    let panel = Panel::alone().await;
    let mut socket = panel.admin().socket("/api/console/socket").await.unwrap();

    let output =
        panel.launch.command().arg("password").env_remove("BLOCKDECK_PASSWORD").output().await;
    let printed = String::from_utf8(output.unwrap().stdout).unwrap();
    let new = panel.anonymous().basic("admin", after(&printed, "Password ").unwrap());

    assert_eq!(panel.admin().get("/").await.status, 401);
    assert_eq!(new.get("/api/audit").await.json()["entries"][0]["action"], "account.password");
    assert_eq!(socket.closing().await.0, 4001);
}

#[tokio::test]
async fn tokens_are_made_listed_and_revoked_from_the_command_line() {
    let panel = Panel::alone().await;
    let made = panel.launch.run(&["token", "create", "Claude", "--role", "builder"]).await;
    let agent = panel.anonymous().bearer(made.stdout.trim());
    assert_contains(agent.get("/api/status").await.error(403, "forbidden"), "builder");

    let list = panel.launch.run(&["token", "list"]).await.stdout;
    let id = list.lines().find(|line| line.ends_with("Claude")).unwrap().split_whitespace().next();
    assert!(panel.launch.run(&["token", "revoke", id.unwrap()]).await.succeeded);
    agent.get("/api/status").await.error(401, "unauthorized");
}

#[tokio::test]
async fn an_env_file_saved_on_windows_is_read_and_the_real_environment_wins() {
    let game = Game::start().await;
    let launch = Launch::new();
    let file = format!(
        "\u{feff}RCON_PORT = {}\r\n\r\n# note\r\nBLOCKDECK_SERVER_DIR=\r\nRCON_PASSWORD='s3cret:é='\r\nBLOCKDECK_USER=sam\r\nBLOCKDECK_PASSWORD=no\r\n",
        game.port
    );
    fs::write(launch.dir.path().join(".env.local"), file).unwrap();
    let panel = launch.start().await;
    let status = panel.anonymous().basic("sam", PASSWORD).get("/api/status").await.json();
    assert_eq!(status["minecraft"]["connected"], true);
}

#[tokio::test]
async fn an_env_file_that_would_be_misread_is_refused_without_printing_the_secret() {
    for line in ["RCON_PASSWORD=hunter$two", "RCON_PASSWORD=hunter two"] {
        let launch = Launch::new();
        fs::write(launch.dir.path().join(".env.local"), format!("A=1\n{line}\n")).unwrap();
        let printed = launch.run(&["token", "list"]).await;
        assert_contains(printed.stderr.to_lowercase(), "line 2 of .env.local");
        assert!(!printed.succeeded && !printed.stderr.contains("hunter"));

        let adapter = launch.env("BLOCKDECK_TOKEN", "set").env("BLOCKDECK_URL", "nonsense");
        assert_contains(adapter.run(&["mcp"]).await.stderr, "BLOCKDECK_URL must be");
    }
}

#[tokio::test]
async fn a_start_that_cannot_work_names_the_flag_to_change() {
    let panel = Panel::alone().await;
    for (arguments, advice) in [
        (&["--bind", &panel.url["http://".len()..]][..], "choose another with --bind"),
        (&["--bind", "127.0.0.1:0"], "its own --data-dir"),
        (
            &["--bind", "127.0.0.1:0", "--server-dir", "nowhere"],
            "--server-dir nowhere is not a folder",
        ),
        (&["--public-url", "panel.example.org/x"], "a scheme and a host with no path"),
    ] {
        let printed = panel.launch.run(arguments).await;
        assert!(!printed.succeeded);
        assert_contains(printed.stderr, advice);
    }
}

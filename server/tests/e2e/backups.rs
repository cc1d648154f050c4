//! Making backups, comparing them and exporting them.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::json;

use crate::support::agent::Agent;
use crate::support::blocks::with;
use crate::support::game::Game;
use crate::support::panel::{Launch, Panel};
use crate::support::survival::{advance, chunks_of, files_under};
use crate::support::{assert_contains, eventually, house};

fn assert_same_world(a: &Path, b: &Path) {
    assert_eq!(files_under(a), files_under(b));
    for name in files_under(a) {
        let [a, b] = [a, b].map(|dir| dir.join(&name));
        match name.extension().is_some_and(|it| it == "mca") {
            true => assert!(chunks_of(&a) == chunks_of(&b), "{name:?}"),
            false => assert!(fs::read(a).unwrap() == fs::read(b).unwrap(), "{name:?}"),
        }
    }
}

/// A server that is down, with a backup of each of the four moments.
async fn four_moments() -> (tempfile::TempDir, Launch) {
    let server = tempfile::tempdir().unwrap();
    let launch = Launch::new().flag("--server-dir", server.path());
    for moment in 1..=4 {
        advance(server.path(), moment);
        let printed = launch.run(&["world", "backup"]).await;
        assert_eq!(printed.stdout.trim(), moment.to_string(), "{printed:?}");
    }
    (server, launch)
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn a_copy_of_the_backup_folder_exports_each_real_moment_as_it_was() {
    let ((_server, launch), elsewhere) = (four_moments().await, tempfile::tempdir().unwrap());
    let [copy, expected] = ["copy", "expected"].map(|name| elsewhere.path().join(name));
    fs::create_dir(&copy).unwrap();
    fs::copy(launch.dir.path().join("data/backups/backups.db"), copy.join("backups.db")).unwrap();
    let other_machine = Launch::new().flag("--backup-dir", &copy);
    assert_contains(other_machine.run(&["world", "verify"]).await.stdout, "Read 4 backups back");
    for moment in 1..=4 {
        let exported = elsewhere.path().join(moment.to_string());
        let printed = other_machine
            .run(&["world", "export", &moment.to_string(), exported.to_str().unwrap()])
            .await;
        assert!(printed.succeeded, "{printed:?}");
        advance(&expected, moment);
        assert_same_world(&expected.join("world"), &exported);
    }
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn the_known_differences_between_the_real_moments_are_found() {
    let (server, launch) = four_moments().await;
    let (panel, mut totals) = (launch.start().await, [0; 3]);
    let regions = files_under(&server.path().join("world/region"));
    let squares = regions.iter().flat_map(|name| {
        let numbers: Vec<i32> =
            name.to_str().unwrap().split('.').filter_map(|it| it.parse().ok()).collect();
        (0..4).map(move |quarter| {
            (numbers[0] * 512 + quarter % 2 * 256, numbers[1] * 512 + quarter / 2 * 256)
        })
    });
    let mut listed = String::new();
    for (x, z) in squares {
        for (from, total) in (1..).zip(&mut totals) {
            let request =
                json!({ "to": from + 1, "pos1": [x, -64, z], "pos2": [x + 255, 319, z + 255] });
            let changes = panel
                .admin()
                .post(&format!("/api/backups/{from}/diff"), request)
                .await
                .json()["changes"]
                .take();
            let of_blocks =
                changes.as_object().unwrap().iter().filter(|(kind, _)| *kind != "contents");
            *total += of_blocks.map(|(_, blocks)| blocks["count"].as_u64().unwrap()).sum::<u64>();
            listed += &changes["decay"].to_string();
        }
    }
    assert_eq!(totals, [96, 1, 1415]);
    assert_contains(listed, "[-26,64,-93]");
}

#[tokio::test]
async fn a_backup_turns_saving_off_around_one_flush() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    game.set([1, 1, 1], "gold_block");
    let backup = panel.back_up().await;
    assert_eq!(game.commands(), ["save-off", "save-all flush", "save-on"]);

    game.set([1, 1, 1], "air");
    let observer = Agent::with_token(&panel, json!({ "role": "observer" })).await;
    let [blocks, _] = observer
        .get_blocks(json!({ "pos1": [1, 1, 1], "pos2": [1, 1, 1], "backup": backup }))
        .await
        .unwrap();
    assert_contains(blocks, "gold_block");
}

#[tokio::test]
async fn saving_that_an_admin_has_turned_off_stays_off() {
    let game = Game::on_flat_world().await;
    game.state().run("save-off");
    Panel::beside(&game).await.back_up().await;
    assert!(!game.state().is_saving);
}

#[tokio::test]
async fn nothing_is_kept_until_backups_are_turned_on_and_then_only_for_the_panels_user() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let (admin, folder) = (panel.admin(), panel.launch.dir.path().join("data/backups"));
    game.is_polled().await;
    assert!(
        admin.get("/api/backup-settings").await.json()["likely_size"].as_u64() > Some(0)
            && !folder.exists()
    );

    admin.put("/api/backup-settings", json!({ "enabled": true })).await;
    eventually(async || admin.get("/api/backups").await.json(), |it| it["backups"][0]["id"] == 1)
        .await;
    assert_eq!(fs::metadata(folder.join("backups.db")).unwrap().permissions().mode() & 0o077, 0);
}

#[tokio::test]
async fn an_agent_is_told_what_a_griefer_did_but_not_who_was_there() {
    let game = house::game_with_house().await;
    let panel = Panel::beside(&game).await;
    game.is_polled().await;
    let request = with(house::plot(), json!({ "backup": panel.back_up().await }));
    house::blow_up(&game);
    let diff = Agent::builder(&panel).await.call("diff_blocks", request).await;
    assert_eq!(diff["changes"]["removed"]["count"], 7 * 7 * 5 - 5 * 5 * 3 + 3, "{diff}");
    assert_contains(diff["entities_gone"].to_string(), "Rex");
    assert_eq!(
        (&diff["container_count"], diff.get("players"), diff.get("restore")),
        (&json!(1), None, None)
    );
    assert_eq!(
        panel.admin().post("/api/backups/1/diff", house::plot()).await.json()["players"][0]["name"],
        "Alex"
    );
}

#[tokio::test]
async fn the_command_turns_saving_on_again_when_its_flush_fails() {
    let game = Game::on_flat_world().await;
    game.state().faults.disk_is_full = true;
    let printed = Launch::new().flag("--server-dir", game.dir()).run(&["world", "backup"]).await;
    assert!(game.commands().contains(&"save-off".to_owned()), "{printed:?}");
    assert!(game.state().is_saving);
}

#[tokio::test]
async fn a_panel_that_is_stopped_during_a_backup_turns_saving_on_first() {
    let game = Game::on_flat_world().await;
    let mut panel = Panel::beside(&game).await;
    game.state().settings.flush_time = std::time::Duration::from_secs(1);
    panel.start_job("/api/backups", json!({})).await;
    crate::support::eventually(
        async || game.commands(),
        |sent| sent.contains(&"save-off".to_owned()),
    )
    .await;
    panel.stop(nix::sys::signal::Signal::SIGTERM).await;
    assert!(game.state().is_saving);
}

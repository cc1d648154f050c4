//! The released database, opened by today's binary.

use rmcp::service::ClientLifecycleMode;
use serde_json::{Value, json};

use super::{account, contains, released_json, released_text, token, upgraded_panel};
use crate::support::agent::Agent;
use crate::support::eventually;
use crate::support::game::Game;
use crate::support::panel::Panel;

/// The chest that edit 2 replaced with a gold block.
const CHEST: [i32; 3] = [32, -60, 1];

async fn builder(panel: &Panel) -> Agent {
    Agent::over_http(panel, &token("builder"), ClientLifecycleMode::Initialize).await
}

/// Runs the commands that the release sent for its edits.
fn replay_edits(game: &Game) {
    let mut state = game.state();
    state.overworld().kept_loaded.insert((2, 0));
    for command in released_text("commands.txt").lines() {
        state.run(command);
    }
    state.flush().unwrap();
    state.overworld().kept_loaded.remove(&(2, 0));
}

async fn undo(panel: &Panel, edit_id: u32) -> Value {
    builder(panel).await.call("undo_edit", json!({ "edit_id": edit_id })).await
}

#[tokio::test]
async fn every_released_answer_is_part_of_todays() {
    let game = Game::on_flat_world().await;
    let panel = upgraded_panel(&game).await;
    for (path, released) in released_json("answers.json").as_object().unwrap() {
        let today = account(&panel, "admin").get(path).await.json();
        assert!(contains(&today, released), "{path}\nreleased: {released}\ntoday: {today}");
    }
}

#[tokio::test]
async fn the_audit_log_keeps_every_entry() {
    let game = Game::on_flat_world().await;
    let panel = upgraded_panel(&game).await;
    let mut entries: Vec<_> = (1..=21).map(|id| json!({ "id": id })).collect();
    entries[13] = json!({
        "id": 14, "at": 1_798_272_028, "actor": "admin", "door": "api", "action": "player.ban",
        "detail": "ban griefer2010 Grief (for 315360000 s)", "outcome": "done",
    });
    entries.reverse();
    let today = account(&panel, "admin").get("/api/audit").await.json();
    assert!(contains(&today, &json!({ "entries": entries })), "{today}");
}

#[tokio::test]
async fn every_login_keeps_its_role() {
    let game = Game::on_flat_world().await;
    let panel = upgraded_panel(&game).await;
    let bearer = |role| panel.anonymous().bearer(&token(role));
    let callers = [
        ("admin", account(&panel, "admin")),
        ("moderator", account(&panel, "mod")),
        ("viewer", account(&panel, "guest1")),
        ("observer", bearer("observer")),
        ("builder", bearer("builder")),
        ("contestant", bearer("contestant")),
        ("computer", panel.anonymous().basic("computer", &token("computer"))),
    ];
    // No two roles get the same answers, and a login that is not accepted gets 401.
    for (path, allowed) in [
        ("/api/tokens", "admin"),
        ("/api/console/search", "admin moderator"),
        ("/api/status", "admin moderator viewer"),
        ("/api/edits", "admin builder"),
        ("/api/sessions", "admin computer"),
        ("/api/blocks/data", "admin moderator viewer observer builder"),
    ] {
        for (role, client) in &callers {
            let answer = match path {
                "/api/blocks/data" => client.post(path, json!({ "pos": [0, 0, 0] })).await,
                _ => client.get(path).await,
            };
            let expected = if allowed.contains(role) { 200 } else { 403 };
            assert_eq!(answer.status, expected, "{role} at {path}: {}", answer.text);
        }
    }
}

#[tokio::test]
async fn the_builder_keeps_its_bounds() {
    let game = Game::on_flat_world().await;
    let panel = upgraded_panel(&game).await;
    let builder = panel.anonymous().bearer(&token("builder"));
    let fill = |y: i32| json!({ "pos1": [1, y, 1], "pos2": [1, y, 1], "block": "dirt" });
    assert_eq!(builder.post("/api/blocks/fill", fill(0)).await.field("state"), "done");
    builder.post("/api/blocks/fill", fill(1)).await.error(403, "forbidden");
}

#[tokio::test]
async fn the_builders_request_is_still_known() {
    const EXPIRES_AT: i64 = 1_798_272_028 + 3600;
    let game = Game::on_flat_world().await;
    let panel = upgraded_panel(&game).await;
    let today = builder(&panel).await.call("run_command", json!({ "request_id": 1 })).await;
    let state = if jiff::Timestamp::now().as_second() > EXPIRES_AT { "expired" } else { "pending" };
    let released = json!({ "command": "time set noon", "reason": "Light", "state": state });
    assert!(contains(&today, &released), "{today}");
}

#[tokio::test]
async fn the_stored_give_is_delivered_when_steve_joins() {
    let game = Game::on_flat_world().await;
    let panel = upgraded_panel(&game).await;
    let admin = account(&panel, "admin");
    let gifts = async || admin.get("/api/gifts").await.json()["gifts"].clone();
    assert_eq!(gifts().await[0]["state"], "stored");

    game.set_others_online(&["Steve"]);
    game.log("Steve joined the game");
    eventually(gifts, |gifts| *gifts == json!([])).await;
    let give = r#"give Steve minecraft:diamond_sword[enchantments={levels:{"minecraft:sharpness":5}},custom_name='"Old Faithful"'] 1"#;
    assert_eq!(game.commands(), [give]);
}

#[tokio::test]
async fn the_timed_ban_keeps_its_end() {
    let game = Game::on_flat_world().await;
    let panel = upgraded_panel(&game).await;
    let profile = account(&panel, "admin").get("/api/players/griefer2010").await.json();
    // The ban lasts until December 2036.
    let released = json!({ "banned": true, "ban_ends_at": 2_113_632_028 });
    assert!(contains(&profile, &released), "{profile}");
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn a_released_fill_can_be_undone() {
    let game = Game::on_real_world().await;
    let blocks = || (0..32).map(|n| game.block([n % 4, -50 + n / 16, n / 4 % 4])).collect();
    let before: Vec<_> = blocks();
    replay_edits(&game);
    assert_eq!(blocks(), ["stone"; 32]);
    assert_ne!(blocks(), before);

    let panel = upgraded_panel(&game).await;
    assert_eq!(undo(&panel, 1).await["state"], "undone");
    assert_eq!(blocks(), before);
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn undoing_a_released_edit_brings_back_the_chest_with_its_contents() {
    let game = Game::on_real_world().await;
    let items = || game.data(CHEST, "Items");
    let contents = items().unwrap();
    replay_edits(&game);
    assert_eq!((game.block(CHEST), items()), ("gold_block".into(), None));

    let panel = upgraded_panel(&game).await;
    assert_eq!(undo(&panel, 2).await["state"], "undone");
    assert_eq!((game.block(CHEST), items()), ("chest".into(), Some(contents)));
}

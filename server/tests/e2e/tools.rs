//! The tools that search, draw and tell, and the commands that agents ask for.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::support::agent::{Agent, text};
use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually};

async fn observed(game: &Game) -> (Panel, Agent) {
    let panel = Panel::beside(game).await;
    let observer = Agent::with_token(&panel, json!({ "role": "observer" })).await;
    (panel, observer)
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn the_known_parts_of_a_real_world_are_found_and_counted() {
    let game = Game::on_real_world().await;
    let (_panel, observer) = observed(&game).await;
    let search = |pattern| json!({ "pos1": [-56, -61, 118], "pos2": [-2, -57, 148], "pattern": pattern, "limit": 1 });
    let found = observer.call("find_blocks", search("Lever | *piston")).await;
    assert_eq!(
        found["counts"],
        json!({ "minecraft:lever": 14, "minecraft:piston": 6, "minecraft:sticky_piston": 6 })
    );
    assert_eq!((&found["total"], found["blocks"].as_array().unwrap().len()), (&json!(26), 1));
    let found = observer.call("find_blocks", search("sticky_piston[facing=south]")).await;
    assert_eq!((&found["total"], &found["blocks"][0][1]), (&json!(1), &json!([-36, -60, 146])));
    assert_contains(observer.refusal("find_blocks", search("#logs")).await, "Tags");
}

#[tokio::test]
async fn a_picture_from_above_has_north_at_the_top_and_marks_unknown_chunks() {
    let game = Game::on_flat_world().await;
    game.set([46, 1, 0], "redstone_block");
    game.state().flush().unwrap();
    let (_panel, observer) = observed(&game).await;
    let content = observer
        .content("render_blocks", json!({ "pos1": [46, 0, 0], "pos2": [48, 1, 1], "view": "top" }))
        .await
        .unwrap();
    let bytes = BASE64_STANDARD.decode(&content[0].as_image().unwrap().data).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let margin = model::scene::Camera::MARGIN;
    let scale = (width - 2 * margin) / 3;
    let at = |x: usize, z: usize| {
        pixels.as_chunks::<3>().0
            [(margin + z * scale + scale / 2) * width + margin + x * scale + scale / 2]
    };
    let ([red, green, _], [grey, same, _]) = (at(0, 0), at(0, 1));
    assert!(red > 2 * green && grey == same, "{red} {green} {grey} {same}");
    assert_eq!(at(2, 1), [255, 0, 255]);
    assert_contains(text(&content[1]), "chunk [3, 0]");
}

#[tokio::test]
async fn an_agent_learns_of_players_items_status_and_log_but_no_address_or_admin_command() {
    let mut game = Game::on_flat_world().await;
    game.log("Alex[/203.0.113.7:5123] logged in with entity id 7");
    let (panel, observer) = observed(&game).await;
    panel.command("say a secret").await.json();
    let alex = json!({ "name": "Alex", "pos": [10, 1, 3], "dimension": "minecraft:overworld", "facing": "south" });
    assert_eq!(
        observer.call("list_players", json!({})).await,
        json!({ "online": 1, "players": [alex] })
    );
    assert_eq!(
        observer.call("search_items", json!({ "query": "sticky" })).await["items"][0]["id"],
        "minecraft:sticky_piston"
    );
    let log = async |query| {
        text(&observer.content("read_console", json!({ "query": query })).await.unwrap()[0])
    };
    assert!(log("").await.ends_with("[12:34:56 info] Alex[/(address)] logged in with entity id 7"));
    assert_eq!([log("203.0").await, log("secret").await], ["No line matches."; 2]);

    let status = observer.call("server_status", json!({})).await;
    assert_eq!([&status["pace"], &status["may_step"]], [&json!("running"), &json!(false)]);
    let busy_ms = game.state().settings.busy_time.as_secs_f64() * 1000.0;
    assert!(status["tick_ms"].as_f64() >= Some(busy_ms), "{status}");
    game.stop().await;
    eventually(
        async || observer.call("server_status", json!({})).await,
        |it| it["connected"] == false,
    )
    .await;
}

#[tokio::test]
async fn a_command_waits_for_an_admin_and_runs_once() {
    let game = Game::start().await;
    let (panel, observer) = observed(&game).await;
    let ask = async |command| observer.call("run_command", json!({ "command": command })).await;
    let state = async |id: i64| observer.call("run_command", json!({ "request_id": id })).await;
    let decide =
        async |id, verb| panel.admin().post(&format!("/api/requests/{id}/{verb}"), json!({})).await;
    let first = ask("/time set noon").await;
    assert_eq!((&first["state"], &ask("time set noon").await), (&json!("pending"), &first));
    ask("op Bo").await;
    ask("weather rain").await;
    assert_eq!(game.commands(), [""; 0]);

    assert_eq!(decide(1, "approve").await.field("reply"), "Set the time to 6000");
    decide(1, "approve").await.error(409, "conflict");
    assert_eq!(decide(2, "deny").await.status, 204);
    sqlx::query("UPDATE command_requests SET at = at - 3601")
        .execute(&panel.database().await)
        .await
        .unwrap();
    decide(3, "approve").await.error(409, "conflict");
    assert_eq!(game.commands(), ["time set noon"]);
    assert_eq!(state(1).await["reply"], "Set the time to 6000");
    assert_eq!([&state(2).await["state"], &state(3).await["state"]], ["denied", "expired"]);

    assert_contains(
        observer.refusal("run_command", json!({ "command": "say \u{202e}a" })).await,
        "could not see",
    );
    let other = Agent::with_token(&panel, json!({ "role": "observer" })).await;
    assert_contains(other.refusal("run_command", json!({ "request_id": 1 })).await, "no request 1");
}

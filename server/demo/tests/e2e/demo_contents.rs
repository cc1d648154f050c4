//! What a visitor finds in the demo.

use nix::sys::signal::Signal;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{DEMO, Running, command, delete_terminal_files, eventually};

const BANNER: &str = "its players are simulated";
const PAGES: &str = "/ /console /players /players/RedstoneRhea /items /terminals /world /agents \
    /arena /audit /settings /no-such-page";

async fn with_demo(test: impl AsyncFnOnce(&Running)) {
    let home = tempfile::tempdir().unwrap();
    let mut demo = Running::demo(&mut command(DEMO, &home)).await;
    test(&demo).await;
    assert!(demo.stop(Signal::SIGTERM).await.success());
}

/// Calls a tool with the token that the demo has printed.
async fn call_tool(demo: &Running, name: &str) -> Value {
    let params = json!({ "name": name, "arguments": {} });
    let request = demo
        .request(Method::POST, "/mcp")
        .bearer_auth(demo.printed_after("Bearer"))
        .header("accept", "application/json, text/event-stream")
        .json(&json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }));
    let text = request.send().await.unwrap().text().await.unwrap();
    let message: Value = serde_json::from_str(text[text.find('{').expect(&text)..].trim()).unwrap();
    serde_json::from_str(message["result"]["content"][0]["text"].as_str().expect(&text)).unwrap()
}

#[tokio::test]
async fn people_and_agents_are_told_that_the_connected_game_is_simulated() {
    with_demo(async |demo| {
        let status = demo.get("/api/status").await;
        assert_eq!([&status["simulated"], &status["minecraft"]["connected"]], [true, true]);
        assert_eq!(call_tool(demo, "server_status").await["simulated"], true);
        for path in PAGES.split(' ') {
            assert!(demo.page(path).await.contains(BANNER), "{path}");
        }
    })
    .await;
}

#[tokio::test]
async fn a_plain_panel_does_not_say_that_it_is_simulated() {
    let home = tempfile::tempdir().unwrap();
    let mut panel = Running::plain_panel(&home).await;
    assert_eq!(panel.get("/api/status").await["simulated"], false);
    for path in PAGES.split(' ') {
        let page = panel.page(path).await;
        assert!(page.contains("<main") && !page.contains(BANNER), "{path}");
    }
    let socket = panel.tmux_socket().await;
    panel.stop(Signal::SIGTERM).await;
    delete_terminal_files(&socket);
}

#[tokio::test]
async fn the_circuit_moves_in_the_box_around_its_keeper() {
    with_demo(async |demo| {
        let online = call_tool(demo, "list_players").await;
        let keeper = &online["players"][0];
        assert_eq!(keeper["name"], demo.printed_after("Pick").trim_end_matches(','));
        let [x, y, z] = [0, 1, 2].map(|axis| keeper["pos"][axis].as_i64().unwrap());
        let watch =
            json!({ "pos1": [x - 10, y, z - 10], "pos2": [x + 10, y, z + 10], "ticks": 80 });
        let changes = demo.post("/api/blocks/watch", watch).await["changes"].to_string();
        for state in ["redstone_lamp[lit=true]", "sticky_piston[extended=true"] {
            for end in ["from", "to"] {
                assert!(changes.contains(&format!("\"{end}\":\"minecraft:{state}")), "{changes}");
            }
        }
    })
    .await;
}

#[tokio::test]
async fn the_world_has_land_houses_and_stocked_chests() {
    with_demo(async |demo| {
        let whole = json!({ "pos1": [-16, 62, -16], "pos2": [63, 70, 47], "source": "saved" });
        let blocks = demo.post("/api/blocks", whole).await.to_string();
        for block in ["water", "sand", "oak_leaves", "oak_door", "oak_sign", "chest"] {
            assert!(blocks.contains(&format!("minecraft:{block}")), "{block}");
        }
        let chest = demo.post("/api/blocks/data", json!({ "pos": [-8, 66, -10] })).await;
        for item in ["elytra", "mending", "Last Word", "shulker_box", "totem_of_undying"] {
            assert!(chest.to_string().contains(item), "no {item} in {chest}");
        }
    })
    .await;
}

#[tokio::test]
async fn the_players_are_on_the_lists_and_chat() {
    with_demo(async |demo| {
        let list = demo.get("/api/players").await;
        let players = list["players"].as_array().unwrap();
        let count = |flag: &str| players.iter().filter(|it| it[flag] == true).count();
        assert_eq!(["op", "banned", "whitelisted"].map(count), [1, 1, 4]);
        assert!(demo.page("/api/players/RedstoneRhea").await.contains("Debugger"));
        let chat = async || demo.page("/api/console/search").await.contains("lamp clock");
        eventually("someone chats", chat).await;
    })
    .await;
}

#[tokio::test]
async fn the_sample_edit_can_be_undone() {
    with_demo(async |demo| {
        let arch = json!({ "pos1": [14, 66, -20], "pos2": [26, 72, -5] });
        let stands = async || {
            demo.post("/api/blocks", arch.clone()).await.to_string().contains("quartz_block")
        };
        assert!(stands().await);
        let id = &demo.get("/api/edits").await["edits"][0]["id"];
        demo.post(&format!("/api/edits/{id}/undo"), json!({})).await;
        assert!(!stands().await);
    })
    .await;
}

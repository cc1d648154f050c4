//! A real MCP client, over HTTP and over stdio.

use std::collections::BTreeSet;

use nix::sys::signal::Signal;
use reqwest::Method;
use rmcp::service::ClientLifecycleMode;
use serde_json::{Value, json};

use crate::support::agent::Agent;
use crate::support::game::Game;
use crate::support::http::Answer;
use crate::support::panel::{Launch, Panel, after};
use crate::support::world::save_cube;
use crate::support::{assert_contains, real_data};

async fn panel_on_stone() -> (Game, Panel) {
    let game = Game::start().await;
    save_cube(&game.dir().join("world"), "stone", 0);
    let panel = Panel::beside(&game).await;
    (game, panel)
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn the_known_blocks_and_entities_of_a_real_world_come_over_both_transports() {
    let launch = Launch::new().flag("--server-dir", real_data("chunker"));
    let panel = launch.flag("--max-tool-output", "9000000").start().await;
    let wire =
        json!({ "east": "none", "north": "none", "power": "0", "south": "none", "west": "none" });
    let repeater =
        json!({ "delay": "1", "facing": "north", "locked": "false", "powered": "false" });
    let known = [
        json!(["minecraft:repeater", [-20, -60, 144], repeater]),
        json!(["minecraft:redstone_wire", [-12, -60, 144], wire]),
        json!(["minecraft:sticky_piston", [-36, -60, 146], { "extended": "false", "facing": "south" }]),
        json!(["minecraft:observer", [-37, -61, 118], { "facing": "up", "powered": "false" }]),
    ];
    for agent in Agent::of_every_kind(&panel).await {
        for block in &known {
            let [text, note] =
                agent.get_blocks(json!({ "pos1": block[1], "pos2": block[1] })).await.unwrap();
            assert_eq!(text, json!([[block]]).to_string());
            assert_contains(note, "saved regions of minecraft:overworld, as last saved");
        }

        let [redstone, _] = agent
            .get_blocks(json!({ "pos1": [-2, -57, 148], "pos2": [-56, -61, 118] }))
            .await
            .unwrap();
        let parts = [
            "lever",
            "comparator",
            "observer",
            "piston",
            "sticky_piston",
            "hopper",
            "repeater",
            "dropper",
        ];
        assert_eq!(
            parts.map(|id| redstone.matches(&format!("\"minecraft:{id}\"")).count()),
            [14, 8, 7, 6, 6, 5, 4, 3]
        );

        let mut types = Vec::new();
        for x in [0, 256] {
            let area = json!({ "pos1": [x, -61, 0], "pos2": [x + 255, -46, 511], "include_entities": true });
            let Ok([text, _]) = agent.get_blocks(area).await else { continue };
            let samples: Value = serde_json::from_str(&text).unwrap();
            for entity in samples[0]["entities"].as_array().unwrap() {
                assert_eq!(
                    entity["uuid"].as_str().unwrap().split('-').map(str::len).collect::<Vec<_>>(),
                    [8, 4, 4, 4, 12]
                );
                assert!(
                    entity["yaw"].is_number()
                        && entity["nbt"]["Motion"].is_array()
                        && entity["nbt"]["Pos"].is_null()
                );
                types.push(entity["type"].as_str().unwrap().to_owned());
            }
        }
        let count = |id: &str| types.iter().filter(|it| *it == &format!("minecraft:{id}")).count();
        assert_eq!((types.len(), types.iter().collect::<BTreeSet<_>>().len()), (167, 12));
        assert_eq!(["painting", "item_frame", "villager"].map(count), [104, 18, 12]);
    }
}

#[tokio::test]
async fn every_kind_of_client_is_told_the_same_flat_schema() {
    let panel = Panel::alone().await;
    let every_right =
        json!({ "name": "all", "role": "builder", "may_tell": true, "may_program": true });
    let token = panel.admin().post("/api/tokens", every_right).await.json();
    for agent in Agent::of_every_kind_with(&panel, token["token"].as_str().unwrap()).await {
        let tools = agent.0.list_all_tools().await.unwrap();
        assert!(tools.iter().all(|tool| tool.description.as_ref().unwrap().len() < 2000));
        let listed = serde_json::to_string_pretty(&tools).unwrap();
        for unloved in ["$ref", "prefixItems", "oneOf", "\"null\"", "\"format\": \""] {
            assert!(!listed.contains(unloved), "{unloved}");
        }
        insta::assert_snapshot!("tools", listed);
    }
}

/// Without these hints Claude Code shows the server as connected, with no tools.
#[tokio::test]
async fn the_tool_list_carries_cache_hints_on_the_wire() {
    let panel = Panel::alone().await;
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": { "name": "test", "version": "1" },
    });
    let client = panel
        .admin()
        .header("mcp-protocol-version", "2026-07-28")
        .header("mcp-method", "tools/list");
    let request = client
        .request(Method::POST, "/mcp")
        .header("accept", "application/json, text/event-stream");
    let body =
        json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": { "_meta": meta } });
    let answer = Answer::to(request.json(&body)).await.text;
    for field in ["\"resultType\":", "\"ttlMs\":", "\"cacheScope\":"] {
        assert_contains(&answer, field);
    }
}

#[tokio::test]
async fn a_result_past_the_cap_is_refused_with_calls_that_do_fit() {
    let (_game, panel) = panel_on_stone().await;
    let agent =
        Agent::over_http(&panel, &panel.token("observer").await, ClientLifecycleMode::Initialize)
            .await;
    let cube = |format| json!({ "pos1": [0, 0, 0], "pos2": [15, 15, 15], "format": format });

    let refusal = agent.get_blocks(cube("json")).await.unwrap_err();
    assert_contains(&refusal, "limit of 40000 characters");
    assert_contains(&refusal, "fits with format \"grid\"");
    assert!(agent.get_blocks(cube("grid")).await.is_ok());

    let smaller: Value =
        serde_json::from_str(after(&refusal, "to pos2").unwrap().split(" fits").next().unwrap())
            .unwrap();
    assert!(agent.get_blocks(json!({ "pos1": [0, 0, 0], "pos2": smaller })).await.is_ok());
    assert_contains(
        panel.audit().await.pop().unwrap(),
        "(test) mcp get_blocks [0, 0, 0] to [7, 15, 7]",
    );
}

#[tokio::test]
async fn the_adapter_says_what_is_wrong_and_outlives_it() {
    let (_game, mut panel) = panel_on_stone().await;
    let connect =
        async |token: &str| Agent::over_stdio(&panel, token, ClientLifecycleMode::Initialize).await;
    let origin = json!({ "pos1": [0, 0, 0], "pos2": [0, 0, 0] });
    assert_contains(
        connect("wrong").await.get_blocks(origin.clone()).await.unwrap_err(),
        "refused BLOCKDECK_TOKEN",
    );
    let contestant = connect(&panel.token("contestant").await).await;
    assert_contains(
        contestant.get_blocks(origin.clone()).await.unwrap_err(),
        "an observer's or a builder's token",
    );

    let agent = connect(&panel.token("observer").await).await;
    assert_contains(
        agent.get_blocks(json!({ "pos1": [0, 0, 0] })).await.unwrap_err(),
        "missing field `pos2`",
    );
    panel.stop(Signal::SIGTERM).await;
    assert_contains(agent.get_blocks(origin.clone()).await.unwrap_err(), "is not running at");
    assert_eq!(agent.0.list_all_tools().await.unwrap().len(), 30);
    panel.resume().await;
    assert_contains(&agent.get_blocks(origin).await.unwrap()[0], "minecraft:stone");
}

#[tokio::test]
async fn an_agent_in_a_dev_shell_can_read_the_world_with_no_set_up_also_after_a_restart() {
    let (_game, mut panel) = panel_on_stone().await;
    let client = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "sh", "version": "1" } });
    let call =
        json!({ "name": "get_blocks", "arguments": { "pos1": [0, 0, 0], "pos2": [0, 0, 0] } });
    let messages = [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call }),
    ];
    let messages = messages.map(|message| format!("'{message}'")).join(" ");
    for _ in 0..2 {
        let mut shell = panel.admin().ttyd("dev1", 200, 50).await;
        // `cat` keeps the adapter's input open, as a client does.
        shell.send(format!("0clear; (printf '%s\\n' {messages}; cat) | blockdeck mcp\r")).await;
        shell.output_until("minecraft:stone").await;
        shell.send("0\x04").await;
        assert_eq!(shell.ask_shell("echo back").await, "back");
        panel.stop(Signal::SIGTERM).await;
        panel.tmux(&["send-keys", "-R", "clear", "Enter"]);
        panel.resume().await;
    }
    assert_eq!(
        panel.admin().get("/api/tokens").await.json()["tokens"].as_array().unwrap().len(),
        1
    );
    assert_eq!(
        panel
            .audit()
            .await
            .iter()
            .filter(|line| line.contains("(dev terminals) mcp get_blocks"))
            .count(),
        2
    );
}

//! The released MCP tools and their arguments.

use rmcp::ServiceExt;
use rmcp::service::ClientLifecycleMode;
use rmcp::transport::TokioChildProcess;
use serde_json::{Value, json};

use super::released_json;
use super::schema::{Comparison, Direction, entries};
use crate::support::agent::Agent;
use crate::support::panel::Panel;

async fn assert_keeps_tools(agent: &Agent, released: &Value) {
    let today = json!(agent.0.list_all_tools().await.unwrap());
    let mut breaks = Vec::new();
    for old in released.as_array().unwrap() {
        let name = old["name"].as_str().unwrap();
        let Some(new) = today.as_array().unwrap().iter().find(|tool| tool["name"] == name) else {
            breaks.push(format!("{name} is gone"));
            continue;
        };
        let (released, today) = (&old["inputSchema"], &new["inputSchema"]);
        let comparison = Comparison { released, today, direction: Direction::Request };
        breaks.extend(comparison.breaks(name, released, today));
        // Clients decide from these hints whether to ask their user before a call.
        let changed = entries(&old["annotations"])
            .filter(|(hint, value)| new["annotations"][hint] != **value);
        breaks.extend(changed.map(|(hint, _)| format!("{name} has another {hint}")));
    }
    assert!(breaks.is_empty(), "{breaks:#?}");
}

#[tokio::test]
async fn every_world_tool_and_argument_is_still_there() {
    let panel = Panel::alone().await;
    // Over HTTP, a token is only shown the tools that it may use.
    let adapter =
        Agent::over_stdio(&panel, &panel.token("observer").await, ClientLifecycleMode::Initialize)
            .await;
    for agent in [adapter, Agent::builder(&panel).await] {
        assert_keeps_tools(&agent, &released_json("tools.json")).await;
    }
}

#[tokio::test]
async fn every_arena_tool_and_argument_is_still_there() {
    let panel = Panel::alone().await;
    let mut adapter = panel.launch.command();
    adapter.args(["mcp", "--arena"]).env("BLOCKDECK_URL", &panel.url);
    adapter.env("BLOCKDECK_TOKEN", panel.token("contestant").await);
    let agent = Agent(().serve(TokioChildProcess::new(adapter).unwrap()).await.unwrap());
    assert_keeps_tools(&agent, &released_json("arena-tools.json")).await;
}

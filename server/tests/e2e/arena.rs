//! The arena, played through real MCP clients and stdio adapters.

mod agent;
mod commands;
mod competition;
mod durability;
mod leases;
mod mirror;
mod ranked;
mod runs;
mod tools;
mod watching;

use std::sync::LazyLock;

use model::arena::GameAction;
use serde_json::{Value, json};

use crate::support::http::Client;
use crate::support::panel::Panel;

const SEED: u64 = 7;

/// The actions that take every gem of the world of [`SEED`].
static SOLUTION: LazyLock<Vec<GameAction>> =
    LazyLock::new(|| arena::solve(&arena::generate(SEED)).unwrap());

/// From that world's start, these end in a hole.
const FATAL: [&str; 2] = ["left", "down"];

/// This changes something and is never refused, however often it is done.
const TURN: &str = "rotate_camera_left";

/// A panel with runs on the world of [`SEED`]. The first are `run-1` and on, in `group-1`.
async fn panel_with(runs: Value) -> Panel {
    let panel = Panel::alone().await;
    create(&panel, runs).await;
    panel
}

async fn create(panel: &Panel, mut runs: Value) -> Value {
    runs["seed"] = json!(SEED);
    panel.admin().post("/api/arena/runs", runs).await.json()
}

async fn run(panel: &Panel, id: &str) -> Value {
    panel.admin().get(&format!("/api/arena/runs/{id}")).await.json()
}

/// Calls a tool as an adapter does whose secret is `controller`.
async fn call_as(client: &Client, controller: &str, tool: &str, arguments: Value) -> Value {
    let call =
        json!({ "tool": tool, "arguments": arguments, "harness": "api", "controller": controller });
    client.post("/api/arena/calls", call).await.json()
}

/// Answers the request behind the `review_url` of `pending`, and gives the status.
async fn review(panel: &Panel, pending: &Value, verb: &str, body: Value) -> u16 {
    let path = pending["review_url"].as_str().unwrap().strip_prefix(&panel.url).unwrap();
    panel.admin().post(&format!("/api{path}/{verb}"), body).await.status
}

/// When the lease of the first run ends.
async fn lease_end(panel: &Panel) -> i64 {
    let query = sqlx::query_scalar("SELECT lease_expires_ms FROM arena_runs WHERE id = 1");
    query.fetch_one(&panel.database().await).await.unwrap()
}

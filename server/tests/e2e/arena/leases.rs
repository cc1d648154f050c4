//! Who controls a run, and how that changes hands.

use rmcp::model::{CallToolRequestParams, ClientRequest, Request};
use serde_json::{Value, json};

use super::agent::Agent;
use super::{TURN, lease_end, panel_with, review, run};
use crate::support::{assert_contains, eventually};

#[tokio::test]
async fn taking_over_from_a_live_controller_asks_twice_and_then_fences_it_out() {
    let panel = panel_with(json!({})).await;
    let token = panel.token("contestant").await;
    let (old, new) = (Agent::stdio(&panel, &token).await, Agent::http(&panel, &token).await);
    assert_contains(new.refusal("resume", json!({ "run_id": "run-1" })).await, "has not begun");
    old.start("m").await;
    let before = old.call("up", json!({})).await;

    let pending = new.resume("run-1").await;
    let fields: Vec<_> = pending.as_object().unwrap().keys().collect();
    assert_eq!(fields, ["next", "review_url", "run_id", "status"]);
    assert_eq!(
        (&pending["status"], &new.resume("run-1").await),
        (&json!("pending_approval"), &pending)
    );
    assert_eq!(review(&panel, &pending, "deny", json!({})).await, 204);
    assert_eq!(review(&panel, &pending, "approve", json!({})).await, 404);
    assert_contains(new.refusal("resume", json!({ "run_id": "run-1" })).await, "has denied");

    let pending = new.resume("run-1").await;
    assert_eq!(review(&panel, &pending, "approve", json!({})).await, 409);
    assert_eq!(old.call("observe", json!({})).await["observation"], before["observation"]);
    assert_eq!(review(&panel, &pending, "approve", json!({ "take_over": true })).await, 204);
    assert_contains(old.refusal("up", json!({})).await, "has taken over run-1");
    assert_contains(old.refusal("observe", json!({})).await, "has taken over run-1");

    let resumed = new.resume("run-1").await;
    assert_eq!(
        (&resumed["observation"], &resumed["budget"]),
        (&before["observation"], &before["budget"])
    );
    assert!(resumed["run_instructions"].is_string() && resumed["lease"].is_string());
    new.call("down", json!({})).await;
    assert_eq!(run(&panel, "run-1").await["epoch"], 2);
    assert_eq!(old.resume("run-1").await["status"], "pending_approval");

    let audit = panel.audit().await;
    let actions: Vec<_> = audit.iter().filter_map(|line| line.split_once(" arena.")).collect();
    let verbs: Vec<_> = actions.iter().map(|(_, rest)| rest.split(' ').next().unwrap()).collect();
    assert_eq!(verbs, ["create", "start", "deny", "approve", "approve", "approve"]);
    assert_contains(actions[1].0, "(test) mcp");
}

#[tokio::test]
async fn a_handle_is_renewed_by_use_bound_to_its_token_and_needs_approval_once_expired() {
    let panel = panel_with(json!({})).await;
    let agent = Agent::http(&panel, &panel.token("contestant").await).await;
    let lease = agent.start("m").await["lease"].clone();
    let seconds_left = async || lease_end(&panel).await / 1000 - panel::now().0;

    panel.alter("UPDATE arena_runs SET lease_expires_ms = lease_expires_ms - 500000").await;
    agent.call("observe", json!({})).await;
    assert!((550..=600).contains(&seconds_left().await));

    let thief = Agent::http(&panel, &panel.token("contestant").await).await;
    *thief.lease.lock().unwrap() = lease.clone();
    assert_contains(thief.refusal("up", json!({})).await, "not known");

    panel.alter("UPDATE arena_runs SET lease_expires_ms = lease_expires_ms - 600001").await;
    assert_contains(agent.refusal("up", json!({})).await, "Call resume with run_id run-1");
    let pending = agent.resume("run-1").await;
    assert_eq!(review(&panel, &pending, "approve", json!({})).await, 204);
    assert_eq!(thief.resume("run-1").await["status"], "pending_approval");
    assert_ne!(agent.resume("run-1").await["lease"], lease);
    assert_eq!(agent.call("up", json!({})).await["budget"]["actions_used"], 1);
}

#[tokio::test]
async fn an_adapter_attaches_on_approval_and_keeps_its_lease_with_no_call() {
    let panel = panel_with(json!({})).await;
    let token = panel.token("contestant").await;
    Agent::http(&panel, &token).await.start("m").await;
    let adapter = Agent::stdio(&panel, &token).await;
    let pending = adapter.resume("run-1").await;
    assert_contains(adapter.refusal("observe", json!({})).await, "You have no run");
    assert_eq!(review(&panel, &pending, "approve", json!({ "take_over": true })).await, 204);

    // The first renewal is the poll that learns of the approval, and the second a heartbeat.
    let mut end = lease_end(&panel).await;
    for _ in 0..2 {
        end = eventually(async || lease_end(&panel).await, |later| *later > end).await;
    }
    assert!(end / 1000 - panel::now().0 <= 30);
    let seen = adapter.call("observe", json!({})).await;
    assert_eq!((&seen["budget"]["actions_used"], &seen["lease"]), (&json!(0), &Value::Null));
}

#[tokio::test]
async fn the_adapter_says_what_is_wrong_without_its_token() {
    let mut panel = crate::support::panel::Panel::alone().await;
    let (observer, start) = (panel.token("observer").await, json!({ "model_name": "m" }));
    for (token, why) in
        [("bda_wrong", "refused BLOCKDECK_TOKEN"), (&observer, "a contestant's token")]
    {
        let refusal = Agent::stdio(&panel, token).await.refusal("start", start.clone()).await;
        assert!(refusal.contains(why) && !refusal.contains(token), "{refusal}");
    }
    panel.stop(nix::sys::signal::Signal::SIGTERM).await;
    let agent = Agent::stdio(&panel, &observer).await;
    assert_eq!(agent.client.list_all_tools().await.unwrap().len(), 15);
    assert_contains(agent.refusal("start", start).await, "is not running at");
}

#[tokio::test]
async fn a_controller_that_is_fenced_out_cannot_collect_its_successors_approval() {
    let panel = panel_with(json!({})).await;
    let token = panel.token("contestant").await;
    let (old, new) = (Agent::http(&panel, &token).await, Agent::http(&panel, &token).await);
    old.start("m").await;
    for id in ["1", "2"] {
        old.call("up", json!({ "operation_id": id })).await;
    }
    let pending = new.resume("run-1").await;
    assert_eq!(review(&panel, &pending, "approve", json!({ "take_over": true })).await, 204);
    assert_eq!(old.resume("run-1").await["status"], "pending_approval");
    assert_eq!(new.resume("run-1").await["status"], "attached");

    // Only the old controller's last call can have lost its answer.
    assert_contains(new.refusal("up", json!({ "operation_id": "1" })).await, "Nothing was done");
    let last = new.call("up", json!({ "operation_id": "2" })).await;
    assert_eq!((&last["repeated"], &last["budget"]["actions_used"]), (&json!(true), &json!(2)));
}

#[tokio::test]
async fn an_agent_that_picks_anothers_operation_id_does_not_get_its_seat() {
    let panel = panel_with(json!({ "mode": "concurrent", "seats": 2 })).await;
    let token = panel.token("contestant").await;
    let (first, second) = (Agent::http(&panel, &token).await, Agent::http(&panel, &token).await);
    let start = json!({ "model_name": "m", "operation_id": "1" });
    first.call("start", start.clone()).await;
    first.call("up", json!({})).await;
    assert_contains(second.refusal("start", start).await, "a new, random operation_id");
}

#[tokio::test]
async fn an_adapter_passes_on_simultaneous_calls_in_their_order() {
    let panel = panel_with(json!({})).await;
    let agent = Agent::stdio(&panel, &panel.token("contestant").await).await;
    agent.start("m").await;
    // One request is sent after the other, with no wait for an answer.
    let mut answers = Vec::new();
    for _ in 0..50 {
        let call = ClientRequest::CallToolRequest(Request::new(CallToolRequestParams::new(TURN)));
        answers
            .push(agent.client.send_cancellable_request(call, Default::default()).await.unwrap());
    }
    for (number, answer) in (1..).zip(answers) {
        let answer = json!(answer.await_response().await.unwrap());
        let text = answer["content"][0]["text"].as_str().unwrap();
        assert_eq!(serde_json::from_str::<Value>(text).unwrap()["budget"]["actions_used"], number);
    }
}

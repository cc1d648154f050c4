//! The spectators' socket.

use std::future::ready;

use futures_util::StreamExt;
use serde_json::{Value, json};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;

use super::{SOLUTION, TURN, call_as, panel_with};
use crate::support::DEADLINE;
use crate::support::socket::Socket;

async fn event(socket: &mut Socket) -> Value {
    serde_json::from_slice(&socket.next().await.into_data()).unwrap()
}

fn numbers(event: &Value) -> Vec<u64> {
    event["actions"].as_array().unwrap().iter().map(|it| it["number"].as_u64().unwrap()).collect()
}

#[tokio::test]
async fn a_spectator_gets_a_snapshot_then_every_action_and_hears_of_the_end() {
    let panel = panel_with(json!({ "max_actions": 2000 })).await;
    let admin = panel.admin();
    let mut socket = admin.socket("/api/arena/runs/run-1/socket").await.unwrap();
    let snapshot = event(&mut socket).await;
    assert_eq!(snapshot["run"]["state"], "waiting");
    assert_eq!(snapshot["world"]["rooms"].as_array().unwrap().len(), 25);

    call_as(&admin, "c", "start", json!({ "model_name": "m" })).await;
    assert_eq!(event(&mut socket).await["run"]["model_name"], "m");
    call_as(&admin, "c", "action_sequence", json!({ "actions": SOLUTION[..20] })).await;
    let update = event(&mut socket).await;
    assert_eq!((numbers(&update), &update["world"]), ((1..=20).collect(), &Value::Null));
    assert_eq!(update["discoveries"][0]["gem_at"], update["run"]["last_gem_action"]);
    call_as(&admin, "c", "action_sequence", json!({ "actions": vec![TURN; 1000] })).await;
    assert_eq!(numbers(&event(&mut socket).await), (21..=1020).collect::<Vec<_>>());

    admin.post("/api/arena/runs/run-1/cancel", json!({})).await;
    assert_eq!(event(&mut socket).await["run"]["end_reason"], "cancelled");
    admin.delete("/api/arena/runs/run-1").await;
    assert_eq!(socket.closing().await.0, 4404);
}

#[tokio::test]
async fn one_who_does_not_read_is_dropped_and_holds_nobody_up() {
    let panel = panel_with(json!({ "max_actions": 100_000 })).await;
    let admin = panel.admin();
    let url = format!("{}/api/arena/runs/run-1/socket", panel.url.replace("http", "ws"));
    let mut request = url.into_client_request().unwrap();
    request.headers_mut().extend(admin.headers.clone());
    let mut stalled = tokio_tungstenite::connect_async(request).await.unwrap().0;
    stalled.next().await;
    call_as(&admin, "c", "start", json!({ "model_name": "m" })).await;
    // Over 14 MB of events, which is more than the kernel holds for a socket.
    for _ in 0..60 {
        call_as(&admin, "c", "action_sequence", json!({ "actions": vec![TURN; 1000] })).await;
    }
    let received = stalled.take_while(|message| ready(message.is_ok())).count();
    let received = timeout(DEADLINE, received).await.unwrap();
    assert!(received < 55, "{received} events");

    let mut fresh = admin.socket("/api/arena/runs/run-1/socket").await.unwrap();
    assert_eq!(numbers(&event(&mut fresh).await), (59_901..=60_000).collect::<Vec<_>>());
}

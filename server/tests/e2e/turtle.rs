//! Remote control of a turtle.

use serde_json::{Value, json};

use crate::support::craftos::{Computer, Kind};
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually};

pub async fn connected_turtle(panel: &Panel) -> Computer {
    let turtle = Computer::paired(Kind::Turtle, panel, json!({})).await;
    eventually(
        async || panel.admin().get("/api/computers").await.text,
        |list| list.contains("\"turtle\":true"),
    )
    .await;
    turtle
}

#[tokio::test]
async fn the_api_drives_a_turtle_and_passes_on_its_reasons() {
    let panel = Panel::alone().await;
    let turtle = connected_turtle(&panel).await;
    let order = async |order: Value| panel.admin().post("/api/computers/1/turtle", order).await;
    for (action, field, expected) in [
        ("status", "inventory", json!([{ "slot": 1, "name": "minecraft:coal", "count": 2 }])),
        ("forward", "reason", json!("Movement obstructed")),
        ("up", "reason", json!("Out of fuel")),
        ("refuel", "inventory", json!([])),
        ("inspect", "block", json!("minecraft:stone")),
        ("dig", "ok", json!(true)),
        ("forward", "fuel", json!(159)),
        ("place", "reason", json!("No items to place")),
    ] {
        assert_eq!(order(json!({ "action": action })).await.json()[field], expected, "{action}");
    }
    assert_eq!(order(json!({ "action": "place", "slot": 2 })).await.json()["ok"], true);
    order(json!({ "action": "select", "slot": 17 })).await.error(400, "invalid");
    assert!(panel.audit().await.contains(&"admin api turtle.up computer 1: refused".to_owned()));

    turtle.event("terminate");
    let gone =
        eventually(async || order(json!({ "action": "status" })).await, |it| it.status == 404)
            .await;
    assert_contains(gone.error(404, "not_found"), "not connected");
}

#[tokio::test]
async fn its_own_keyboard_drives_it_too() {
    let panel = Panel::alone().await;
    let turtle = connected_turtle(&panel).await;
    turtle.press("t");
    turtle.shows("Slot 1: coal").await;
    for (key, shown) in [
        ("w", "Movement obstructed"),
        ("e", "Fuel: 160"),
        ("j", "minecraft:stone"),
        ("g", "[ .]  1"),
        ("right", "Slot 2: cobblestone"),
        ("w", "Fuel: 159"),
    ] {
        turtle.press(key);
        turtle.shows(shown).await;
    }
    turtle.take_picture("term", "turtle");
    turtle.press("enter");
    turtle.shows("Drive this turtle").await;
}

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
        ("placeUp", "reason", json!("Cannot place block here")),
    ] {
        assert_eq!(order(json!({ "action": action })).await.json()[field], expected, "{action}");
    }
    for (slot, is_placed) in [(2, false), (1, true)] {
        assert_eq!(order(json!({ "action": "place", "slot": slot })).await.json()["ok"], is_placed);
    }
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
        ("c", "Fuel: 80"),
        ("j", "minecraft:stone"),
        ("g", "[ 1]  1"),
        ("right", "Slot 2: cobblestone"),
        ("w", "Fuel: 79"),
    ] {
        turtle.press(key);
        turtle.shows(shown).await;
    }
    turtle.take_picture("term", "turtle");
    turtle.press("enter");
    turtle.shows("Drive this turtle").await;
}

#[tokio::test]
async fn the_key_that_closes_screens_burns_nothing_and_c_burns_one_item() {
    let panel = Panel::alone().await;
    let turtle = connected_turtle(&panel).await;
    turtle.call::<()>("fill_slot", (1, "minecraft:coal", 64));
    turtle.press("t");
    turtle.shows("[64]").await;
    ["e", "c", "j"].into_iter().for_each(|key| turtle.press(key));
    assert_contains(turtle.shows("minecraft:stone").await, "[63]");
}

#[tokio::test]
async fn keys_that_are_pressed_during_a_move_follow_it_and_a_held_key_does_not() {
    let panel = Panel::alone().await;
    let turtle = connected_turtle(&panel).await;
    turtle.call::<()>("build_gps", ());
    turtle.press("t");
    turtle.shows("At 10 64 10").await;
    ["c", "r", "r", "s"].into_iter().for_each(|key| turtle.press(key));
    (0..5).for_each(|_| turtle.event(("key", b'S', true)));
    turtle.press("j");
    assert_contains(turtle.shows("minecraft:stone").await, "At 9 66 10");
}

#[tokio::test]
async fn the_mods_own_shortcuts_do_not_drive_the_turtle() {
    let panel = Panel::alone().await;
    let turtle = connected_turtle(&panel).await;
    turtle.call::<()>("build_gps", ());
    turtle.press("t");
    turtle.shows("At 10 64 10").await;
    ["c", "leftCtrl r", "s", "j"].into_iter().for_each(|key| turtle.press(key));
    assert_contains(turtle.shows("minecraft:stone").await, "At 9 64 10");
}

#[tokio::test]
async fn a_turtle_drops_sucks_attacks_equips_and_reports_its_place() {
    let panel = Panel::alone().await;
    let turtle = connected_turtle(&panel).await;
    let order = async |action: &str| {
        panel.admin().post("/api/computers/1/turtle", json!({ "action": action })).await.json()
    };
    let holding = |name: &str, count: u32| json!([{ "slot": 1, "name": name, "count": count }]);
    for (action, field, expected) in [
        ("status", "position", Value::Null),
        ("dropDown", "inventory", json!([])),
        ("suck", "reason", json!("No items to take")),
        ("equipLeft", "inventory", holding("minecraft:diamond_pickaxe", 1)),
        ("equipRight", "inventory", json!([])),
        ("suckDown", "inventory", holding("minecraft:coal", 2)),
        ("refuelOne", "inventory", holding("minecraft:coal", 1)),
        ("attackUp", "reason", json!("Nothing to attack here")),
    ] {
        assert_eq!(order(action).await[field], expected, "{action}");
    }
    turtle.call::<()>("build_gps", ());
    assert_eq!(order("up").await["position"], json!([10, 65, 10]));
}

//! The map, its search, and the inspector.

use fantoccini::key::Key;
use serde_json::json;

use super::{NO_COMPLAINTS, on_a_bad_day};
use crate::support::agent::Agent;
use crate::support::chromium::Chromium;
use crate::support::eventually;

/// How many pixels a marker is from the middle of the map.
async fn offset_of(browser: &Chromium, css: &str) -> serde_json::Value {
    let script = format!(
        "const [a, b] = ['{css}', '#map'].map(it => document.querySelector(it)?.getBoundingClientRect());
        return a && [a.x + a.width / 2 - b.x - b.width / 2, a.y + a.height / 2 - b.y - b.height / 2].map(Math.round)"
    );
    browser.run(&script).await
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_player_is_found_on_the_map_and_followed_as_they_move() {
    let (game, _panel, browser) = on_a_bad_day("/map#500,500,1").await;
    browser.click("[data-key=Online] a").await;
    eventually(async || offset_of(&browser, ".player rect").await, |it| *it == json!([2, 2])).await;
    game.state().player("Alex").unwrap().pos = [30.5, 1.0, 3.5];
    eventually(async || offset_of(&browser, ".player rect").await, |it| *it == json!([82, 2]))
        .await;

    browser.drag("#map canvas", [22.0, 22.0], [22.0, 22.0]).await;
    browser.sees("[data-key='This place']", "[15, 1, 8] The surface is Stone").await;
    browser.sees(".readout", "Stone · Plains").await;
    let middle = "const it = document.querySelector('#map canvas'); return it.getContext('2d').getImageData(it.width / 2, it.height / 2, 1, 1).data[3]";
    eventually(async || browser.run(middle).await, |opacity| *opacity == 255).await;
    browser.press("Teleport here").await;
    browser.sees(".toast", "Teleported Alex").await;
    assert_eq!(game.state().players()[0].pos, [15.5, 1.0, 8.5]);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_dragged_box_becomes_a_builders_bounds() {
    let (_game, panel, browser) = on_a_bad_day("/").await;
    Agent::builder(&panel).await;
    browser.open(&panel, "/map#20,20,10").await;
    browser.press("Select a box").await;
    browser.drag("#map canvas", [-95.0, -45.0], [55.0, 105.0]).await;
    browser.sees("[data-key='This box']", "is 16 by 16 blocks").await;
    for step in ["Give it to a builder", "Set its bounds", "Yes, set its bounds"] {
        browser.press(step).await;
    }
    browser.sees(".toast", "new limits are in force").await;
    let token = panel.admin().get("/api/tokens").await.json()["tokens"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == "test")
        .cloned()
        .unwrap();
    assert_eq!(
        [
            &token["leave"]["bounds"]["pos1"],
            &token["leave"]["bounds"]["pos2"],
            &token["leave"]["may_step"]
        ],
        [&json!([10, -64, 15]), &json!([25, 319, 30]), &json!(true)]
    );
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn an_item_is_found_in_a_shulker_box_in_a_chest_and_shown_in_its_slot() {
    let (game, _panel, browser) = on_a_bad_day("/map").await;
    let inside = r#"{"minecraft:container":[{slot:4,item:{id:"minecraft:elytra",count:1}}]}"#;
    game.state().run(&format!(r#"setblock 7 1 9 chest{{Items:[{{Slot:13b,id:"minecraft:shulker_box",count:1,components:{inside}}}]}}"#));
    game.state().flush().unwrap();
    browser.fill("[name=q]", &format!("elytra{}", Key::Enter)).await;
    let hit = browser.sees(".hits li", "Elytra").await.to_lowercase();
    assert!(hit.contains("shulker box") && hit.contains("chest"), "{hit}");
    browser.find(".markers .hit").await;

    browser.press("[7, 1, 9] in Overworld").await;
    browser.press("Inspect").await;
    browser.click("[aria-label='chest at [7, 1, 9]'] rect").await;
    browser.find(".inventory > :nth-child(14) img").await;
    browser.sees(".contents .holder", "1 × Elytra").await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_blocks_change_is_read_from_the_timeline_and_shown_at_its_tick() {
    let (game, _panel, browser) = on_a_bad_day("/").await;
    game.state().settings.remove_delays();
    browser.page.goto("/world?pos1=0,0,0&pos2=5,2,5").await.unwrap();
    browser.find("[name=source]").await.select_by_value("stepping").await.unwrap();
    browser.find("[name=ticks]").await.clear().await.unwrap();
    browser.fill("[name=ticks]", "8").await;
    game.state().faults.waits_on = Some("tick step");
    browser.press("Watch this box").await;
    for ticks in 1..=8 {
        eventually(
            async || game.commands().iter().filter(|it| it.contains("tick step")).count(),
            |&steps| steps == ticks,
        )
        .await;
        if ticks == 5 {
            game.set([2, 1, 2], "stone");
        }
        game.release();
    }
    browser.sees(".change-list", "Tick 5 [2, 1, 2] air became stone").await;
    browser.sees(".slider", "Tick 8").await;
    eventually(
        async || browser.run("return document.querySelector('.scene canvas').width").await,
        |width| *width != 300,
    )
    .await;
    browser.press("Tick 5").await;
    browser.sees(".readout", "stone at 2 1 2").await;
    browser.fill("#tick", &Key::Left).await;
    browser.sees(".readout", "air at 2 1 2").await;
    assert_eq!(browser.complaints().await, NO_COMPLAINTS);
}

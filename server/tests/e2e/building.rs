//! The builder's kit, as an agent uses it.

use fastnbt::nbt;
use serde_json::{Value, json};

use crate::support::agent::{Agent, text};
use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually, with};

pub async fn site() -> (Game, Panel, Agent) {
    let game = Game::on_flat_world().await;
    game.keep_loaded([(1, 0), (2, 0)]);
    let panel = Panel::beside(&game).await;
    let builder = Agent::builder(&panel).await;
    (game, panel, builder)
}

/// It takes up 3 99 3 to 11 108 11, and has a chest at 5 101 5.
pub fn house() -> Value {
    let filter =
        json!({ "Slot": 0, "id": "stick", "count": 18, "components": { "custom_name": "Filter" } });
    json!({ "origin": [4, 100, 4], "label": "house", "operations": [
        { "hollow": true, "from": [0, 0, 0], "to": [6, 4, 6], "block": "oak_planks" },
        { "from": [3, 1, 6], "block": "oak_door[facing=north]" },
        { "from": [1, 2, 6], "block": "glass_pane", "repeat": 2, "step": [4, 0, 0] },
        { "from": [5, 1, 3], "block": "red_bed[facing=north]" },
        { "from": [1, 1, 1], "block": "chest[facing=south]", "data": { "Items": [filter] } },
        { "shape": "gable_roof", "from": [0, 5, 0], "to": [6, 5, 6], "block": "spruce_stairs" },
    ]})
}

pub async fn done(agent: &Agent, tool: &'static str, request: Value) -> Value {
    let report = agent.call(tool, request).await;
    assert_eq!((&report["state"], &report["failed"]), (&json!("done"), &Value::Null), "{report}");
    report
}

async fn words(agent: &Agent, tool: &'static str, request: Value) -> String {
    text(&agent.content(tool, request).await.unwrap()[0])
}

async fn count_blocks(agent: &Agent) -> usize {
    agent.call("get_blocks", json!({ "pos1": [0, 98, 0], "pos2": [47, 112, 15] })).await[0]
        .as_array()
        .map_or(0, Vec::len)
}

#[tokio::test]
async fn a_house_and_its_turned_copy_take_two_calls_and_one_undo() {
    let (game, _panel, builder) = site().await;
    let built = done(&builder, "build", house()).await;
    assert_contains(game.block_state([7, 102, 10]), "half=upper");
    let copy = json!({ "pos1": [3, 100, 3], "pos2": [11, 110, 11], "to": [20, 100, 3], "rotation": 90, "label": "house" });
    let copied = done(&builder, "copy_blocks", copy).await;

    assert_eq!(copied["blocks"], built["blocks"]);
    assert_contains(game.block_state([21, 101, 7]), "oak_door[facing=east");
    assert_contains(game.block_state([26, 101, 5]), "chest[facing=west");
    assert_contains(format!("{:?}", game.data([26, 101, 5], "Items")), "Filter");

    assert_eq!(words(&builder, "list_edits", json!({ "query": "house" })).await.lines().count(), 2);
    assert_eq!(builder.call("undo_edit", json!({ "label": "house" })).await["state"], "undone");
    assert_eq!((count_blocks(&builder).await, game.dropped()), (0, vec![]));
}

#[tokio::test]
async fn a_label_undoes_edits_that_lie_over_each_other_but_nobody_elses() {
    let (game, panel, builder) = site().await;
    let fill = |x, block| json!({ "pos1": [x, 100, 5], "pos2": [x, 100, 6], "block": block, "label": "wall" });
    for block in ["stone", "dirt", "glass"] {
        done(&builder, "fill_blocks", fill(5, block)).await;
    }
    done(&Agent::builder(&panel).await, "fill_blocks", fill(9, "bricks")).await;

    builder.call("undo_edit", json!({ "label": "wall" })).await;
    assert_eq!([game.block([5, 100, 5]), game.block([9, 100, 5])], ["air", "bricks"]);
    assert_contains(
        builder.refusal("undo_edit", json!({ "label": "wall" })).await,
        "is left to undo",
    );
}

#[tokio::test]
async fn a_dry_run_names_every_wrong_block_with_what_would_do() {
    let (_game, _panel, builder) = site().await;
    let operations = ["oak_plank", "oak_stairs[facing=up]", "repeater[delay=9]"].iter().zip(0..);
    let operations: Vec<_> =
        operations.map(|(block, x)| json!({ "from": [x, 0, 0], "block": block })).collect();
    let refusal = builder
        .refusal(
            "build",
            json!({ "origin": [4, 100, 4], "operations": operations, "dry_run": true }),
        )
        .await;
    for advice in ["Did you mean oak_planks", "cannot be up", "cannot be 9"] {
        assert_contains(&refusal, advice);
    }
}

#[tokio::test]
async fn a_dry_run_reports_floating_wire_and_half_a_door() {
    let (game, _panel, builder) = site().await;
    game.set([8, 99, 4], "stone");
    let blocks = json!([["redstone_wire", [4, 100, 4]], ["oak_door", [8, 100, 4]]]);
    assert_eq!(
        builder.call("set_blocks", json!({ "blocks": blocks, "dry_run": true })).await["failed"]["count"],
        2
    );
}

#[tokio::test]
async fn a_dry_run_shows_the_result_and_the_chest_that_it_would_replace() {
    let (game, _panel, builder) = site().await;
    game.set([4, 101, 4], "chest");
    game.set_data(
        [4, 101, 4],
        "Items",
        nbt!([{ "Slot": 0_i8, "id": "minecraft:diamond", "count": 3 }]),
    );
    let content =
        builder.content("build", with(house(), json!({ "dry_run": true }))).await.unwrap();
    let report: Value = serde_json::from_str(&text(&content[0])).unwrap();
    assert_eq!(report["replaces"]["containers"]["first"][0][0], json!([4, 101, 4]), "{report}");
    assert_eq!(content[1].as_image().unwrap().mime_type, "image/png");
    assert_eq!(count_blocks(&builder).await, 1);
}

#[tokio::test]
async fn a_move_onto_itself_keeps_every_item_and_leaves_nothing_behind() {
    let (game, _panel, builder) = site().await;
    done(&builder, "build", house()).await;
    let items = nbt!([{ "Slot": 0_i8, "id": "minecraft:bow", "count": 1, "components": { "minecraft:damage": 7 } }]);
    game.set_data([5, 101, 5], "Items", items.clone());
    let before = count_blocks(&builder).await;

    let request = json!({ "pos1": [3, 100, 3], "pos2": [11, 110, 11], "to": [6, 100, 3], "move": true, "operation_id": "once" });
    let moved = done(&builder, "copy_blocks", request.clone()).await;
    assert_eq!(builder.call("copy_blocks", request).await["edit_id"], moved["edit_id"]);
    assert_eq!(
        (count_blocks(&builder).await, game.data([8, 101, 5], "Items"), game.dropped()),
        (before, Some(items), vec![])
    );
}

/// Puts a chest of diamonds at `FROM`, and gives the request that moves it to `TO`.
fn moving_diamonds(game: &Game) -> Value {
    game.set(FROM, "chest");
    game.set_data(FROM, "Items", diamonds(64));
    json!({ "pos1": FROM, "pos2": FROM, "to": TO, "move": true })
}

const FROM: [i32; 3] = [5, 100, 5];
const TO: [i32; 3] = [9, 100, 5];

fn diamonds(count: i32) -> fastnbt::Value {
    nbt!([{ "Slot": 0_i8, "id": "minecraft:diamond", "count": count }])
}

#[tokio::test]
async fn undoing_a_move_neither_doubles_nor_loses_items() {
    let (game, _panel, builder) = site().await;
    let takes_all = |game: &Game| game.set_data(TO, "Items", nbt!([]));
    let breaks_it = |game: &Game| game.set(TO, "air");
    let builds_in_its_old_place = |game: &Game| game.set(FROM, "stone");
    for player in [takes_all, breaks_it, builds_in_its_old_place] {
        let moved = done(&builder, "copy_blocks", moving_diamonds(&game)).await;
        player(&game);
        let before = [FROM, TO].map(|pos| game.block(pos));
        let undone = builder.call("undo_edit", json!({ "edit_id": moved["edit_id"] })).await;
        assert_eq!(undone["left_alone"]["count"], 2, "{undone}");
        assert_eq!([FROM, TO].map(|pos| game.block(pos)), before);
        game.set(TO, "air");
    }
}

#[tokio::test]
async fn a_move_that_nobody_has_touched_is_undone_with_its_items() {
    let (game, _panel, builder) = site().await;
    let moved = done(&builder, "copy_blocks", moving_diamonds(&game)).await;
    builder.call("undo_edit", json!({ "edit_id": moved["edit_id"] })).await;
    assert_eq!((game.data(FROM, "Items"), &*game.block(TO)), (Some(diamonds(64)), "air"));
}

#[tokio::test]
async fn a_chest_that_changes_during_its_move_stays_and_leaves_no_copy() {
    let (game, _panel, builder) = site().await;
    let request = moving_diamonds(&game);
    let loaded = game.state().overworld().force_loaded.len();
    game.state().faults.waits_on = Some("forceload add");
    let player = async {
        eventually(async || game.state().overworld().force_loaded.len(), |&it| it > loaded).await;
        game.set_data(FROM, "Items", diamonds(1));
        game.state().faults.waits_on = None;
        game.release();
    };
    let (report, ()) = tokio::join!(builder.call("copy_blocks", request), player);
    assert_eq!(report["failed"]["count"], 2, "{report}");
    assert_eq!((game.data(FROM, "Items"), &*game.block(TO)), (Some(diamonds(1)), "air"));
    assert_eq!(game.dropped(), vec![]);
}

#[tokio::test]
async fn a_move_cannot_swap_a_chest_for_something_empty() {
    let (game, _panel, builder) = site().await;
    let request = with(moving_diamonds(&game), json!({ "swap": { "chest": "barrel" } }));
    assert_contains(builder.refusal("copy_blocks", request).await, "contents would be lost");
}

#[tokio::test]
async fn a_builder_cannot_move_what_is_outside_its_bounds() {
    let (game, panel, _) = site().await;
    game.set([20, 100, 5], "diamond_block");
    let builder = Agent::with_token(
        &panel,
        json!({ "role": "builder", "bounds": { "pos1": [0, 90, 0], "pos2": [15, 110, 15] } }),
    )
    .await;
    let request =
        json!({ "pos1": [20, 100, 5], "pos2": [20, 100, 5], "to": [5, 100, 5], "move": true });
    assert_contains(builder.refusal("copy_blocks", request).await, "This token may edit");
}

#[tokio::test]
async fn a_turned_and_a_mirrored_piston_door_still_close() {
    let (game, _panel, builder) = site().await;
    let palette = json!({
        "#": "stone", "Q": "quartz_block", ">": "sticky_piston[facing=east]", "<": "sticky_piston[facing=west]",
        "w": "redstone_wire", "r": "repeater[facing=south]", "L": "lever[face=floor]",
    });
    let layers = [
        "######/######/######/######/######/######",
        ">Q..Q</#....#/w....w/r....r/wwwwww/.L....",
        ">Q..Q</w....w",
    ];
    done(&builder, "build", json!({ "origin": [4, 100, 4], "palette": palette, "operations": [{ "shape": "layers", "from": [0, 0, 0], "layers": layers }] })).await;

    for (fields, lever, doorway) in [
        (json!({ "to": [18, 100, 4], "rotation": 90 }), [18, 101, 5], [[23, 101, 6], [23, 102, 7]]),
        (json!({ "to": [34, 100, 4], "mirror": "z" }), [35, 101, 4], [[36, 101, 9], [37, 102, 9]]),
    ] {
        done(
            &builder,
            "copy_blocks",
            with(json!({ "pos1": [4, 100, 4], "pos2": [9, 102, 9] }), fields),
        )
        .await;
        for (is_powered, block) in [(true, "quartz_block"), (false, "air")] {
            assert_eq!(game.block(lever), "lever");
            game.set(lever, &format!("lever[face=floor,powered={is_powered}]"));
            eventually(async || doorway.map(|pos| game.block(pos)), |seen| *seen == [block; 2])
                .await;
        }
    }
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn the_widest_survey_of_real_terrain_is_short_and_its_site_is_ground() {
    let game = Game::on_survival_world().await;
    let panel = Panel::beside(&game).await;
    let survey = words(
        &Agent::builder(&panel).await,
        "survey",
        json!({ "pos": [14, 70, 2], "radius": 64, "size": [7, 7] }),
    )
    .await;
    assert!(survey.len() < 2500, "{survey}");
    let site =
        survey.lines().find(|line| line.starts_with('[')).unwrap_or_else(|| panic!("{survey}"));
    let [x, y, z] = serde_json::from_str::<[i32; 3]>(site.split(' ').next().unwrap()).unwrap();
    assert_ne!(game.block([x + 3, y - 1, z + 3]), "air");
}

#[tokio::test]
async fn a_survey_and_the_list_of_players_say_where_a_player_faces() {
    let (game, _panel, builder) = site().await;
    game.join("Bo");
    assert_eq!(builder.call("list_players", json!({})).await["players"][0]["facing"], "south");
    assert_contains(
        words(&builder, "survey", json!({ "player": "Bo", "radius": 4 })).await,
        "where Bo faces south",
    );
    assert_contains(builder.refusal("survey", json!({ "player": "Cy" })).await, "Cy is not online");
}

#[tokio::test]
async fn a_message_is_marked_stays_text_and_is_limited() {
    let (game, panel, builder) = site().await;
    game.join("Bo");
    let message = json!({ "player": "Bo", "text": "Done, @a" });
    assert_contains(
        builder.refusal("tell_player", message.clone()).await,
        "allowed to message players",
    );

    let teller = Agent::with_token(&panel, json!({ "role": "observer", "may_tell": true })).await;
    assert_contains(
        teller.refusal("tell_player", json!({ "player": "Bo", "text": "a\nop Bo" })).await,
        "one line",
    );
    let mut sent = 0;
    while teller.content("tell_player", message.clone()).await.is_ok() {
        sent += 1;
        assert!(sent < 20);
    }
    let told: Vec<_> = game.commands().into_iter().filter(|it| it.starts_with("tell")).collect();
    assert!(sent >= 5 && told.len() == sent, "{told:?}");
    assert_contains(&told[0], "(test)] Done, ＠a");
}

#[tokio::test]
async fn an_observer_that_is_given_a_plot_is_shown_the_tools_to_build_and_can_use_them() {
    let (_game, panel, _) = site().await;
    let token = panel
        .admin()
        .post("/api/tokens", json!({ "name": "dev", "role": "observer" }))
        .await
        .json();
    let agent = Agent::over_http(
        &panel,
        token["token"].as_str().unwrap(),
        rmcp::service::ClientLifecycleMode::Initialize,
    )
    .await;
    let shown = async || {
        let tools = agent.0.list_all_tools().await.unwrap();
        ["survey", "build", "tell_player"].map(|name| tools.iter().any(|it| it.name == name))
    };
    assert_eq!(shown().await, [true, false, false]);

    let plot =
        json!({ "role": "builder", "bounds": { "pos1": [0, 90, 0], "pos2": [15, 120, 15] } });
    assert_eq!(
        panel.admin().put(&format!("/api/tokens/{}/leave", token["id"]), plot).await.status,
        204
    );
    assert_eq!(shown().await, [true, true, false]);
    done(&agent, "build", house()).await;
}

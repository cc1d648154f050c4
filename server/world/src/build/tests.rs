#![allow(clippy::unwrap_used, reason = "in a test's helpers too, a panic is the report")]

use std::collections::BTreeMap;

use serde_json::{Value, json};

type Built = BTreeMap<[i32; 3], String>;

fn try_build(mut build: Value) -> model::Result<Built> {
    build["origin"] = json!([0, 0, 0]);
    let blocks = super::blocks(&serde_json::from_value(build).unwrap(), 3955)?;
    Ok(blocks
        .into_iter()
        .map(|(pos, it)| (pos.into(), it.state.to_string().replace("minecraft:", "")))
        .collect())
}

fn draw(operation: Value) -> Built {
    try_build(json!({ "operations": [operation], "palette": { "#": "stone", "D": "oak_door", "B": "red_bed[facing=west]" } })).unwrap()
}

fn count(built: &Built, block: &str) -> usize {
    built.values().filter(|it| it.starts_with(block)).count()
}

#[test]
fn each_shape_has_its_blocks_and_its_air() {
    for (shape, hollow, blocks, air) in [
        ("box", false, 125, 0),
        ("box", true, 98, 27),
        ("walls", false, 80, 0),
        ("line", false, 5, 0),
        ("cylinder", false, 105, 0),
        ("cylinder", true, 60, 45),
        ("sphere", false, 81, 0),
        ("sphere", true, 54, 27),
    ] {
        let built = draw(
            json!({ "shape": shape, "hollow": hollow, "from": [4, 4, 4], "to": [0, 0, 0], "block": "#" }),
        );
        assert_eq!(
            [count(&built, "stone"), count(&built, "air")],
            [blocks, air],
            "{shape} {hollow}"
        );
    }
}

#[test]
fn layers_go_upwards_and_rows_southwards_and_a_space_is_left_out() {
    let built = draw(json!({ "shape": "layers", "from": [1, 0, 0], "layers": ["# #/.", " #"] }));
    let expected =
        [([1, 0, 0], "stone"), ([3, 0, 0], "stone"), ([1, 0, 1], "air"), ([2, 1, 0], "stone")];
    assert_eq!(built, expected.map(|(pos, block)| (pos, block.to_owned())).into());
}

#[test]
fn a_door_gets_its_upper_half_whatever_is_drawn_there() {
    for above in ["#", "D", " "] {
        let built = draw(json!({ "shape": "layers", "from": [0, 0, 0], "layers": ["D", above] }));
        assert_eq!(
            Vec::from_iter(built.values()),
            ["oak_door[half=lower]", "oak_door[half=upper]"]
        );
    }
}

#[test]
fn a_bed_that_is_drawn_once_or_twice_is_one_bed() {
    for row in [" B", "BB"] {
        let built = draw(json!({ "shape": "layers", "from": [0, 0, 0], "layers": [row] }));
        assert_eq!(
            Vec::from_iter(built.values()),
            ["red_bed[facing=west,part=head]", "red_bed[facing=west,part=foot]"]
        );
    }
}

#[test]
fn a_gable_roof_rises_to_a_ridge_and_has_closed_ends() {
    let roof = draw(
        json!({ "shape": "gable_roof", "from": [0, 0, 0], "to": [6, 0, 4], "block": "brick_stairs" }),
    );
    assert_eq!(roof[&[-1, -1, -1]], "brick_stairs[facing=south,shape=straight]");
    assert_eq!(roof[&[3, 1, 3]], "brick_stairs[facing=north,shape=straight]");
    assert_eq!(
        [count(&roof, "brick_stairs"), count(&roof, "brick_slab"), count(&roof, "bricks")],
        [54, 9, 8]
    );
}

#[test]
fn a_hip_roof_has_one_block_over_each_column_and_turns_its_corners() {
    let roof = draw(
        json!({ "shape": "hip_roof", "from": [0, 0, 0], "to": [5, 0, 3], "block": "oak_stairs", "overhang": 0 }),
    );
    assert_eq!((roof.len(), &*roof[&[0, 0, 0]]), (24, "oak_stairs[facing=east,shape=outer_right]"));
    assert_eq!(roof[&[5, 0, 1]], "oak_stairs[facing=west,shape=straight]");
}

#[test]
fn a_mix_keeps_its_shares() {
    let floor =
        draw(json!({ "from": [0, 0, 0], "to": [99, 0, 99], "block": "80%stone|20%andesite" }));
    assert!((1850..2150).contains(&count(&floor, "andesite")), "{}", count(&floor, "andesite"));
}

#[test]
fn repeats_are_turned_with_the_rest() {
    let operation =
        json!({ "from": [1, 0, 0], "block": "furnace", "repeat": 2, "step": [3, 0, 0] });
    let built = try_build(json!({ "operations": [operation], "rotation": 90 })).unwrap();
    assert_eq!(
        built,
        [[0, 0, 1], [0, 0, 4]].map(|pos| (pos, "furnace[facing=east]".to_owned())).into()
    );
}

#[test]
fn a_bad_operation_is_named_with_its_fault() {
    for (operation, fault) in [
        (json!({ "from": [0, 0, 0] }), "needs a block"),
        (json!({ "from": [900, 0, 0], "block": "stone" }), "relative to the origin"),
        (json!({ "from": [0, 0, 0], "to": [500, 500, 500], "block": "stone" }), "in parts"),
        (
            json!({ "from": [0, 0, 0], "block": "stone", "repeat": 60000, "step": [29999999, 0, 0] }),
            "relative to the origin",
        ),
        (json!({ "from": [0, 0, 0], "block": "0%stone" }), "not a mix"),
        (
            json!({ "from": [0, 0, 0], "shape": "layers", "layers": ["../.x"] }),
            "no \"x\", which is in row 1 of layer 0",
        ),
        (
            json!({ "from": [0, 0, 0], "block": "chest", "data": { "LootTable": "a" } }),
            "not allowed",
        ),
        (
            json!({ "from": [0, 0, 0], "shape": "layers", "layers": vec![""; 600], "repeat": 2000, "step": [0, 0, 0] }),
            "in parts",
        ),
        (
            json!({ "from": [0, 0, 0], "to": [15, 15, 15], "block": "chest", "data": { "Items": vec![json!({ "Slot": 0, "id": "a" }); 128] } }),
            "4 MiB",
        ),
    ] {
        let refusal = try_build(json!({ "operations": [operation] })).unwrap_err().message;
        assert!(refusal.starts_with("Operation 0: ") && refusal.contains(fault), "{refusal}");
    }
}

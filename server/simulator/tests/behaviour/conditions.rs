//! `execute`.

use crate::World;

#[track_caller]
fn check(world: &mut World, cases: &[(&str, &str)]) {
    for (conditions, reply) in cases {
        assert_eq!(world.run(&format!("execute {conditions}")), *reply, "{conditions}");
    }
}

#[test]
fn a_lone_condition_gives_its_verdict_or_its_error() {
    check(
        &mut World::new(),
        &[
            ("if block 1 0 1 minecraft:stone", "Test passed"),
            ("unless block 1 0 1 stone", "Test failed"),
            ("in overworld positioned 1 1 1 if block ~ ~ ~ stone", "Test failed"),
            ("if block 16 0 1 stone", "That position is not loaded"),
            ("in the_nether if block 1 0 1 stone", "That position is not loaded"),
            ("if block 1 320 1 air", "That position is out of this world!"),
            ("in a:b if loaded 0 0 0", "Unknown dimension 'a:b'"),
        ],
    );
}

#[test]
fn a_chain_passes_or_says_nothing() {
    check(
        &mut World::new(),
        &[
            ("if block 1 0 1 stone unless block 1 1 1 stone", "Test passed"),
            ("if block 1 0 1 dirt if block 1 1 1 air", ""),
            ("if block 1 0 1 stone if block 1 1 1 dirt", ""),
            ("unless block 16 0 1 dirt if block 1 1 1 air", ""),
            ("if block 1 0 1 stone if block 16 0 1 stone", ""),
        ],
    );
}

#[test]
fn a_command_behind_a_condition_reports_only_success() {
    check(
        &mut World::new(),
        &[
            ("if block 1 1 1 dirt run setblock 1 1 1 glass", ""),
            ("if block 1 1 1 air run setblock 1 1 1 air", ""),
            ("if block 1 1 1 air run setblock 1 1 1 glass", "Changed the block at 1, 1, 1"),
        ],
    );
}

#[test]
fn relative_coordinates_start_from_the_position() {
    check(
        &mut World::after("setblock 3 2 1 dirt"),
        &[("positioned 5 1 1 if block ~-2 ~1 ~ dirt", "Test passed")],
    );
}

#[test]
fn only_named_properties_and_data_are_tested() {
    let mut world =
        World::after(r#"setblock 1 1 1 chest[facing=east]{Items:[{Slot:2b,id:"stone"}]}"#);
    check(
        &mut world,
        &[
            ("if block 1 1 1 chest[type=single]", "Test passed"),
            ("if block 1 1 1 chest[facing=north]", "Test failed"),
            ("if block 1 1 1 chest{Items:[{Slot:2b}]}", "Test passed"),
            ("if block 1 1 1 chest{Items:[]}", "Test failed"),
        ],
    );
}

#[test]
fn a_box_can_be_compared_with_itself_shifted() {
    check(
        &mut World::after("setblock 9 1 9 dirt"),
        &[
            ("if blocks 0 0 0 14 0 15 1 0 0 all", "Test passed, count: 240"),
            ("unless blocks 0 0 0 14 0 15 1 0 0 all", "Test failed, count: 240"),
            ("if blocks 0 1 0 14 1 15 1 1 0 all", "Test failed"),
            ("if blocks 0 0 0 8 1 9 1 0 0 masked", "Test passed, count: 90"),
            (
                "if blocks 0 0 0 15 128 15 0 0 0 all",
                "Too many blocks in the specified area (maximum 32768, specified 33024)",
            ),
        ],
    );
}

#[test]
fn boxes_differ_if_their_block_entities_do() {
    let mut world = World::after("fill 1 1 1 2 1 1 barrel");
    check(&mut world, &[("if blocks 1 1 1 1 1 1 2 1 1 all", "Test passed, count: 1")]);
    world.build(r#"data merge block 2 1 1 {Items:[{id:"stone"}]}"#);
    check(&mut world, &[("if blocks 1 1 1 1 1 1 2 1 1 all", "Test failed")]);
}

#[test]
fn a_distance_limits_a_selector_to_the_dimension() {
    let mut world = World::new();
    world.game.join("Alex", [1.5, 1.0, 1.5]);
    check(
        &mut world,
        &[
            ("if entity alex", "Test passed, count: 1"),
            ("if entity @a[distance=0..]", "Test passed, count: 1"),
            ("in the_end if entity @a", "Test passed, count: 1"),
            ("in the_end if entity @a[distance=0..]", "Test failed"),
        ],
    );
}

#[test]
fn a_selectors_box_is_one_larger_than_its_extent() {
    let mut world = World::new();
    world.game.overworld().add_entity("item_frame", [4.03, 1.5, 1.5]);
    check(
        &mut world,
        &[
            ("if entity @e[type=item_frame,x=1,y=1,z=1,dx=3,dy=0,dz=0]", "Test passed, count: 1"),
            ("if entity @e[type=item_frame,x=1,y=1,z=1,dx=2,dy=0,dz=0]", "Test failed"),
            ("if entity @e[type=painting]", "Test failed"),
        ],
    );
}

#[test]
fn as_runs_the_command_for_each_entity() {
    let mut world = World::new();
    world.game.join("A", [0.0; 3]);
    world.game.join("B", [1.0; 3]);
    let replies = "A has the following entity data: 0.0dB has the following entity data: 1.0d";
    check(&mut world, &[("as @a run data get entity @s Pos[0]", replies)]);
}

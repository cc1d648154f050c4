//! What happens when a command places a block.

use blockdeck_simulator::{Debris, Mode};

use crate::World;

const DOOR: &str = "setblock 1 1 1 oak_door[half=lower]; setblock 1 2 1 oak_door[half=upper]";
const PORTAL: &str = "fill 1 1 1 4 5 1 obsidian; fill 2 2 1 3 4 1 nether_portal[axis=x]";
const LOOT_CHEST: &str = r#"setblock 1 1 1 chest{LootTable:"minecraft:chests/igloo_chest"}"#;
const FURNACE: &str = r#"setblock 1 1 1 furnace{RecipesUsed:{"minecraft:glass":3}}"#;

#[test]
fn a_door_half_copies_the_other_instead_of_what_was_asked() {
    let mut world = World::after(DOOR);
    assert_eq!(world.run("setblock 1 1 1 oak_door[open=true]"), "Could not set the block");
    assert_eq!(world.get([1, 1, 1], "open"), "false");
}

#[test]
fn named_properties_win_in_26_1() {
    let mut world = World::of(Mode::V26);
    world.build(&format!("{DOOR}; setblock 1 1 1 oak_door[open=true]"));
    assert_eq!([1, 2].map(|y| world.get([1, y, 1], "open")), ["true"; 2]);
}

#[test]
fn removing_half_of_a_door_bed_or_tall_plant_breaks_the_other() {
    let bed = "setblock 1 1 1 red_bed[part=foot,facing=east]; setblock 2 1 1 red_bed[part=head,facing=east]";
    let plant = "setblock 1 0 1 dirt; setblock 1 1 1 lilac; setblock 1 2 1 lilac[half=upper]";
    for (commands, other) in [(DOOR, [1, 2, 1]), (bed, [2, 1, 1]), (plant, [1, 2, 1])] {
        let mut world = World::after(commands);
        assert_ne!(world.name(other), "air");
        world.build("setblock 1 1 1 air");
        assert_eq!(world.name(other), "air");
    }
}

#[test]
fn stairs_take_the_shape_that_their_neighbours_give_them() {
    let mut world = World::after("setblock 1 1 2 oak_stairs[facing=north,shape=inner_left]");
    assert_eq!(world.get([1, 1, 2], "shape"), "straight");
    world.build("setblock 1 1 1 oak_stairs[facing=west]");
    assert_eq!(world.get([1, 1, 2], "shape"), "outer_left");
}

#[test]
fn a_fence_joins_fences_and_cubes_but_not_leaves() {
    let mut world = World::after(
        "setblock 1 1 2 stone; setblock 2 1 1 oak_leaves; setblock 2 1 2 oak_fence[south=true]; \
         setblock 3 1 2 birch_fence",
    );
    let sides = ["west", "east", "north", "south"].map(|side| world.get([2, 1, 2], side));
    assert_eq!(sides, ["true", "true", "false", "false"]);
}

#[test]
fn a_wall_has_a_post_only_where_it_is_not_straight() {
    let mut world = World::after("fill 1 1 1 3 1 1 cobblestone_wall");
    assert_eq!([1, 2, 3].map(|x| world.get([x, 1, 1], "up")), ["true", "false", "true"]);
}

#[test]
fn a_chest_joins_a_half_that_points_at_it() {
    let mut world = World::after("setblock 1 1 1 chest; setblock 2 1 1 chest[type=right]");
    assert_eq!(world.get([1, 1, 1], "type"), "left");
}

#[test]
fn wire_points_at_the_wire_beside_it() {
    let mut world =
        World::after("setblock 1 1 1 redstone_wire; setblock 2 1 1 redstone_wire[north=side]");
    assert_eq!(
        ["east", "west", "north"].map(|it| world.get([2, 1, 1], it)),
        ["side", "side", "none"]
    );
}

#[test]
fn a_rail_reshapes_itself_and_its_neighbours() {
    let mut world = World::after("setblock 1 1 1 rail; setblock 2 1 1 rail; setblock 2 1 2 rail");
    let shapes = [[1, 1, 1], [2, 1, 1], [2, 1, 2]].map(|pos| world.get(pos, "shape"));
    assert_eq!(shapes, ["east_west", "south_west", "north_south"]);
}

#[test]
fn a_rail_climbs_to_a_higher_one() {
    let mut world = World::after("setblock 2 1 1 stone; setblock 1 1 1 rail; setblock 2 2 1 rail");
    assert_eq!(world.get([1, 1, 1], "shape"), "ascending_east");
}

#[test]
fn an_unsupported_torch_stays_until_the_block_below_changes() {
    let mut world = World::after("setblock 1 5 1 torch; setblock 2 5 1 stone");
    assert_eq!(world.name([1, 5, 1]), "torch");
    world.build("setblock 1 4 1 cobweb");
    assert_eq!(world.dropped(), [Debris::Block("minecraft:torch")]);
}

#[test]
fn an_unsupported_repeater_drops_at_any_update() {
    let mut world = World::after("setblock 1 5 1 repeater");
    assert_eq!(world.name([1, 5, 1]), "repeater");
    world.build("setblock 2 5 1 stone");
    assert_eq!(world.name([1, 5, 1]), "air");
}

#[test]
fn unsupported_wire_drops_at_once_although_the_command_succeeds() {
    let mut world = World::after("setblock 1 5 1 redstone_wire");
    assert_eq!(world.dropped(), [Debris::Block("minecraft:redstone_wire")]);
}

#[test]
fn setting_a_chest_to_itself_fails_but_empties_it() {
    let mut world = World::after(r#"setblock 1 1 1 chest{Items:[{Slot:0b,id:"stone"}]}"#);
    assert_eq!(world.run("setblock 1 1 1 chest"), "Could not set the block");
    assert_eq!((world.data("1 1 1 Items"), world.dropped()), ("[]".into(), vec![]));
}

#[test]
fn a_replaced_loot_chest_spills_even_after_its_table_is_removed() {
    let mut world = World::after(&format!(
        "{LOOT_CHEST}; data remove block 1 1 1 LootTable; setblock 1 1 1 air"
    ));
    assert_eq!(world.dropped(), [Debris::Loot("minecraft:chests/igloo_chest".into())]);
}

#[test]
fn the_empty_loot_table_spills_nothing() {
    let merge = r#"data merge block 1 1 1 {LootTable:"minecraft:empty"}"#;
    assert_eq!(World::after(&format!("{LOOT_CHEST}; {merge}; setblock 1 1 1 air")).dropped(), []);
}

#[test]
fn a_replaced_furnace_gives_experience_even_after_its_recipes_are_removed() {
    let mut world = World::after(&format!(
        "{FURNACE}; data remove block 1 1 1 RecipesUsed; setblock 1 1 1 air"
    ));
    assert_eq!(world.dropped(), [Debris::Experience]);
}

#[test]
fn a_furnace_whose_counts_are_zero_gives_no_experience() {
    let merge = r#"data merge block 1 1 1 {RecipesUsed:{"minecraft:glass":0}}"#;
    assert_eq!(World::after(&format!("{FURNACE}; {merge}; setblock 1 1 1 air")).dropped(), []);
}

#[test]
fn nothing_spills_in_26_1() {
    let mut world = World::of(Mode::V26);
    world.build(&format!("{LOOT_CHEST}; {FURNACE}; setblock 1 1 1 air"));
    assert_eq!(world.dropped(), []);
}

#[test]
fn a_portal_in_a_whole_frame_survives_an_update() {
    let mut world = World::after(&format!("{PORTAL}; setblock 2 3 2 stone; setblock 1 1 1 dirt"));
    assert_eq!(world.name([2, 3, 1]), "nether_portal");
}

#[test]
fn a_portal_vanishes_with_one_block_of_its_frame() {
    let mut world = World::after(&format!("{PORTAL}; setblock 1 2 1 air"));
    assert_eq!(world.name([3, 4, 1]), "air");
}

#[test]
fn a_portal_that_is_placed_before_its_frame_vanishes() {
    let mut world =
        World::after("fill 2 2 1 3 4 1 nether_portal[axis=x]; fill 1 1 1 4 5 1 obsidian keep");
    assert_ne!(world.name([3, 4, 1]), "nether_portal");
}

#[test]
fn leaves_decay_unless_they_are_persistent_or_near_a_log() {
    let mut world = World::after(
        "setblock 1 3 1 oak_leaves; setblock 5 3 1 oak_leaves[persistent=true]; \
         setblock 9 3 1 oak_leaves; setblock 9 2 1 oak_log",
    );
    world.game.join("Alex", [0.0, 1.0, 0.0]);
    world.run("gamerule randomTickSpeed 4096");
    world.ticks(40);
    assert_eq!([1, 5, 9].map(|x| world.name([x, 3, 1])), ["air", "oak_leaves", "oak_leaves"]);
}

#[test]
fn sand_falls_through_grass() {
    let mut world =
        World::after("setblock 1 0 1 dirt; setblock 1 1 1 short_grass; setblock 1 2 1 sand");
    world.ticks(20);
    assert_eq!([1, 2].map(|y| world.name([1, y, 1])), ["sand", "air"]);
}

#[test]
fn sand_breaks_on_a_torch() {
    let mut world = World::after("setblock 1 1 1 torch; setblock 1 6 1 sand");
    world.ticks(30);
    assert_eq!(world.dropped(), [Debris::Block("minecraft:sand")]);
}

#[test]
fn a_filter_of_air_does_not_match_cave_air() {
    let mut world = World::after("setblock 1 1 1 cave_air");
    assert_eq!(world.run("fill 1 1 1 3 1 1 dirt replace air"), "Successfully filled 2 block(s)");
}

#[test]
fn a_filter_tests_only_the_properties_that_it_names() {
    let mut world = World::after("setblock 1 1 1 oak_slab[type=top]; setblock 2 1 1 oak_slab");
    world.build("fill 1 1 1 2 1 1 dirt replace oak_slab[type=top]");
    assert_eq!([1, 2].map(|x| world.name([x, 1, 1])), ["dirt", "oak_slab"]);
}

#[test]
fn a_hollow_fill_empties_the_inside() {
    let mut world = World::after("fill 1 1 1 3 3 3 dirt; fill 1 1 1 3 3 3 glass hollow");
    assert_eq!([1, 2].map(|x| world.name([x, 2, 2])), ["glass", "air"]);
}

#[test]
fn a_fill_is_limited_by_the_game_rule() {
    let mut world = World::new();
    world.run("gamerule commandModificationBlockLimit 7");
    let refusal = "Too many blocks in the specified area (maximum 7, specified 8)";
    assert_eq!(world.run("fill 1 1 1 2 2 2 dirt"), refusal);
}

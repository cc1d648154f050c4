//! `data`, and SNBT.

use blockdeck_simulator::Mode;

use crate::World;

/// What `data get` prints for `value`, or the reply that refuses it.
fn round_trip(mode: Mode, value: &str) -> String {
    let mut world = World::of(mode);
    let reply = world.run(&format!("data modify storage a:b v set value {value}"));
    world.run("data get storage a:b v").split_once("contents: ").map_or(reply, |it| it.1.to_owned())
}

#[test]
fn values_print_as_the_game_prints_them() {
    for (given, printed) in [
        ("[1b,true]", "[1b, 1b]"),
        ("[0.00001,12345678d,1.5]", "[1.0E-5d, 1.2345678E7d, 1.5d]"),
        ("{a:2s,b:3l,c:1f}", "{a: 2s, b: 3L, c: 1.0f}"),
        ("[B;1b,2b]", "[B; 1B, 2B]"),
        ("[I;]", "[I;]"),
        (r#"{"a:b":'say "hi"'}"#, r#"{"a:b": 'say "hi"'}"#),
        (r#""it's \\""#, r#""it's \\""#),
    ] {
        assert_eq!(round_trip(Mode::Vanilla, given), printed);
    }
}

#[test]
fn keys_print_in_the_order_of_a_java_hash_map() {
    let mut world = World::after(r#"setblock 1 2 3 chest{Items:[{id:"stone"}]}"#);
    let chest = r#"{x: 1, y: 2, Items: [{count: 1, Slot: 0b, id: "minecraft:stone"}], z: 3, id: "minecraft:chest"}"#;
    assert_eq!(world.data("1 2 3"), chest);
}

#[test]
fn a_list_is_folded_after_128_elements() {
    let list = format!("[{}]", ["7"; 129].join(","));
    assert_eq!(round_trip(Mode::Vanilla, &list), format!("[{}<...>]", "7, ".repeat(128)));
}

#[test]
fn only_26_1_has_escapes() {
    assert_eq!(round_trip(Mode::V26, r#""a\x0ab\u00e9""#), r#""a\nbé""#);
    assert!(round_trip(Mode::Vanilla, r#""a\nb""#).starts_with(r"Invalid escape sequence '\n'"));
}

#[test]
fn only_26_1_has_mixed_lists() {
    assert_eq!(round_trip(Mode::V26, r#"[1,"a"]"#), r#"[1, "a"]"#);
    assert!(
        round_trip(Mode::Vanilla, r#"[1,"a"]"#)
            .starts_with("Can't insert TAG_String into list of TAG_Int")
    );
}

#[test]
fn a_merge_is_deep() {
    let mut world = World::after(
        r#"setblock 1 1 1 oak_sign{front_text:{color:"red"}}; data merge block 1 1 1 {front_text:{has_glowing_text:1b}}"#,
    );
    assert_eq!(world.data("1 1 1 front_text.color"), r#""red""#);
}

#[test]
fn a_change_to_the_same_value_fails() {
    let mut world = World::after("data merge storage a:b {c:1}");
    assert!(world.run("data modify storage a:b c set value 1").starts_with("Nothing changed"));
}

#[test]
fn a_stack_can_be_built_in_storage_and_appended() {
    let mut world = World::after(
        "setblock 1 1 1 chest; data modify storage a:b s set value {Slot:4b,id:\"stone\"}; \
         data modify storage a:b s.count set value 9; \
         data modify block 1 1 1 Items append from storage a:b s",
    );
    assert_eq!(world.data("1 1 1 Items[{Slot:4b}].count"), "9");
}

#[test]
fn a_container_drops_unknown_items_and_slots_that_it_lacks() {
    let mut world = World::after(
        r#"setblock 1 1 1 hopper{Items:[{Slot:0b,id:"stonee"},{Slot:5b,id:"stone"}]}"#,
    );
    assert_eq!(world.data("1 1 1 Items"), "[]");
}

#[test]
fn a_path_can_remove_one_element() {
    let mut world =
        World::after("data merge storage a:b {c:[1,2,3]}; data remove storage a:b c[-1]");
    assert!(world.run("data get storage a:b c").ends_with(": [1, 2]"));
}

#[test]
fn each_way_to_find_no_single_value_has_its_reply() {
    let mut world = World::after("data merge storage a:b {c:[1,2]}");
    assert_eq!(world.run("data get block 1 0 1"), "The target block is not a block entity");
    assert_eq!(world.run("data get storage a:b d"), "Found no elements matching d");
    assert_eq!(world.run("data get storage a:b c[]"), "This argument accepts a single NBT value");
}

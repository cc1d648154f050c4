//! How the kinds of server differ.

use blockdeck_simulator::Mode;

use crate::World;

#[test]
fn each_version_has_its_own_blocks() {
    let accepted = |mode| {
        ["grass", "crafter", "iron_chain"].map(|block| {
            World::of(mode).run(&format!("setblock 1 1 1 {block}")).starts_with("Changed")
        })
    };
    let expected = [[true, false, false], [false, true, false], [false, true, true]];
    assert_eq!([Mode::V1_20, Mode::Vanilla, Mode::V26].map(accepted), expected);
}

#[test]
fn each_mode_has_its_own_folders() {
    for (mode, folder) in [
        (Mode::Vanilla, "world/DIM-1"),
        (Mode::Paper, "world_nether/DIM-1"),
        (Mode::V26, "world/dimensions/minecraft/the_nether"),
    ] {
        let mut world = World::of(mode);
        world.build("execute in the_nether run forceload add 0 0");
        world.run("save-all flush");
        assert!(world.dir.path().join(folder).join("region/r.0.0.mca").exists(), "{mode:?}");
    }
}

#[test]
fn version_26_1_has_its_own_wordings() {
    let mut world = World::of(Mode::V26);
    assert_eq!(world.run("time query gametime"), "The game time is 0 tick(s)");
    assert_eq!(world.run("time set noon"), "Set minecraft:overworld to time marker minecraft:noon");
    assert_eq!(world.run("execute if blocks 1 1 1 1 1 1 2 1 1 all"), "Test passed. Count: 1");
    assert!(world.run("time query daytime").ends_with("<--[HERE]"));
}

#[test]
fn version_1_20_1_has_no_tick_command() {
    assert!(World::of(Mode::V1_20).run("tick freeze").starts_with("Unknown or incomplete command"));
}

#[test]
fn old_carpets_freeze_is_a_toggle() {
    let mut world = World::of(Mode::Carpet1_20);
    assert_eq!(world.run("tick freeze"), "Game is frozen");
    assert!(world.run("tick unfreeze").ends_with("<--[HERE]") && world.game.clock.is_frozen);
    assert_eq!(world.run("tick freeze"), "Game runs normally");
}

#[test]
fn essentials_takes_and_logs_a_command_that_has_no_prefix() {
    let mut world = World::of(Mode::Paper);
    assert!(world.run("time query gametime").contains("Usage"));
    assert!(world.run("minecraft:execute in overworld run list").starts_with("§6There are"));
    assert_eq!(world.run("minecraft:time query gametime"), "The time is 0");
    assert_eq!(world.read("logs/latest.log").matches("Rcon issued server command").count(), 2);
}

#[test]
fn vanilla_refuses_the_prefix() {
    assert!(World::new().run("minecraft:list").ends_with("<--[HERE]"));
}

#[test]
fn paper_cuts_the_data_of_a_chest() {
    let mut world = World::of(Mode::Paper);
    world.build(r#"setblock 1 1 1 chest{Items:[{Slot:0b,id:"stone"},{Slot:1b,id:"dirt"}]}"#);
    assert_eq!(
        world.data("1 1 1"),
        r#"{x: 1, y: 1, Items: [{count: 1, Slot: 0b, id: "minecraft:stone"..."#
    );
    assert_eq!(world.data("1 1 1 Items[1].id"), r#""minecraft:dirt""#);
}

#[test]
fn paper_collapses_spaces_inside_strings() {
    let mut world = World::of(Mode::Paper);
    world.build(r#"data merge storage a:b {c:"d   e"}"#);
    assert!(world.run("data get storage a:b c").ends_with(r#""d e""#));
}

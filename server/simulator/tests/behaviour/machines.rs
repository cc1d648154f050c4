//! Redstone. `scripts/check-redstone` compares many more circuits with another implementation.

use blockdeck_simulator::Firing::{ObserverPulse, PistonExtension, PistonRetraction, Shot};
use blockdeck_simulator::{Debris, Mode, Pos};

use crate::World;

const LEVER: Pos = [1, 1, 1];
const STONES: &str = r#"{Items:[{Slot:0b,id:"stone",count:64}]}"#;

/// A world in which a lever beside [2, 1, 1] has just been turned on.
fn powered(commands: &str) -> World {
    let mut world = World::after(&format!("setblock 1 1 1 lever[face=floor]; {commands}"));
    assert!(world.game.overworld().use_switch(LEVER));
    world
}

/// What `look` sees after each of the next ticks.
fn trace<T, const N: usize>(world: &mut World, look: fn(&mut World) -> T) -> [T; N] {
    std::array::from_fn(|_| {
        world.ticks(1);
        look(world)
    })
}

#[test]
fn a_placed_observer_pulses_and_fires_its_dropper() {
    let mut world = World::after(&format!(
        "setblock 2 1 1 dropper{STONES}; setblock 1 1 1 observer[facing=west]"
    ));
    world.ticks(10);
    assert_eq!(world.fired(), [(2, ObserverPulse), (6, Shot)]);
    assert_eq!(world.dropped(), [Debris::Items("minecraft:stone".into(), 1)]);
}

#[test]
fn an_observer_that_is_placed_powered_turns_off_without_a_pulse() {
    let mut world = World::after("setblock 1 1 1 observer[powered=true]");
    assert_eq!(world.get([1, 1, 1], "powered"), "false");
    world.ticks(10);
    assert_eq!(world.fired(), []);
}

#[test]
fn a_strict_observer_does_not_pulse() {
    let mut world = World::of(Mode::V26);
    world.build("setblock 1 1 1 observer strict; fill 5 1 1 5 1 1 observer replace air strict");
    world.ticks(10);
    assert_eq!(world.fired(), []);
}

#[test]
fn an_observer_sees_a_lamp_light() {
    let mut world =
        powered("setblock 2 1 1 redstone_lamp; setblock 3 1 1 observer[facing=west,powered=true]");
    world.ticks(10);
    assert_eq!(world.fired(), [(2, ObserverPulse)]);
}

#[test]
fn wire_loses_one_level_for_each_block() {
    let mut world = powered("fill 2 1 1 15 1 1 redstone_wire");
    assert_eq!([2, 3, 15].map(|x| world.get([x, 1, 1], "power")), ["15", "14", "2"]);
}

#[test]
fn a_repeater_waits_two_ticks_for_each_step_of_its_delay() {
    let mut world = powered("setblock 2 1 1 repeater[facing=west,delay=2]");
    assert_eq!(
        trace(&mut world, |it| it.get([2, 1, 1], "powered")),
        ["false", "false", "false", "true"]
    );
}

#[test]
fn a_torch_goes_out_when_its_block_is_powered() {
    let mut world = powered(
        "setblock 2 1 1 redstone_wire; setblock 3 1 1 stone; setblock 3 2 1 redstone_torch",
    );
    assert_eq!(trace(&mut world, |it| it.get([3, 2, 1], "lit")), ["true", "false"]);
}

#[test]
fn a_pushed_block_is_moving_for_two_ticks() {
    let mut world = powered("setblock 2 1 1 piston[facing=east]; setblock 3 1 1 dirt");
    assert_eq!(
        trace(&mut world, |it| it.name([4, 1, 1])),
        ["moving_piston", "moving_piston", "dirt"]
    );
}

#[test]
fn a_sticky_piston_pulls_its_block_back() {
    let mut world = powered("setblock 2 1 1 sticky_piston[facing=east]; setblock 3 1 1 dirt");
    world.ticks(5);
    world.game.overworld().use_switch(LEVER);
    world.ticks(5);
    assert_eq!(world.fired(), [(1, PistonExtension), (6, PistonRetraction)]);
    assert_eq!([3, 4].map(|x| world.name([x, 1, 1])), ["dirt", "air"]);
}

#[test]
fn a_piston_pushes_twelve_blocks_but_not_thirteen() {
    for (last, extended) in [(14, "true"), (15, "false")] {
        let mut world =
            powered(&format!("setblock 2 1 1 piston[facing=east]; fill 3 1 1 {last} 1 1 dirt"));
        world.ticks(3);
        assert_eq!(world.get([2, 1, 1], "extended"), extended);
    }
}

#[test]
fn a_piston_takes_power_from_above_but_only_once_it_is_updated() {
    let mut world =
        World::after("setblock 2 1 1 piston[facing=east]; setblock 2 3 1 redstone_block");
    world.ticks(3);
    world.build("setblock 1 1 1 stone");
    world.ticks(3);
    assert_eq!(world.fired(), [(4, PistonExtension)]);
}

#[test]
fn a_lever_drops_when_its_block_is_pushed_away() {
    let mut world = powered(
        "setblock 2 1 1 piston[facing=east]; setblock 3 1 1 dirt; setblock 3 2 1 lever[face=floor]",
    );
    world.ticks(1);
    assert_eq!(world.dropped(), [Debris::Block("minecraft:lever")]);
}

fn hopper_into_chest() -> World {
    World::after(&format!("setblock 3 1 1 chest; setblock 2 1 1 hopper[facing=east]{STONES}"))
}

#[test]
fn a_hopper_moves_an_item_every_eight_ticks() {
    let mut world = hopper_into_chest();
    world.ticks(17);
    assert_eq!(world.data("3 1 1 Items[0].count"), "3");
}

#[test]
fn a_powered_hopper_moves_nothing() {
    let mut world = hopper_into_chest();
    world.build("setblock 1 1 1 redstone_block");
    world.ticks(17);
    assert_eq!(world.data("3 1 1 Items"), "[]");
}

#[test]
fn a_comparator_reads_a_container() {
    let mut world = hopper_into_chest();
    world.build("setblock 4 1 1 comparator[facing=west]; setblock 5 1 1 redstone_wire");
    world.ticks(3);
    assert_eq!(world.get([5, 1, 1], "power"), "1");
}

#[test]
fn hoppers_stop_300_ticks_into_an_empty_dimension_until_a_chunk_is_forced() {
    let mut world = hopper_into_chest();
    world.ticks(400);
    assert_eq!(world.data("3 1 1 Items[0].count"), "38");
    world.build("forceload add 100 100");
    world.ticks(8);
    assert_eq!(world.data("3 1 1 Items[0].count"), "39");
}

#[test]
fn a_frozen_game_runs_only_the_ticks_that_it_is_stepped() {
    let mut world = World::new();
    assert_eq!(world.run("tick step 3"), "Unable to step the game - the game must be frozen first");
    world.run("tick freeze");
    assert_eq!(world.run("tick step 3"), "Stepping 3 tick(s)");
    world.ticks(10);
    assert_eq!(world.run("time query gametime"), "The time is 3");
}

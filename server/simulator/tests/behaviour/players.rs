//! Players, their lists and their files.

use serde_json::Value;

use crate::World;

fn with_alex() -> World {
    let mut world = World::new();
    world.game.join("Alex", [1.5, 1.0, 2.5]);
    world
}

#[test]
fn a_visit_is_logged() {
    let mut world = with_alex();
    world.game.chat("Alex", "hi");
    world.game.leave("Alex");
    let log = world.read("logs/latest.log");
    let lines: Vec<_> =
        log.lines().rev().take(4).map(|it| it.split_once("/INFO]: ").unwrap().1).collect();
    assert_eq!(
        lines,
        [
            "Alex left the game",
            "Alex lost connection: Disconnected",
            "<Alex> hi",
            "Alex joined the game"
        ]
    );
}

#[test]
fn changes_are_echoed_to_the_log_but_queries_are_not() {
    let mut world = World::after("setblock 1 1 1 dirt");
    world.run("execute if block 1 1 1 dirt");
    assert!(world.read("logs/latest.log").ends_with("[Rcon: Changed the block at 1, 1, 1]\n"));
}

#[test]
fn a_ban_disconnects_the_player_and_is_listed_with_their_uuid() {
    let mut world = with_alex();
    let uuid = world.game.players()[0].uuid.to_string();
    assert_eq!(world.run("ban alex grief"), "Banned Alex: grief");
    let bans: Value = serde_json::from_str(&world.read("banned-players.json")).unwrap();
    assert_eq!([&bans[0]["uuid"], &bans[0]["reason"]], [&uuid, "grief"]);
    assert_eq!(world.run("list"), "There are 0 of a max of 20 players online: ");
}

#[test]
fn a_list_refuses_a_change_that_changes_nothing() {
    let mut world = World::new();
    for (command, reply) in [
        ("op Bo", "Made Bo a server operator"),
        ("op Bo", "Nothing changed. The player already is an operator"),
        ("whitelist remove Bo", "Player is not whitelisted"),
        ("pardon Bo", "Nothing changed. The player isn't banned"),
        ("pardon-ip 203.0.113.7", "Nothing changed. That IP isn't banned"),
        ("ban-ip Bo", "Invalid IP address or unknown player"),
    ] {
        assert_eq!(world.run(command), reply);
    }
}

#[test]
fn a_player_comes_back_with_what_they_were_given() {
    let mut world = with_alex();
    assert_eq!(world.run("give Alex diamond 70"), "Gave 70 [Diamond] to Alex");
    world.game.leave("Alex");
    world.game.join("Alex", [0.0; 3]);
    assert_eq!(world.run("clear Alex diamond 0"), "Found 70 matching item(s) on player Alex");
    assert_eq!(world.run("clear Alex"), "Removed 70 item(s) from player Alex");
    assert_eq!(world.run("clear Alex"), "No items were found on player Alex");
}

#[test]
fn a_teleport_goes_to_the_middle_of_a_block_in_the_commands_dimension() {
    let mut world = with_alex();
    assert_eq!(
        world.run("execute in the_end run tp Alex 1 64 2.25"),
        "Teleported Alex to 1.500000, 64.000000, 2.250000"
    );
    assert!(world.run("data get entity Alex Dimension").ends_with(r#""minecraft:the_end""#));
}

#[test]
fn the_same_game_mode_gets_no_reply() {
    let mut world = with_alex();
    assert_eq!(world.run("gamemode creative Alex"), "Set Alex's game mode to Creative Mode");
    assert_eq!(world.run("gamemode creative Alex"), "");
}

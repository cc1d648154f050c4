//! Commands that do not parse.

use crate::World;

#[test]
fn an_error_shows_ten_characters_before_its_place() {
    let mut world = World::new();
    for (command, reply) in [
        ("foo", "Unknown or incomplete command, see below for errorfoo"),
        ("setblock 1 1 1", "Unknown or incomplete command, see below for error...lock 1 1 1"),
        ("tick foo", "Incorrect argument for commandtick foo"),
        ("setblock 1 1 1 stone strict", "Incorrect argument for command...1 1 stone strict"),
        ("setblock 1 1.5 1 stone", "Invalid integer '1.5'...etblock 1 1.5 1 stone"),
        ("setblock 1 1 1 foo", "Unknown block type 'minecraft:foo'...ock 1 1 1 foo"),
        (
            "setblock 1 1 1 dirt[a=b]",
            "Block minecraft:dirt does not have property 'a'... 1 1 dirt[a=b]",
        ),
        (
            "setblock 1 1 1 snow[layers=9]",
            "Block minecraft:snow does not accept '9' for layers property...ow[layers=9]",
        ),
    ] {
        assert_eq!(world.run(command), format!("{reply}<--[HERE]"));
    }
}

#[test]
fn an_error_anywhere_in_a_chain_is_reported() {
    let reply = World::new().run("execute if block 1 1 1 dirt if block 1 1 1 foo");
    assert!(reply.starts_with("Unknown block type"), "{reply}");
}

#[test]
fn a_registered_block_has_its_properties_and_defaults() {
    let mut world = World::new();
    world.game.register_block("tin:pipe", &[("axis", &["y", "x"]), ("full", &["false", "true"])]);
    world.build("setblock 1 1 1 tin:pipe[full=true]");
    assert_eq!(world.game.overworld().block([1, 1, 1]).to_string(), "tin:pipe[axis=y,full=true]");
}

#[test]
fn no_prefix_of_a_command_panics() {
    let mut world = World::new();
    for command in [
        r#"execute positioned 1.5 ~ 2 if entity @e[type=!pig,distance=..3,dx=1] run say é"#,
        r#"fill 1 1 1 ~2 2 2 chest[facing="east"]{a:[I;1],"é":['\'',1e3d]} replace #logs"#,
        r#"data modify block 1 1 1 Items[{a:1}]."é"[0] insert -1 from storage a:b c"#,
        "execute if blocks 1 1 1 2 2 2 -2147483648 2147483647 3 all",
        "forceload add -2147483648 0 2147483647 99999999999",
    ] {
        let prefixes = command.char_indices().map(|(end, _)| &command[..end]);
        let errors = prefixes.chain([command]).filter(|it| world.run(it).ends_with("<--[HERE]"));
        assert!(errors.count() > 10);
    }
}

//! The commands, flags and variables in the released help texts.

use std::collections::BTreeSet;

use super::released_text;
use crate::support::assert_contains;
use crate::support::panel::{Launch, after};

/// The subcommands, flags, variables and possible values that a help text lists.
fn names(help: &str) -> BTreeSet<&str> {
    let commands = help.split_once("\nCommands:\n").unwrap_or_default().1.lines();
    let commands = commands
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    // A flag that a description only mentions does not count.
    let flags = help.lines().flat_map(|line| {
        let words = line.split_whitespace().take_while(|word| word.starts_with('-'));
        words.map(|flag| flag.trim_end_matches(','))
    });
    let variables = help
        .split(|c: char| !c.is_ascii_uppercase() && c != '_')
        .filter(|word| word.starts_with("BLOCKDECK_") || word.starts_with("RCON_"));
    let values = help
        .lines()
        .filter_map(|line| after(line, "[possible values: ")?.split(']').next())
        .flat_map(|list| list.split(", "));
    commands.chain(flags).chain(variables).chain(values).filter(|name| !name.is_empty()).collect()
}

#[tokio::test]
async fn every_command_flag_and_variable_is_still_there() {
    let (launch, released) = (Launch::new(), released_text("help.txt"));
    let sections: Vec<_> = released.split("$ blockdeck ").skip(1).collect();
    assert_eq!(sections.len(), 20);
    for section in sections {
        let (arguments, released) = section.split_once('\n').unwrap();
        let today = launch.run(&arguments.split_whitespace().collect::<Vec<_>>()).await;
        assert!(today.succeeded, "blockdeck {arguments}: {}", today.stderr);
        let missing = &names(released) - &names(&today.stdout);
        assert!(missing.is_empty(), "blockdeck {arguments} no longer lists {missing:?}");
    }
}

/// Browser terminals outlive an upgrade, and then run the new binary with the old arguments.
#[tokio::test]
async fn the_hidden_browse_command_is_still_there() {
    let help = Launch::new().run(&["browse", "--help"]).await.stdout;
    assert_contains(&help, "<FOLDER> <TERMINAL>");
    assert!(names(&help).contains("--unconfined"), "{help}");
}

#[test]
fn each_kind_of_name_is_read_from_a_help_text() {
    let help = "Usage: blockdeck\n\nCommands:\n  stop  Unlike --kill\n\nOptions:\n  \
        -o, --output <FILE>  [env: BLOCKDECK_OUT=] [possible values: a, b]\n  RCON_PORT  wins\n";
    let expected = ["stop", "-o", "--output", "BLOCKDECK_OUT", "a", "b", "RCON_PORT"];
    assert_eq!(names(help), expected.into());
}

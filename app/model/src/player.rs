use serde::{Deserialize, Serialize};

use crate::text::checked_string;
use crate::{Error, Result, quoted};

checked_string!(
    /// A name that the game reads as exactly one player: never a selector or a second argument.
    PlayerName,
    check_player_name
);

fn check_player_name(text: &str) -> Result<String> {
    let name = text.trim_matches(' ');
    // These are the characters of an unquoted argument. Bedrock names start with a dot.
    let is_one_word = name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_.+-".contains(&b));
    // The game takes `0-0-0-0-1` for the UUID of any entity.
    let is_uuid = name.split('-').count() == 5;
    if !(1..=16).contains(&name.len()) || !is_one_word || is_uuid {
        return Err(Error::invalid(format!(
            "{} is not a player name. A name has 1 to 16 letters, digits or _ . + - characters; \
             selectors such as @a work only in the console.",
            quoted(text)
        )));
    }
    Ok(name.to_owned())
}

/// A player who is online or on one of the server's lists.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// The name as the server spells it.
    pub name: String,
    /// The dashed UUID, where the server told it.
    pub uuid: Option<String>,
    /// Whether they are in the game now.
    pub online: bool,
    /// Whether they are in `ops.json`.
    pub op: bool,
    /// Whether they are in `whitelist.json`.
    pub whitelisted: bool,
    /// Whether they are in `banned-players.json`.
    pub banned: bool,
}

/// The players that the server knows, online ones first.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PlayerList {
    /// How many are online, by the server's own count.
    pub online: usize,
    /// How many may be.
    pub max: usize,
    /// The players.
    pub players: Vec<Player>,
    /// Each reason why the list may be incomplete.
    pub warnings: Vec<String>,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn java_and_bedrock_names_pass() {
        for name in ["Alex", "a", "_xX_16_chars_Xx_", ".Steve"] {
            assert_eq!(name.parse::<PlayerName>().unwrap().as_str(), name);
        }
    }

    #[test]
    fn selectors_and_second_arguments_do_not() {
        for name in ["", "@a", "Alex Bo", "Alex\n", "\"Alex\"", "0-0-0-0-1", "seventeen_letters"] {
            assert!(name.parse::<PlayerName>().is_err(), "{name:?} passed");
            assert!(serde_json::from_value::<PlayerName>(name.into()).is_err(), "{name:?} passed");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_name_that_passes_is_one_bare_word(text in "[a-c@ \"'\\[\\\\\n\t\u{a0}]{0,4}") {
            if let Ok(name) = text.parse::<PlayerName>() {
                prop_assert!(name.as_str().chars().all(|c| c.is_ascii_lowercase()));
            }
        }
    }
}

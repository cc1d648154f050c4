use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::checked_string;
use crate::{Error, Result, UnixTime, quoted};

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
    // In a URL, dots alone would name a folder.
    let is_dots = name.bytes().all(|byte| byte == b'.');
    if name.len() > 16 || is_dots || !is_one_word || is_uuid {
        return Err(Error::invalid(format!(
            "{} is not a player name. A name has 1 to 16 letters, digits or _ . + - characters; \
             selectors such as @a work only in the console.",
            quoted(text)
        )));
    }
    Ok(name.to_owned())
}

/// A player whom the server knows.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Player {
    /// The name as the server spells it, or the UUID if nothing remembers their name.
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
    /// When the panel last saw them online.
    pub last_seen: Option<UnixTime>,
}

/// The players that the server knows, online ones first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlayerList {
    /// How many are online, by the server's own count.
    pub online: usize,
    /// How many may be.
    pub max: usize,
    /// Why it is unknown who is online, if it is.
    pub problem: Option<Error>,
    /// How many match, listed or not.
    pub total: usize,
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

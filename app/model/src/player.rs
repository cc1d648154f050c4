use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{checked_string, word_enum};
use crate::{Error, Result, UnixTime, quoted};

checked_string!(
    /// A player's name: up to 16 characters, which for a Bedrock player can include spaces.
    PlayerName,
    check_player_name
);

/// The game's limit, in UTF-16 units.
const MAX_NAME_LENGTH: usize = 16;

fn check_player_name(text: &str) -> Result<String> {
    let name = text.trim_matches(' ');
    let is_odd = |it: char| it.is_control() || it == '§' || it.is_whitespace() && it != ' ';
    // Whoever types one of these means a selector, which would silently find nobody.
    let selector = name.split('[').next().and_then(|start| start.strip_prefix('@'));
    let is_selector = selector.is_some_and(|kind| ["a", "e", "n", "p", "r", "s"].contains(&kind));
    // The game takes `0-0-0-0-1` for the UUID of any entity.
    let is_uuid = name.split('-').count() == 5;
    // In a URL, dots alone would name a folder.
    let is_dots = name.bytes().all(|byte| byte == b'.');
    let is_long = name.encode_utf16().count() > MAX_NAME_LENGTH;
    if is_long || is_dots || is_selector || is_uuid || name.contains(is_odd) {
        return Err(Error::invalid(format!(
            "{} is not a player name. A name has 1 to 16 characters, such as Steve; selectors \
             such as @a work only in the console.",
            quoted(text)
        )));
    }
    Ok(name.to_owned())
}

impl PlayerName {
    /// Whether it needs no quotes in any command.
    pub fn is_word(&self) -> bool {
        self.0.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.+-".contains(&byte))
    }

    /// As an argument that takes an online player, as that of `kick` does.
    pub fn as_entity(&self) -> String {
        match self.is_word() {
            true => self.0.clone(),
            false => format!("\"{}\"", self.0.replace('\\', "\\\\").replace('"', "\\\"")),
        }
    }

    /// As an argument that takes anyone, as that of `ban` does. It knows no quotes, and ends at a
    /// space, so some names take a selector.
    pub fn as_profile(&self) -> String {
        match self.can_be_named_offline() {
            true => self.0.clone(),
            false => format!("@a[name={}]", self.as_entity()),
        }
    }

    /// Whether the game's commands can name this player while they are not online.
    pub fn can_be_named_offline(&self) -> bool {
        !self.0.contains(' ') && !self.0.starts_with('@')
    }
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
    /// Whether `banned-players.json` has a ban for them that has not expired.
    pub banned: bool,
    /// When the panel last saw them online, or else when the game last saved them.
    pub last_seen: Option<UnixTime>,
    /// How long they have played, by the game's own statistics.
    pub play_seconds: Option<u64>,
}

impl Player {
    /// Whether anything remembers their name. Without one, no command can name them.
    pub fn has_name(&self) -> bool {
        self.uuid.as_ref() != Some(&self.name)
    }
}

word_enum!(
    /// How to sort a list of players.
    #[derive(Default)]
    PlayerOrder, "an order" {
        /// Those who are online, and then the others, each by name.
        #[default]
        Status = "status",
        /// By name.
        Name = "name",
        /// The most recent first.
        LastSeen = "last_seen",
        /// The longest first.
        PlayTime = "play_time",
    }
);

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
        for name in
            ["Alex", "a", "_xX_16_chars_Xx_", ".Steve", ".Red Fox", "*Bo", "x,y(z)", "@dmin"]
        {
            assert_eq!(name.parse::<PlayerName>().unwrap().as_str(), name);
        }
    }

    #[test]
    fn selectors_and_second_lines_do_not() {
        for name in ["", "@a", "@e[tag=x]", "Alex\n", "0-0-0-0-1", "seventeen_letters"] {
            assert!(name.parse::<PlayerName>().is_err(), "{name:?} passed");
            assert!(serde_json::from_value::<PlayerName>(name.into()).is_err(), "{name:?} passed");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_name_never_ends_its_argument_early(text in "[a-c@ \"'\\[\\\\\n\t\u{a0}]{0,6}") {
            if let Ok(name) = text.parse::<PlayerName>() {
                let argument = name.as_entity();
                let unquoted: String = serde_json::from_str(&argument).unwrap_or(argument);
                prop_assert_eq!(unquoted, name.as_str());
                let profile = name.as_profile();
                prop_assert!(profile.starts_with("@a[name=\"") || !profile.contains([' ', '\n']));
            }
        }
    }
}

//! Reads the game's replies, which are plain text with no status.

mod world;

use model::formatting::plain;
use model::{Outcome, PlayerName, PlayerVerb, ServerAction};
use uuid::Uuid;

pub use self::world::*;

const NO_PLAYER: &str = "No player was found";
const NO_ENTITY: &str = "No entity was found";
const NOTHING_CHANGED: &str = "Nothing changed";

/// How the game's refusals begin, whatever the command.
const REFUSALS: &[&str] = &[
    NO_PLAYER,
    NO_ENTITY,
    "That player does not exist",
    NOTHING_CHANGED,
    "Player is already whitelisted",
    "Player is not whitelisted",
    "Can't give more than",
    "Invalid position for teleport",
    "Invalid IP address",
    "No items were found",
    "Error executing",
    "An unexpected error occurred",
];

/// What the reply to any command means. Only refusals can be told.
pub fn outcome(reply: &str) -> Outcome {
    let reply = plain(reply);
    let is_syntax_error = reply.trim_end().ends_with("<--[HERE]");
    if is_syntax_error || REFUSALS.iter().any(|start| reply.starts_with(start)) {
        Outcome::Refused
    } else {
        Outcome::Answered
    }
}

/// What the reply to a player action means.
pub fn player_outcome(verb: PlayerVerb, reply: &str) -> Outcome {
    let success = match verb {
        PlayerVerb::Kick => "Kicked ",
        PlayerVerb::Ban | PlayerVerb::BanIp => "Banned ",
        PlayerVerb::Message => "You whisper",
        PlayerVerb::Pardon => "Unbanned ",
        PlayerVerb::Op | PlayerVerb::Deop => "Made ",
        PlayerVerb::Whitelist => "Added ",
        PlayerVerb::Unwhitelist | PlayerVerb::Clear => "Removed ",
        PlayerVerb::GameMode => "Set ",
        PlayerVerb::Teleport => "Teleported ",
        PlayerVerb::Give => "Gave ",
    };
    outcome_given(success, reply)
}

/// Whether a reply says that no such player is online.
pub fn is_offline(reply: &str) -> bool {
    plain(reply).starts_with(NO_PLAYER)
}

/// Whether a command was only refused because it found nobody to act on, or nothing to change.
pub fn had_nothing_to_do(reply: &str) -> bool {
    let reply = plain(reply);
    [NO_PLAYER, NO_ENTITY, NOTHING_CHANGED].iter().any(|start| reply.starts_with(start))
}

/// Whether the reply to an `execute if` says yes.
pub fn passed(reply: &str) -> bool {
    plain(reply).starts_with("Test passed")
}

/// How many the reply to an `execute if entity` found.
pub fn count(reply: &str) -> Option<usize> {
    match plain(reply).trim_end() {
        "Test failed" => Some(0),
        found => found.strip_prefix("Test passed")?.rsplit(' ').next()?.parse().ok(),
    }
}

/// Whether a reply says that things already were as asked.
pub fn changed_nothing(reply: &str) -> bool {
    plain(reply).starts_with(NOTHING_CHANGED)
}

/// The player whom a reply says has just been banned or pardoned.
pub fn banned_or_pardoned(reply: &str) -> Option<&str> {
    let rest = reply.strip_prefix("Banned ").or_else(|| reply.strip_prefix("Unbanned "))?;
    rest.trim_end().split(':').next()
}

/// What a reply means, for a command whose success starts with `success`.
pub fn outcome_given(success: &str, reply: &str) -> Outcome {
    if plain(reply).starts_with(success) { Outcome::Done } else { outcome(reply) }
}

/// What the reply to a quick action means.
pub fn server_outcome(action: &ServerAction, reply: &str) -> Outcome {
    let is_done = match action {
        ServerAction::Save => is_saved(reply),
        ServerAction::Time(_) | ServerAction::Weather(_) => plain(reply).starts_with("Set "),
        ServerAction::Difficulty(_) => plain(reply).starts_with("The difficulty has been set"),
        ServerAction::Broadcast(_) => reply.is_empty(),
    };
    if is_done { Outcome::Done } else { outcome(reply) }
}

/// Whether the reply to a flush says that the world is on disk.
pub fn is_saved(reply: &str) -> bool {
    reply.contains("Saved the game")
}

/// Whether the reply to `help` says that there is no such command.
pub fn has_no_help(reply: &str) -> bool {
    plain(reply).starts_with("Unknown command or insufficient permissions")
}

/// The tick in the reply to `time query gametime`.
pub fn game_time(reply: &str) -> Option<u64> {
    let reply = plain(reply);
    let rest = ["The time is ", "The game time is "].iter().find_map(|s| reply.strip_prefix(s))?;
    rest.split_whitespace().next()?.parse().ok()
}

/// The mean milliseconds per tick in the reply to `tick query`.
pub fn tick_time(reply: &str) -> Option<f64> {
    let reply = plain(reply);
    let (number, _) = reply.split_once("Average time per tick: ")?.1.split_once("ms")?;
    // The decimal mark is that of the JVM's locale.
    number.replace(',', ".").parse().ok().filter(|ms: &f64| ms.is_finite())
}

/// The reply to `list uuids`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OnlinePlayers {
    /// How many are online. Paper cuts long replies, so this can exceed the players named.
    pub count: usize,
    /// How many may be.
    pub max: usize,
    /// The name of each player who is named in full, with their UUID where that was given.
    pub players: Vec<(String, Option<String>)>,
}

impl OnlinePlayers {
    /// Whether everyone who is online is named.
    pub fn is_whole(&self) -> bool {
        self.players.len() >= self.count
    }

    /// Whether the player with this name is among those named.
    pub fn has(&self, name: &str) -> bool {
        self.players.iter().any(|(online, _)| online.eq_ignore_ascii_case(name))
    }

    /// The further names in the reply to a plain `list`. These are display names, so one that is
    /// not a plain word may be a team's prefix with a name.
    pub fn unnamed_in(&self, reply: &str) -> Vec<PlayerName> {
        let reply = plain(reply);
        let names = reply.split_once(" players online: ").map_or("", |(_, names)| names.trim_end());
        let whole = names.split(", ").filter(|name| !name.ends_with("...") && !self.has(name));
        whole.filter_map(|name| name.parse().ok()).collect()
    }

    /// Reads the reply, or gives `None` if it has another shape.
    pub fn parse(reply: &str) -> Option<Self> {
        let reply = plain(reply);
        let (count, rest) = reply.strip_prefix("There are ")?.split_once(" of a max of ")?;
        let (max, entries) = rest.split_once(" players online:")?;
        // A name can hold commas, brackets and spaces, but is too short to imitate a UUID.
        let (mut players, mut start) = (Vec::new(), 0);
        for (at, _) in entries.match_indices(" (") {
            let uuid = entries[at + 2..].split_once(')').map(|(uuid, _)| uuid);
            if let Some(uuid) = uuid.filter(|it| Uuid::try_parse(it).is_ok()) {
                let name = entries.get(start..at).unwrap_or_default();
                let name = name.strip_prefix(',').unwrap_or(name).trim_start();
                players.push((name.to_owned(), Some(uuid.to_owned())));
                start = at + uuid.len() + 3;
            }
        }
        Some(Self { count: count.parse().ok()?, max: max.parse().ok()?, players })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const UUID: &str = "1fe4561d-90c3-4590-a846-b82bd11d0383";

    #[test]
    fn an_empty_server_lists_nobody() {
        let list = OnlinePlayers::parse("There are 0 of a max of 20 players online: ").unwrap();
        assert_eq!(list, OnlinePlayers { count: 0, max: 20, players: vec![] });
    }

    #[test]
    fn a_reply_cut_by_paper_keeps_its_count_and_its_whole_entries() {
        let reply = format!("There are 9 of a max of 20 players online: Alex ({UUID}), Bo (...");
        let list = OnlinePlayers::parse(&reply).unwrap();
        assert_eq!((list.count, list.players), (9, vec![("Alex".into(), Some(UUID.into()))]));
    }

    #[test]
    fn a_reason_that_imitates_an_error_is_still_a_success() {
        assert_eq!(player_outcome(PlayerVerb::Ban, "Banned Bo: x<--[HERE]"), Outcome::Done);
        assert_eq!(player_outcome(PlayerVerb::Give, "No player was found"), Outcome::Refused);
        assert_eq!(player_outcome(PlayerVerb::GameMode, ""), Outcome::Answered);
    }

    #[test]
    fn the_game_time_is_read_in_both_wordings() {
        assert_eq!(game_time("The time is 1234"), Some(1234));
        assert_eq!(game_time("The game time is 99 tick(s)"), Some(99));
        assert_eq!(game_time("Unknown command 5"), None);
    }

    #[test]
    fn the_tick_time_is_read_with_either_decimal_mark() {
        let reply = "The game is frozenTarget tick rate: 20,0 per second.\nAverage time per tick: 1,5ms (Target: 50,0ms)";
        assert_eq!(
            [reply, &reply.replace(',', "."), "Unknown"].map(tick_time),
            [Some(1.5), Some(1.5), None]
        );
    }

    #[test]
    fn a_count_is_read_in_every_wording() {
        let replies =
            ["Test failed", "Test passed, count: 3", "Test passed. Count: 4\n", "Unknown 5"];
        assert_eq!(replies.map(count), [Some(0), Some(3), Some(4), None]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_names_that_the_game_allows_are_read_back(
            names in prop::collection::vec("[!-~]([ -~]{0,14}[!-~])?", 0..6)
        ) {
            let entries: Vec<_> = names.iter().map(|name| format!("{name} ({UUID})")).collect();
            let reply = format!("There are 1 of a max of 2 players online: {}", entries.join(", "));
            let players = OnlinePlayers::parse(&reply).unwrap().players;
            prop_assert_eq!(players.into_iter().map(|(name, _)| name).collect::<Vec<_>>(), names);
        }
    }
}

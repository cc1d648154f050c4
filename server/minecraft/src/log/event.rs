//! Tells joins, deaths and errors from the rest of the log.

use model::formatting::plain;
use model::{LineKind, LogEventKind};

/// How each of the game's death messages goes on after the name.
const DEATHS: [&str; 18] = [
    "was ",
    "died",
    "drowned",
    "fell ",
    "blew up",
    "burned to death",
    "went up in flames",
    "went off with a bang",
    "walked into ",
    "tried to swim in lava",
    "hit the ground too hard",
    "starved to death",
    "suffocated in a wall",
    "withered away",
    "froze to death",
    "experienced kinetic energy",
    "discovered the floor was lava",
    "left the confines of this world",
];

/// What an entry is, and about whom. Chat starts with a bracket, so it cannot pass for a player's
/// event as long as `is_player` knows the real names.
pub fn event_in(
    kind: LineKind,
    text: &str,
    is_player: impl Fn(&str) -> bool,
) -> Option<LogEventKind> {
    if kind != LineKind::Info {
        return (kind == LineKind::Error).then_some(LogEventKind::Error);
    }
    let text = plain(text);
    // A Bedrock name can have spaces.
    let ends = text.match_indices(' ').take(4).map(|(at, _)| at);
    ends.filter(|&end| is_player(&text[..end])).find_map(|end| match &text[end + 1..] {
        "joined the game" => Some(LogEventKind::Join),
        "left the game" => Some(LogEventKind::Leave),
        rest if rest.starts_with("(formerly known as ") => Some(LogEventKind::Join),
        rest if rest.starts_with("was kicked") => None,
        rest => DEATHS.iter().any(|start| rest.starts_with(start)).then_some(LogEventKind::Death),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_known_players_own_events_count() {
        let event =
            |text| event_in(LineKind::Info, text, |name| ["Alex", ".Red Fox"].contains(&name));
        assert_eq!(event(".Red Fox was slain by Zombie"), Some(LogEventKind::Death));
        assert_eq!(event("§eAlex joined the game"), Some(LogEventKind::Join));
        assert_eq!(
            ["<Bo> Alex died", "Villager died", "Alex has made the advancement"].map(event),
            [None; 3]
        );
    }
}

//! Who has joined the game.

use std::collections::HashMap;

use model::{Alert, AlertKind, AlertState, UnixTime, counted, shortened};

use super::Drafts;

/// A player who was online this recently has only reconnected.
const REJOIN_SECONDS: i64 = 10 * 60;

/// Joins are told at most this often, all in one message.
const JOIN_INTERVAL_SECONDS: i64 = 60;

/// Notices who has joined.
#[derive(Default)]
pub struct Joins {
    /// `None` before the first list, whose players have not just joined.
    last_seen: Option<HashMap<String, UnixTime>>,
    untold: Vec<String>,
    told_at: UnixTime,
}

impl Joins {
    /// Takes in who is online, and gives the names to tell of now.
    pub fn note(&mut self, online: impl Iterator<Item = String>, now: UnixTime) -> Vec<String> {
        let is_first = self.last_seen.is_none();
        let last_seen = self.last_seen.get_or_insert_default();
        for name in online {
            if last_seen.insert(name.clone(), now).is_none() && !is_first {
                self.untold.push(name);
            }
        }
        last_seen.retain(|_, seen| now.0 - seen.0 < REJOIN_SECONDS);
        if self.untold.is_empty() || now.0 - self.told_at.0 < JOIN_INTERVAL_SECONDS {
            return Vec::new();
        }
        self.told_at = now;
        std::mem::take(&mut self.untold)
    }
}

pub(super) fn news(drafts: &Drafts, names: &[String], online: usize) -> Option<Alert> {
    let title = match names {
        [] => return None,
        [only] => format!("{} has joined", shortened(only, 40)),
        _ => format!("{} have joined", counted(names.len(), "player")),
    };
    let text = format!("New: {}. Online now: {online}.", shortened(&names.join(", "), 500));
    Some(Alert {
        state: AlertState::Info,
        ..drafts.alert(AlertKind::Join, title, text, "/players")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_are_told_together_and_a_reconnection_is_not() {
        let mut joins = Joins::default();
        let rounds =
            [(1000, "Al"), (1002, "Al Bo"), (1004, "Al Cy"), (1006, "Al Bo Di"), (1062, "Al")];
        let told = rounds.map(|(now, online)| {
            joins.note(online.split(' ').map(String::from), UnixTime(now)).join(" ")
        });
        assert_eq!(told, ["", "Bo", "", "", "Cy Di"]);
    }
}

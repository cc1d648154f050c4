//! Turns what the panel sees, again and again, into one message when trouble begins and one when it ends.

use std::collections::{BTreeMap, BTreeSet};

use model::{Alert, AlertKind, AlertState, DestinationId, UnixTime, length_of_time};
use serde::{Deserialize, Serialize};

/// Trouble that comes back within this time is taken to be coming and going.
const RELAPSE_SECONDS: i64 = 30 * 60;

/// Such trouble has to stay away this long before it counts as ended.
const RELAPSE_CALM_SECONDS: i64 = 10 * 60;

/// What is seen of one subject, such as the game or a schedule.
pub enum Sight {
    /// It is in trouble. That counts once it has lasted so many seconds.
    Bad { alert: Alert, after: i64 },
    /// It is well. `title` says so, once that has lasted so many seconds.
    Good { title: String, after: i64 },
    /// Nothing can be told of it right now.
    Unclear,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Incident {
    pub alert: Alert,
    /// Who has been told of it, and so is told of its end.
    pub told: BTreeSet<DestinationId>,
    began: UnixTime,
    is_relapse: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Incidents {
    /// By their subjects.
    pub open: BTreeMap<String, Incident>,
    recently_ended: BTreeMap<String, UnixTime>,
    /// Since when a subject has looked otherwise than `open` has it.
    #[serde(skip)]
    changing_since: BTreeMap<String, UnixTime>,
}

impl Incidents {
    /// Takes in one look at `subject`. If that ends an incident, gives its last message and who gets that.
    pub fn observe(
        &mut self,
        subject: &str,
        sight: Sight,
        now: UnixTime,
    ) -> Option<(Alert, BTreeSet<DestinationId>)> {
        self.recently_ended.retain(|_, ended| now.0 - ended.0 < RELAPSE_SECONDS);
        let since = self.changing_since.remove(subject).unwrap_or(now).min(now);
        let needed = match (&sight, self.open.get(subject)) {
            (Sight::Bad { after, .. }, None) => *after,
            (Sight::Good { .. }, Some(open)) if open.is_relapse => RELAPSE_CALM_SECONDS,
            (Sight::Good { after, .. }, Some(_)) => *after,
            _ => return None,
        };
        if now.0 - since.0 < needed {
            self.changing_since.insert(subject.to_owned(), since);
            return None;
        }
        match sight {
            Sight::Bad { alert, .. } => {
                // An admin ends each wait for approval, so those cannot come and go by themselves.
                let is_relapse =
                    self.recently_ended.contains_key(subject) && alert.kind != AlertKind::Approval;
                let incident = Incident { alert, told: BTreeSet::new(), began: since, is_relapse };
                self.open.insert(subject.to_owned(), incident);
                None
            }
            Sight::Good { title, .. } => {
                let Incident { alert, told, began, .. } = self.open.remove(subject)?;
                self.recently_ended.insert(subject.to_owned(), now);
                let length = length_of_time((since.0 - began.0).max(0).unsigned_abs());
                let text = format!("This ends the alert \"{}\", after {length}.", alert.title);
                let id = format!("{}-resolved", alert.id);
                Some((
                    Alert { id, state: AlertState::Resolved, at: now, title, text, ..alert },
                    told,
                ))
            }
            Sight::Unclear => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::alerts::example_alert;

    /// Looks once a second, for each stretch in turn, and gives the seconds at which incidents begin and end.
    fn changes(stretches: impl IntoIterator<Item = (bool, i64)>) -> Vec<i64> {
        let mut incidents = Incidents::default();
        let looks =
            stretches.into_iter().flat_map(|(is_bad, seconds)| (0..seconds).map(move |_| is_bad));
        let mut changes = |&(second, is_bad): &(i64, bool)| {
            let sight = match is_bad {
                true => Sight::Bad { alert: example_alert("down"), after: 20 },
                false => Sight::Good { title: "back".into(), after: 10 },
            };
            let before = incidents.open.len();
            incidents.observe("game", sight, UnixTime(second));
            incidents.open.len() != before
        };
        (0..).zip(looks).filter(&mut changes).map(|(second, _)| second).collect()
    }

    #[test]
    fn trouble_that_passes_quickly_is_no_incident() {
        assert_eq!(changes([(true, 15), (false, 1), (true, 15), (false, 60)]), [0; 0]);
    }

    #[test]
    fn a_short_recovery_does_not_end_an_incident() {
        assert_eq!(changes([(true, 100), (false, 5), (true, 95), (false, 60)]), [20, 210]);
    }

    #[test]
    fn a_night_of_crashes_every_few_minutes_is_two_incidents() {
        let night = [(true, 60), (false, 180)].repeat(100);
        assert_eq!(
            changes(night.into_iter().chain([(false, 3600)])),
            [20, 70, 260, 99 * 240 + 660]
        );
    }
}

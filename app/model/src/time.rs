use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Whole seconds since 1970.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct UnixTime(pub i64);

impl UnixTime {
    /// Says how long before `now` this was, such as `3 minutes ago`.
    pub fn ago(self, now: Self) -> String {
        let seconds = now.0.saturating_sub(self.0);
        let (count, unit) = match seconds {
            ..2 => return "just now".to_owned(),
            2..120 => (seconds, "seconds"),
            120..7200 => (seconds / 60, "minutes"),
            7200..172_800 => (seconds / 3600, "hours"),
            _ => (seconds / 86_400, "days"),
        };
        format!("{count} {unit} ago")
    }
}

/// A length of time in its two largest units, such as `1 day` or `2 hours 5 minutes`.
pub fn length_of_time(seconds: u64) -> String {
    const UNITS: [(u64, u64, &str); 4] =
        [(86_400, u64::MAX, "day"), (3600, 24, "hour"), (60, 60, "minute"), (1, 60, "second")];
    let counts = UNITS.iter().map(|&(length, most, unit)| (seconds / length % most, unit));
    let largest = counts.skip_while(|&(count, unit)| count == 0 && unit != "second").take(2);
    let shown = largest.enumerate().filter(|&(place, (count, _))| place == 0 || count > 0);
    shown
        .map(|(_, (count, unit))| crate::counted(count as usize, unit))
        .collect::<Vec<_>>()
        .join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_is_given_in_its_two_largest_units() {
        let lengths = [0, 59, 3660, 86_400, 86_460].map(length_of_time);
        assert_eq!(lengths, ["0 seconds", "59 seconds", "1 hour 1 minute", "1 day", "1 day"]);
    }
}

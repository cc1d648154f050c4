//! The plain choices of when a schedule runs. Each stands for a cron expression.

use std::fmt;
use std::str::FromStr;

use crate::text::word_enum;
use crate::{Error, Result, quoted};

word_enum!(
    /// How often a schedule runs.
    #[expect(missing_docs, reason = "each name says it all")]
    Repeat, "a choice of when" {
        Day = "day",
        QuarterHour = "15 minutes",
        Hour = "hour",
        SixHours = "6 hours",
        Monday = "Monday",
        Tuesday = "Tuesday",
        Wednesday = "Wednesday",
        Thursday = "Thursday",
        Friday = "Friday",
        Saturday = "Saturday",
        Sunday = "Sunday",
        Month = "month",
    }
);

/// A time on a 24-hour clock.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ClockTime {
    hour: u8,
    minute: u8,
}

impl ClockTime {
    fn new(hour: u8, minute: u8) -> Option<Self> {
        (hour < 24 && minute < 60).then_some(Self { hour, minute })
    }
}

impl FromStr for ClockTime {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.trim().split_once(':');
        let time =
            parts.and_then(|(hour, minute)| Self::new(hour.parse().ok()?, minute.parse().ok()?));
        time.ok_or_else(|| {
            Error::invalid(format!("{} is not a time. Write it like 04:30.", quoted(text)))
        })
    }
}

impl fmt::Display for ClockTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.hour, self.minute)
    }
}

impl Repeat {
    /// The cron expression that repeats like this, with one of its runs at `time` if that can be.
    pub fn cron(self, ClockTime { hour, minute }: ClockTime) -> String {
        match self {
            Self::QuarterHour => "*/15 * * * *".to_owned(),
            Self::Hour => format!("{minute} * * * *"),
            Self::SixHours => format!("{minute} {}-23/6 * * *", hour % 6),
            Self::Day => format!("{minute} {hour} * * *"),
            Self::Month => format!("{minute} {hour} 1 * *"),
            weekday => format!("{minute} {hour} * * {}", weekday.as_str()[..3].to_lowercase()),
        }
    }

    /// The choice and the time that give `cron`, if any do.
    pub fn of_cron(cron: &str) -> Option<(Self, ClockTime)> {
        let mut numbers = cron.split([' ', '-']).map(|it| it.parse().unwrap_or(0));
        let (minute, hour) = numbers.next().zip(numbers.next())?;
        let time = ClockTime::new(hour, minute)?;
        Self::ALL.iter().find(|repeat| repeat.cron(time) == cron).map(|&repeat| (repeat, time))
    }

    /// Such as `Every day at 04:30`.
    pub fn describe(self, time: ClockTime) -> String {
        match self {
            Self::QuarterHour => format!("Every {self}"),
            Self::Hour => format!("Every hour at minute {}", time.minute),
            Self::SixHours => format!("Every {self} from {time}"),
            Self::Month => format!("Every month on the 1st at {time}"),
            _ => format!("Every {self} at {time}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_choice_is_found_again_from_its_cron() {
        for &repeat in Repeat::ALL {
            let cron = repeat.cron("16:30".parse().unwrap());
            let (found, time) = Repeat::of_cron(&cron).unwrap();
            assert_eq!((found, found.cron(time)), (repeat, cron));
        }
    }

    #[test]
    fn any_other_cron_is_no_choice() {
        assert_eq!(Repeat::of_cron("30 4 * * mon-fri"), None);
    }
}

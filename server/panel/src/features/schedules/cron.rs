//! Cron expressions, and the moments that they stand for in a time zone.

use std::ops::RangeInclusive;

use jiff::civil::{Date, DateTime};
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{Timestamp, ToSpan};
use model::{Error, Result, UnixTime, quoted};

const MAX_CRON_BYTES: usize = 300;

/// The 29th of February can be eight years away.
const MAX_DAYS_AHEAD: usize = 8 * 366;

const MONTHS: &[&str] =
    &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: &[&str] = &["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

/// The values that one field allows, as bits.
#[derive(Debug, Clone, Copy)]
struct Values(u64);

impl Values {
    /// Reads a list of `*`, values and ranges, each perhaps with a step. `names` begin at the range's start.
    fn parse(field: &str, what: &str, range: RangeInclusive<u8>, names: &[&str]) -> Result<Self> {
        let (first, last) = (*range.start(), *range.end());
        let value = |word: &str| {
            let named =
                (first..).zip(names).find(|&(_, &name)| name == word).map(|(value, _)| value);
            named.or(word.parse().ok()).filter(|value| range.contains(value))
        };
        let bits_of = |item: &str| {
            let (span, step) =
                item.split_once('/').map_or((item, None), |(span, step)| (span, Some(step)));
            let (from, to) = match span.split_once('-') {
                _ if span == "*" => (first, last),
                // Sunday is both 0 and 7, so that a range can end with it.
                Some((from, "sun")) if names == WEEKDAYS && value(from)? > 0 => {
                    (value(from)?, last)
                }
                Some((from, to)) => (value(from)?, value(to)?),
                None => (value(span)?, if step.is_some() { last } else { value(span)? }),
            };
            let step = step.map_or(Some(1), |step| step.parse().ok())?;
            let is_sound = from <= to && (1..=last).contains(&step);
            is_sound
                .then(|| (from..=to).step_by(step.into()).fold(0, |bits, value| bits | 1 << value))
        };
        field.split(',').try_fold(0, |bits, item| Some(bits | bits_of(item)?)).map(Self).ok_or_else(|| {
            Error::invalid(format!(
                "{} is not {what}. Use *, or numbers from {first} to {last} as in 1,3 or 1-5 or */2.",
                quoted(field)
            ))
        })
    }

    fn has(self, value: i8) -> bool {
        self.0 >> value & 1 == 1
    }

    fn iter(self) -> impl Iterator<Item = i8> {
        (0..60).filter(move |&value| self.has(value))
    }
}

/// When a schedule runs.
#[derive(Debug, Clone)]
pub struct Cron {
    minutes: Values,
    hours: Values,
    days: Values,
    months: Values,
    weekdays: Values,
    /// As in every cron, when both kinds of day are restricted, either one is enough.
    takes_either_day: bool,
    zone: TimeZone,
}

impl Cron {
    /// Reads the five fields of `text`, or a word such as `@daily`.
    pub fn parse(text: &str, zone: TimeZone) -> Result<Self> {
        let text = text.trim().to_lowercase();
        let fields = match &*text {
            "@hourly" => "0 * * * *",
            "@daily" | "@midnight" => "0 0 * * *",
            "@weekly" => "0 0 * * 0",
            "@monthly" => "0 0 1 * *",
            "@yearly" | "@annually" => "0 0 1 1 *",
            other if other.len() > MAX_CRON_BYTES => {
                return Err(Error::invalid(format!("Use at most {MAX_CRON_BYTES} characters.")));
            }
            other => other,
        };
        let [minutes, hours, days, months, weekdays] =
            fields.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err(Error::invalid(
                "Give five fields: minute, hour, day of the month, month and day of the week. For \
                 example, 30 4 * * * is every day at 04:30.",
            ));
        };
        Ok(Self {
            minutes: Values::parse(minutes, "a minute", 0..=59, &[])?,
            hours: Values::parse(hours, "an hour", 0..=23, &[])?,
            days: Values::parse(days, "a day of the month", 1..=31, &[])?,
            months: Values::parse(months, "a month", 1..=12, MONTHS)?,
            weekdays: Values::parse(weekdays, "a day of the week", 0..=7, WEEKDAYS)?,
            takes_either_day: !days.starts_with('*') && !weekdays.starts_with('*'),
            zone,
        })
    }

    /// The runs after `time`, in order.
    pub fn runs_after(&self, time: UnixTime) -> impl Iterator<Item = UnixTime> {
        std::iter::successors(self.next_after(time), |&run| self.next_after(run))
    }

    /// The first run after `time`, unless no day fits.
    pub fn next_after(&self, time: UnixTime) -> Option<UnixTime> {
        let start = self.zone.to_datetime(Timestamp::from_second(time.0).ok()?);
        let days = start.date().series(1.day()).take(MAX_DAYS_AHEAD).filter(|&day| self.fits(day));
        let hours = days.flat_map(|day| self.hours.iter().map(move |hour| (day, hour)));
        hours
            .flat_map(|(day, hour)| {
                self.minutes.iter().map(move |minute| day.at(hour, minute, 0, 0))
            })
            .filter(|&local| local > start)
            .filter_map(|local| self.moment_of(local))
            .find(|&moment| moment > time)
    }

    fn fits(&self, day: Date) -> bool {
        let weekday = day.weekday();
        let is_weekday = self.weekdays.has(weekday.to_sunday_zero_offset())
            || self.weekdays.has(weekday.to_monday_one_offset());
        let is_day = self.days.has(day.day());
        self.months.has(day.month())
            && if self.takes_either_day { is_day || is_weekday } else { is_day && is_weekday }
    }

    /// A time that the clocks repeat counts the first time. One that they skip is when they skip it.
    fn moment_of(&self, local: DateTime) -> Option<UnixTime> {
        let mut moments =
            local.series(1.minute()).map(|local| self.zone.to_ambiguous_timestamp(local));
        let moment = moments.find(|it| !matches!(it.offset(), AmbiguousOffset::Gap { .. }))?;
        Some(UnixTime(moment.earlier().ok()?.as_second()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn madrid() -> TimeZone {
        TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap()
    }

    /// The next three runs after a moment, in Madrid's time.
    fn runs(cron: &str, after: &str) -> String {
        let after = UnixTime(after.parse::<Timestamp>().unwrap().as_second());
        let show = |run: UnixTime| {
            let local = Timestamp::from_second(run.0).unwrap().to_zoned_datetime(madrid());
            local.strftime("%m-%d %H:%M %Z").to_string()
        };
        Cron::parse(cron, madrid())
            .unwrap()
            .runs_after(after)
            .take(3)
            .map(show)
            .collect::<Vec<_>>()
            .join(", ")
    }

    #[test]
    fn lists_ranges_steps_and_names_are_read() {
        for (cron, expected) in [
            ("*/20 9-10 * * *", "01-01 09:00 CET, 01-01 09:20 CET, 01-01 09:40 CET"),
            (" 5  4,16 * FEB * \r\n", "02-01 04:05 CET, 02-01 16:05 CET, 02-02 04:05 CET"),
            ("0 4-23/6 * * *", "01-01 04:00 CET, 01-01 10:00 CET, 01-01 16:00 CET"),
            ("0 0 * * sat-sun", "01-02 00:00 CET, 01-03 00:00 CET, 01-09 00:00 CET"),
            ("0 0 * * 7", "01-03 00:00 CET, 01-10 00:00 CET, 01-17 00:00 CET"),
            ("0 0 5 * mon", "01-04 00:00 CET, 01-05 00:00 CET, 01-11 00:00 CET"),
            ("@monthly", "02-01 00:00 CET, 03-01 00:00 CET, 04-01 00:00 CEST"),
            ("0 0 30 2 *", ""),
        ] {
            assert_eq!(runs(cron, "2027-01-01T00:00Z"), expected, "{cron}");
        }
    }

    #[test]
    fn a_time_that_the_clocks_skip_runs_when_they_skip_it() {
        assert_eq!(
            runs("30 2 * * *", "2027-03-27T00:00Z"),
            "03-27 02:30 CET, 03-28 03:00 CEST, 03-29 02:30 CEST"
        );
        assert_eq!(
            runs("0,30 * * * *", "2027-03-28T00:00Z"),
            "03-28 01:30 CET, 03-28 03:00 CEST, 03-28 03:30 CEST"
        );
    }

    #[test]
    fn a_time_that_the_clocks_repeat_runs_once() {
        assert_eq!(
            runs("30 2 * * *", "2027-10-30T00:00Z"),
            "10-30 02:30 CEST, 10-31 02:30 CEST, 11-01 02:30 CET"
        );
        assert!(runs("30 2 * * *", "2027-10-31T01:10Z").starts_with("11-01"));
    }

    #[test]
    fn a_mistake_is_named_with_its_field() {
        for (cron, named) in [
            ("0 0 4 * * *", "five fields"),
            ("60 * * * *", "not a minute"),
            ("*/90 * * * *", "not a minute"),
            ("0 5-1 * * *", "not an hour"),
            ("0 0 0 * *", "not a day of the month"),
            ("0 0 * * */0", "not a day of the week"),
        ] {
            let error = Cron::parse(cron, TimeZone::UTC).unwrap_err();
            assert!(error.message.contains(named), "{cron}: {error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn any_text_is_refused_or_gives_runs_in_order(
            text in "((\\*|[0-9]|[0-9]-[0-9]{1,2}|sun|é)(/[0-9])? ){4}(\\*|[0-9,]{1,3}|[a-z]{3})",
            now in 0..4_000_000_000_i64,
        ) {
            if let Ok(cron) = Cron::parse(&text, madrid()) {
                let runs = [UnixTime(now)].into_iter().chain(cron.runs_after(UnixTime(now)).take(5));
                prop_assert!(runs.is_sorted_by(|a, b| a < b));
            }
        }

        #[test]
        fn a_nightly_time_comes_once_on_each_day_of_a_year(hour in 0..5, minute in 0..60) {
            let cron = Cron::parse(&format!("{minute} {hour} * * *"), madrid()).unwrap();
            let new_year = madrid().to_timestamp(jiff::civil::date(2026, 12, 31).at(23, 0, 0, 0)).unwrap();
            for (day, run) in (1..=365).zip(cron.runs_after(UnixTime(new_year.as_second()))) {
                prop_assert_eq!(madrid().to_datetime(Timestamp::from_second(run.0).unwrap()).day_of_year(), day);
            }
        }
    }
}

//! Times in the user's zone.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use model::{Error, Result, UnixTime, quoted};

/// The zone that the browser has named, or else the panel's own.
pub fn zone(named: Option<&str>) -> TimeZone {
    named.and_then(|name| TimeZone::get(name).ok()).unwrap_or_else(panel::time_zone)
}

/// Reads a date, with or without a time of day. An empty text is no time at all.
pub fn read(text: &str, zone: &TimeZone) -> Result<Option<UnixTime>> {
    if text.trim().is_empty() {
        return Ok(None);
    }
    let local =
        text.trim().parse::<DateTime>().and_then(|time| time.to_zoned_datetime(zone.clone()));
    let unreadable = |_| {
        Error::invalid(format!("{} is not a time. Write it like 2026-03-31 18:00.", quoted(text)))
    };
    Ok(Some(UnixTime(local.map_err(unreadable)?.timestamp().as_second())))
}

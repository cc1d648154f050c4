//! Times as the panel's own clock shows them, which is also how the game's log has them.

use jiff::Timestamp;
use jiff::civil::DateTime;
use model::{Error, Result, UnixTime, quoted};

pub fn show(time: UnixTime) -> String {
    let local =
        Timestamp::from_second(time.0).unwrap_or_default().to_zoned_datetime(panel::time_zone());
    local.strftime("%Y-%m-%d %H:%M:%S").to_string()
}

/// Reads a date, with or without a time of day. An empty text is no time at all.
pub fn read(text: &str) -> Result<Option<UnixTime>> {
    if text.trim().is_empty() {
        return Ok(None);
    }
    let local =
        text.trim().parse::<DateTime>().and_then(|time| time.to_zoned_datetime(panel::time_zone()));
    let unreadable = |_| {
        Error::invalid(format!("{} is not a time. Write it like 2026-03-31 18:00.", quoted(text)))
    };
    Ok(Some(UnixTime(local.map_err(unreadable)?.timestamp().as_second())))
}

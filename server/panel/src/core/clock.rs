use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use model::UnixTime;

/// The time by this machine's clock.
pub fn now() -> UnixTime {
    UnixTime(Timestamp::now().as_second())
}

/// This machine's time zone. Finding it reads files, so that happens once, when a panel opens.
pub fn time_zone() -> TimeZone {
    static ZONE: LazyLock<TimeZone> = LazyLock::new(TimeZone::system);
    ZONE.clone()
}

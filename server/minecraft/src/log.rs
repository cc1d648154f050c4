//! The game's `logs/latest.log`.

mod entry;
mod line;
mod redact;
mod tail;

pub use entry::{Gatherer, LogEntry, search};
pub use tail::LogTail;

pub use self::redact::redacted;

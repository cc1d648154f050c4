//! The game's logs: `logs/latest.log`, and those that it has rotated.

mod addresses;
mod ansi;
mod collector;
mod entry;
mod event;
mod files;
mod line;
mod reader;
mod redact;
mod search;
mod tail;

pub use self::entry::Gatherer;
pub use self::event::event_in;
pub use self::redact::{redact_entry, redacted};
pub use self::search::{LogSearch, search_latest};
pub use self::tail::LogTail;

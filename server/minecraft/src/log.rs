//! The game's `logs/latest.log`.

mod line;
mod tail;

pub use line::LogLine;
pub use tail::LogTail;

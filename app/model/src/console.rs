use serde::{Deserialize, Serialize};

use crate::Outcome;
use crate::text::word_enum;

/// Asks the game to run one command, as typed into its console.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RunCommand {
    /// The command, with or without its leading slash.
    pub command: String,
}

/// What the game said to a command.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    /// The game's own words, whole. May be empty.
    pub reply: String,
    /// What those words mean, as far as the panel can tell: RCON carries no status.
    pub outcome: Outcome,
}

impl Reply {
    /// The reply for people, who would take silence for a fault.
    pub fn or_silence(text: &str) -> &str {
        if text.is_empty() { "(The server's reply was empty.)" } else { text }
    }
}

/// The place of a line in the console. Ids only grow, also across restarts of the panel.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct LineId(pub u64);

word_enum!(
    /// What a console line is.
    LineKind, "a kind of line" {
        /// A log line at DEBUG or TRACE.
        Debug = "debug",
        /// A log line at INFO.
        Info = "info",
        /// A log line at WARN.
        Warn = "warn",
        /// A log line at ERROR or FATAL.
        Error = "error",
        /// A command sent through the panel.
        Command = "command",
        /// The game's reply to one.
        Reply = "reply",
        /// Why a command got no reply.
        Failure = "failure",
    }
);

/// One entry of the console.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConsoleLine {
    /// Its place.
    pub id: LineId,
    /// What it is.
    pub kind: LineKind,
    /// The local time of day, or empty where a log line continues the one before.
    pub time: String,
    /// The thread that logged it, or who sent the command.
    pub source: String,
    /// The text, with any `§` codes still in it.
    pub text: String,
}

/// Consecutive console lines.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ConsoleBatch {
    /// Set when these lines do not follow on from the last one that the reader saw.
    pub gap: bool,
    /// The lines, oldest first.
    pub lines: Vec<ConsoleLine>,
}

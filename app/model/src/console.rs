use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::chat::is_chat;
use crate::text::word_enum;
use crate::{Outcome, formatting};

/// What the game said to a command.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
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
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ConsoleLine {
    /// Its place.
    pub id: LineId,
    /// What it is.
    pub kind: LineKind,
    /// The local time of day, or empty where this continues the entry before.
    pub time: String,
    /// The thread that logged it, or who sent the command.
    pub source: String,
    /// The text, with its stack trace on further lines, and any `§` codes still in it.
    pub text: String,
}

/// Consecutive console lines.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ConsoleBatch {
    /// Set when these lines do not follow on from the last one that the reader saw.
    pub gap: bool,
    /// The lines, oldest first.
    pub lines: Vec<ConsoleLine>,
}

word_enum!(
    /// Which kind of console lines to show.
    #[derive(Default)]
    Show, "a console filter" {
        /// All of them.
        #[default]
        All = "all",
        /// Warnings and errors.
        Warnings = "warnings",
        /// Only errors.
        Errors = "errors",
        /// What players and the server say.
        Chat = "chat",
        /// What was sent through the panel, and the replies.
        Commands = "commands",
    }
);

/// Which console lines to show.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ConsoleFilter {
    /// Text that an entry must hold, in any letter case.
    pub q: String,
    /// The kind that it must be of.
    pub show: Show,
}

impl ConsoleFilter {
    /// Whether every line passes.
    pub fn is_empty(&self) -> bool {
        self.show == Show::All && self.q.trim().is_empty()
    }

    /// Whether it is a search that the log files can answer. They hold no commands.
    pub fn searches_log(&self) -> bool {
        !self.is_empty() && self.show != Show::Commands
    }

    /// A test of an entry's kind, thread and text.
    pub fn matcher(&self) -> impl Fn(LineKind, &str, &str) -> bool + Send + Sync + use<> {
        let (show, wanted) = (self.show, self.q.trim().to_lowercase());
        move |kind, thread, text| {
            let is_of_kind = match show {
                Show::All => true,
                Show::Warnings => matches!(kind, LineKind::Warn | LineKind::Error),
                Show::Errors => kind == LineKind::Error,
                Show::Chat => kind == LineKind::Info && is_chat(thread, text),
                Show::Commands => kind >= LineKind::Command,
            };
            is_of_kind
                && (wanted.is_empty() || formatting::plain(text).to_lowercase().contains(&wanted))
        }
    }
}

/// What the last word of a command could be.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Completions {
    /// The command, with as much added as all the candidates agree on.
    pub line: String,
    /// The first few candidates, if there are several.
    pub candidates: Vec<String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_sees_through_colour_codes_and_letter_case() {
        let matches = ConsoleFilter { q: " Red Door ".into(), show: Show::Warnings }.matcher();
        assert!(matches(LineKind::Error, "main", "the §cred§r door"));
        assert!(!matches(LineKind::Info, "main", "the red door"));
    }
}

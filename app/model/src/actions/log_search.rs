//! Searching the game's logs, those that it has rotated too.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::Get;
use crate::action::{Action, Audit, Route};
use crate::{LineKind, Permission, Show};

/// Asks for the newest entries of all the logs that pass a filter.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SearchLogs {
    /// Text that an entry must hold, in any letter case.
    pub q: String,
    /// The kind that it must be of. The logs hold no commands.
    pub show: Show,
    /// The first day to search, such as 2026-03-31, or empty.
    pub from: String,
    /// The last day to search, or empty.
    pub to: String,
    /// How many entries to give before and after each match, at most 10.
    pub around: usize,
    /// How many matches to give, at most 200, which is also the default.
    pub limit: Option<usize>,
    /// Whether to leave out `latest.log`.
    pub skip_latest: bool,
}

impl SearchLogs {
    /// The largest [`Self::limit`].
    pub const MAX_MATCHES: usize = 200;

    /// The largest [`Self::around`].
    pub const MAX_AROUND: usize = 10;
}

impl Action for SearchLogs {
    type Output = LogMatches;
    const NAME: &str = "logs.search";
    const PERMISSION: Permission = Permission::ReadLog;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/logs/search", "Search all the logs, newest first").json());

    fn audit(&self) -> Audit {
        Audit::Read(self.q.clone())
    }
}

/// The result of a search of the logs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LogMatches {
    /// The matches, newest first.
    pub matches: Vec<LogMatch>,
    /// Whether the search ended because it had as many matches as were asked for.
    pub is_full: bool,
    /// How many files were searched, in whole or in part.
    pub files_searched: usize,
    /// What could not be searched, and why: a damaged file, or the limit on a search's work.
    pub warnings: Vec<String>,
}

/// An entry that passed the filter.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LogMatch {
    /// The day of its file, such as `2026-03-31`.
    pub date: String,
    /// The name of its file in `logs`.
    pub file: String,
    /// The entry itself.
    pub entry: LogEntry,
    /// The entries just before it in that file, oldest first.
    pub before: Vec<LogEntry>,
    /// The entries just after it, oldest first.
    pub after: Vec<LogEntry>,
}

/// A log line, with the lines that continue it, such as its stack trace.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LogEntry {
    /// The local time of day, or empty if this continues the entry before.
    pub time: String,
    /// The thread that wrote it, or empty if the log's layout has none.
    pub thread: String,
    /// Its level.
    pub kind: LineKind,
    /// All its lines, with colours as `§` codes.
    pub text: String,
}

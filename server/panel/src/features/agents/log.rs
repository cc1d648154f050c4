//! The game's log as an agent reads it: as plain text, redacted, and without the panel's commands.

use minecraft::log;
use model::{
    ConsoleFilter, Error, LineKind, LogEntry, LogMatches, ReadLog, Result, SearchLogs, formatting,
    shortened,
};

use super::Agents;
use crate::core::call::Call;
use crate::core::registry::Handlers;

const DEFAULT_LINES: usize = 50;

/// This is enough for the start of a stack trace.
const MAX_LINE_CHARS: usize = 1000;

pub(super) fn register(handlers: &mut Handlers<'_, Agents>) {
    handlers.add(Agents::read_log);
}

impl Agents {
    async fn read_log(&self, _: &Call, request: ReadLog) -> Result<Vec<String>> {
        let ReadLog { lines, query, show, from, to, around } = request;
        let count = lines.unwrap_or(DEFAULT_LINES);
        if count > SearchLogs::MAX_MATCHES {
            return Err(Error::invalid(
                "lines can be at most 200. Narrow the log with query or show.",
            ));
        }
        self.game.dir()?;
        let filter = ConsoleFilter { q: query, show };
        if filter.is_empty() && from.is_empty() && to.is_empty() {
            return Ok(self.latest_lines(count));
        }
        let (q, limit) = (filter.q, Some(count));
        let search = SearchLogs { q, show, from, to, around, limit, skip_latest: false };
        Ok(search_result(self.console.find_in_logs(search, true).await?))
    }

    fn latest_lines(&self, count: usize) -> Vec<String> {
        let mut lines = self.game.console.newest(&ConsoleFilter::default(), usize::MAX).lines;
        lines.retain(|line| line.kind < LineKind::Command);
        let latest = &lines[lines.len().saturating_sub(count)..];
        latest.iter().map(|it| line(&it.time, it.kind, &log::redacted(&it.text))).collect()
    }
}

fn line(time: &str, kind: LineKind, text: &str) -> String {
    format!("[{time} {kind}] {}", shortened(&formatting::plain(text), MAX_LINE_CHARS))
}

/// The matches, oldest first, under the day and the name of each file. Entries around a match are
/// indented.
fn search_result(LogMatches { mut matches, is_full, warnings, .. }: LogMatches) -> Vec<String> {
    let shown = |entry: &LogEntry| line(&entry.time, entry.kind, &entry.text);
    let indented = |entry: &LogEntry| format!("  {}", shown(entry));
    let mut lines = Vec::new();
    match matches.is_empty() {
        true => lines.push(ReadLog::NO_MATCH.to_owned()),
        false if is_full => {
            lines.push("Note: These are the newest matches. There may be more.".into())
        }
        false => {}
    }
    lines.extend(warnings.iter().map(|warning| format!("Note: {warning}")));
    matches.reverse();
    let mut last_file = None;
    for found in &matches {
        let has_context = !found.before.is_empty() || !found.after.is_empty();
        if last_file.replace(&found.file) != Some(&found.file) || has_context {
            lines.push(format!("--- {} ({}) ---", found.date, found.file));
        }
        lines.extend(found.before.iter().map(indented));
        lines.push(shown(&found.entry));
        lines.extend(found.after.iter().map(indented));
    }
    lines
}

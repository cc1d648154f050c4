use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use model::LineKind;

use super::line::LogLine;
use super::tail::MAX_LINE_BYTES;

/// A longer stack trace goes on in a further entry.
const MAX_ENTRY_BYTES: usize = 16 * 1024;

/// A search reads this much of the end of the log: about half a million lines.
const SEARCHED_BYTES: u64 = 64 * 1024 * 1024;

/// A log line, with the lines that continue it, such as its stack trace.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LogEntry {
    /// The local time of day, or empty if this continues the entry before.
    pub time: String,
    /// The thread that wrote it.
    pub thread: String,
    /// Its level.
    pub kind: LineKind,
    /// All its lines.
    pub text: String,
}

/// Gathers lines into entries.
#[derive(Debug)]
pub struct Gatherer {
    open: Option<LogEntry>,
    last_kind: LineKind,
}

impl Default for Gatherer {
    fn default() -> Self {
        Self { open: None, last_kind: LineKind::Info }
    }
}

impl Gatherer {
    /// Takes a line, and gives the entry before it if the line starts a new one.
    pub fn push(&mut self, line: &str) -> Option<LogEntry> {
        let continuation = LogLine { time: "", thread: "", kind: self.last_kind, text: line };
        let LogLine { time, thread, kind, text } = match (LogLine::parse(line), &mut self.open) {
            (Some(start), _) => start,
            _ if line.trim().is_empty() => return None,
            (None, Some(open)) if open.text.len() + line.len() < MAX_ENTRY_BYTES => {
                open.text.extend(["\n", line]);
                return None;
            }
            (None, _) => continuation,
        };
        self.last_kind = kind;
        self.open.replace(LogEntry {
            time: time.into(),
            thread: thread.into(),
            kind,
            text: text.into(),
        })
    }

    /// Gives the last entry. The game writes an entry at once, so at the end of the file it is whole.
    pub fn finish(&mut self) -> Option<LogEntry> {
        self.open.take()
    }
}

/// The last `limit` entries near the end of the log that `matches`. Blocks on the disk.
pub fn search(
    path: &Path,
    limit: usize,
    matches: impl Fn(&LogEntry) -> bool,
) -> io::Result<Vec<LogEntry>> {
    let mut file = File::open(path)?;
    let start =
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(SEARCHED_BYTES)))?;
    let mut reader = BufReader::new(file.take(SEARCHED_BYTES));
    if start > 0 {
        reader.skip_until(b'\n')?;
    }
    let (mut gatherer, mut found, mut line) = (Gatherer::default(), VecDeque::new(), Vec::new());
    let mut consider = |entry: Option<LogEntry>| {
        found.extend(entry.filter(&matches));
        found.drain(..found.len().saturating_sub(limit));
    };
    while reader.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line)? > 0 {
        if !line.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
        }
        consider(gatherer.push(&super::tail::text_of(&line)));
        line.clear();
    }
    consider(gatherer.finish());
    Ok(found.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_in_a_stack_trace_finds_the_whole_entry() {
        let log = tempfile::NamedTempFile::new().unwrap();
        let crash = "[01:00:00] [main/ERROR]: Crash\r\njava.lang.Error\r\n\r\n\tat a.Needle\r\n";
        std::fs::write(&log, format!("{crash}{}", "[01:00:01] [main/INFO]: spam\n".repeat(99)))
            .unwrap();

        let found = search(log.path(), 5, |entry| entry.text.contains("Needle")).unwrap();
        let [LogEntry { kind, text, .. }] = &found[..] else { panic!("{found:?}") };
        assert_eq!((*kind, &**text), (LineKind::Error, "Crash\njava.lang.Error\n\tat a.Needle"));
        assert_eq!(search(log.path(), 5, |_| true).unwrap().len(), 5);
    }

    #[test]
    fn a_trace_that_is_endless_or_comes_late_keeps_its_level() {
        let mut gatherer = Gatherer::default();
        gatherer.push("[01:00:00] [main/WARN]: Trouble");
        gatherer.finish();
        let parts: Vec<_> = (0..99).filter_map(|_| gatherer.push(&"x".repeat(1000))).collect();
        assert_eq!(parts.len(), 6);
        assert!(parts.iter().all(|part| part.kind == LineKind::Warn && part.time.is_empty()));
    }
}

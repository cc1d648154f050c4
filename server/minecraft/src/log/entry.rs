use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use model::LineKind;

use super::line::LogLine;
use super::tail::{MAX_LINE_BYTES, text_of};

/// A longer stack trace goes on in a further entry.
const MAX_ENTRY_BYTES: usize = 16 * 1024;

/// A search goes back through the log by so much at a time, until it has found enough.
const WINDOW_BYTES: u64 = if cfg!(test) { 256 } else { 8 * 1024 * 1024 };

/// It goes no further back than this: about ten million lines.
const SEARCHED_BYTES: u64 = 1024 * 1024 * 1024;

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
    let file = File::open(path)?;
    let mut end = file.metadata()?.len();
    let (earliest, mut found) = (end.saturating_sub(SEARCHED_BYTES), Vec::new());
    while end > earliest && found.len() < limit {
        let start = end.saturating_sub(WINDOW_BYTES);
        let mut window = vec![0; (end - start) as usize];
        file.read_exact_at(&mut window, start)?;
        // What comes before the first entry is the end of an earlier one, for the next window.
        let skipped = if start == 0 { 0 } else { first_entry(&window).unwrap_or(0) };
        end = start + skipped as u64;

        let mut gatherer = Gatherer::default();
        let lines = window[skipped..].split(|&byte| byte == b'\n');
        let entries = lines
            .filter_map(|line| gatherer.push(&text_of(&line[..line.len().min(MAX_LINE_BYTES)])));
        let mut earlier: Vec<_> = entries.filter(&matches).collect();
        earlier.extend(gatherer.finish().filter(&matches));
        found.splice(..0, earlier);
    }
    Ok(found.split_off(found.len().saturating_sub(limit)))
}

/// Where the first entry starts, in bytes that themselves start in the middle of a line.
fn first_entry(bytes: &[u8]) -> Option<usize> {
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let mut offset = lines.next()?.len();
    lines.find_map(|line| {
        let start = offset;
        offset += line.len();
        LogLine::parse(&text_of(line)).map(|_| start)
    })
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
        assert_eq!(
            [5, 999].map(|limit| search(log.path(), limit, |_| true).unwrap().len()),
            [5, 100]
        );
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

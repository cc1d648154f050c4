//! Gathers the lines of a log into entries.

use std::borrow::Cow;

use model::{LineKind, LogEntry};

use super::ansi::StyledLine;
use super::line::LogLine;

/// The rest of a longer line is dropped.
pub(super) const MAX_LINE_BYTES: usize = 16 * 1024;

/// A longer stack trace goes on in a further entry.
const MAX_ENTRY_BYTES: usize = 16 * 1024;

/// Gathers lines into entries, with their colours as `§` codes.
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
        let styled = StyledLine::parse(line);
        let line = &*styled.text;
        let continuation = LogLine { time: "", thread: "", kind: self.last_kind, text: line };
        let LogLine { time, thread, kind, text } = match (LogLine::parse(line), &mut self.open) {
            (Some(start), _) => start,
            _ if line.trim().is_empty() => return None,
            (None, Some(open)) if open.text.len() + line.len() < MAX_ENTRY_BYTES => {
                open.text.extend(["\n", &styled.with_codes(0)]);
                return None;
            }
            (None, _) => continuation,
        };
        self.last_kind = kind;
        let text = styled.with_codes(line.len() - text.len());
        self.open.replace(LogEntry { time: time.into(), thread: thread.into(), kind, text })
    }

    /// Gives the last entry. The game writes an entry at once, so at the end of the file it is whole.
    pub fn finish(&mut self) -> Option<LogEntry> {
        self.open.take()
    }
}

pub(super) fn starts_entry(line: &str) -> bool {
    LogLine::parse(&StyledLine::parse(line).text).is_some()
}

/// The text of a line. Before Java 18, a server on Windows logs in the system's code page, so a
/// line that is not UTF-8 is read as the most common of those.
pub(super) fn text_of(line: &[u8]) -> String {
    let line = &line[..line.len().min(MAX_LINE_BYTES)];
    let text = match str::from_utf8(line) {
        Ok(text) => Cow::Borrowed(text),
        // The line has only been cut within a character.
        Err(cause) if cause.error_len().is_none() => String::from_utf8_lossy(line),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(line).0,
    };
    text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trace_that_is_endless_or_comes_late_keeps_its_level() {
        let mut gatherer = Gatherer::default();
        gatherer.push("[01:00:00] [main/WARN]: Trouble");
        gatherer.finish();
        let parts: Vec<_> = (0..99).filter_map(|_| gatherer.push(&"x".repeat(1000))).collect();
        assert_eq!(parts.len(), 6);
        assert!(parts.iter().all(|part| part.kind == LineKind::Warn && part.time.is_empty()));
    }

    #[test]
    fn colours_in_the_layout_do_not_hide_it() {
        let mut gatherer = Gatherer::default();
        gatherer.push("\x1b[34m[01:00:00]\x1b[m \x1b[33m[main/WARN]: a\x1b[0m b");
        gatherer.push("\x1b[91m\tat c\x1b[m");
        let LogEntry { thread, kind, text, .. } = gatherer.finish().unwrap();
        assert_eq!((&*thread, kind, &*text), ("main", LineKind::Warn, "§6a§r b\n§c\tat c§r"));
    }

    #[test]
    fn a_line_from_windows_keeps_its_signs() {
        assert_eq!(text_of(b"\xa7cAlex \xbb hi\r\n"), "§cAlex » hi");
        assert_eq!(text_of(&"é»".as_bytes()[..3]), "é\u{fffd}");
    }
}

//! The game's log, merged with the commands sent through the panel and their replies.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

use minecraft::log::{LogLine, LogTail};
use model::{ConsoleBatch, ConsoleLine, LineId, LineKind, Permission, Result, shortened};
use tokio::sync::watch;

use crate::Action;
use crate::action::Permit;

/// The console keeps its newest lines, up to both of these.
const MAX_LINES: usize = 2000;
const MAX_BYTES: usize = 2 * 1024 * 1024;

/// The console shows this much of a reply. The command's caller gets all of it.
const MAX_LINE_CHARS: usize = 16 * 1024;

/// Polling also works on Docker's and WSL's mounts, where change events do not.
const LOG_POLL_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Console(watch::Sender<Backlog>);

struct Backlog {
    lines: VecDeque<ConsoleLine>,
    bytes: usize,
    next_id: u64,
    /// The level of the last log entry, which its stack trace shares.
    log_kind: LineKind,
}

impl Console {
    /// A console that follows the file at `log` for as long as it lives.
    pub fn start(log: Option<PathBuf>) -> Arc<Self> {
        // Counting from the clock keeps ids growing across restarts, so a reader can resume.
        let next_id = jiff::Timestamp::now().as_microsecond().unsigned_abs();
        let backlog =
            Backlog { lines: VecDeque::new(), bytes: 0, next_id, log_kind: LineKind::Info };
        let console = Arc::new(Self(watch::Sender::new(backlog)));
        if let Some(log) = log {
            let mut tail = LogTail::new(log);
            // At once, so that the first page to be served has the log in it.
            console.read_log(&mut tail);
            let console = Arc::downgrade(&console);
            std::thread::spawn(move || follow(&console, tail));
        }
        console
    }

    /// Adds a line of the panel's own.
    pub fn say(&self, kind: LineKind, source: &str, text: &str) {
        let time = jiff::ZonedDateTime::now().strftime("%H:%M:%S").to_string();
        self.0.send_modify(|backlog| backlog.push(kind, &time, source, text.trim_end()));
    }

    fn read_log(&self, tail: &mut LogTail) {
        // The status says when the log cannot be read, and the next poll tries again.
        let lines = tail.read_new_lines().unwrap_or_default();
        self.0.send_if_modified(|backlog| {
            for line in lines.iter().filter(|line| !line.trim().is_empty()) {
                match LogLine::parse(line) {
                    Some(LogLine { time, thread, kind, text }) => {
                        backlog.log_kind = kind;
                        backlog.push(kind, time, thread, text);
                    }
                    None => backlog.push(backlog.log_kind, "", "", line),
                }
            }
            !lines.is_empty()
        });
    }
}

fn follow(console: &Weak<Console>, mut tail: LogTail) {
    while let Some(console) = console.upgrade() {
        console.read_log(&mut tail);
        std::thread::sleep(LOG_POLL_INTERVAL);
    }
}

impl Backlog {
    fn push(&mut self, kind: LineKind, time: &str, source: &str, text: &str) {
        let weight = |line: &ConsoleLine| line.text.len() + line.source.len();
        let (id, text) = (LineId(self.next_id), shortened(text, MAX_LINE_CHARS));
        let line = ConsoleLine { id, kind, time: time.to_owned(), source: source.to_owned(), text };
        self.next_id += 1;
        self.bytes += weight(&line);
        self.lines.push_back(line);
        while self.lines.len() > MAX_LINES || self.bytes > MAX_BYTES {
            self.bytes -= self.lines.pop_front().as_ref().map_or(self.bytes, weight);
        }
    }

    /// The last `limit` of the lines after `seen`.
    fn after(&self, seen: Option<LineId>, limit: usize) -> ConsoleBatch {
        // An id from the future is from before the clock was set back, and says nothing.
        let unseen = seen.and_then(|LineId(seen)| (self.next_id - 1).checked_sub(seen));
        let count =
            unseen.map_or(usize::MAX, |unseen| unseen as usize).min(limit).min(self.lines.len());
        ConsoleBatch {
            gap: seen.is_some() && unseen != Some(count as u64),
            lines: self.lines.range(self.lines.len() - count..).cloned().collect(),
        }
    }
}

/// Asks to read the console.
pub struct ReadConsole {
    /// The last line that the reader has. Without one, it starts with the newest lines.
    pub after: Option<LineId>,
}

/// A place in the console. A slow reader costs nothing: it skips what has been dropped.
pub struct ConsoleReader {
    backlog: watch::Receiver<Backlog>,
    seen: Option<LineId>,
}

impl ConsoleReader {
    /// The last `limit` of the lines that have not been read. May be none.
    pub fn take(&mut self, limit: usize) -> ConsoleBatch {
        let batch = self.backlog.borrow_and_update().after(self.seen, limit);
        self.seen = batch.lines.last().map(|line| line.id).or(self.seen);
        batch
    }

    /// Waits for lines that have not been read. Safe to cancel.
    pub async fn next(&mut self) -> Option<ConsoleBatch> {
        loop {
            let batch = self.take(MAX_LINES);
            if !batch.lines.is_empty() {
                return Some(batch);
            }
            self.backlog.changed().await.ok()?;
        }
    }
}

impl Action for ReadConsole {
    type Output = ConsoleReader;

    fn permission(&self) -> Permission {
        Permission::ReadConsole
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<ConsoleReader> {
        Ok(ConsoleReader { backlog: panel.game.console.0.subscribe(), seen: self.after })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reader_of(console: &Console) -> ConsoleReader {
        ConsoleReader { backlog: console.0.subscribe(), seen: None }
    }

    #[test]
    fn a_reader_that_falls_behind_is_told_of_the_gap() {
        let console = Console::start(None);
        let mut reader = reader_of(&console);
        for (count, gap) in [(1, false), (MAX_LINES, false), (MAX_LINES + 1, true)] {
            (0..count).for_each(|_| console.say(LineKind::Reply, "", "x"));
            let batch = reader.take(usize::MAX);
            assert_eq!((batch.lines.len(), batch.gap), (count.min(MAX_LINES), gap));
        }
    }

    #[test]
    fn long_lines_cannot_grow_the_backlog_past_its_bytes() {
        let console = Console::start(None);
        (0..200).for_each(|_| console.say(LineKind::Reply, "", &"x".repeat(MAX_LINE_CHARS)));
        assert_eq!(reader_of(&console).take(usize::MAX).lines.len(), MAX_BYTES / MAX_LINE_CHARS);
    }
}

//! The game's log, merged with the commands sent through the panel and their replies.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use minecraft::log::{Gatherer, LogTail};
use model::{
    ConsoleBatch, ConsoleFilter, ConsoleLine, FoundLines, LineId, LineKind, LogEntry, Result,
    shortened,
};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::sleep;

use crate::core::clock::time_zone;
use crate::core::error::blocking;
use crate::core::supervisor::Supervisor;

/// The console keeps its newest lines, up to both of these.
const MAX_LINES: usize = 2000;
const MAX_BYTES: usize = 2 * 1024 * 1024;

/// The console shows this much of a reply. The command's caller gets all of it.
const MAX_LINE_CHARS: usize = 16 * 1024;

/// Polling also works on Docker's and WSL's mounts, where change events do not.
const LOG_POLL_INTERVAL: Duration = Duration::from_millis(100);

pub struct Console(watch::Sender<Backlog>);

struct Backlog {
    lines: VecDeque<ConsoleLine>,
    bytes: usize,
    next_id: u64,
}

impl Default for Console {
    fn default() -> Self {
        // Counting from the clock keeps ids growing across restarts, so a reader can resume.
        let next_id = jiff::Timestamp::now().as_microsecond().unsigned_abs();
        Self(watch::Sender::new(Backlog { lines: VecDeque::new(), bytes: 0, next_id }))
    }
}

impl Console {
    /// Starts following the file at `log`.
    pub(super) async fn follow(self: &Arc<Self>, log: PathBuf, loops: &Supervisor) -> Result<()> {
        let follower = Arc::new(LogFollower {
            console: self.clone(),
            file: Mutex::new((LogTail::new(log), Gatherer::default())),
        });
        // Read at once, so that the first page to be served has the log in it.
        follower.read().await?;
        loops.repeat("follow the game's log", follower, |follower| {
            sleep(LOG_POLL_INTERVAL).then(|()| follower.read()).boxed()
        });
        Ok(())
    }

    /// Adds a line of the panel's own.
    pub(super) fn add(&self, kind: LineKind, source: &str, text: &str) {
        let time =
            jiff::Timestamp::now().to_zoned_datetime(time_zone()).strftime("%H:%M:%S").to_string();
        self.0.send_modify(|backlog| backlog.push(kind, &time, source, text.trim_end()));
    }

    /// The newest `limit` lines in memory that pass `filter`.
    pub fn newest(&self, filter: &ConsoleFilter, limit: usize) -> FoundLines {
        let backlog = self.0.borrow();
        FoundLines { lines: backlog.after(None, filter, limit).lines, seen: backlog.last_id() }
    }

    /// A reader of the lines after `seen`. Without one, it starts with the newest lines.
    pub fn reader(&self, seen: Option<LineId>, filter: ConsoleFilter) -> ConsoleReader {
        ConsoleReader { backlog: self.0.subscribe(), seen, filter }
    }
}

struct LogFollower {
    console: Arc<Console>,
    file: Mutex<(LogTail, Gatherer)>,
}

impl LogFollower {
    async fn read(self: &Arc<Self>) -> Result<()> {
        let follower = self.clone();
        blocking(move || follower.read_blocking()).await
    }

    fn read_blocking(&self) {
        let (tail, gatherer) = &mut *self.file.lock();
        // The status says when the log cannot be read, and the next poll tries again.
        let lines = tail.read_new_lines().unwrap_or_default();
        let mut entries: Vec<_> = lines.iter().filter_map(|line| gatherer.push(line)).collect();
        entries.extend(gatherer.finish());
        self.console.0.send_if_modified(|backlog| {
            for LogEntry { time, thread, kind, text } in &entries {
                backlog.push(*kind, time, thread, text);
            }
            !entries.is_empty()
        });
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

    fn last_id(&self) -> LineId {
        LineId(self.next_id - 1)
    }

    /// The last `limit` of the lines after `seen` that pass `filter`.
    fn after(&self, seen: Option<LineId>, filter: &ConsoleFilter, limit: usize) -> ConsoleBatch {
        // An id above the newest is from before the clock was set back, and is ignored.
        let unseen = seen.and_then(|seen| self.last_id().0.checked_sub(seen.0));
        let kept = unseen.map_or(usize::MAX, |unseen| unseen as usize).min(self.lines.len());
        let matches = filter.matcher();
        let mut newest_first =
            self.lines.iter().rev().take(kept).filter(|it| matches(it.kind, &it.source, &it.text));
        let mut lines: Vec<_> = newest_first.by_ref().take(limit).cloned().collect();
        lines.reverse();
        let is_whole = unseen == Some(kept as u64) && newest_first.next().is_none();
        ConsoleBatch { gap: seen.is_some() && !is_whole, lines }
    }
}

/// A place in the console. A slow reader costs nothing: it skips what has been dropped.
pub struct ConsoleReader {
    backlog: watch::Receiver<Backlog>,
    seen: Option<LineId>,
    filter: ConsoleFilter,
}

impl ConsoleReader {
    fn take(&mut self, limit: usize) -> ConsoleBatch {
        let backlog = self.backlog.borrow_and_update();
        backlog.after(self.seen.replace(backlog.last_id()), &self.filter, limit)
    }

    /// Waits for lines that have not been read, and gives the last `limit`. Safe to cancel.
    pub async fn next(&mut self, limit: usize) -> Option<ConsoleBatch> {
        loop {
            let batch = self.take(limit);
            if !batch.lines.is_empty() {
                return Some(batch);
            }
            self.backlog.changed().await.ok()?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reader_of(console: &Console) -> ConsoleReader {
        console.reader(None, ConsoleFilter::default())
    }

    #[test]
    fn a_reader_that_falls_behind_is_told_of_the_gap() {
        let console = Console::default();
        let mut reader = reader_of(&console);
        for (count, gap) in [(1, false), (MAX_LINES, false), (MAX_LINES + 1, true)] {
            (0..count).for_each(|_| console.add(LineKind::Reply, "", "x"));
            let batch = reader.take(usize::MAX);
            assert_eq!((batch.lines.len(), batch.gap), (count.min(MAX_LINES), gap));
        }
    }

    #[test]
    fn long_lines_cannot_grow_the_backlog_past_its_bytes() {
        let console = Console::default();
        (0..200).for_each(|_| console.add(LineKind::Reply, "", &"x".repeat(MAX_LINE_CHARS)));
        assert_eq!(reader_of(&console).take(usize::MAX).lines.len(), MAX_BYTES / MAX_LINE_CHARS);
    }
}

//! The game's log, merged with the commands sent through the panel and their replies.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

use minecraft::log::{self, Gatherer, LogEntry, LogTail};
use model::{
    ConsoleBatch, ConsoleFilter, ConsoleLine, LineId, LineKind, Permission, Result, Show, shortened,
};
use tokio::sync::{Semaphore, watch};

use crate::action::Permit;
use crate::{Action, OrInternal, blocking};

/// The console keeps its newest lines, up to both of these.
const MAX_LINES: usize = 2000;
const MAX_BYTES: usize = 2 * 1024 * 1024;

/// The console shows this much of a reply. The command's caller gets all of it.
const MAX_LINE_CHARS: usize = 16 * 1024;

/// Polling also works on Docker's and WSL's mounts, where change events do not.
const LOG_POLL_INTERVAL: Duration = Duration::from_millis(100);

/// How many lines a search or a page starts with.
const FIRST_LINES: usize = 200;

/// The game runs on the same machine, so searching takes one core at most.
static SEARCHER: Semaphore = Semaphore::const_new(1);

pub(crate) struct Console(watch::Sender<Backlog>);

struct Backlog {
    lines: VecDeque<ConsoleLine>,
    bytes: usize,
    next_id: u64,
}

impl Console {
    /// A console that follows the file at `log` for as long as it lives.
    pub fn start(log: Option<PathBuf>) -> Arc<Self> {
        // Counting from the clock keeps ids growing across restarts, so a reader can resume.
        let next_id = jiff::Timestamp::now().as_microsecond().unsigned_abs();
        let backlog = Backlog { lines: VecDeque::new(), bytes: 0, next_id };
        let console = Arc::new(Self(watch::Sender::new(backlog)));
        if let Some(log) = log {
            let (mut tail, mut gatherer) = (LogTail::new(log), Gatherer::default());
            // At once, so that the first page to be served has the log in it.
            console.read_log(&mut tail, &mut gatherer);
            let console = Arc::downgrade(&console);
            std::thread::spawn(move || follow(&console, tail, gatherer));
        }
        console
    }

    /// Adds a line of the panel's own.
    pub fn say(&self, kind: LineKind, source: &str, text: &str) {
        let time = jiff::ZonedDateTime::now().strftime("%H:%M:%S").to_string();
        self.0.send_modify(|backlog| backlog.push(kind, &time, source, text.trim_end()));
    }

    fn read_log(&self, tail: &mut LogTail, gatherer: &mut Gatherer) {
        // The status says when the log cannot be read, and the next poll tries again.
        let lines = tail.read_new_lines().unwrap_or_default();
        let mut entries: Vec<_> = lines.iter().filter_map(|line| gatherer.push(line)).collect();
        entries.extend(gatherer.finish());
        self.0.send_if_modified(|backlog| {
            for LogEntry { time, thread, kind, text } in &entries {
                backlog.push(*kind, time, thread, text);
            }
            !entries.is_empty()
        });
    }
}

fn follow(console: &Weak<Console>, mut tail: LogTail, mut gatherer: Gatherer) {
    while let Some(console) = console.upgrade() {
        console.read_log(&mut tail, &mut gatherer);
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

    fn last_id(&self) -> LineId {
        LineId(self.next_id - 1)
    }

    /// The last `limit` of the lines after `seen` that pass `filter`.
    fn after(&self, seen: Option<LineId>, filter: &ConsoleFilter, limit: usize) -> ConsoleBatch {
        // An id from the future is from before the clock was set back, and says nothing.
        let unseen = seen.and_then(|seen| self.last_id().0.checked_sub(seen.0));
        let kept = unseen.map_or(usize::MAX, |unseen| unseen as usize).min(self.lines.len());
        let matches = filter.matcher();
        let mut newest_first =
            self.lines.iter().rev().take(kept).filter(|it| matches(it.kind, &it.text));
        let mut lines: Vec<_> = newest_first.by_ref().take(limit).cloned().collect();
        lines.reverse();
        let is_whole = unseen == Some(kept as u64) && newest_first.next().is_none();
        ConsoleBatch { gap: seen.is_some() && !is_whole, lines }
    }
}

/// Asks to follow the console.
#[derive(Default)]
pub struct ReadConsole {
    /// The last line that the reader has. Without one, it starts with the newest lines.
    pub after: Option<LineId>,
    /// Which lines it wants.
    pub filter: ConsoleFilter,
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

impl Action for ReadConsole {
    type Output = ConsoleReader;

    fn permission(&self) -> Permission {
        Permission::ReadConsole
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<ConsoleReader> {
        let backlog = panel.game.console.0.subscribe();
        Ok(ConsoleReader { backlog, seen: self.after, filter: self.filter })
    }
}

/// Asks for the newest lines that pass a filter. Gives them, and the place to follow on from.
///
/// Spam soon pushes a crash out of the console's memory, so a filter reads the log file itself.
pub struct SearchConsole(pub ConsoleFilter);

impl Action for SearchConsole {
    type Output = (Vec<ConsoleLine>, LineId);

    fn permission(&self) -> Permission {
        Permission::ReadConsole
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Self::Output> {
        let Self(filter) = self;
        let (remembered, seen) = {
            let backlog = panel.game.console.0.borrow();
            (backlog.after(None, &filter, FIRST_LINES).lines, backlog.last_id())
        };
        let Some(dir) =
            panel.game.dir().ok().filter(|_| !filter.is_empty() && filter.show != Show::Commands)
        else {
            return Ok((remembered, seen));
        };
        let turn = SEARCHER.acquire().await.or_internal()?;
        let (path, matches) = (dir.log_file(), filter.matcher());
        let search =
            move || (log::search(&path, FIRST_LINES, |it| matches(it.kind, &it.text)), turn);
        let (Ok(found), _) = blocking(search).await? else { return Ok((remembered, seen)) };
        // These have no place in the console, and get ids from before any that do.
        let line = |(id, LogEntry { time, thread, kind, text })| ConsoleLine {
            id: LineId(id),
            kind,
            time,
            source: thread,
            text,
        };
        Ok(((0..).zip(found).map(line).collect(), seen))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reader_of(console: &Console) -> ConsoleReader {
        ConsoleReader {
            backlog: console.0.subscribe(),
            seen: None,
            filter: ConsoleFilter::default(),
        }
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

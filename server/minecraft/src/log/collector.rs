//! Keeps the newest matches among the entries of one file, with the entries around each.

use std::collections::VecDeque;
use std::rc::Rc;

use model::{LogEntry, LogMatch, shortened};

use super::files::LogFile;

/// Of an entry beside a match, this much is given: enough for the start of a stack trace.
const MAX_CONTEXT_CHARS: usize = 2000;

/// The order in which a file's entries come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    NewestFirst,
    OldestFirst,
}

/// A match, with the entries that were read just before and just after it.
struct Excerpt {
    leading: VecDeque<Rc<LogEntry>>,
    entry: Rc<LogEntry>,
    trailing: VecDeque<Rc<LogEntry>>,
}

pub(super) struct Collector {
    order: Order,
    limit: usize,
    around: usize,
    /// The last `around` entries.
    recent: VecDeque<Rc<LogEntry>>,
    /// At most `limit` matches, in the order in which they came.
    excerpts: VecDeque<Excerpt>,
}

impl Collector {
    pub fn new(order: Order, limit: usize, around: usize) -> Self {
        Self { order, limit, around, recent: VecDeque::new(), excerpts: VecDeque::new() }
    }

    pub fn push(&mut self, entry: LogEntry, is_match: bool) {
        let entry = Rc::new(entry);
        let is_open = |excerpt: &&mut Excerpt| excerpt.trailing.len() < self.around;
        for excerpt in self.excerpts.iter_mut().rev().take_while(is_open) {
            excerpt.trailing.push_back(entry.clone());
        }
        if is_match {
            let leading = self.recent.clone();
            let excerpt = Excerpt { leading, entry: entry.clone(), trailing: VecDeque::new() };
            self.excerpts.push_back(excerpt);
        }
        if self.excerpts.len() > self.limit {
            match self.order {
                Order::NewestFirst => self.excerpts.pop_back(),
                Order::OldestFirst => self.excerpts.pop_front(),
            };
        }
        self.recent.push_back(entry);
        if self.recent.len() > self.around {
            self.recent.pop_front();
        }
    }

    /// Whether no further entry can change the result.
    pub fn is_done(&self) -> bool {
        self.order == Order::NewestFirst
            && self.excerpts.len() == self.limit
            && self.excerpts.back().is_none_or(|last| last.trailing.len() == self.around)
    }

    /// The matches, newest first.
    pub fn into_matches(mut self, file: &LogFile) -> impl Iterator<Item = LogMatch> {
        if self.order == Order::OldestFirst {
            self.excerpts.make_contiguous().reverse();
        }
        self.excerpts.into_iter().map(move |Excerpt { leading, entry, trailing }| {
            let (before, after) = match self.order {
                Order::OldestFirst => (context(leading.iter()), context(trailing.iter())),
                Order::NewestFirst => {
                    (context(trailing.iter().rev()), context(leading.iter().rev()))
                }
            };
            let (date, file) = (file.date.to_string(), file.name.clone());
            LogMatch { date, file, entry: Rc::unwrap_or_clone(entry), before, after }
        })
    }
}

fn context<'a>(entries: impl Iterator<Item = &'a Rc<LogEntry>>) -> Vec<LogEntry> {
    let shorten = |entry: &Rc<LogEntry>| LogEntry {
        text: shortened(&entry.text, MAX_CONTEXT_CHARS),
        ..LogEntry::clone(entry)
    };
    entries.map(shorten).collect()
}

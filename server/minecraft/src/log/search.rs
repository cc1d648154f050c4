//! Searches the logs, newest first, within a limit on time and on text.

#[cfg(test)]
mod tests;

use std::io;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::{Duration, Instant};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use model::{ConsoleFilter, LogEntry, LogMatches, counted};

use super::collector::{Collector, Order};
use super::files::{self, LogFile, MAX_FILES};
use super::reader::{BackwardReader, EntryReader, GzipReader};
use super::redact::redact_entry;

/// What one search may take. The text is counted after inflating, and is about ten million lines.
const MAX_WORK: Work = Work { bytes: 1024 * 1024 * 1024, time: Duration::from_secs(20) };

/// Further damaged files are only counted.
const MAX_WARNINGS: usize = 20;

/// An amount of reading.
#[derive(Debug, Clone, Copy)]
struct Work {
    bytes: u64,
    time: Duration,
}

impl Work {
    fn divided_by(self, divisor: u32) -> Self {
        Self { bytes: self.bytes / u64::from(divisor), time: self.time / divisor }
    }

    fn reaches(self, limit: Self) -> bool {
        self.bytes >= limit.bytes || self.time >= limit.time
    }

    fn without(self, used: Self) -> Self {
        let bytes = self.bytes.saturating_sub(used.bytes);
        Self { bytes, time: self.time.saturating_sub(used.time) }
    }
}

/// A search of all the logs of a server.
#[derive(Debug, Clone)]
pub struct LogSearch {
    /// Which entries match.
    pub filter: ConsoleFilter,
    /// The days whose logs are searched.
    pub days: RangeInclusive<Date>,
    /// The zone in which a file without a date in its name gets its day.
    pub zone: TimeZone,
    /// Whether to leave out `latest.log`.
    pub skip_latest: bool,
    /// How many matches to give.
    pub limit: usize,
    /// How many entries to give on each side of a match.
    pub around: usize,
    /// Whether entries are redacted. That is done before they are matched, so that nothing in the
    /// result depends on what was taken out.
    pub is_redacted: bool,
}

impl LogSearch {
    /// Searches the logs in `dir`. Blocks on the disk, and fails only if that cannot be listed.
    pub fn run(&self, dir: &Path) -> io::Result<LogMatches> {
        self.run_within(dir, MAX_WORK)
    }

    fn run_within(&self, dir: &Path, limit: Work) -> io::Result<LogMatches> {
        let mut files = files::list(dir, &self.days, &self.zone)?;
        let mut unsearched_from = files.get(MAX_FILES - 1).map(|oldest| oldest.date);
        files.retain(|file| !(file.is_latest && self.skip_latest));

        let (mut found, mut left, mut troubled_files) = (LogMatches::default(), limit, 0);
        for (index, file) in files.iter().enumerate() {
            if found.matches.len() == self.limit {
                break;
            }
            if limit.divided_by(16).reaches(left) {
                unsearched_from = Some(file.date);
                break;
            }
            // One huge file must leave something for the others.
            let share = if index + 1 == files.len() { left } else { left.divided_by(2) };
            let scan = self.search_file(file, share, &mut found);
            left = left.without(scan.work);
            let warning = scan.warning(file);
            troubled_files += usize::from(warning.is_some());
            found.warnings.extend(warning.filter(|_| troubled_files <= MAX_WARNINGS));
        }

        found.is_full = found.matches.len() == self.limit;
        if troubled_files > MAX_WARNINGS {
            let others = counted(troubled_files - MAX_WARNINGS, "more file");
            found.warnings.push(format!("{others} could not be searched in full."));
        }
        if let Some(date) = unsearched_from.filter(|_| !found.is_full) {
            found.warnings.push(format!(
                "The search reached its limit on work, so logs of {date} and earlier are left \
                 out. To go on, search again with \"to\" set to {date}."
            ));
        }
        Ok(found)
    }

    fn search_file(&self, file: &LogFile, share: Work, found: &mut LogMatches) -> Scan {
        let order = if file.is_gzip() { Order::OldestFirst } else { Order::NewestFirst };
        let mut collector = Collector::new(order, self.limit - found.matches.len(), self.around);
        let matches = self.filter.matcher();
        let scan = Scan::of(&file.path, order, share, |entry| {
            let entry = if self.is_redacted { redact_entry(entry) } else { entry };
            let is_match = matches(entry.kind, &entry.thread, &entry.text);
            collector.push(entry, is_match);
            collector.is_done()
        });
        found.matches.extend(collector.into_matches(file));
        found.files_searched += 1;
        scan
    }
}

/// The last `limit` entries of the plain log at `path` that pass `filter`, oldest first. Blocks on
/// the disk.
pub fn search_latest(
    path: &Path,
    filter: &ConsoleFilter,
    limit: usize,
) -> io::Result<Vec<LogEntry>> {
    let (matches, mut found) = (filter.matcher(), Vec::new());
    let scan = Scan::of(path, Order::NewestFirst, MAX_WORK, |entry| {
        found.extend(Some(entry).filter(|it| matches(it.kind, &it.thread, &it.text)));
        found.len() >= limit
    });
    found.reverse();
    scan.end.map(|_| found)
}

/// How the reading of one file went.
struct Scan {
    work: Work,
    end: io::Result<End>,
}

enum End {
    Finished,
    OutOfWork,
}

impl Scan {
    /// Gives a file's entries to `take`, until that says that it has enough.
    fn of(path: &Path, order: Order, limit: Work, mut take: impl FnMut(LogEntry) -> bool) -> Self {
        let (started, mut bytes) = (Instant::now(), 0);
        let mut read_all = || {
            let (mut reader, mut batch) = (open(path, order, limit)?, Vec::new());
            loop {
                let read = reader.read_batch(&mut batch);
                bytes += read.as_ref().unwrap_or(&0);
                if batch.drain(..).any(&mut take) || read? == 0 {
                    return Ok(End::Finished);
                }
                if (Work { bytes, time: started.elapsed() }).reaches(limit) {
                    return Ok(End::OutOfWork);
                }
            }
        };
        let end = read_all();
        Self { work: Work { bytes, time: started.elapsed() }, end }
    }

    fn warning(&self, file: &LogFile) -> Option<String> {
        let LogFile { name, date, .. } = file;
        let part = if file.is_gzip() { "first" } else { "last" };
        match &self.end {
            Ok(End::Finished) => None,
            Ok(End::OutOfWork) => Some(format!(
                "{name} is too large for the limit on a search's work, so only its {part} {} MiB \
                 were searched. A search of {date} alone can read more of it.",
                self.work.bytes >> 20
            )),
            Err(cause) => Some(format!(
                "{name} is damaged or cannot be read ({cause}), so some or all of it is left out."
            )),
        }
    }
}

fn open(path: &Path, order: Order, limit: Work) -> io::Result<Box<dyn EntryReader>> {
    // Opening a named pipe would wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok(match order {
        Order::NewestFirst => Box::new(BackwardReader::open(path)?),
        Order::OldestFirst => Box::new(GzipReader::open(path, limit.bytes)?),
    })
}

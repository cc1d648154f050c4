//! The files in `logs`, and the day that each is of.

use std::collections::BTreeSet;
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

/// Only the newest files are listed. A search by date finds the others.
pub(super) const MAX_FILES: usize = 10_000;

const LATEST: &str = "latest.log";

/// A log. The fields are in the order that sorts logs from the oldest to the newest.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LogFile {
    pub is_latest: bool,
    /// The game starts a new file each day, so this is the day of every entry.
    pub date: Date,
    /// Its place among the logs of its day.
    number: u32,
    pub name: String,
    pub path: PathBuf,
}

/// The logs of those days in `dir`, newest first.
pub(super) fn list(
    dir: &Path,
    days: &RangeInclusive<Date>,
    zone: &TimeZone,
) -> io::Result<Vec<LogFile>> {
    let entries = match dir.read_dir() {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut files = BTreeSet::new();
    for entry in entries {
        files.extend(LogFile::at(entry?.path(), zone).filter(|file| days.contains(&file.date)));
        if files.len() > MAX_FILES {
            files.pop_first();
        }
    }
    Ok(files.into_iter().rev().collect())
}

impl LogFile {
    /// The log at `path`, if that is one. The game names them like `2026-03-31-2.log.gz`.
    fn at(path: PathBuf, zone: &TimeZone) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().into_owned();
        let stem = name.strip_suffix(".log.gz").or(name.strip_suffix(".log"))?;
        let named_date = stem.get(..10).and_then(|date| date.parse().ok());
        let is_latest = name == LATEST;
        // Forge's debug logs repeat the others, and mods keep plain logs of their own here.
        let is_rotated = name.ends_with(".gz") && !name.starts_with("debug");
        if !is_latest && !is_rotated && named_date.is_none() {
            return None;
        }
        // A file without any date counts as today's, so that a search reports why it is unreadable.
        let written = || path.metadata().and_then(|it| it.modified()).ok()?.try_into().ok();
        let date = named_date.unwrap_or_else(|| {
            written().unwrap_or_else(Timestamp::now).to_zoned_datetime(zone.clone()).date()
        });
        let number = stem.rsplit('-').next().and_then(|it| it.parse().ok()).unwrap_or_default();
        Some(Self { is_latest, date, number, name, path })
    }

    pub fn is_gzip(&self) -> bool {
        self.name.ends_with(".gz")
    }
}

//! The reports in `crash-reports`.

mod blame;
mod mod_list;
mod summary;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fs::{DirEntry, File};
use std::io::{self, Read};
use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use model::{CrashList, CrashSummary};

use crate::log::redacted;

/// The report of a large modpack takes a few hundred KiB.
const MAX_REPORT_BYTES: u64 = 4 * 1024 * 1024;

/// Older reports are counted and can be read, but are not listed.
const MAX_LISTED: usize = 10_000;

/// The crash reports of a server. Every method blocks on the disk.
#[derive(Debug, Clone)]
pub struct CrashReports {
    /// Their folder, which need not exist.
    pub dir: PathBuf,
    /// The zone in which a report without a time in its name gets one.
    pub zone: TimeZone,
    /// Whether reports are redacted, before anything is taken from them.
    pub is_redacted: bool,
}

/// A report's file. The fields are in the order that sorts reports from the oldest to the newest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ReportFile {
    time: DateTime,
    name: String,
    path: PathBuf,
    /// Whether `time` is from the name. Otherwise it is when the file was last written.
    is_time_in_name: bool,
}

impl CrashReports {
    /// The `count` reports that follow the newest `skip`.
    pub fn list(&self, skip: usize, count: usize) -> io::Result<CrashList> {
        let (mut newest, mut total) = (BTreeSet::new(), 0);
        for file in self.files()? {
            newest.insert(file?);
            total += 1;
            if newest.len() > MAX_LISTED {
                newest.pop_first();
            }
        }
        let reports = newest.iter().rev().skip(skip).take(count).map(|file| self.load(file).0);
        Ok(CrashList { total, reports: reports.collect() })
    }

    /// The summary and the text of a report. The name is compared with those in the folder, and
    /// never becomes a path.
    pub fn read(&self, name: &str) -> io::Result<Option<(CrashSummary, String)>> {
        let file = self.files()?.find(|file| file.as_ref().map_or(true, |it| it.name == name));
        Ok(file.transpose()?.map(|file| self.load(&file)))
    }

    fn files(&self) -> io::Result<impl Iterator<Item = io::Result<ReportFile>>> {
        let entries = match self.dir.read_dir() {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            entries => Some(entries?),
        };
        let entries = entries.into_iter().flatten();
        Ok(entries.filter_map(|entry| entry.map(|entry| self.report_file(&entry)).transpose()))
    }

    /// The time is taken from the name, since older reports write theirs in the server's locale.
    fn report_file(&self, entry: &DirEntry) -> Option<ReportFile> {
        let name = entry.file_name().to_string_lossy().into_owned();
        let stem = name.strip_suffix(".txt")?;
        let stamp = stem.strip_prefix("crash-").and_then(|rest| rest.get(..19));
        let named = stamp.and_then(|it| DateTime::strptime("%Y-%m-%d_%H.%M.%S", it).ok());
        let time = named.unwrap_or_else(|| {
            let written = entry.metadata().and_then(|it| it.modified()).ok();
            let written = written.and_then(|it| Timestamp::try_from(it).ok()).unwrap_or_default();
            written.to_zoned_datetime(self.zone.clone()).datetime()
        });
        Some(ReportFile { time, name, path: entry.path(), is_time_in_name: named.is_some() })
    }

    /// A report that cannot be read has a summary that says so.
    fn load(&self, file: &ReportFile) -> (CrashSummary, String) {
        let (mut text, problem) = file.text().unwrap_or_else(|cause| {
            (String::new(), Some(format!("This report cannot be read: {cause}.")))
        });
        if self.is_redacted {
            text = text.lines().map(|line| redacted(line) + "\n").collect();
        }
        let mut summary = summary::of(&text);
        if file.is_time_in_name || summary.time.is_empty() {
            summary.time = file.time.strftime("%Y-%m-%d %H:%M:%S").to_string();
        }
        let (name, problem) = (file.name.clone(), problem.or(summary.problem));
        (CrashSummary { name, problem, ..summary }, text)
    }
}

impl ReportFile {
    /// The text, and a note if that is not all of it.
    fn text(&self) -> io::Result<(String, Option<String>)> {
        // A link could lead to server.properties, and opening a named pipe would wait for ever.
        if !self.path.symlink_metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::new();
        File::open(&self.path)?.take(MAX_REPORT_BYTES + 1).read_to_end(&mut bytes)?;
        let note = (bytes.len() as u64 > MAX_REPORT_BYTES).then(|| {
            // Half of an address would not be masked.
            bytes.truncate(bytes.iter().rposition(u8::is_ascii_whitespace).unwrap_or_default());
            format!("Only the first {} MiB of this report were read.", MAX_REPORT_BYTES >> 20)
        });
        Ok((String::from_utf8_lossy(&bytes).into_owned(), note))
    }
}

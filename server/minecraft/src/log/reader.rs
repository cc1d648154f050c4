//! Reads the entries of a log file of any size, a batch at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;

use flate2::read::MultiGzDecoder;
use model::LogEntry;

use super::entry::{Gatherer, MAX_LINE_BYTES, starts_entry, text_of};

/// About so much of a log is in memory at once.
const BATCH_BYTES: usize = 256 * 1024;

pub(super) trait EntryReader {
    /// Adds the next entries to `batch`, and gives how many bytes of text that took: zero at the
    /// end. After an error, `batch` holds what came before the damage.
    fn read_batch(&mut self, batch: &mut Vec<LogEntry>) -> io::Result<u64>;
}

/// Reads a plain file from its newest entry back.
pub(super) struct BackwardReader {
    file: File,
    /// All from here on has been read.
    end: u64,
}

impl BackwardReader {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(Self { end: file.metadata()?.len(), file })
    }
}

impl EntryReader for BackwardReader {
    fn read_batch(&mut self, batch: &mut Vec<LogEntry>) -> io::Result<u64> {
        let start = self.end.saturating_sub(BATCH_BYTES as u64);
        let mut window = vec![0; (self.end - start) as usize];
        self.file.read_exact_at(&mut window, start)?;
        // What comes before the first entry is the end of an earlier one, for the next window.
        let Some(skipped) = (if start == 0 { Some(0) } else { first_entry(&window) }) else {
            // This is all one line. The next window keeps enough to give that line's start.
            self.end = start + MAX_LINE_BYTES as u64;
            return Ok(window.len() as u64);
        };
        self.end = start + skipped as u64;

        let mut gatherer = Gatherer::default();
        let lines = window[skipped..].split(|&byte| byte == b'\n');
        let mut entries: Vec<_> = lines.filter_map(|line| gatherer.push(&text_of(line))).collect();
        entries.extend(gatherer.finish());
        batch.extend(entries.into_iter().rev());
        Ok((window.len() - skipped) as u64)
    }
}

/// Where the first entry starts, or else the first line, in bytes that start within a line.
fn first_entry(bytes: &[u8]) -> Option<usize> {
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let first_line = lines.next().map(<[u8]>::len).filter(|&length| length < bytes.len())?;
    let mut offset = first_line;
    let entry = lines.find_map(|line| {
        let start = offset;
        offset += line.len();
        starts_entry(&text_of(line)).then_some(start)
    });
    entry.or(Some(first_line))
}

/// Reads a gzip file from its oldest entry on, which is the only way to read one.
pub(super) struct GzipReader {
    text: BufReader<MultiGzDecoder<io::Take<File>>>,
    /// The line so far, up to [`MAX_LINE_BYTES`].
    line: Vec<u8>,
    gatherer: Gatherer,
}

impl GzipReader {
    /// A file can also be endless without giving any text, so at most `max_bytes` of it are read.
    pub fn open(path: &Path, max_bytes: u64) -> io::Result<Self> {
        let inflated = MultiGzDecoder::new(File::open(path)?.take(max_bytes));
        Ok(Self { text: BufReader::new(inflated), line: Vec::new(), gatherer: Gatherer::default() })
    }

    fn end_line(&mut self, batch: &mut Vec<LogEntry>) {
        batch.extend(self.gatherer.push(&text_of(&self.line)));
        self.line.clear();
    }
}

impl EntryReader for GzipReader {
    fn read_batch(&mut self, batch: &mut Vec<LogEntry>) -> io::Result<u64> {
        let mut total = 0;
        while total < BATCH_BYTES {
            let length = self.line.len();
            let read =
                self.text.by_ref().take(BATCH_BYTES as u64).read_until(b'\n', &mut self.line);
            total += self.line.len() - length;
            if !matches!(read, Ok(1..)) {
                self.end_line(batch);
                batch.extend(self.gatherer.finish());
                return read.map(|_| total as u64);
            }
            match self.line.ends_with(b"\n") {
                true => self.end_line(batch),
                false => self.line.truncate(MAX_LINE_BYTES),
            }
        }
        Ok(total as u64)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::Compression;
    use flate2::write::GzEncoder;

    use super::*;

    fn all_entries(mut reader: impl EntryReader) -> Vec<String> {
        let mut entries = Vec::new();
        while reader.read_batch(&mut entries).unwrap() > 0 {}
        entries.into_iter().map(|entry| entry.text).collect()
    }

    /// The entries of `log`, which both readers must agree on.
    fn read_both_ways(log: &str) -> Vec<String> {
        let [plain, packed] = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
        std::fs::write(&plain, log).unwrap();
        GzEncoder::new(&packed, Compression::fast()).write_all(log.as_bytes()).unwrap();
        let forward = all_entries(GzipReader::open(packed.path(), u64::MAX).unwrap());
        let backward = all_entries(BackwardReader::open(plain.path()).unwrap());
        assert!(forward.iter().eq(backward.iter().rev()));
        forward
    }

    #[test]
    fn no_entry_is_lost_or_split_between_two_batches() {
        let entry = |n| format!("[01:00:00] [main/ERROR]: Crash {n}\r\nError\r\n\r\n\tat a.B\r\n");
        let entries = read_both_ways(&(0..12_000).map(entry).collect::<String>());
        assert!(entries.into_iter().eq((0..12_000).map(|n| format!("Crash {n}\nError\n\tat a.B"))));
    }

    #[test]
    fn an_endless_line_is_cut_and_starts_no_entry_of_its_own() {
        let endless = "[01:00:00] [main/INFO]: ".repeat(40_000);
        let entries = read_both_ways(&format!("{endless}\n[01:00:01] [main/INFO]: next"));
        assert_eq!(entries, [&endless[24..MAX_LINE_BYTES], "next"]);
    }
}

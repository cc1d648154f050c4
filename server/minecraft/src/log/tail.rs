use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;

use super::entry::{MAX_LINE_BYTES, text_of};

/// A reader further behind than this skips ahead, so a huge log opens at once.
const MAX_BACKLOG_BYTES: u64 = 1024 * 1024;

const SKIP_NOTE: &str = "(The log grew too fast to follow, so lines are left out here.)";

/// How much of what was last read is compared, to notice a file that was written anew.
const WITNESS_BYTES: usize = 64;

/// Follows a log through rotation, truncation and half-written lines.
#[derive(Debug)]
pub struct LogTail {
    path: PathBuf,
    reader: Option<Reader>,
}

impl LogTail {
    /// Follows the file at `path`, which need not exist yet.
    pub fn new(path: PathBuf) -> Self {
        Self { path, reader: None }
    }

    /// The lines that have been completed since the last call. Blocks on the disk.
    pub fn read_new_lines(&mut self) -> io::Result<Vec<String>> {
        let mut lines = Vec::new();
        let current = fs::metadata(&self.path).map(|metadata| metadata.ino());
        if let Some(reader) = &mut self.reader {
            // A rotated file is read to its end first: its last lines often tell of a crash.
            reader.read(&mut lines)?;
            if current.as_ref().is_ok_and(|&inode| inode != reader.inode) {
                lines.extend(reader.line.as_deref().filter(|last| !last.is_empty()).map(text_of));
                self.reader = None;
            }
        }
        if self.reader.is_none() && current.is_ok() {
            self.reader.insert(Reader::new(File::open(&self.path)?)?).read(&mut lines)?;
        }
        Ok(lines)
    }
}

#[derive(Debug)]
struct Reader {
    file: File,
    inode: u64,
    offset: u64,
    /// The bytes just before `offset`.
    witness: Vec<u8>,
    /// The line so far, or `None` while passing over one whose start was skipped.
    line: Option<Vec<u8>>,
}

impl Reader {
    fn new(file: File) -> io::Result<Self> {
        let inode = file.metadata()?.ino();
        Ok(Self { file, inode, offset: 0, witness: Vec::new(), line: Some(Vec::new()) })
    }

    fn read(&mut self, lines: &mut Vec<String>) -> io::Result<()> {
        if self.was_rewritten() {
            (self.offset, self.line) = (0, Some(Vec::new()));
            self.witness.clear();
        }
        let length = self.file.metadata()?.len();
        if length <= self.offset {
            return Ok(());
        }
        if length - self.offset > MAX_BACKLOG_BYTES {
            if self.offset > 0 {
                lines.push(SKIP_NOTE.to_owned());
            }
            (self.offset, self.line) = (length - MAX_BACKLOG_BYTES, None);
        }
        let mut bytes = vec![0; (length - self.offset) as usize];
        self.file.read_exact_at(&mut bytes, self.offset)?;
        self.offset = length;
        self.witness = bytes[bytes.len().saturating_sub(WITNESS_BYTES)..].to_vec();

        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if let Some(line) = &mut self.line {
                line.extend(piece.iter().take(MAX_LINE_BYTES - line.len()));
            }
            if piece.ends_with(b"\n")
                && let Some(line) = self.line.replace(Vec::new())
            {
                lines.push(text_of(&line));
            }
        }
        Ok(())
    }

    /// A truncated file can grow past the old offset between two reads, so length is no proof.
    fn was_rewritten(&self) -> bool {
        let mut found = vec![0; self.witness.len()];
        let start = self.offset.saturating_sub(found.len() as u64);
        self.file.read_exact_at(&mut found, start).is_err() || found != self.witness
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    struct Log {
        dir: tempfile::TempDir,
        tail: LogTail,
    }

    impl Log {
        fn new() -> Self {
            let dir = tempfile::tempdir().unwrap();
            Self { tail: LogTail::new(dir.path().join("latest.log")), dir }
        }

        fn write(&self, bytes: impl AsRef<[u8]>) {
            let mut file = File::options().create(true).append(true).open(&self.tail.path).unwrap();
            file.write_all(bytes.as_ref()).unwrap();
        }

        fn read(&mut self) -> Vec<String> {
            self.tail.read_new_lines().unwrap()
        }
    }

    #[test]
    fn a_file_that_appears_later_is_read_from_its_start() {
        let mut log = Log::new();
        assert!(log.read().is_empty());
        log.write("\u{feff}one\r\ntw");
        assert_eq!(log.read(), ["one"]);
        log.write("o\n");
        assert_eq!(log.read(), ["two"]);
    }

    #[test]
    fn rotation_loses_no_line() {
        let mut log = Log::new();
        log.write("one\n");
        log.read();
        log.write("last words");
        fs::rename(&log.tail.path, log.dir.path().join("old.log")).unwrap();
        log.write("fresh\n");
        assert_eq!(log.read(), ["last words", "fresh"]);
    }

    #[test]
    fn a_file_written_anew_is_noticed_even_if_it_is_longer() {
        let mut log = Log::new();
        log.write("one\n");
        log.read();
        fs::write(&log.tail.path, "a longer start\n").unwrap();
        assert_eq!(log.read(), ["a longer start"]);
    }

    #[test]
    fn a_huge_log_is_entered_near_its_end_at_a_whole_line() {
        let mut log = Log::new();
        File::create(&log.tail.path).unwrap().set_len(600 << 20).unwrap();
        log.write("half\nwhole\n");
        assert_eq!(log.read(), ["whole"]);
        log.write(format!("{}\nlater\n", "x".repeat(2 << 20)));
        assert_eq!(log.read(), [SKIP_NOTE, "later"]);
    }

    #[test]
    fn an_endless_line_is_cut_and_the_next_is_whole() {
        let mut log = Log::new();
        log.write(format!("{}\nnext\n", "x".repeat(3 * MAX_LINE_BYTES)));
        assert_eq!(log.read(), ["x".repeat(MAX_LINE_BYTES), "next".to_owned()]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), cases: 32, ..Default::default()
        })]

        #[test]
        fn lines_survive_any_split(
            lines in prop::collection::vec("[a日é ]{0,9}", 1..6),
            step in 1..9_usize,
        ) {
            let mut log = Log::new();
            let mut read = Vec::new();
            for piece in (lines.join("\n") + "\n").as_bytes().chunks(step) {
                log.write(piece);
                read.extend(log.read());
            }
            prop_assert_eq!(read, lines);
        }
    }
}

//! The region container: 32 by 32 compressed chunks in 4 KiB sectors.

mod inflater;
mod listing;

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::bufread::{GzDecoder, ZlibDecoder};
use lz4_java_wrc::Lz4BlockInput;
use model::UnixTime;

use self::inflater::Inflater;
pub use self::listing::{Archive, RegionPos, Stamp, stamp_of};
use crate::nbt::{Cursor, LONG};
use crate::{ChunkPos, Unknown};

/// The unit in which a region file is laid out. Its header takes the first two.
pub const SECTOR_BYTES: u64 = 4096;

/// How many chunks a region has room for.
pub const SLOTS: usize = 1024;

/// A damaged region file must not be able to exhaust memory when inflated.
const MAX_CHUNK_BYTES: u64 = 32 * 1024 * 1024;

/// The compression that the game uses unless it is told otherwise.
pub const ZLIB: u8 = 2;

/// Set in the compression byte when the payload is in a `.mcc` file of its own.
pub const EXTERNAL: u8 = 0x80;

/// A read is retried, because the game may move a chunk after its location was read and reuse the
/// sectors at once. It also renames a `.mcc` file into place only after it has written the header.
const ATTEMPTS: u32 = 3;

/// A chunk that was seen to move gets more attempts, since that is no sign of damage.
const ATTEMPTS_WHILE_MOVING: u32 = 50;

/// The region files in one folder. Keeps the last one open, since neighbours share a file.
pub(crate) struct Regions {
    dir: PathBuf,
    /// Has the folder in place of the disk.
    archive: Option<Arc<dyn Archive>>,
    open: Option<((i32, i32), Option<File>)>,
    inflater: Inflater,
    /// Starts with the last chunk that was read, inflated.
    nbt: Vec<u8>,
}

impl Regions {
    pub fn new(dir: PathBuf, archive: Option<Arc<dyn Archive>>) -> Self {
        Self { dir, archive, open: None, inflater: Inflater::default(), nbt: Vec::new() }
    }

    /// Passes the chunk's NBT to `decode`, and tells when the chunk was written.
    pub fn read<T>(
        &mut self,
        pos: ChunkPos,
        mut decode: impl FnMut(&[u8]) -> Result<T, Unknown>,
    ) -> Result<(T, UnixTime), Unknown> {
        if let Some(archive) = &self.archive {
            let written = archive.read_chunk(&self.dir, pos, &mut self.nbt)?;
            return Ok((decode(&self.nbt)?, written));
        }
        let (mut attempts, mut failures) = (0, 0);
        let mut location = self.location(pos)?;
        loop {
            if location == 0 {
                return Err(Unknown::Absent);
            }
            let loaded = self.load(pos, location);
            let (new_location, written) = self.location_and_time(pos)?;
            // Uncompressed bytes carry no checksum, so only this shows that they were overwritten.
            let has_moved = std::mem::replace(&mut location, new_location) != location;
            let outcome = match loaded {
                _ if has_moved => Err(Unknown::unreadable("the game keeps rewriting it")),
                loaded => loaded.and_then(|length| decode(&self.nbt[..length])),
            };
            (attempts, failures) = (attempts + 1, failures + u32::from(!has_moved));
            match outcome {
                Ok(decoded) => return Ok((decoded, written.ok_or_else(cut_short)?)),
                Err(Unknown::Unreadable(_) | Unknown::TooOld)
                    if failures < ATTEMPTS && attempts < ATTEMPTS_WHILE_MOVING => {}
                Err(why) => return Err(why),
            }
        }
    }

    fn location(&mut self, pos: ChunkPos) -> Result<u32, Unknown> {
        let file = self.file(pos)?.ok_or(Unknown::Absent)?;
        Ok(u32::from_be_bytes(read_array(file, 4 * pos.slot() as u64)?))
    }

    /// The time is missing if the file ends before it.
    fn location_and_time(&mut self, pos: ChunkPos) -> Result<(u32, Option<UnixTime>), Unknown> {
        let file = self.file(pos)?.ok_or(Unknown::Absent)?;
        // They are a sector apart, and copying that costs less than a second call.
        let mut buffer = [0; SECTOR_BYTES as usize + 4];
        let (entries, _) = read_up_to(file, &mut buffer, 4 * pos.slot() as u64)?.as_chunks();
        let entry = |index: usize| entries.get(index).copied().map(u32::from_be_bytes);
        Ok((entry(0).ok_or_else(cut_short)?, entry(SLOTS).map(|time| UnixTime(time.into()))))
    }

    /// Gives the length of the chunk's NBT.
    fn load(&mut self, pos: ChunkPos, location: u32) -> Result<usize, Unknown> {
        let file = self.file(pos)?.ok_or(Unknown::Absent)?;
        let start = u64::from(location >> 8) * SECTOR_BYTES;
        let mut buffer = [0; SECTOR_BYTES as usize];
        let (&[length @ .., compression], beginning) =
            read_up_to(file, &mut buffer, start)?.split_first_chunk::<5>().ok_or_else(cut_short)?;
        if compression & EXTERNAL != 0 {
            let payload = File::open(self.dir.join(format!("c.{}.{}.mcc", pos.x, pos.z)))?;
            inflate(compression & !EXTERNAL, BufReader::new(payload), &mut self.nbt)?;
            return Ok(self.nbt.len());
        }
        // The last sector is unpadded while the game runs, so only `length` bytes exist.
        let length = u64::from(u32::from_be_bytes(length));
        if !(1..=u64::from(location & 0xFF) * SECTOR_BYTES).contains(&length) {
            return Err(Unknown::unreadable("its length does not fit its sectors"));
        }
        if let Some(payload) = beginning.get(..length as usize - 1) {
            return self.inflater.inflate(compression, payload, &mut self.nbt);
        }
        let mut payload = vec![0; length as usize - 1];
        file.read_exact_at(&mut payload, start + 5)?;
        self.inflater.inflate(compression, &payload, &mut self.nbt)
    }

    /// The file that holds `pos`. The game leaves empty ones around, which hold nothing.
    fn file(&mut self, pos: ChunkPos) -> Result<Option<&File>, Unknown> {
        let region @ (x, z) = (pos.x >> 5, pos.z >> 5);
        if self.open.as_ref().is_none_or(|(open, _)| *open != region) {
            let path = self.dir.join(format!("r.{x}.{z}.mca"));
            // A converted world can keep its old files, which are then out of date.
            let written = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
            if written(&path.with_extension("linear")) > written(&path) {
                return Err(Unknown::Linear);
            }
            let file = match File::open(path) {
                Ok(file) => (file.metadata()?.len() > 0).then_some(file),
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                Err(error) => return Err(error.into()),
            };
            self.open = Some((region, file));
        }
        Ok(self.open.as_ref().and_then(|(_, file)| file.as_ref()))
    }
}

fn read_array<const N: usize>(file: &File, offset: u64) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact_at(&mut bytes, offset).map(|()| bytes)
}

/// Fills `buffer`, or as much of it as the file has bytes for.
fn read_up_to<'a>(file: &File, buffer: &'a mut [u8], offset: u64) -> io::Result<&'a [u8]> {
    let mut filled = 0;
    while filled < buffer.len() {
        match file.read_at(&mut buffer[filled..], offset + filled as u64) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(&buffer[..filled])
}

/// In the words of `read_exact_at`, so that a file that ends early has one message.
fn cut_short() -> Unknown {
    Unknown::unreadable("failed to fill whole buffer")
}

/// Replaces `nbt` with a chunk's inflated payload.
pub fn inflate(compression: u8, payload: impl BufRead, nbt: &mut Vec<u8>) -> Result<(), Unknown> {
    let stream: Box<dyn Read> = match compression {
        1 => Box::new(GzDecoder::new(payload)),
        ZLIB => Box::new(ZlibDecoder::new(payload)),
        3 => Box::new(payload),
        4 => Box::new(Lz4BlockInput::new(payload)),
        other => return Err(Unknown::unreadable(format!("compression {other} is not known"))),
    };
    nbt.clear();
    if stream.take(MAX_CHUNK_BYTES + 1).read_to_end(nbt)? as u64 > MAX_CHUNK_BYTES {
        return Err(Unknown::unreadable("it is larger than 32 MiB"));
    }
    Ok(())
}

/// Where a chunk has its two clocks, of eight bytes each. The game rewrites them at every save.
pub fn clock_offsets(nbt: &[u8]) -> Result<Vec<usize>, Unknown> {
    let (mut root, mut offsets) = (Cursor::root(nbt)?, Vec::new());
    while let Some((kind, name)) = root.field()? {
        if kind == LONG && matches!(name, b"LastUpdate" | b"InhabitedTime") {
            offsets.push(nbt.len() - root.rest().len());
        }
        root.skip(kind)?;
    }
    Ok(offsets)
}

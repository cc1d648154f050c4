//! The region container: 32 by 32 compressed chunks in 4 KiB sectors.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use flate2::read::{GzDecoder, ZlibDecoder};
use lz4_java_wrc::Lz4BlockInput;
use model::UnixTime;

use crate::{ChunkPos, Unknown};

const SECTOR_BYTES: u64 = 4096;

/// A damaged region file must not be able to exhaust memory when inflated.
const MAX_CHUNK_BYTES: u64 = 32 * 1024 * 1024;

/// Set in the compression byte when the payload is in a `.mcc` file of its own.
const EXTERNAL: u8 = 0x80;

/// The game may move a chunk between our reading its place and reading the chunk.
const ATTEMPTS: usize = 3;

/// The region files in one folder. Keeps the last one open, since neighbours share a file.
pub(crate) struct Regions {
    dir: PathBuf,
    open: Option<((i32, i32), Option<File>)>,
}

impl Regions {
    pub fn new(dir: PathBuf) -> Self {
        Self { dir, open: None }
    }

    /// Passes the chunk's NBT to `decode`, and tells when the chunk was written.
    pub fn read<T>(
        &mut self,
        pos: ChunkPos,
        mut decode: impl FnMut(&[u8]) -> Result<T, Unknown>,
    ) -> Result<(T, UnixTime), Unknown> {
        let mut attempts = 1;
        loop {
            match self.read_nbt(pos).and_then(|(nbt, saved_at)| Ok((decode(&nbt)?, saved_at))) {
                Err(Unknown::Unreadable(_)) if attempts < ATTEMPTS => attempts += 1,
                outcome => return outcome,
            }
        }
    }

    fn read_nbt(&mut self, pos: ChunkPos) -> Result<(Vec<u8>, UnixTime), Unknown> {
        let file = self.file(pos)?.ok_or(Unknown::Absent)?;
        let slot = 4 * ((pos.x & 31) + 32 * (pos.z & 31)) as u64;
        let location = u32::from_be_bytes(read_array(file, slot)?);
        if location == 0 {
            return Err(Unknown::Absent);
        }
        let saved_at = u32::from_be_bytes(read_array(file, SECTOR_BYTES + slot)?);
        let start = u64::from(location >> 8) * SECTOR_BYTES;
        let [length @ .., compression] = read_array::<5>(file, start)?;

        let nbt = if compression & EXTERNAL == 0 {
            // The last sector is unpadded while the game runs, so only `length` bytes exist.
            let length = u64::from(u32::from_be_bytes(length));
            if !(1..=u64::from(location & 0xFF) * SECTOR_BYTES).contains(&length) {
                return Err(Unknown::unreadable("its length does not fit its sectors"));
            }
            let mut payload = vec![0; length as usize - 1];
            file.read_exact_at(&mut payload, start + 5)?;
            inflate(compression, &payload[..])?
        } else {
            let payload = File::open(self.dir.join(format!("c.{}.{}.mcc", pos.x, pos.z)))?;
            inflate(compression & !EXTERNAL, payload)?
        };
        Ok((nbt, UnixTime(saved_at.into())))
    }

    /// The file that holds `pos`. The game leaves empty ones around, which hold nothing.
    fn file(&mut self, pos: ChunkPos) -> io::Result<Option<&File>> {
        let region @ (x, z) = (pos.x >> 5, pos.z >> 5);
        if self.open.as_ref().is_none_or(|(open, _)| *open != region) {
            let file = match File::open(self.dir.join(format!("r.{x}.{z}.mca"))) {
                Ok(file) => (file.metadata()?.len() > 0).then_some(file),
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                Err(error) => return Err(error),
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

fn inflate(compression: u8, payload: impl Read) -> Result<Vec<u8>, Unknown> {
    let stream: Box<dyn Read> = match compression {
        1 => Box::new(GzDecoder::new(payload)),
        2 => Box::new(ZlibDecoder::new(payload)),
        3 => Box::new(payload),
        4 => Box::new(Lz4BlockInput::new(payload)),
        other => return Err(Unknown::unreadable(format!("compression {other} is not known"))),
    };
    let mut nbt = Vec::new();
    if stream.take(MAX_CHUNK_BYTES + 1).read_to_end(&mut nbt)? as u64 > MAX_CHUNK_BYTES {
        return Err(Unknown::unreadable("it is larger than 32 MiB"));
    }
    Ok(nbt)
}

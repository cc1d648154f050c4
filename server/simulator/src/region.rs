//! A folder of region files. Only zlib chunks that fit in their region are read and written.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use crate::geometry::ChunkPos;
use crate::nbt::{self, Compound};

const SECTOR: usize = 4096;
const HEADER_SECTORS: usize = 2;
const ZLIB: u8 = 2;

pub struct Regions(pub PathBuf);

/// The sectors that an entry of a header points at.
fn sectors(entry: &[u8; 4]) -> Range<usize> {
    let first = u32::from_be_bytes(*entry) as usize >> 8;
    first..first + usize::from(entry[3])
}

fn locations(file: &mut File) -> io::Result<Vec<Range<usize>>> {
    let mut header = Vec::new();
    file.take(SECTOR as u64).read_to_end(&mut header)?;
    header.resize(SECTOR, 0);
    Ok(header.as_chunks().0.iter().map(sectors).collect())
}

fn write_at(file: &mut File, offset: usize, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset as u64))?;
    file.write_all(bytes)
}

impl Regions {
    fn locate(&self, (x, z): ChunkPos) -> (PathBuf, usize) {
        (self.0.join(format!("r.{}.{}.mca", x >> 5, z >> 5)), ((x & 31) + 32 * (z & 31)) as usize)
    }

    /// `None` if the chunk is missing or damaged, either of which makes the game generate it.
    pub fn read(&self, at: ChunkPos) -> Option<Compound> {
        let (path, slot) = self.locate(at);
        let mut file = File::open(path).ok()?;
        let sectors = Some(locations(&mut file).ok()?.swap_remove(slot)).filter(|it| it.end > 0)?;
        file.seek(SeekFrom::Start((sectors.start * SECTOR) as u64)).ok()?;
        let mut prefix = [0; 5];
        file.read_exact(&mut prefix).ok().filter(|()| prefix[4] == ZLIB)?;
        let mut bytes = Vec::new();
        ZlibDecoder::new(file).read_to_end(&mut bytes).ok()?;
        nbt::decode(&bytes).ok()
    }

    /// Writes to the first free sectors and then to the header, as the game does. So a reader with
    /// an old header can find another chunk there, and the file's last sector is not padded.
    pub fn write(&self, at: ChunkPos, root: Compound) -> io::Result<()> {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&nbt::encode(root)?)?;
        let payload = encoder.finish()?;
        let record = [&(payload.len() as u32 + 1).to_be_bytes()[..], &[ZLIB], &payload].concat();
        let count = u8::try_from(record.len().div_ceil(SECTOR)).map_err(io::Error::other)?;

        let (path, slot) = self.locate(at);
        fs::create_dir_all(&self.0)?;
        let mut file =
            File::options().create(true).truncate(false).read(true).write(true).open(path)?;
        let mut used = locations(&mut file)?;
        used.sort_by_key(|it| it.start);
        let first = used.iter().fold(HEADER_SECTORS, |first, taken| {
            if taken.start < first + usize::from(count) { first.max(taken.end) } else { first }
        });
        let now = jiff::Timestamp::now().as_second() as u32;
        write_at(&mut file, first * SECTOR, &record)?;
        write_at(&mut file, 4 * slot, &((first as u32) << 8 | u32::from(count)).to_be_bytes())?;
        write_at(&mut file, SECTOR + 4 * slot, &now.to_be_bytes())
    }
}

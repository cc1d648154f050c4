//! The tiles on disk. Any of them can be deleted at any time. All of this blocks.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use model::Result;
use parking_lot::Mutex;

use super::tiles::TilePos;
use crate::core::disk;
use crate::core::error::OrInternal;

/// That holds about 1,000 full regions. The cache also takes at most half of the room that is left.
const MAX_BYTES: u64 = 1024 * 1024 * 1024;

/// A file starts with seven numbers: the five versions, and the lengths of its two parts.
const HEADER_BYTES: usize = 7 * 8;

#[derive(Default)]
pub struct CachedTile {
    /// Of the regions that it shows, or 0 if it is unfinished.
    pub version: u64,
    /// The versions of the four tiles that it was drawn from.
    pub quarters: [u64; 4],
    pub png: Vec<u8>,
    /// At zoom 0, what the painter needs to draw it again without reading every chunk.
    pub records: Vec<u8>,
}

pub struct Cache {
    dir: PathBuf,
    max_bytes: u64,
    /// How much can be written before the folder has to be measured again.
    room: Mutex<u64>,
}

impl Cache {
    pub fn in_data_dir(data_dir: &Path) -> Self {
        Self { dir: data_dir.join("map"), max_bytes: MAX_BYTES, room: Mutex::new(0) }
    }

    fn path(&self, layer: u64, TilePos { zoom, x, z }: TilePos) -> PathBuf {
        self.dir.join(format!("{zoom}.{x}.{z}.{layer:016x}"))
    }

    /// Gives `None` for a tile that is missing or cut short.
    pub fn read(&self, layer: u64, pos: TilePos) -> Option<CachedTile> {
        let bytes = fs::read(self.path(layer, pos)).ok()?;
        let (header, parts) = bytes.split_first_chunk::<HEADER_BYTES>()?;
        let [version, a, b, c, d, png_length, records_length] =
            std::array::from_fn(|at| u64::from_le_bytes(header.as_chunks().0[at]));
        let (png, records) = parts
            .split_at_checked(png_length as usize)
            .filter(|it| it.1.len() as u64 == records_length)?;
        Some(CachedTile {
            version,
            quarters: [a, b, c, d],
            png: png.to_vec(),
            records: records.to_vec(),
        })
    }

    pub fn write(&self, layer: u64, pos: TilePos, tile: &CachedTile) -> Result<()> {
        let [a, b, c, d] = tile.quarters;
        let header = [tile.version, a, b, c, d, tile.png.len() as u64, tile.records.len() as u64]
            .map(u64::to_le_bytes);
        let bytes = [header.as_flattened(), &tile.png, &tile.records].concat();
        let write = || {
            let mut room = self.room.lock();
            if *room < bytes.len() as u64 {
                *room = self.make_room()?;
            }
            *room = room.saturating_sub(bytes.len() as u64);
            // `blockdeck world render` can run beside the panel.
            let unfinished = self.dir.join(format!("0.{}.part", std::process::id()));
            fs::write(&unfinished, &bytes)
                .and_then(|()| fs::rename(&unfinished, self.path(layer, pos)))
        };
        write().or_internal("store a tile of the map")
    }

    /// Deletes tiles until a tenth of the limit is free, and gives the room. The finest go first,
    /// and the oldest of those, since a coarse one stands for many.
    fn make_room(&self) -> io::Result<u64> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.dir)?;
        let listed = self.dir.read_dir()?.flatten().filter_map(|entry| {
            let file = entry.metadata().ok()?;
            Some((
                entry.file_name().as_encoded_bytes().first().copied(),
                file.modified().ok(),
                file.len(),
                entry.path(),
            ))
        });
        let mut files: Vec<_> = listed.collect();
        let mut used: u64 = files.iter().map(|file| file.2).sum();
        let limit = self.max_bytes.min((disk::space(&self.dir)?.free + used) / 2);
        files.sort();
        for (_, _, length, path) in files {
            if used > limit / 10 * 9 && fs::remove_file(path).is_ok() {
                used -= length;
            }
        }
        Ok(limit.saturating_sub(used))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_stays_within_its_limit_and_keeps_its_coarse_tiles() {
        let dir = tempfile::tempdir().unwrap();
        let cache = Cache { max_bytes: 20_000, ..Cache::in_data_dir(dir.path()) };
        let (tile, coarse) = (
            CachedTile { png: vec![0; 1000], ..CachedTile::default() },
            TilePos { zoom: 3, x: 0, z: 0 },
        );
        cache.write(1, coarse, &tile).unwrap();
        (0..100).for_each(|x| cache.write(1, TilePos { zoom: 0, x, z: 0 }, &tile).unwrap());
        let used: u64 =
            cache.dir.read_dir().unwrap().map(|it| it.unwrap().metadata().unwrap().len()).sum();
        assert!(used <= 20_000 && cache.read(1, coarse).is_some(), "{used}");
    }
}

//! Writes a backup as plain folders.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use model::ErrorCode;
use world::region::{EXTERNAL, RegionPos, SECTOR_BYTES, ZLIB};

use crate::error::{AtPath, damaged};
use crate::manifest::{BESIDE, ChunkEntry, FileEntry, SERVER, WORLD};
use crate::{Backup, Progress, Result};

/// A header has one byte for a chunk's sectors. A larger chunk gets a file of its own.
const MAX_SECTORS: u64 = 255;

impl Backup {
    /// Makes `world_dir` a world folder. Paper's Nether and End go beside it, under the names that
    /// Paper expects. The server's own files and its further worlds go into `rest_dir`. Without that,
    /// this gives their names.
    pub fn export(
        &self,
        world_dir: &Path,
        rest_dir: Option<&Path>,
        progress: Progress<'_>,
    ) -> Result<Vec<String>> {
        let place = |path: &str| self.place_of(path, world_dir, rest_dir);
        let mut left_out = Vec::new();
        for path in self.manifest.folders.iter().chain(self.manifest.files.keys()) {
            if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
                return Err(damaged(format!("the path {path:?} leads out of the world")));
            }
            let is_root = path == WORLD || path.split('/').count() == 2 && !path.starts_with(WORLD);
            match place(path).filter(|_| is_root) {
                Some(root)
                    if root.is_file()
                        || root.read_dir().is_ok_and(|mut it| it.next().is_some()) =>
                {
                    let taken = format!(
                        "{} is not empty, and an export overwrites nothing. Name a new folder.",
                        root.display()
                    );
                    return Err(ErrorCode::Conflict.because(taken).into());
                }
                None if is_root => left_out.extend(path.rsplit('/').next().map(str::to_owned)),
                _ => {}
            }
        }
        for dir in self
            .manifest
            .folders
            .iter()
            .filter_map(|path| place(path))
            .chain(rest_dir.map(Path::to_owned))
        {
            fs::create_dir_all(&dir).at(&dir)?;
        }
        // The game takes a folder with a `level.dat` for a whole world, so that comes last.
        let mut files: Vec<_> = self.manifest.files.iter().collect();
        files.sort_by_key(|(path, _)| path.contains("/level.dat"));
        for (done, (path, entry)) in files.iter().enumerate() {
            progress(done as f64 / files.len() as f64)?;
            let mode = if path.starts_with(SERVER) { 0o600 } else { 0o666 };
            place(path).map_or(Ok(()), |target| self.export_file(entry, &target, mode))?;
        }
        Ok(left_out)
    }

    fn place_of(&self, path: &str, world_dir: &Path, rest_dir: Option<&Path>) -> Option<PathBuf> {
        let (root, inner) = path.split_once('/').unwrap_or((path, ""));
        let (folder, inside) = inner.split_once('/').unwrap_or((inner, ""));
        match (root, folder.strip_prefix(&self.manifest.world_name)) {
            (WORLD, _) => Some(world_dir.join(inner)),
            (BESIDE, Some(suffix @ ("_nether" | "_the_end"))) => Some(
                world_dir
                    .with_file_name(format!("{}{suffix}", world_dir.file_name()?.display()))
                    .join(inside),
            ),
            _ => Some(rest_dir?.join(inner)),
        }
    }

    fn export_file(&self, entry: &FileEntry, path: &Path, mode: u32) -> Result<()> {
        let mut file = File::options()
            .write(true)
            .create(true)
            .truncate(true)
            .mode(mode)
            .open(path)
            .at(path)?;
        let objects = self.objects.lock();
        match (&entry.pieces, entry.chunks) {
            (None, Some(list)) => {
                let mut region = RegionWriter { file: &file, path, next_sector: 2 };
                for chunk in objects.get_json::<Vec<ChunkEntry>>(list)? {
                    region.add(&chunk, chunk.bytes(&objects)?).at(path)?;
                }
                file.set_len(region.next_sector * SECTOR_BYTES).at(path)?;
            }
            (pieces, _) => pieces
                .iter()
                .flatten()
                .try_for_each(|&id| file.write_all(&objects.get(id)?).at(path))?,
        }
        file.set_modified(
            SystemTime::UNIX_EPOCH + Duration::from_secs(entry.modified.max(0).unsigned_abs()),
        )
        .at(path)?;
        file.sync_all().at(path)
    }
}

struct RegionWriter<'a> {
    file: &'a File,
    path: &'a Path,
    next_sector: u64,
}

impl RegionWriter<'_> {
    fn add(&mut self, chunk: &ChunkEntry, mut payload: Vec<u8>) -> io::Result<()> {
        let mut compression = chunk.raw.unwrap_or(ZLIB);
        if chunk.raw.is_none() {
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(&payload)?;
            payload = encoder.finish()?;
        }
        let sectors = |payload: &[u8]| (payload.len() as u64 + 5).div_ceil(SECTOR_BYTES);
        if sectors(&payload) > MAX_SECTORS {
            let region = self.path.file_name().and_then(|name| RegionPos::in_file(name.to_str()?));
            let pos = region.ok_or_else(|| io::Error::other("it is no region"))?.chunk(chunk.slot);
            fs::write(
                self.path.with_file_name(format!("c.{}.{}.mcc", pos.x, pos.z)),
                std::mem::take(&mut payload),
            )?;
            compression |= EXTERNAL;
        }
        let record =
            [&(payload.len() as u32 + 1).to_be_bytes()[..], &[compression], &payload].concat();
        let (location, entry) =
            ((self.next_sector << 8 | sectors(&payload)) as u32, 4 * chunk.slot as u64);
        self.file.write_all_at(&record, self.next_sector * SECTOR_BYTES)?;
        self.file.write_all_at(&location.to_be_bytes(), entry)?;
        self.file.write_all_at(&chunk.time.to_be_bytes(), SECTOR_BYTES + entry)?;
        self.next_sector += sectors(&payload);
        Ok(())
    }
}

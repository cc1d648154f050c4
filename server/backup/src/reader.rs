//! Reads one backup: its files, and its dimensions as `world` reads those on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use model::{BackupId, BackupInfo, DimensionId, ErrorCode, UnixTime};
use parking_lot::Mutex;
use world::region::{Archive, EXTERNAL, RegionPos, SLOTS, Stamp, inflate, stamp_of};
use world::{ChunkPos, Dimension, Unknown};

use crate::manifest::{ChunkEntry, Manifest, WORLD};
use crate::objects::{ObjectId, Objects};
use crate::store::{list, missing};
use crate::{Error, Result, Store};

/// A file that is read whole is a player's, or one chunk's.
const MAX_FILE_BYTES: u64 = 64 * 1024 * 1024;

/// One backup.
#[derive(Debug)]
pub struct Backup {
    /// What the list says of it.
    pub info: BackupInfo,
    pub(crate) manifest: Manifest,
    pub(crate) objects: Mutex<Objects>,
    /// The list of chunks that was last used, since neighbours share one.
    last_list: Mutex<(ObjectId, Arc<[ChunkEntry]>)>,
}

impl Store {
    /// Opens a backup.
    pub fn open(&self, id: BackupId) -> Result<Arc<Backup>> {
        let objects = self.connect()?.ok_or_else(|| missing(id))?;
        let (info, manifest) = list(&objects)?
            .into_iter()
            .find(|(info, _)| info.id == id)
            .ok_or_else(|| missing(id))?;
        let manifest = objects.get_json(manifest)?;
        Ok(Arc::new(Backup {
            info,
            manifest,
            objects: Mutex::new(objects),
            last_list: Mutex::default(),
        }))
    }
}

impl Backup {
    /// Each of its dimensions.
    pub fn dimensions(self: &Arc<Self>) -> Vec<(DimensionId, Dimension)> {
        let dimension = |(id, dir): (&DimensionId, _)| {
            (id.clone(), Dimension::archived(self.clone(), PathBuf::from(dir)))
        };
        self.manifest.dimensions.iter().map(dimension).collect()
    }

    /// One of them.
    pub fn dimension(self: &Arc<Self>, id: &DimensionId) -> model::Result<Dimension> {
        let absent = || {
            ErrorCode::NotFound.because(format!("Backup {} has no regions of {id}.", self.info.id))
        };
        self.dimensions()
            .into_iter()
            .find(|(known, _)| known == id)
            .map(|it| it.1)
            .ok_or_else(absent)
    }

    /// The UUID of each player who has a file, and that file's path.
    pub fn players(&self) -> impl Iterator<Item = (&str, &str)> {
        self.manifest.files.keys().filter_map(|path| {
            let inner = path.strip_prefix(WORLD)?;
            let name =
                inner.strip_prefix("/playerdata/").or(inner.strip_prefix("/players/data/"))?;
            Some((name.strip_suffix(".dat").filter(|uuid| uuid.len() == 36)?, &**path))
        })
    }

    /// A small file, and when the game wrote it.
    pub fn file(&self, path: &str) -> Result<(Vec<u8>, UnixTime)> {
        let absent = || {
            Error::from(
                ErrorCode::NotFound.because(format!("Backup {} has no such file.", self.info.id)),
            )
        };
        let entry = self
            .manifest
            .files
            .get(path)
            .filter(|it| it.size <= MAX_FILE_BYTES)
            .ok_or_else(absent)?;
        let pieces: Result<Vec<_>> =
            entry.pieces.iter().flatten().map(|&id| self.objects.lock().get(id)).collect();
        Ok((pieces?.concat(), UnixTime(entry.modified)))
    }

    fn chunks(&self, dir: &Path, region: RegionPos) -> Result<Arc<[ChunkEntry]>, Unknown> {
        let entry = self.manifest.files.get(&*dir.join(region.file_name()).to_string_lossy());
        let Some(id) = entry.and_then(|it| it.chunks) else { return Ok(Arc::default()) };
        let mut last = self.last_list.lock();
        if last.0 != id {
            *last = (id, self.objects.lock().get_json::<Vec<_>>(id).map_err(unreadable)?.into());
        }
        Ok(last.1.clone())
    }
}

fn unreadable(cause: Error) -> Unknown {
    Unknown::Unreadable(cause.to_string())
}

impl Archive for Backup {
    fn regions(&self, dir: &Path) -> Vec<(RegionPos, Stamp)> {
        let start = format!("{}/", dir.display());
        let inside = self
            .manifest
            .files
            .range(start.clone()..)
            .map_while(|(path, file)| Some((path.strip_prefix(&start)?, file)));
        // An object's id can be used again after a prune, so the file's time counts too.
        inside
            .filter_map(|(name, file)| {
                Some((
                    RegionPos::in_file(name)?,
                    stamp_of((file.chunks?, file.modified, file.size)),
                ))
            })
            .collect()
    }

    fn stamps(&self, dir: &Path, region: RegionPos) -> Result<Vec<Stamp>, Unknown> {
        let mut stamps = vec![0; SLOTS];
        for chunk in self.chunks(dir, region)?.iter() {
            stamps[chunk.slot % SLOTS] = stamp_of((&chunk.hash, chunk.raw.map(|_| chunk.time)));
        }
        Ok(stamps)
    }

    fn read_chunk(
        &self,
        dir: &Path,
        pos: ChunkPos,
        nbt: &mut Vec<u8>,
    ) -> Result<UnixTime, Unknown> {
        let chunks = self.chunks(dir, RegionPos::of(pos))?;
        let chunk = &chunks[chunks
            .binary_search_by_key(&pos.slot(), |it| it.slot)
            .map_err(|_| Unknown::Absent)?];
        let bytes = chunk.bytes(&self.objects.lock()).map_err(unreadable)?;
        match chunk.raw {
            None => *nbt = bytes,
            Some(compression) if compression & EXTERNAL != 0 => {
                let (payload, _) = self
                    .file(&format!("{}/c.{}.{}.mcc", dir.display(), pos.x, pos.z))
                    .map_err(unreadable)?;
                inflate(compression & !EXTERNAL, &payload[..], nbt)?;
            }
            Some(compression) => inflate(compression, &bytes[..], nbt)?,
        }
        Ok(UnixTime(chunk.time.into()))
    }
}

//! Makes one backup.

mod region;

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io::{ErrorKind, Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use model::{BackupId, BackupInfo};
use world::Level;
use world::region::RegionPos;

use crate::error::{AtPath, damaged};
use crate::manifest::{FileEntry, Manifest};
use crate::objects::{ObjectId, Objects, hash};
use crate::store::list;
use crate::{Progress, Result, Sources, Store};

const PIECE_BYTES: u64 = 1024 * 1024;

/// The whole header of a region file.
const FIRST_BYTES: u64 = 8192;

/// How often a file is copied that is being written each time.
const MAX_ATTEMPTS: usize = 3;

/// A file that was written this lately can be written again without its times changing.
const CLOCK_STEP: Duration = Duration::from_secs(2);

/// A backup that is being made. If it is dropped, the next prune removes what it has written.
pub struct Writer {
    objects: Objects,
    sources: Sources,
    /// The last backup's until the first copy, and then this one's.
    manifest: Manifest,
    last_manifest: Option<ObjectId>,
    warnings: Vec<String>,
    _lock: File,
}

impl Store {
    /// Begins a backup of `sources`.
    pub fn begin(&self, sources: Sources) -> Result<Writer> {
        let (objects, lock) = self.connect_to_write()?;
        let last_manifest = list(&objects)?.first().map(|&(_, manifest)| manifest);
        // A damaged backup only means that the new one has to read every file.
        let manifest = last_manifest.and_then(|id| objects.get_json(id).ok()).unwrap_or_default();
        Ok(Writer { objects, sources, manifest, last_manifest, warnings: Vec::new(), _lock: lock })
    }
}

impl Writer {
    /// Brings the backup up to date with the files, and tells whether any had changed. A second
    /// call reads only what has changed since the first, and so is quick.
    pub fn copy(&mut self, progress: Progress<'_>) -> Result<bool> {
        let mut listing = self.sources.list()?;
        let total = listing.files.iter().map(|(.., size)| size + 1).sum::<u64>();
        let (mut files, mut done, mut has_changed) = (BTreeMap::new(), 0, false);
        for (name, path, size) in listing.files {
            let earlier = self.manifest.files.remove(&name);
            let mut keep_going = || progress(done as f64 / total as f64);
            let (entry, has_held_still) =
                self.copy_still_file(&path, earlier.as_ref(), &mut keep_going)?;
            if !has_held_still {
                listing.warnings.push(format!("{name} was being written during each attempt to copy it, so its copy may be damaged."));
            }
            if let Some(entry) = entry {
                has_changed |= earlier
                    .is_none_or(|it| (&it.pieces, it.chunks) != (&entry.pieces, entry.chunks));
                files.insert(name, entry);
            }
            done += size + 1;
        }
        has_changed |= !self.manifest.files.is_empty();
        listing.folders.sort();
        let world_name =
            self.sources.world_dir.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.manifest = Manifest {
            world_name,
            dimensions: listing.dimensions.into_iter().collect(),
            folders: listing.folders,
            files,
        };
        self.warnings = listing.warnings;
        self.objects.commit().map(|()| has_changed)
    }

    /// Copies a file again if it was written meanwhile, as by a flush that someone else has asked for.
    /// Also gives whether it held still in the end.
    fn copy_still_file(
        &mut self,
        path: &Path,
        earlier: Option<&FileEntry>,
        keep_going: &mut dyn FnMut() -> model::Result<()>,
    ) -> Result<(Option<FileEntry>, bool)> {
        let (facts, mut attempts) =
            (|| path.metadata().ok().as_ref().map(facts_of), 1..MAX_ATTEMPTS);
        loop {
            let (before, entry) = (facts(), self.copy_file(path, earlier, keep_going)?);
            let has_held_still = facts() == before;
            if has_held_still || attempts.next().is_none() {
                return Ok((entry, has_held_still));
            }
        }
    }

    /// Gives `None` if the file is gone.
    fn copy_file(
        &mut self,
        path: &Path,
        earlier: Option<&FileEntry>,
        keep_going: &mut dyn FnMut() -> model::Result<()>,
    ) -> Result<Option<FileEntry>> {
        let mut file = match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file.at(path)?,
        };
        let (metadata, mut first) = (file.metadata().at(path)?, Vec::new());
        (&mut file).take(FIRST_BYTES).read_to_end(&mut first).at(path)?;
        let facts = facts_of(&metadata);
        let state = hex::encode(hash(&[format!("{facts:?}").as_bytes(), &first].concat()));
        if let Some(unchanged) = earlier.filter(|it| it.state == state) {
            return Ok(Some(unchanged.clone()));
        }
        keep_going()?;
        let changed_at =
            SystemTime::UNIX_EPOCH + Duration::from_secs(metadata.ctime().unsigned_abs() + 1);
        let state = if changed_at + CLOCK_STEP < SystemTime::now() { state } else { String::new() };
        let mut entry = FileEntry {
            size: metadata.len(),
            modified: metadata.mtime(),
            state,
            pieces: None,
            chunks: None,
        };

        let is_region =
            path.file_name().and_then(|name| RegionPos::in_file(name.to_str()?)).is_some();
        if let Some(header) = first.first_chunk().filter(|_| is_region) {
            let (chunks, is_sound) = region::store(
                &mut self.objects,
                (&file, path),
                header,
                earlier.and_then(|it| it.chunks),
            )?;
            entry.chunks = Some(chunks);
            if is_sound {
                return Ok(Some(entry));
            }
        }
        file.rewind().at(path)?;
        let (mut pieces, mut piece) = (Vec::new(), Vec::new());
        entry.size = 0;
        while (&mut file).take(PIECE_BYTES).read_to_end(&mut piece).at(path)? > 0 {
            let earlier = earlier.and_then(|it| it.pieces.as_ref()?.get(pieces.len()).copied());
            pieces.push(self.objects.put(&piece, earlier)?);
            entry.size += piece.len() as u64;
            piece.clear();
            keep_going()?;
        }
        Ok(Some(FileEntry { pieces: Some(pieces), ..entry }))
    }

    /// Lists the backup. It fills in the id, the sizes and what `level.dat` says.
    pub fn finish(mut self, mut info: BackupInfo) -> Result<BackupInfo> {
        let manifest = self.objects.put_json(&self.manifest, self.last_manifest)?;
        let level = Level::read(&self.sources.world_dir);
        (info.seed, info.game_version) = level.map_or((None, None), |it| {
            (it.seed.map(|seed| seed.to_string()), Some(it.version.name))
        });
        info.size = self.manifest.files.values().map(|file| file.size).sum();
        info.added_size = self.objects.added_bytes as u64;
        info.warnings.append(&mut self.warnings);
        let row = (manifest, info.pinned, serde_json::to_string(&info).map_err(damaged)?);
        self.objects
            .db
            .execute("INSERT INTO backups (manifest, pinned, info) VALUES (?, ?, ?)", row)?;
        info.id = BackupId(self.objects.db.last_insert_rowid());
        self.objects.commit().map(|()| info)
    }
}

/// What changes when a file is written. No program can set its ctime back.
fn facts_of(file: &Metadata) -> (u64, u64, i64, i64, i64, i64) {
    (file.ino(), file.len(), file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec())
}

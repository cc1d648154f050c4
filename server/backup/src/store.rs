//! The backup folder, and the list of the backups in it.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use model::{BackupId, BackupInfo, ErrorCode};
use rusqlite::{Connection, OpenFlags};

use crate::error::{AtPath, damaged};
use crate::objects::{ObjectId, Objects};
use crate::{Error, Result};

const DATABASE_FILE: &str = "backups.db";
const LOCK_FILE: &str = "backups.lock";
const FORMAT_VERSION: i32 = 1;

/// Another process commits a few megabytes at a time.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

/// Most chunks take one to five kilobytes, so small pages waste less. There is no write-ahead log,
/// which does not work on a network share or in a read-only copy.
const SCHEMA: &str = "
    PRAGMA page_size = 1024;
    PRAGMA auto_vacuum = FULL;
    BEGIN IMMEDIATE;
    CREATE TABLE objects (id INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, base INTEGER, data BLOB NOT NULL) STRICT;
    CREATE INDEX objects_with_base ON objects (base) WHERE base IS NOT NULL;
    CREATE TABLE backups (
        id INTEGER PRIMARY KEY AUTOINCREMENT, manifest INTEGER NOT NULL, pinned INTEGER NOT NULL, info TEXT NOT NULL
    ) STRICT;
    PRAGMA user_version = 1;
    COMMIT";

/// A backup folder. It need not exist until the first backup.
#[derive(Debug, Clone)]
pub struct Store {
    dir: PathBuf,
}

impl Store {
    /// The backups in `dir`.
    pub fn new(dir: PathBuf) -> Self {
        Self { dir }
    }

    /// Its folder.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// How much room the backups take.
    pub fn size(&self) -> u64 {
        fs::metadata(self.dir.join(DATABASE_FILE)).map_or(0, |file| file.len())
    }

    /// Gives `None` if no backup has ever been begun.
    pub(crate) fn connect(&self) -> Result<Option<Objects>> {
        let path = self.dir.join(DATABASE_FILE);
        if !path.try_exists().at(&path)? {
            return Ok(None);
        }
        let db = Connection::open_with_flags(
            path,
            OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE - OpenFlags::SQLITE_OPEN_URI,
        )?;
        db.busy_timeout(BUSY_TIMEOUT)?;
        // The cache holds a whole batch, so that readers are only kept out while that is committed.
        db.execute_batch("PRAGMA cache_size = -8192")?;
        match db.pragma_query_value(None, "user_version", |row| row.get(0))? {
            0 => Ok(None),
            FORMAT_VERSION => Ok(Some(Objects::new(db))),
            newer => Err(ErrorCode::Conflict
                .because(format!(
                    "These backups are in format {newer}, which takes a newer Blockdeck."
                ))
                .into()),
        }
    }

    /// Makes the folder if need be, and keeps other writers out for as long as the file is open.
    pub(crate) fn connect_to_write(&self) -> Result<(Objects, File)> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.dir).at(&self.dir)?;
        let private = |name| {
            let path = self.dir.join(name);
            File::options().create(true).append(true).mode(0o600).open(&path).at(&path)
        };
        let lock = private(LOCK_FILE)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::from(
                ErrorCode::Busy
                    .because("Another backup or prune is under way. Try again when it has ended."),
            ),
            TryLockError::Error(cause) => Error::File { path: self.dir.join(LOCK_FILE), cause },
        })?;
        if self.connect()?.is_none() {
            // It holds `server.properties`, and so the RCON password.
            private(DATABASE_FILE)?;
            Connection::open(self.dir.join(DATABASE_FILE))?.execute_batch(SCHEMA)?;
        }
        Ok((self.connect()?.ok_or_else(|| damaged("the database has just vanished"))?, lock))
    }

    /// The backups, newest first.
    pub fn list(&self) -> Result<Vec<BackupInfo>> {
        let listed = self.connect()?.map(|objects| list(&objects)).transpose()?;
        Ok(listed.into_iter().flatten().map(|(info, _)| info).collect())
    }

    /// Keeps a backup for good, or ends that.
    pub fn set_pinned(&self, id: BackupId, is_pinned: bool) -> Result<()> {
        let db = self.connect()?.ok_or_else(|| missing(id))?.db;
        match db.execute("UPDATE backups SET pinned = ? WHERE id = ?", (is_pinned, id.0))? {
            0 => Err(missing(id)),
            _ => Ok(()),
        }
    }
}

/// Each backup with its manifest, newest first.
pub(crate) fn list(objects: &Objects) -> Result<Vec<(BackupInfo, ObjectId)>> {
    let mut select =
        objects.db.prepare("SELECT id, manifest, pinned, info FROM backups ORDER BY id DESC")?;
    let rows = select.query_and_then([], |row| {
        let info = serde_json::from_str(&row.get::<_, String>(3)?).map_err(damaged)?;
        Ok((BackupInfo { id: BackupId(row.get(0)?), pinned: row.get(2)?, ..info }, row.get(1)?))
    });
    rows?.collect()
}

pub(crate) fn missing(id: BackupId) -> Error {
    ErrorCode::NotFound.because(format!("There is no backup {id}. It may have been pruned; list the backups to see which are kept.")).into()
}

//! The one panel that may run on a data folder, and how other commands find it.

use std::collections::BTreeMap;
use std::fs::{DirBuilder, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

const LOCK_FILE: &str = "panel.lock";

/// What a running panel keeps in its lock file. It holds no secret.
#[derive(Serialize, Deserialize)]
pub struct Instance {
    pub pid: u32,
    pub url: String,
    pub started_at: model::UnixTime,
    pub launch: Launch,
}

/// How a panel was started.
#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub folder: PathBuf,
    pub arguments: Vec<String>,
    /// The settings in its environment. A secret is only named.
    pub variables: BTreeMap<String, Option<String>>,
}

impl Instance {
    /// The panel that holds the lock. A file that a crashed one has left counts for nothing.
    pub fn find(data_dir: &Path) -> Result<Option<Self>> {
        let unreadable =
            || format!("Cannot look into {}. Run this as the panel's user", data_dir.display());
        let file = match File::open(data_dir.join(LOCK_FILE)) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            file => file.with_context(unreadable)?,
        };
        match file.try_lock_shared() {
            Ok(()) => Ok(None),
            Err(TryLockError::WouldBlock) => {
                serde_json::from_reader(file).map(Some).or_else(|_| bail!(taken(data_dir)))
            }
            Err(TryLockError::Error(error)) => Err(error).with_context(unreadable),
        }
    }

    /// The panel that ran here last, whether or not it still does.
    pub fn last(data_dir: &Path) -> Option<Self> {
        serde_json::from_reader(File::open(data_dir.join(LOCK_FILE)).ok()?).ok()
    }

    /// Two panels on one data folder would share terminals, and each spend the whole flush budget.
    pub fn require_none(data_dir: &Path) -> Result<()> {
        match Self::find(data_dir)? {
            Some(other) => {
                bail!("{} It is process {}, at {}.", taken(data_dir), other.pid, other.url)
            }
            None => Ok(()),
        }
    }

    /// Takes the data folder, for as long as the file that this gives is open.
    pub fn lock(&self, data_dir: &Path) -> Result<File> {
        Self::require_none(data_dir)?;
        let mut file = open_lock_file(data_dir)?;
        // `status` holds a shared lock for an instant, and other commands while they migrate.
        let is_locked = (0..200).any(|_| {
            file.try_lock()
                .inspect_err(|_| std::thread::sleep(std::time::Duration::from_millis(10)))
                .is_ok()
        });
        if !is_locked {
            bail!(taken(data_dir));
        }
        let content = serde_json::to_vec(self)?;
        // On a full disk the panel is still good for reading.
        if let Err(cause) =
            file.write_all(&content).and_then(|()| file.set_len(content.len() as u64))
        {
            tracing::warn!(
                "Cannot write {LOCK_FILE}, so `blockdeck stop` will not find this panel: {cause}."
            );
        }
        Ok(file)
    }

    /// Keeps a panel from starting on the folder while the file is open. `None` if one is running.
    pub fn lock_if_unserved(data_dir: &Path) -> Result<Option<File>> {
        let file = open_lock_file(data_dir)?;
        match file.try_lock_shared() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).with_context(|| unusable(data_dir)),
        }
    }
}

fn open_lock_file(data_dir: &Path) -> Result<File> {
    let open = || {
        DirBuilder::new().recursive(true).mode(0o700).create(data_dir)?;
        File::options().create(true).truncate(false).write(true).open(data_dir.join(LOCK_FILE))
    };
    open().with_context(|| unusable(data_dir))
}

fn unusable(data_dir: &Path) -> String {
    format!(
        "Cannot use the data folder {}. Fix that, or name another with --data-dir",
        data_dir.display()
    )
}

fn taken(data_dir: &Path) -> String {
    format!(
        "Another panel is running on {}. Stop it, or give this one its own --data-dir.",
        data_dir.display()
    )
}

//! The one panel that may run on a data folder, and how other commands find it.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Write};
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
    pub fn claim(&self, data_dir: &Path) -> Result<File> {
        let mut file = File::options()
            .create(true)
            .truncate(false)
            .write(true)
            .open(data_dir.join(LOCK_FILE))?;
        // `status` holds a shared lock for an instant.
        let is_locked = (0..20).any(|_| {
            file.try_lock()
                .inspect_err(|_| std::thread::sleep(std::time::Duration::from_millis(10)))
                .is_ok()
        });
        if !is_locked {
            bail!(taken(data_dir));
        }
        file.set_len(0)?;
        // On a full disk the panel is still good for reading, though `stop` cannot find it.
        _ = file.write_all(&serde_json::to_vec(self)?);
        Ok(file)
    }
}

fn taken(data_dir: &Path) -> String {
    format!(
        "Another panel is running on {}. Stop it, or give this one its own --data-dir.",
        data_dir.display()
    )
}

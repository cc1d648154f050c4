//! Opens the SQLite database. Each module keeps its own queries.

use std::fmt::Display;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use model::{ErrorCode, Result};
use sqlx::migrate::MigrateError;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, SqlitePool};

/// The database's name in the data folder.
pub const DATABASE_FILE: &str = "blockdeck.db";

/// Each connection is a thread, and SQLite has one writer at a time.
const MAX_CONNECTIONS: u32 = 4;

/// Gives the folder's canonical path, and its database with all migrations applied.
pub(crate) async fn open(data_dir: &Path) -> Result<(PathBuf, SqlitePool)> {
    let unusable = |cause: &dyn Display| {
        ErrorCode::Internal.because(format!(
            "Cannot use the data folder {}: {cause}. Fix that, or name another with --data-dir.",
            data_dir.display()
        ))
    };
    let path = fs::create_dir_all(data_dir)
        .and_then(|()| fs::set_permissions(data_dir, Permissions::from_mode(0o700)))
        .and_then(|()| data_dir.canonicalize())
        .map_err(|cause| unusable(&cause))?;

    let options = SqliteConnectOptions::new()
        .filename(path.join(DATABASE_FILE))
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        // In WAL mode this survives any crash of the panel, without a disk flush for each command.
        .synchronous(SqliteSynchronous::Normal);
    let db = SqlitePoolOptions::new()
        .max_connections(MAX_CONNECTIONS)
        .test_before_acquire(false)
        .connect_with(options)
        .await
        .map_err(|cause| unusable(&cause))?;

    match sqlx::migrate!("../../migrations").run(&db).await {
        Ok(()) => Ok((path, db)),
        Err(MigrateError::VersionMissing(_)) => {
            Err(unusable(&"its database is from a newer release of Blockdeck"))
        }
        Err(cause) => Err(unusable(&cause)),
    }
}

/// Copies the database to `file`, which must not exist. It is opened read-only and not migrated, so
/// this works beside a panel of any release, and when the data folder's disk is full.
pub async fn back_up(data_dir: &Path, file: &Path) -> Result<()> {
    let source = data_dir.join(DATABASE_FILE);
    let closed = |cause| {
        let folder = data_dir.display();
        ErrorCode::Forbidden
            .because(format!("Cannot look into {folder}: {cause}. Run this as the panel's user."))
    };
    if !source.try_exists().map_err(closed)? {
        let missing =
            format!("There is no database in {}. Give the panel's --data-dir.", data_dir.display());
        return Err(ErrorCode::NotFound.because(missing));
    }
    let failed = |cause: &dyn Display| {
        ErrorCode::Invalid.because(format!("Cannot back up to {}: {cause}.", file.display()))
    };
    let target = std::path::absolute(file).map_err(|cause| failed(&cause))?;
    let copy =
        File::options().write(true).create_new(true).mode(0o600).open(&target).map_err(
            |cause| failed(&format!("{cause}. Name a new file in a folder that exists")),
        )?;
    let write = async {
        let mut database =
            SqliteConnectOptions::new().filename(source).read_only(true).connect().await?;
        sqlx::query("VACUUM INTO ?").bind(target.to_string_lossy()).execute(&mut database).await?;
        Ok::<_, sqlx::Error>(copy.sync_all()?)
    };
    // Half a backup must not be left to pass for a whole one.
    write.await.map_err(|cause| failed(&cause)).inspect_err(|_| _ = fs::remove_file(&target))
}

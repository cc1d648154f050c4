//! Opens the SQLite database. Each feature keeps its own queries.

use std::fmt::Display;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use model::{ErrorCode, Result};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{ConnectOptions, SqlStr};
use sqlx_sqlite::{
    SqliteConnectOptions, SqliteJournalMode, SqlitePool, SqlitePoolOptions, SqliteSynchronous,
};

use super::error::blocking;

/// The database's name in the data folder.
pub const DATABASE_FILE: &str = "blockdeck.db";

/// Each connection is a thread, and SQLite has one writer at a time.
const MAX_CONNECTIONS: u32 = 4;

/// The files of `migrations/`, in order. A released one is never edited.
const MIGRATIONS: [(&str, &str); 12] = [
    ("start", include_str!("../../../../migrations/0001_start.sql")),
    ("history", include_str!("../../../../migrations/0002_history.sql")),
    ("players", include_str!("../../../../migrations/0003_players.sql")),
    ("agents", include_str!("../../../../migrations/0004_agents.sql")),
    ("arena", include_str!("../../../../migrations/0005_arena.sql")),
    ("worlds and jobs", include_str!("../../../../migrations/0006_worlds_and_jobs.sql")),
    ("undo edits", include_str!("../../../../migrations/0007_undo_edits.sql")),
    ("dashboard", include_str!("../../../../migrations/0008_dashboard.sql")),
    ("backups", include_str!("../../../../migrations/0009_backups.sql")),
    ("building", include_str!("../../../../migrations/0010_building.sql")),
    ("automation", include_str!("../../../../migrations/0011_automation.sql")),
    ("computer authors", include_str!("../../../../migrations/0012_computer_authors.sql")),
];

fn migrator() -> Migrator {
    let migration = |(version, (name, sql)): (i64, (&'static str, &'static str))| {
        Migration::new(version, name.into(), MigrationType::Simple, SqlStr::from_static(sql), false)
    };
    Migrator::with_migrations((1..).zip(MIGRATIONS).map(migration).collect())
}

/// Gives the folder's canonical path, and its database with all migrations applied. Without
/// `may_migrate`, a database that needs a migration is refused.
pub async fn open(data_dir: &Path, may_migrate: bool) -> Result<(PathBuf, SqlitePool)> {
    let unusable = |cause: &dyn Display| {
        ErrorCode::Internal.because(format!(
            "Cannot use the data folder {}: {cause}. Fix that, or name another with --data-dir.",
            data_dir.display()
        ))
    };
    let folder = data_dir.to_owned();
    let prepare = move || {
        fs::create_dir_all(&folder)?;
        fs::set_permissions(&folder, Permissions::from_mode(0o700))?;
        folder.canonicalize()
    };
    let path = blocking(prepare).await?.map_err(|cause| unusable(&cause))?;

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

    if !may_migrate {
        let applied = sqlx::query_scalar("SELECT count(*) FROM _sqlx_migrations").fetch_one(&db);
        let applied: u32 = applied.await.map_err(|cause| unusable(&cause))?;
        if (applied as usize) < MIGRATIONS.len() {
            return Err(ErrorCode::Conflict.because(format!(
                "An older release of Blockdeck is running on {}, and this one would change the \
                 database under it. Nothing was done. Restart the panel with this release first, \
                 or use the older binary for this command.",
                data_dir.display()
            )));
        }
    }
    match migrator().run(&db).await {
        Ok(()) => Ok((path, db)),
        Err(MigrateError::VersionMissing(_)) => {
            Err(unusable(&"its database is from a newer release of Blockdeck"))
        }
        Err(cause) => Err(unusable(&cause)),
    }
}

/// Copies the database to `file`, which must not exist. It is opened read-only and not migrated, so
/// this works beside a panel of any release, and when the data folder's disk is full. It blocks, so
/// it is only for the command line.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_migration_file_is_listed_in_its_place() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../migrations");
        let mut files: Vec<_> =
            fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
        files.sort();
        let texts: Vec<_> = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
        assert_eq!(texts, MIGRATIONS.map(|(_, sql)| sql));
    }
}

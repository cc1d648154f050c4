//! Turning back time: backups, comparing and restoring places, and giving back gear.

mod comparing;
mod delivery;
mod entities;
mod gear;
mod making;
mod positions;
mod restore_jobs;
mod restoring;
mod returns;
mod versions;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::FutureExt;
use model::action::Action;
use model::{
    BackupInfo, BackupStatus, CreateBackup, DeleteBackup, EnableBackups, ErrorCode,
    GetBackupStatus, JobId, ListBackups, Permission, PinBackup, Result, UnixTime, VerifyBackups,
    counted,
};
use serde_json::json;
use sqlx_sqlite::SqlitePool;

pub use self::making::BackUpNow;
use crate::Settings;
use crate::core::background::{Worker, cancel_check};
use crate::core::call::Call;
use crate::core::disk;
use crate::core::error::blocking;
use crate::core::jobs::{JobContext, Jobs};
use crate::core::preferences::Preference;
use crate::core::registry::Handlers;
use crate::core::runner::Runner;
use crate::core::supervisor::Supervisor;
use crate::features::edits::Edits;
use crate::features::items::Items;
use crate::features::players::Players;
use crate::game::GameServer;

/// An error names this many damaged backups, and this many files of each.
const MAX_NAMED: usize = 5;

impl Preference for EnableBackups {
    const NAME: &str = "backups";
}

/// The name of the loop, and of its warning.
pub const HOURLY_BACKUPS: &str = "make hourly backups";

pub struct Backups {
    db: SqlitePool,
    data_dir: PathBuf,
    game: Arc<GameServer>,
    jobs: Jobs,
    edits: Arc<Edits>,
    items: Arc<Items>,
    players: Arc<Players>,
    /// Held by the backup or the check that is under way.
    busy: Arc<tokio::sync::Mutex<()>>,
    /// Writes and checks the backups. A comparison must not wait for that, and so has its own.
    writer: Worker,
    comparer: Worker,
    restoring: restore_jobs::Running,
    versions: versions::Seen,
}

impl Backups {
    pub fn new(
        settings: &Settings,
        db: SqlitePool,
        game: Arc<GameServer>,
        jobs: Jobs,
        edits: Arc<Edits>,
        items: Arc<Items>,
        players: Arc<Players>,
    ) -> Self {
        let (data_dir, (busy, writer, comparer, restoring, versions)) =
            (settings.data_dir.clone(), Default::default());
        Self {
            db,
            data_dir,
            game,
            jobs,
            edits,
            items,
            players,
            busy,
            writer,
            comparer,
            restoring,
            versions,
        }
    }

    pub fn register(handlers: &mut Handlers<'_, Arc<Self>>) {
        handlers.add(Self::list);
        handlers.add(Self::diff);
        handlers.add(Self::status);
        handlers.add(Self::enable);
        handlers.add(Self::pin);
        handlers.add(Self::delete);
        handlers.add(Self::verify);
        making::register(handlers);
        restore_jobs::register(handlers);
        delivery::register(handlers);
        gear::register(handlers);
        returns::register(handlers);
    }

    pub fn start(self: &Arc<Self>, runner: &Runner, loops: &Supervisor) {
        let state = (self.clone(), runner.clone());
        loops.repeat(HOURLY_BACKUPS, state.clone(), |(backups, runner)| {
            backups.back_up_when_due(runner).boxed()
        });
        loops.repeat("give back gear", state, |(backups, runner)| {
            backups.deliver_returns(runner).boxed()
        });
        loops.repeat("keep the players' files", self.clone(), |backups| {
            backups.keep_versions().boxed()
        });
        loops.repeat("record where players are", self.clone(), |backups| {
            backups.record_positions().boxed()
        });
    }

    /// Resolves once no backup is under way. None can begin while the result lives.
    pub async fn wait_until_idle(&self) -> tokio::sync::MutexGuard<'_, ()> {
        self.busy.lock().await
    }

    async fn are_enabled(&self) -> Result<bool> {
        Ok(EnableBackups::load(&self.db).await?.enabled)
    }

    /// The backups of the world that the server has now, or of all its worlds.
    async fn listed(&self, all_worlds: bool) -> Result<Vec<BackupInfo>> {
        let (store, is_own_seed) = (self.game.backups.clone(), self.game.is_own_seed().await);
        let mut backups = blocking(move || store.list()).await??;
        backups.retain(|backup| all_worlds || is_own_seed(&backup.seed));
        Ok(backups)
    }

    /// When the newest backup of this world was made.
    pub async fn last_made_at(&self) -> Result<Option<UnixTime>> {
        Ok(self.listed(false).await?.first().map(|backup| backup.at))
    }

    async fn list(self: &Arc<Self>, call: &Call, request: ListBackups) -> Result<Vec<BackupInfo>> {
        let mut backups = self.listed(request.all_worlds).await?;
        // The seed finds every ore and structure, and a warning can name a path on the host.
        for backup in backups.iter_mut().filter(|_| !call.caller.may(Permission::Administer)) {
            (backup.seed, backup.warnings) = Default::default();
        }
        Ok(backups)
    }

    async fn status(self: &Arc<Self>, call: &Call, _: GetBackupStatus) -> Result<BackupStatus> {
        let (enabled, is_first) = (self.are_enabled().await?, self.listed(false).await?.is_empty());
        let job = self.jobs.latest(&call.caller, [CreateBackup::NAME, VerifyBackups::NAME]).await?;
        // The status of the panel says why the world cannot be read.
        let (store, sources) = (self.game.backups.clone(), self.sources().await.ok());
        blocking(move || {
            let device =
                |path: &Path| path.ancestors().find_map(|dir| Some(dir.metadata().ok()?.dev()));
            let shares_disk =
                sources.as_ref().is_some_and(|it| device(&it.world_dir) == device(store.dir()));
            // Region files are padded, and the backups are not.
            let likely_size = sources
                .filter(|_| is_first)
                .and_then(|it| it.size().ok())
                .map(|size| size / 10 * 7);
            let (folder, disk) = (store.dir().display().to_string(), disk::space_for(store.dir()));
            BackupStatus {
                enabled,
                folder,
                size: store.size(),
                likely_size,
                disk,
                shares_disk,
                job,
            }
        })
        .await
    }

    async fn enable(self: &Arc<Self>, _: &Call, choice: EnableBackups) -> Result<bool> {
        if choice.enabled {
            self.sources().await?;
        }
        choice.store(&self.db).await.map(|()| choice.enabled)
    }

    async fn pin(
        self: &Arc<Self>,
        _: &Call,
        PinBackup { backup, pinned }: PinBackup,
    ) -> Result<bool> {
        let store = self.game.backups.clone();
        blocking(move || store.set_pinned(backup, pinned)).await??;
        Ok(pinned)
    }

    async fn delete(
        self: &Arc<Self>,
        _: &Call,
        DeleteBackup { backup }: DeleteBackup,
    ) -> Result<()> {
        if self.backups_in_use().await?.contains(&backup) {
            return Err(ErrorCode::Conflict.because(format!(
                "An unfinished restore needs backup {backup}. Continue or undo that first."
            )));
        }
        let (store, _turn) = (self.game.backups.clone(), self.take_turn()?);
        Ok(self.writer.run(move || store.delete(backup)).await??)
    }

    fn take_turn(&self) -> Result<tokio::sync::OwnedMutexGuard<()>> {
        let busy = |_| {
            ErrorCode::Busy
                .because("A backup or a check is under way. Try again when it has ended.")
        };
        self.busy.clone().try_lock_owned().map_err(busy)
    }

    async fn verify(self: &Arc<Self>, call: &Call, _: VerifyBackups) -> Result<JobId> {
        let (backups, turn) = (self.clone(), self.take_turn()?);
        let work = async move |job: JobContext| {
            let (store, check, _turn) =
                (backups.game.backups.clone(), cancel_check(&job.call), turn);
            let mut progress = move |share| check().map(|()| job.set_progress(share));
            Ok(
                json!({ "verified": backups.writer.run(move || verify_backups(&store, &mut progress)).await?? }),
            )
        };
        self.jobs.start(call, VerifyBackups::NAME, work).await
    }
}

/// Reads every backup back, and gives their number. It fails if any is damaged. This blocks.
pub fn verify_backups(store: &backup::Store, progress: backup::Progress<'_>) -> Result<usize> {
    let verdicts = store.verify(progress)?;
    let damaged: Vec<_> = verdicts.iter().filter(|(_, files)| !files.is_empty()).collect();
    let named = damaged.iter().take(MAX_NAMED).map(|(id, files)| {
        format!(
            " Backup {id} has lost {}, such as {}.",
            counted(files.len(), "file"),
            files[..files.len().min(MAX_NAMED)].join(", ")
        )
    });
    match damaged.len() {
        0 => Ok(verdicts.len()),
        count => Err(ErrorCode::Internal.because(format!(
            "{count} of {} are damaged.{} Check the disk. Then move the backup folder aside, so that the next backup starts afresh.",
            counted(verdicts.len(), "backup"),
            named.collect::<String>()
        ))),
    }
}

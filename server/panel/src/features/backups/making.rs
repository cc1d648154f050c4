//! Makes a backup that shows one moment, while keeping the game from saving for as short a time as possible.

use std::sync::Arc;
use std::time::Duration;

use backup::{Sources, Writer};
use minecraft::{Command, reply};
use model::action::{Action, Audit};
use model::{
    BackupInfo, CreateBackup, ErrorCode, JobId, JobState, Permission, Result, shortened,
    size_in_bytes,
};
use serde_json::json;
use tokio::time::sleep;

use super::Backups;
use crate::core::background::cancel_check;
use crate::core::call::Call;
use crate::core::caller::Caller;
use crate::core::clock::now;
use crate::core::disk;
use crate::core::error::OrInternal;
use crate::core::jobs::JobContext;
use crate::core::registry::Handlers;
use crate::core::runner::Runner;
use crate::game::rollbacks::PendingRollback;
use crate::game::saves::Purpose;

const INTERVAL_SECONDS: i64 = 3600;
const CHECK_INTERVAL: Duration = Duration::from_secs(2);

/// After a failure, the next hourly backup waits this long.
const RETRY_SECONDS: i64 = 600;

/// A backup stops before it leaves the game less than this.
const RESERVED_BYTES: u64 = 1_000_000_000;

/// Without the game's help, the files are copied until they hold still, but no more often than this.
const MAX_COPIES: usize = 3;

type Report = Arc<dyn Fn(f64) + Send + Sync>;

/// Makes a backup and waits for it. The function is told the share that is done.
pub struct BackUpNow(pub CreateBackup, pub Arc<dyn Fn(f64) + Send + Sync>);

impl Action for BackUpNow {
    type Output = BackupInfo;
    const NAME: &str = "backup.now";
    const PERMISSION: Permission = Permission::Administer;

    fn audit(&self) -> Audit {
        self.0.audit()
    }

    fn audit_name(&self) -> String {
        CreateBackup::NAME.to_owned()
    }
}

/// Starts the hourly backup if it is due. It fails while the last backup has, so that every page says so.
struct BackUpIfDue;

impl Action for BackUpIfDue {
    type Output = bool;
    const NAME: &str = "backup.due";
    const PERMISSION: Permission = Permission::Administer;
}

pub(super) fn register(handlers: &mut Handlers<'_, Arc<Backups>>) {
    handlers.add(Backups::create);
    handlers.add(Backups::back_up_now);
    handlers.add(Backups::is_due);
}

impl Backups {
    pub(super) async fn sources(&self) -> Result<Sources> {
        let left_out = vec![self.data_dir.clone(), self.game.backups.dir().to_owned()];
        Ok(Sources {
            server_dir: self.game.dir()?.path().to_owned(),
            world_dir: self.game.world_dir().await?,
            left_out,
        })
    }

    async fn create(self: &Arc<Self>, call: &Call, request: CreateBackup) -> Result<JobId> {
        self.sources().await?;
        let (backups, turn) = (self.clone(), self.take_turn()?);
        let work = async move |job: JobContext| {
            let (call, _turn) = (job.call.clone(), turn);
            Ok(json!(
                backups
                    .make(&call, request, Arc::new(move |share| job.set_progress(share)))
                    .await?
            ))
        };
        self.jobs.start(call, CreateBackup::NAME, work).await
    }

    async fn back_up_now(
        self: &Arc<Self>,
        call: &Call,
        BackUpNow(request, report): BackUpNow,
    ) -> Result<BackupInfo> {
        let _turn = self.take_turn()?;
        self.game.wait_for_link().await;
        self.make(call, request, report).await
    }

    /// One round of the loop that makes the hourly backups.
    pub(super) async fn back_up_when_due(&self, runner: &Runner) -> Result<()> {
        sleep(CHECK_INTERVAL).await;
        if self.are_enabled().await? && runner.run(&Caller::panel(), BackUpIfDue).await? {
            runner.run(&Caller::panel(), CreateBackup::default()).await?;
        }
        Ok(())
    }

    async fn is_due(self: &Arc<Self>, call: &Call, _: BackUpIfDue) -> Result<bool> {
        let last_backup = self.last_made_at().await?;
        let last_job = self.jobs.latest(&call.caller, [CreateBackup::NAME; 2]).await?;
        if let Some(job) = last_job.filter(|job| {
            Some(job.started_at) > last_backup && now().0 < job.started_at.0 + RETRY_SECONDS
        }) {
            match job.error() {
                // One that a restart of the panel has cut short is made again at once.
                Some(_) if job.was_cut_short() => {}
                Some(error) => {
                    return Err(
                        ErrorCode::Conflict.because(format!("The last backup failed. {error}"))
                    );
                }
                None if job.state == JobState::Cancelled => return Ok(false),
                None => {}
            }
        }
        Ok(self.busy.try_lock().is_ok()
            && match last_backup {
                Some(at) => {
                    now().0 >= at.0 + INTERVAL_SECONDS
                        && !self.players.online_between(at, now()).await?.is_empty()
                }
                None => true,
            })
    }

    async fn make(&self, call: &Call, request: CreateBackup, report: Report) -> Result<BackupInfo> {
        let written = self.write(call, request, report).await;
        // The command line has no loop that would turn saving on after a failure.
        if self.game.link().connected
            && let Err(why) = self.game.run_due_rollbacks().await
        {
            tracing::warn!("The game's saving may still be off. Send save-on. {why}");
        }
        // What a stopped backup has copied serves the next one, unless the disk needs the room.
        if written.as_ref().is_err_and(|why| why.code != ErrorCode::DiskFull) {
            return written;
        }
        let (store, in_use) = (self.game.backups.clone(), self.backups_in_use().await);
        let pruned = self.writer.run(move || Result::<_>::Ok(store.prune(&in_use?)?)).await?;
        let warning = pruned.err().map(|why| format!("Old backups were not pruned. {why}"));
        warning.iter().for_each(|warning| tracing::warn!("{warning}"));
        let mut info = written?;
        info.warnings.extend(warning);
        Ok(info)
    }

    /// Copies what has changed while the game runs on. Then it turns saving off, flushes, and copies
    /// the little that has changed since.
    async fn write(
        &self,
        call: &Call,
        request: CreateBackup,
        report: Report,
    ) -> Result<BackupInfo> {
        let (store, sources) = (self.game.backups.clone(), self.sources().await?);
        let writer = self.writer.run(move || store.begin(sources)).await??;
        let (mut writer, _) =
            self.copy(call, writer, Arc::new(move |share| report(0.95 * share))).await?;
        let (unreported, mut warnings): (Report, _) = (Arc::new(|_| {}), Vec::new());

        let at = match self.hold_saving().await {
            Ok(rollback) => {
                let (_no_flush, at) = (self.game.hold_flushes().await, now());
                (writer, _) = self.copy(call, writer, unreported).await?;
                warnings.extend(self.release_saving(rollback).await);
                at
            }
            Err(why) => {
                let (mut copies, mut has_changed) = (0..MAX_COPIES, true);
                while has_changed && copies.next().is_some() {
                    (writer, has_changed) = self.copy(call, writer, unreported.clone()).await?;
                }
                let is_down = matches!(why.code, ErrorCode::RconUnreachable | ErrorCode::NoServer);
                warnings.extend(has_changed.then(|| {
                    "The files kept changing, so they may be of slightly different moments."
                        .to_owned()
                }));
                warnings.extend((!is_down).then(|| format!("The game did not save for this backup, so its last minutes can be missing. {why}")));
                now()
            }
        };
        let label = request.label.map(|it| it.to_string()).unwrap_or_default();
        let info =
            BackupInfo { at, label, pinned: request.pinned, warnings, ..BackupInfo::default() };
        Ok(self.writer.run(move || writer.finish(info)).await??)
    }

    async fn copy(
        &self,
        call: &Call,
        mut writer: Writer,
        report: Report,
    ) -> Result<(Writer, bool)> {
        let (check, dir) = (cancel_check(call), self.game.backups.dir().to_owned());
        let mut progress = move |share| {
            report(share);
            match disk::space(&dir).or_internal("measure the backups' disk")?.free {
                RESERVED_BYTES.. => check(),
                free => Err(ErrorCode::DiskFull.because(format!(
                    "The backup was stopped, since only {} are free in {}, and the game needs room too. Free some space, or use --backup-dir.",
                    size_in_bytes(free),
                    dir.display()
                ))),
            }
        };
        Ok(self
            .writer
            .run(move || writer.copy(&mut progress).map(|has_changed| (writer, has_changed)))
            .await??)
    }

    /// Turns saving off and flushes. Gives no rollback if an admin had turned it off already.
    async fn hold_saving(&self) -> Result<Option<PendingRollback>> {
        self.game.require_link()?;
        self.game.run_due_rollbacks().await?;
        let rollback = self.game.add_rollback(Command::set_saving(true)).await?;
        let answer = match self.game.change(Command::set_saving(false)).await {
            // It was not sent, so an admin's own `save-off` must stand.
            Err(why) if why.code != ErrorCode::OutcomeUnknown => {
                return self.game.cancel_rollback(rollback).await.and(Err(why));
            }
            answer => answer?,
        };
        let rollback = match reply::switched_saving(&answer) {
            Some(true) => Some(rollback),
            Some(false) => self.game.cancel_rollback(rollback).await.map(|()| None)?,
            None => {
                return Err(ErrorCode::UnexpectedReply
                    .because(format!("To save-off, it said: {}", shortened(&answer, 200))));
            }
        };
        self.game.fresh_save(Purpose::Backup).await?.require_flushed().map(|()| rollback)
    }

    /// Turns saving on again. Gives a warning unless it had stayed off.
    async fn release_saving(&self, rollback: Option<PendingRollback>) -> Option<String> {
        let rollback = rollback?;
        let answer = self.game.change(Command::set_saving(true)).await;
        let has_switched = answer.ok().and_then(|it| reply::switched_saving(&it));
        // Otherwise the rollback is due now, and is sent until the game answers.
        if has_switched.is_some()
            && let Err(why) = self.game.cancel_rollback(rollback).await
        {
            tracing::debug!("A rollback is still on record. {why}");
        }
        (has_switched != Some(true)).then(|| "The game stopped, or saving was turned on, during the copy. Its files may be of slightly different moments.".to_owned())
    }
}

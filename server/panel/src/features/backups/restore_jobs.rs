//! The restores that are on record, and the jobs that work on them.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use model::action::Action;
use model::{
    BackupId, ContinueRestore, ErrorCode, JobId, ListRestores, RestoreBlocks, RestoreId,
    RestoreInfo, RestoreReport, RestoreState, Result, UndoRestore, UnixTime,
};
use parking_lot::Mutex;
use serde_json::json;
use sqlx::FromRow;
use sqlx::types::Json;
use tokio::sync::OwnedMutexGuard;

use super::Backups;
use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::core::jobs::JobContext;
use crate::core::registry::Handlers;

const MAX_KEPT: i64 = 200;

/// One restore is worked on at a time.
#[derive(Default)]
pub struct Running {
    turn: Arc<tokio::sync::Mutex<()>>,
    id: Mutex<RestoreId>,
}

#[derive(FromRow)]
struct RestoreRow {
    #[sqlx(try_from = "i64")]
    id: RestoreId,
    at: i64,
    actor: String,
    #[sqlx(json)]
    request: RestoreBlocks,
    #[sqlx(try_from = "String")]
    state: RestoreState,
    job_id: Option<i64>,
    #[sqlx(json(nullable))]
    report: Option<RestoreReport>,
}

/// Restores or undoes, and gives the state that this leaves.
type Work = for<'a> fn(
    &'a Backups,
    &'a JobContext,
    &'a RestoreBlocks,
    &'a mut RestoreReport,
) -> BoxFuture<'a, Result<RestoreState>>;

const RESTORE: Work = |backups, job, request, report| backups.restore(job, request, report).boxed();
const UNDO: Work = |backups, job, request, report| backups.undo(job, request, report).boxed();

pub(super) fn register(handlers: &mut Handlers<'_, Arc<Backups>>) {
    handlers.add(Backups::start_restore);
    handlers.add(Backups::list_restores);
    handlers.add(Backups::continue_restore);
    handlers.add(Backups::undo_restore);
}

impl Backups {
    async fn restore_rows(&self) -> Result<Vec<RestoreRow>> {
        let rows = sqlx::query_as(
            "SELECT * FROM restores WHERE world_id IN current_world ORDER BY id DESC",
        );
        rows.fetch_all(&self.db).await.or_internal("list the restores")
    }

    /// Those that an unfinished restore reads.
    pub(super) async fn backups_in_use(&self) -> Result<Vec<BackupId>> {
        let unfinished =
            self.restore_rows().await?.into_iter().filter(|row| row.state == RestoreState::Running);
        Ok(unfinished
            .flat_map(|row| [Some(row.request.backup), row.request.bad])
            .flatten()
            .collect())
    }

    async fn list_restores(
        self: &Arc<Self>,
        _: &Call,
        _: ListRestores,
    ) -> Result<Vec<RestoreInfo>> {
        let running = self.restoring.turn.try_lock().is_err().then(|| *self.restoring.id.lock());
        let info = |RestoreRow { id, at, actor, request, state, job_id, report }| {
            let state = match state {
                _ if running == Some(id) => RestoreState::Running,
                RestoreState::Running => RestoreState::Interrupted,
                state => state,
            };
            RestoreInfo {
                id,
                at: UnixTime(at),
                actor,
                bounds: request.bounds(),
                backup: request.backup,
                state,
                job_id: job_id.map(JobId),
                report,
            }
        };
        Ok(self.restore_rows().await?.into_iter().map(info).collect())
    }

    async fn take_restoring_turn(&self) -> Result<OwnedMutexGuard<()>> {
        self.game.require_link()?;
        self.game.check_world().await?;
        let busy = |_| {
            ErrorCode::Busy.because("Another restore is under way. Try again when it has ended.")
        };
        let turn = self.restoring.turn.clone().try_lock_owned().map_err(busy)?;
        *self.restoring.id.lock() = RestoreId::default();
        Ok(turn)
    }

    async fn start_restore(self: &Arc<Self>, call: &Call, request: RestoreBlocks) -> Result<JobId> {
        let bounds = request.bounds();
        self.check_request(bounds.area(), request.backup, request.bad).await?;
        self.restoration(&bounds, request.backup, request.bad).await?;
        if request.dry_run {
            let backups = self.clone();
            let preview = async move |job: JobContext| {
                backups.game.recent_save().await;
                Ok(json!(backups.preview(&job.call, &bounds, request.backup, request.bad).await?))
            };
            return self.jobs.start(call, "restore.preview", preview).await;
        }
        let turn = self.take_restoring_turn().await?;
        let insert = sqlx::query(
            "INSERT INTO restores (actor, request, world_id) SELECT ?, ?, id FROM current_world",
        );
        let inserted =
            insert.bind(call.caller.to_string()).bind(Json(&request)).execute(&self.db).await;
        let id = RestoreId(inserted.or_internal("store a restore")?.last_insert_rowid());
        let prune = sqlx::query("DELETE FROM restores WHERE id <= ?").bind(id.0 - MAX_KEPT);
        prune.execute(&self.db).await.or_internal("prune the restores")?;
        self.work_on(
            call,
            turn,
            (id, request),
            (RestoreBlocks::NAME, RestoreState::Running, RESTORE),
        )
        .await
    }

    async fn find_restore(&self, id: RestoreId) -> Result<RestoreRow> {
        let missing =
            || ErrorCode::NotFound.because(format!("This world has no restore {id} on record."));
        self.restore_rows().await?.into_iter().find(|row| row.id == id).ok_or_else(missing)
    }

    async fn continue_restore(
        self: &Arc<Self>,
        call: &Call,
        ContinueRestore { id }: ContinueRestore,
    ) -> Result<JobId> {
        let (turn, row) = (self.take_restoring_turn().await?, self.find_restore(id).await?);
        if row.state != RestoreState::Running {
            return Err(ErrorCode::Conflict.because(format!(
                "Restore {id} was not cut short, so there is nothing to continue."
            )));
        }
        self.work_on(
            call,
            turn,
            (id, row.request),
            (RestoreBlocks::NAME, RestoreState::Running, RESTORE),
        )
        .await
    }

    async fn undo_restore(
        self: &Arc<Self>,
        call: &Call,
        UndoRestore { id }: UndoRestore,
    ) -> Result<JobId> {
        let (turn, row) = (self.take_restoring_turn().await?, self.find_restore(id).await?);
        self.work_on(
            call,
            turn,
            (id, row.request),
            (UndoRestore::NAME, RestoreState::PartlyUndone, UNDO),
        )
        .await
    }

    /// Starts a job of some kind. The restore keeps the state `meanwhile` if that is cut short.
    async fn work_on(
        self: &Arc<Self>,
        call: &Call,
        turn: OwnedMutexGuard<()>,
        (id, request): (RestoreId, RestoreBlocks),
        (kind, meanwhile, work): (&'static str, RestoreState, Work),
    ) -> Result<JobId> {
        *self.restoring.id.lock() = id;
        let backups = self.clone();
        let job = async move |job: JobContext| {
            let (_turn, mut report) =
                (turn, RestoreReport { restore_id: id, ..RestoreReport::default() });
            backups.store_state(id, job.id, meanwhile, None).await?;
            let state = work(&backups, &job, &request, &mut report).await?;
            backups.store_state(id, job.id, state, Some(&report)).await.map(|()| json!(report))
        };
        self.jobs.start(call, kind, job).await
    }

    async fn store_state(
        &self,
        id: RestoreId,
        job: JobId,
        state: RestoreState,
        report: Option<&RestoreReport>,
    ) -> Result<()> {
        let update =
            sqlx::query("UPDATE restores SET state = ?, job_id = ?, report = ? WHERE id = ?");
        let update = update.bind(state.as_str()).bind(job.0).bind(report.map(Json)).bind(id.0);
        update.execute(&self.db).await.or_internal("store the state of a restore").map(drop)
    }
}

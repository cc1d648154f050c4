//! Long work that goes on after its request. A job is stored, reports its progress, can be
//! cancelled, and has the rights of whoever started it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use model::{
    CancelJob, ErrorBody, ErrorCode, GetJob, Job, JobId, JobState, ListJobs, Permission, Result,
    Topic, UnixTime,
};
use parking_lot::Mutex;
use serde_json::{Value, json};
use sqlx::FromRow;
use sqlx_sqlite::SqlitePool;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::call::Call;
use super::caller::Caller;
use super::error::{OrInternal, catch_panic};
use super::events::Events;
use super::registry::Handlers;

/// For each token or account.
const MAX_KEPT: i64 = 200;

#[derive(Clone)]
pub struct Jobs {
    db: SqlitePool,
    events: Events,
    running: Arc<Mutex<HashMap<JobId, Running>>>,
    /// Held from a job's insert until it is in `running`, so that it is not mistaken for a lost one.
    starting: Arc<tokio::sync::Mutex<()>>,
}

#[derive(Clone, Default)]
struct Running {
    cancelled: CancellationToken,
    /// It changes often, so it is only stored at the end.
    progress: Arc<Mutex<f64>>,
    /// What it has to show before its end.
    partial: Arc<Mutex<Option<Value>>>,
}

/// What the work of a job is given.
#[derive(Clone)]
pub struct JobContext {
    pub id: JobId,
    /// Its [`Call::check_cancelled`] fails once the job has to end.
    pub call: Call,
    events: Events,
    running: Running,
}

impl JobContext {
    /// Notes the share of the work that is done, from 0 to 1.
    pub fn set_progress(&self, progress: f64) {
        *self.running.progress.lock() = progress.clamp(0.0, 1.0);
        self.events.changed(Topic::Jobs);
    }

    /// Makes this the job's result until it ends.
    pub fn set_partial_result(&self, result: Value) {
        *self.running.partial.lock() = Some(result);
    }
}

#[derive(FromRow)]
struct JobRow {
    #[sqlx(try_from = "i64")]
    id: JobId,
    kind: String,
    actor: String,
    #[sqlx(try_from = "String")]
    state: JobState,
    progress: f64,
    result: Option<Value>,
    started_at: i64,
}

impl Jobs {
    pub fn new(db: SqlitePool, events: Events) -> Self {
        Self { db, events, running: Arc::default(), starting: Arc::default() }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::list);
        handlers.add(Self::get);
        handlers.add(Self::cancel);
    }

    /// Stores a job of the caller's, and runs `work` in the background.
    pub async fn start<Work>(
        &self,
        call: &Call,
        kind: &'static str,
        work: impl FnOnce(JobContext) -> Work,
    ) -> Result<JobId>
    where
        Work: Future<Output = Result<Value>> + Send + 'static,
    {
        let (running, alive) = (Running::default(), Arc::new(()));
        let starting = self.starting.lock().await;
        let id = self.insert(&call.caller, kind).await?;
        self.running.lock().insert(id, running.clone());
        drop(starting);
        let call = call.for_job(&alive, running.cancelled.clone());
        let (jobs, work) = (
            self.clone(),
            work(JobContext { call, events: self.events.clone(), id, running: running.clone() }),
        );
        let job = async move {
            tracing::info!("The job has started.");
            let result = catch_panic("finish a job", work).await;
            jobs.finish(id, &running, result).await;
            drop(alive);
        };
        tokio::spawn(job.instrument(tracing::info_span!(parent: None, "job", %id, kind)));
        Ok(id)
    }

    async fn insert(&self, caller: &Caller, kind: &str) -> Result<JobId> {
        let prune = sqlx::query(
            "DELETE FROM jobs WHERE id IN
             (SELECT id FROM jobs WHERE owner = ? ORDER BY state = 'running' DESC, id DESC LIMIT -1 OFFSET ?)",
        );
        prune
            .bind(caller.owner())
            .bind(MAX_KEPT - 1)
            .execute(&self.db)
            .await
            .or_internal("prune the jobs")?;
        let insert = sqlx::query("INSERT INTO jobs (kind, owner, actor) VALUES (?, ?, ?)");
        let insert = insert.bind(kind).bind(caller.owner()).bind(caller.to_string());
        Ok(JobId(insert.execute(&self.db).await.or_internal("store a job")?.last_insert_rowid()))
    }

    async fn finish(&self, id: JobId, running: &Running, result: Result<Value>) {
        let progress = *running.progress.lock();
        let (state, progress, result) = match result {
            Ok(result) => (JobState::Done, 1.0, Some(result)),
            Err(_) if running.cancelled.is_cancelled() => (JobState::Cancelled, progress, None),
            Err(error) => {
                tracing::warn!("{error}");
                (JobState::Failed, progress, Some(json!(ErrorBody { error })))
            }
        };
        tracing::info!(%state, "The job has ended.");
        if !self.db.is_closed() {
            let update =
                sqlx::query("UPDATE jobs SET state = ?, progress = ?, result = ? WHERE id = ?");
            let update = update.bind(state.as_str()).bind(progress).bind(result).bind(id.0);
            _ = update.execute(&self.db).await.or_internal("store the end of a job");
        }
        self.running.lock().remove(&id);
        self.events.changed(Topic::Jobs);
    }

    /// The caller's jobs, newest first, or the one with this id.
    async fn read(&self, caller: &Caller, id: Option<JobId>) -> Result<Vec<Job>> {
        let _starting = self.starting.lock().await;
        // Taken first, so that a job which ends during the query is not mistaken for a lost one.
        let running = self.running.lock().clone();
        let rows = sqlx::query_as::<_, JobRow>(
            "SELECT * FROM jobs WHERE (owner = ? OR ?) AND id = coalesce(?, id) ORDER BY id DESC LIMIT ?",
        );
        let rows = rows
            .bind(caller.owner())
            .bind(caller.may(Permission::Administer))
            .bind(id.map(|id| id.0));
        let rows = rows.bind(MAX_KEPT).fetch_all(&self.db).await.or_internal("read the jobs")?;

        let job = |JobRow { id, kind, actor, state, progress, result, started_at }| {
            let job =
                Job { id, kind, state, progress, result, actor, started_at: UnixTime(started_at) };
            match (state, running.get(&id)) {
                (JobState::Running, Some(running)) => Job {
                    progress: *running.progress.lock(),
                    result: running.partial.lock().clone(),
                    ..job
                },
                (JobState::Running, None) => {
                    let error = ErrorCode::OutcomeUnknown
                        .because("The panel stopped before it had stored the end of this job.");
                    Job { state: JobState::Failed, result: Some(json!(ErrorBody { error })), ..job }
                }
                _ => job,
            }
        };
        Ok(rows.into_iter().map(job).collect())
    }

    async fn list(&self, call: &Call, _: ListJobs) -> Result<Vec<Job>> {
        self.read(&call.caller, None).await
    }

    /// The newest job of one of these kinds that the caller may see.
    pub async fn latest(&self, caller: &Caller, kinds: [&str; 2]) -> Result<Option<Job>> {
        let id =
            sqlx::query_scalar::<_, Option<i64>>("SELECT max(id) FROM jobs WHERE kind IN (?, ?)");
        let id = id
            .bind(kinds[0])
            .bind(kinds[1])
            .fetch_one(&self.db)
            .await
            .or_internal("look up a job")?;
        Ok(self.read(caller, Some(JobId(id.unwrap_or(0)))).await?.pop())
    }

    pub fn count_running(&self) -> usize {
        self.running.lock().len()
    }

    /// The job once it has ended, or else as it is after `patience`.
    pub async fn wait_for(&self, call: &Call, id: JobId, patience: Duration) -> Result<Job> {
        let mut events = self.events.subscribe();
        let has_ended = async {
            while self.running.lock().contains_key(&id) && events.changed().await.is_ok() {}
        };
        _ = tokio::time::timeout(patience, has_ended).await;
        self.get(call, GetJob { id }).await
    }

    pub async fn get(&self, call: &Call, GetJob { id }: GetJob) -> Result<Job> {
        let missing = || ErrorCode::NotFound.because(format!("You have no job {id}."));
        self.read(&call.caller, Some(id)).await?.pop().ok_or_else(missing)
    }

    async fn cancel(&self, call: &Call, CancelJob { id }: CancelJob) -> Result<()> {
        self.get(call, GetJob { id }).await?;
        let ended = || ErrorCode::Conflict.because(format!("Job {id} has already ended."));
        self.running.lock().get(&id).map(|job| job.cancelled.cancel()).ok_or_else(ended)
    }
}

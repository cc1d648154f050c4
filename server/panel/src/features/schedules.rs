//! Commands, broadcasts, backups and restarts at set times.

mod cron;
mod plan;
mod run;
mod timer;

use std::sync::Arc;

use model::{
    ChangeSchedule, CreateSchedule, DeleteSchedule, Error, ErrorCode, ListSchedules, PauseSchedule,
    Result, Schedule, ScheduleId, SchedulePlan, ScheduleRun, ScheduleRunState, UnixTime,
};
use sqlx::FromRow;
use sqlx::types::Json;
use sqlx_sqlite::{SqlitePool, SqliteQueryResult};

use crate::core::call::Call;
use crate::core::caller::Actor;
use crate::core::clock::now;
use crate::core::error::OrInternal;
use crate::core::events::Events;
use crate::core::registry::Handlers;
use crate::features::accounts::Accounts;
use crate::features::backups::Backups;
use crate::features::players::Players;
use crate::game::GameServer;

const MAX_SCHEDULES: i64 = 100;

/// For each schedule.
const MAX_KEPT_RUNS: i64 = 50;

/// How long a scheduled restart may take before it counts as an outage. A large modpack needs minutes.
pub const RESTART_SECONDS: i64 = 10 * 60;

pub struct Schedules {
    pub db: SqlitePool,
    pub events: Events,
    pub game: Arc<GameServer>,
    pub accounts: Arc<Accounts>,
    pub backups: Arc<Backups>,
    pub players: Arc<Players>,
    pub timer: timer::Timer,
}

#[derive(Clone, FromRow)]
struct ScheduleRow {
    #[sqlx(try_from = "i64")]
    id: ScheduleId,
    #[sqlx(json)]
    plan: SchedulePlan,
    owner: Option<String>,
    next_at: Option<i64>,
    idle_since: i64,
}

#[derive(FromRow)]
struct RunRow {
    due_at: i64,
    #[sqlx(try_from = "String")]
    state: ScheduleRunState,
    detail: String,
}

/// How a schedule last fared, leaving aside the runs that were skipped.
#[derive(FromRow)]
pub struct LastRun {
    #[sqlx(try_from = "i64")]
    pub id: ScheduleId,
    pub name: String,
    #[sqlx(try_from = "String")]
    pub state: ScheduleRunState,
    pub detail: String,
    /// Whether its backup failed, which has an alert of its own.
    pub has_job: bool,
}

impl Schedules {
    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::list);
        handlers.add(Self::create);
        handlers.add(Self::change);
        handlers.add(Self::pause);
        handlers.add(Self::delete);
    }

    /// The last run of each schedule that is not paused.
    pub async fn last_runs(&self) -> Result<Vec<LastRun>> {
        let runs = sqlx::query_as(
            "SELECT id, plan ->> 'name' AS name, state, detail, job_id IS NOT NULL AS has_job, max(due_at)
             FROM schedules JOIN schedule_runs ON schedule_id = id
             WHERE next_at IS NOT NULL AND due_at >= resumed_at
             AND state IN ('done', 'failed', 'missed') GROUP BY id",
        );
        runs.fetch_all(&self.db).await.or_internal("read how the schedules have fared")
    }

    /// When a schedule last told the server to stop.
    pub async fn last_stop(&self) -> Result<Option<UnixTime>> {
        let at = sqlx::query_scalar::<_, Option<i64>>("SELECT max(stopped_at) FROM schedule_runs");
        Ok(at.fetch_one(&self.db).await.or_internal("look up the last restart")?.map(UnixTime))
    }

    /// All schedules, or the one with this id.
    async fn rows(&self, id: Option<ScheduleId>) -> Result<Vec<ScheduleRow>> {
        let rows = sqlx::query_as(
            "SELECT s.*, a.name AS owner FROM schedules s LEFT JOIN accounts a ON a.id = owner_id
             WHERE s.id = coalesce(?, s.id) ORDER BY s.id",
        );
        rows.bind(id.map(|id| id.0)).fetch_all(&self.db).await.or_internal("read the schedules")
    }

    async fn row(&self, id: ScheduleId) -> Result<ScheduleRow> {
        self.rows(Some(id)).await?.pop().ok_or_else(|| missing(id))
    }

    async fn describe(&self, row: ScheduleRow) -> Result<Schedule> {
        let ScheduleRow { id, plan, owner, next_at, .. } = row;
        // A zone that has gone missing fails the next run, and the history says so.
        let (cron, next) = (plan::cron_of(&plan).await.ok(), next_at.map(UnixTime));
        let later = cron.iter().zip(next).flat_map(|(cron, next)| cron.runs_after(next));
        let next_runs = next.into_iter().chain(later).take(3).collect();
        let runs = sqlx::query_as(
            "SELECT * FROM schedule_runs WHERE schedule_id = ? ORDER BY due_at DESC",
        );
        let runs =
            runs.bind(id.0).fetch_all(&self.db).await.or_internal("read a schedule's history")?;
        let run = |RunRow { due_at, state, detail }| ScheduleRun {
            due_at: UnixTime(due_at),
            state,
            detail,
        };
        Ok(Schedule {
            id,
            plan,
            owner,
            paused: next.is_none(),
            next_runs,
            history: runs.into_iter().map(run).collect(),
        })
    }

    async fn list(&self, _: &Call, _: ListSchedules) -> Result<Vec<Schedule>> {
        let mut schedules = Vec::new();
        for row in self.rows(None).await? {
            schedules.push(self.describe(row).await?);
        }
        Ok(schedules)
    }

    async fn create(&self, call: &Call, CreateSchedule(plan): CreateSchedule) -> Result<Schedule> {
        let plan = plan::checked(plan)?;
        let insert = sqlx::query(
            "INSERT INTO schedules (plan, owner_id, next_at) SELECT ?, ?, ? WHERE (SELECT count(*) FROM schedules) < ?",
        );
        let insert =
            insert.bind(Json(&plan)).bind(account_of(call)?).bind(first_run(&plan).await?.0);
        let inserted =
            insert.bind(MAX_SCHEDULES).execute(&self.db).await.or_internal("store a schedule")?;
        if inserted.rows_affected() == 0 {
            return Err(ErrorCode::TooLarge.because(format!(
                "There are {MAX_SCHEDULES} schedules already. Delete one first."
            )));
        }
        self.describe(self.row(ScheduleId(inserted.last_insert_rowid())).await?).await
    }

    async fn change(
        &self,
        call: &Call,
        ChangeSchedule { id, plan }: ChangeSchedule,
    ) -> Result<Schedule> {
        let plan = plan::checked(plan)?;
        let update = sqlx::query(
            "UPDATE schedules SET plan = ?, owner_id = ?, next_at = iif(next_at IS NULL, NULL, ?) WHERE id = ?",
        );
        let update =
            update.bind(Json(&plan)).bind(account_of(call)?).bind(first_run(&plan).await?.0);
        require_found(
            id,
            update.bind(id.0).execute(&self.db).await.or_internal("change a schedule")?,
        )?;
        self.describe(self.row(id).await?).await
    }

    async fn pause(&self, _: &Call, PauseSchedule { id, paused }: PauseSchedule) -> Result<bool> {
        let next_at =
            if paused { None } else { Some(first_run(&self.row(id).await?.plan).await?.0) };
        // A schedule that was not paused keeps the run that may be due this very second.
        let update = sqlx::query(
            "UPDATE schedules SET next_at = iif(?1 IS NULL, NULL, coalesce(next_at, ?1)),
             resumed_at = iif(next_at IS NULL, ?3, resumed_at) WHERE id = ?2",
        );
        let update = update.bind(next_at).bind(id.0).bind(now().0).execute(&self.db);
        require_found(id, update.await.or_internal("pause a schedule")?).map(|()| paused)
    }

    async fn delete(&self, _: &Call, DeleteSchedule { id }: DeleteSchedule) -> Result<()> {
        let delete = sqlx::query("DELETE FROM schedules WHERE id = ?").bind(id.0);
        require_found(id, delete.execute(&self.db).await.or_internal("delete a schedule")?)
    }
}

async fn first_run(plan: &SchedulePlan) -> Result<UnixTime> {
    let never = || Error::invalid("No day of any year fits this.").in_field("cron");
    plan::cron_of(plan).await?.next_after(now()).ok_or_else(never)
}

fn account_of(call: &Call) -> Result<i64> {
    match call.caller.actor {
        Actor::Account { id, .. } => Ok(id.0),
        _ => Err(ErrorCode::Forbidden
            .because("A schedule has the rights of an account, so sign in with one.")),
    }
}

fn require_found(id: ScheduleId, change: SqliteQueryResult) -> Result<()> {
    (change.rows_affected() > 0).then_some(()).ok_or_else(|| missing(id))
}

fn missing(id: ScheduleId) -> Error {
    ErrorCode::NotFound.because(format!("There is no schedule {id}. Someone may have deleted it."))
}

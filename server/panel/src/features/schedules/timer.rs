//! Begins each run when it is due. The run is stored first, so that it can never begin twice.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use model::{
    Result, ScheduleId, ScheduleRunState, ScheduledTask, Topic, UnixTime, counted, shortened,
};
use parking_lot::Mutex;
use sqlx::Connection;
use sqlx::query::Query;
use sqlx_sqlite::{Sqlite, SqliteArguments};
use tokio::time::sleep;
use tracing::Instrument;

use super::run::{Ending, Run};
use super::{MAX_KEPT_RUNS, ScheduleRow, Schedules, plan};
use crate::core::clock::now;
use crate::core::error::{OrInternal, catch_panic};
use crate::core::runner::Runner;
use crate::core::supervisor::Supervisor;

/// The clock is looked at and not slept towards, since it can be set, and the machine suspended.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// A run may begin this late, as after a restart of the panel. Any later, it is missed.
const GRACE_SECONDS: i64 = 59;

/// Further back than this, the missed runs of a schedule are not looked at one by one.
const MAX_COUNTED_RUNS: usize = 1000;

const MAX_DETAIL_CHARS: usize = 500;

/// A clock that is set back by more than this was wrong before. cron draws the same line.
const CORRECTION_SECONDS: i64 = 3 * 3600;

#[derive(Default)]
pub struct Timer {
    /// The runs that this process has under way.
    running: Mutex<HashSet<(ScheduleId, i64)>>,
    last_look: Mutex<Option<UnixTime>>,
}

impl Schedules {
    pub fn start(self: &Arc<Self>, runner: &Runner, loops: &Supervisor) {
        let state = (self.clone(), runner.clone(), loops.clone());
        loops.repeat("run the schedules", state, |(schedules, runner, loops)| {
            schedules.begin_due_runs(runner, loops).boxed()
        });
    }

    async fn begin_due_runs(self: &Arc<Self>, runner: &Runner, loops: &Supervisor) -> Result<()> {
        sleep(CHECK_INTERVAL).await;
        let (now, last_look) = (now(), *self.timer.last_look.lock());
        if last_look.is_none_or(|last| now < last) {
            self.follow_corrected_clock(now).await?;
        }
        *self.timer.last_look.lock() = Some(now);
        let due = sqlx::query_scalar("SELECT id FROM schedules WHERE next_at <= ?").bind(now.0);
        let mut outcome = self.end_lost_runs().await;
        for id in due.fetch_all(&self.db).await.or_internal("look for schedules that are due")? {
            // One schedule that cannot begin must not hold up the others.
            for row in self.rows(Some(ScheduleId(id))).await? {
                outcome = outcome.and(self.begin(row, runner, loops).await);
            }
        }
        outcome
    }

    /// After a clock that was a month ahead, the schedules must not wait for that month.
    async fn follow_corrected_clock(&self, now: UnixTime) -> Result<()> {
        for ScheduleRow { id, plan, next_at, .. } in self.rows(None).await? {
            // A zone that is missing is reported when the run is due.
            let Ok(cron) = plan::cron_of(&plan).await else { continue };
            let soon = cron.next_after(UnixTime(now.0 + CORRECTION_SECONDS));
            if let Some(next) = cron.next_after(now).filter(|_| soon < next_at.map(UnixTime)) {
                let update =
                    sqlx::query("UPDATE schedules SET next_at = ? WHERE id = ? AND next_at = ?");
                let update = update.bind(next.0).bind(id.0).bind(next_at).execute(&self.db);
                update.await.or_internal("follow a change of the clock")?;
            }
        }
        Ok(())
    }

    /// A run that is stored as under way, and is not, was cut short by a crash or a stop of the panel.
    async fn end_lost_runs(&self) -> Result<()> {
        // Taken first, so that a run which ends during the query is not mistaken for a lost one.
        let running = self.timer.running.lock().clone();
        let stored =
            sqlx::query_as("SELECT schedule_id, due_at FROM schedule_runs WHERE state = 'running'");
        for (id, due_at) in
            stored.fetch_all(&self.db).await.or_internal("list the runs under way")?
        {
            if !running.contains(&(ScheduleId(id), due_at)) {
                let why =
                    "The panel stopped, or could not store the result. The run was not repeated.";
                self.end(ScheduleId(id), due_at, ScheduleRunState::Failed, why).await?;
            }
        }
        Ok(())
    }

    async fn begin(
        self: &Arc<Self>,
        row: ScheduleRow,
        runner: &Runner,
        loops: &Supervisor,
    ) -> Result<()> {
        let (now, id) = (now(), row.id);
        let Some(first) = row.next_at.map(UnixTime).filter(|&first| first <= now) else {
            return Ok(());
        };
        let cron = match plan::cron_of(&row.plan).await {
            Ok(cron) => cron,
            Err(error) => {
                let insert = new_run(id, first, ScheduleRunState::Failed, error.to_string());
                insert.execute(&self.db).await.or_internal("store a schedule's run")?;
                let name = &row.plan.name;
                return Err(error.code.because(format!("The schedule {name} cannot run. {error}")));
            }
        };
        let overdue =
            [first].into_iter().chain(cron.runs_after(first)).take_while(|&due| due <= now);
        let mut missed: Vec<_> = overdue.take(MAX_COUNTED_RUNS).collect();
        // A late backup is better than none. Anything else would surprise the players.
        let due = missed.pop_if(|last| {
            row.plan.task == ScheduledTask::Backup || now.0 - last.0 <= GRACE_SECONDS
        });

        let next = cron.next_after(now);
        let was_running = self.timer.running.lock().iter().any(|&(running, _)| running == id);
        let is_claimed = self
            .claim(id, first, next, &missed, due)
            .await
            .or_internal("store a schedule's run")?;
        self.events.changed(Topic::Actions);
        let Some(UnixTime(due_at)) = due.filter(|_| is_claimed) else { return Ok(()) };
        if was_running {
            return self
                .end(
                    id,
                    due_at,
                    ScheduleRunState::Skipped,
                    "The run before it was still under way.",
                )
                .await;
        }

        self.timer.running.lock().insert((id, due_at));
        let (schedules, runner) = (self.clone(), runner.clone());
        let work = async move {
            let run = Run { schedules: &schedules, runner: &runner, row, due_at };
            let (state, detail) = match catch_panic("run a schedule", run.carry_out()).await {
                Ok(Ending::Done(detail)) => (ScheduleRunState::Done, detail),
                Ok(Ending::Skipped(why)) => (ScheduleRunState::Skipped, why.to_owned()),
                Err(error) => (ScheduleRunState::Failed, error.message),
            };
            // A failure to store this is logged, and the run then counts as lost.
            _ = schedules.end(id, due_at, state, &detail).await;
            schedules.timer.running.lock().remove(&(id, due_at));
        };
        loops.spawn(work.instrument(tracing::info_span!(parent: None, "schedule", %id)));
        Ok(())
    }

    /// Moves the schedule on from `first` to `next`, and stores the runs in between. Says whether `due`
    /// is this caller's to run: the schedule may have been changed, or the clock set back.
    async fn claim(
        &self,
        id: ScheduleId,
        first: UnixTime,
        next: Option<UnixTime>,
        missed: &[UnixTime],
        due: Option<UnixTime>,
    ) -> sqlx::Result<bool> {
        // Other writes may be lost in a power cut, but this one must not. The setting ends with the connection.
        let mut connection = self.db.acquire().await?;
        connection.close_on_drop();
        sqlx::query("PRAGMA synchronous = FULL").execute(&mut *connection).await?;
        let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;

        let advance = sqlx::query("UPDATE schedules SET next_at = ? WHERE id = ? AND next_at = ?");
        let advance = advance.bind(next.map(|it| it.0)).bind(id.0).bind(first.0);
        if advance.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        if let Some(&earliest) = missed.first() {
            let at_least = if missed.len() + 1 >= MAX_COUNTED_RUNS { "at least " } else { "" };
            let detail = format!(
                "The panel was not running, or could not write, so it missed {at_least}{}.",
                counted(missed.len(), "run")
            );
            new_run(id, earliest, ScheduleRunState::Missed, detail)
                .execute(&mut *transaction)
                .await?;
        }
        let mut is_new = false;
        if let Some(due) = due {
            let inserted = new_run(id, due, ScheduleRunState::Running, String::new())
                .execute(&mut *transaction);
            is_new = inserted.await?.rows_affected() > 0;
        }
        let prune = sqlx::query(
            "DELETE FROM schedule_runs WHERE schedule_id = ?1 AND state != 'running' AND due_at <=
             (SELECT due_at FROM schedule_runs WHERE schedule_id = ?1 ORDER BY due_at DESC LIMIT 1 OFFSET ?2)",
        );
        prune.bind(id.0).bind(MAX_KEPT_RUNS).execute(&mut *transaction).await?;
        transaction.commit().await.map(|()| is_new)
    }

    async fn end(
        &self,
        id: ScheduleId,
        due_at: i64,
        state: ScheduleRunState,
        detail: &str,
    ) -> Result<()> {
        tracing::info!(%state, "A run of schedule {id} has ended.");
        let update = sqlx::query(
            "UPDATE schedule_runs SET state = ?, detail = ? WHERE schedule_id = ? AND due_at = ?",
        );
        let update = update
            .bind(state.as_str())
            .bind(shortened(detail, MAX_DETAIL_CHARS))
            .bind(id.0)
            .bind(due_at);
        update.execute(&self.db).await.or_internal("store the end of a schedule's run")?;
        self.events.changed(Topic::Actions);
        Ok(())
    }
}

/// Stores a run, unless there is one for that time.
fn new_run(
    id: ScheduleId,
    due: UnixTime,
    state: ScheduleRunState,
    detail: String,
) -> Query<'static, Sqlite, SqliteArguments> {
    let insert = "INSERT OR IGNORE INTO schedule_runs (schedule_id, due_at, state, detail) VALUES (?, ?, ?, ?)";
    sqlx::query(insert).bind(id.0).bind(due.0).bind(state.as_str()).bind(detail)
}

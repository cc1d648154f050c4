//! The arena's runs: seats, leases, actions and spectators. The game itself is the `arena` crate.
//!
//! Invariant: the database is the only copy of a run, so a crash has nothing to lose or repair.
//! Invariant: every change is stored first, then sent to spectators, and then answered.

mod admin;
mod creation;
mod lease;
mod loaded_run;
mod mirror;
mod play;
mod queries;
mod ranked;
mod requests;
mod results;
mod resume;
mod rows;
mod spectators;
mod start;
mod steps;
mod tools;
mod transaction;

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use model::Result;
use model::arena::{EndReason, RunId};
use sha2::{Digest, Sha256};
use sqlx::FromRow;
use sqlx_sqlite::SqlitePool;
use tokio::sync::{Mutex, Notify, Semaphore};
use tokio::time::timeout;

use self::lease::Controller;
use self::loaded_run::RunSnapshot;
pub use self::queries::ReadRecord;
pub use self::spectators::{Spectate, Spectator};
use self::start::Attached;
use self::transaction::ArenaTransaction;
use crate::core::error::OrInternal;
use crate::core::events::Events;
use crate::core::jobs::Jobs;
use crate::core::registry::Handlers;
use crate::core::supervisor::Supervisor;
use crate::features::edits::Edits;

/// How many calls may wait for the lock. More are refused at once.
const MAX_WAITING_CALLS: usize = 512;

/// Deadlines are checked at least this often, in case the clock has jumped.
const DEADLINE_CHECK_INTERVAL: Duration = Duration::from_secs(10);

pub struct Arena {
    db: SqlitePool,
    edits: Arc<Edits>,
    jobs: Jobs,
    events: Events,
    /// The panel's address for people, which the link to approve a request begins with.
    public_url: String,
    /// Tells this process's leases from those of an earlier one.
    boot: i64,
    /// What lease handles are derived from.
    secret: [u8; 32],
    /// Held by each [`ArenaTransaction`].
    lock: Arc<Mutex<()>>,
    queue: Semaphore,
    requests: requests::ResumeRequests,
    spectators: spectators::Spectators,
    mirrors: mirror::Mirrors,
    new_deadline: Notify,
}

#[derive(FromRow)]
struct DeadlineRow {
    id: i64,
    deadline_ms: i64,
}

impl Arena {
    pub fn new(
        db: SqlitePool,
        edits: Arc<Edits>,
        jobs: Jobs,
        events: Events,
        public_url: String,
    ) -> Self {
        Self {
            db,
            edits,
            jobs,
            events,
            public_url,
            boot: rand::random(),
            secret: rand::random(),
            lock: Arc::default(),
            queue: Semaphore::new(MAX_WAITING_CALLS),
            requests: Default::default(),
            spectators: Default::default(),
            mirrors: Default::default(),
            new_deadline: Notify::new(),
        }
    }

    pub fn register(handlers: &mut Handlers<'_, Arc<Self>>) {
        admin::register(handlers);
        creation::register(handlers);
        lease::register(handlers);
        mirror::register(handlers);
        queries::register(handlers);
        resume::register(handlers);
        spectators::register(handlers);
        tools::register(handlers);
    }

    pub fn start(self: &Arc<Self>, loops: &Supervisor) {
        loops.repeat("end arena runs on time", self.clone(), |arena| {
            arena.end_next_overdue_run().boxed()
        });
    }

    /// Ends the run that is next due if its time is up, and otherwise waits for that.
    async fn end_next_overdue_run(self: &Arc<Self>) -> Result<()> {
        let next = sqlx::query_as(
            "SELECT id, deadline_ms FROM arena_runs
             WHERE state = 'running' AND deadline_ms IS NOT NULL ORDER BY deadline_ms LIMIT 1",
        );
        let wait = match next
            .fetch_optional(&self.db)
            .await
            .or_internal("find the arena's next deadline")?
        {
            Some(DeadlineRow { id, deadline_ms }) if deadline_ms <= now_ms() => {
                let mut change = self.begin().await?;
                let ended = change.end(RunId(id), EndReason::Deadline).await;
                return change.finish(ended).await.map(drop);
            }
            Some(next) => Duration::from_millis(next.deadline_ms.abs_diff(now_ms())),
            None => DEADLINE_CHECK_INTERVAL,
        };
        _ = timeout(wait.min(DEADLINE_CHECK_INTERVAL), self.new_deadline.notified()).await;
        Ok(())
    }
}

fn now_ms() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

/// A hash of `parts`, too long for two to be alike, and short enough to store for each action.
fn digest(parts: &[&[u8]]) -> Vec<u8> {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize()[..16].to_vec()
}

//! The arena's runs: seats, leases, actions and spectators. The game itself is the `arena` crate.
//!
//! Invariant: the database is the only copy of a run, so a crash has nothing to lose or repair.
//! Invariant: every change is made in a `Turn`, which stores it, then shows it, then answers.

mod admin;
mod audience;
mod lease;
mod lists;
mod mirror;
mod play;
mod requests;
mod resume;
mod rows;
mod start;
mod steps;
mod table;
mod turn;

use std::sync::Arc;
use std::time::Duration;

use model::Result;
use model::arena::{EndReason, RunId};
use sha2::{Digest, Sha256};
use tokio::sync::{Mutex, Notify, Semaphore};
use tokio::time::timeout;

pub use self::admin::{Cancel, Delete, Target};
pub use self::audience::{Spectate, Spectator};
pub use self::lease::{Controller, Heartbeat};
pub use self::lists::{GetGroup, GetLeaderboard, GetMoment, GetRun, GetSteps, ReadRecord};
pub use self::mirror::{FindMirror, MirrorRun};
pub use self::play::{MAX_SEQUENCE, Observe, Play, Played, Stop};
pub use self::resume::{Approve, Deny, ListRequests, Resume, Resumed};
pub use self::start::{Seated, Start};
pub use self::table::Situation;
use self::turn::Turn;
use crate::{OrInternal, Panel};

/// The calls that may wait for their turn. More are refused at once.
const MAX_WAITING_CALLS: usize = 512;

/// Deadlines are looked at this often at least, in case the clock has jumped or a look has failed.
const LONGEST_NAP: Duration = Duration::from_secs(10);

pub(crate) struct Arena {
    /// Tells this process's leases from those of an earlier one.
    boot: i64,
    /// What lease handles are derived from.
    secret: [u8; 32],
    turn: Arc<Mutex<()>>,
    queue: Semaphore,
    requests: requests::Requests,
    audience: audience::Audience,
    mirrors: mirror::Mirrors,
    new_deadline: Notify,
}

impl Default for Arena {
    fn default() -> Self {
        Self {
            boot: rand::random(),
            secret: rand::random(),
            turn: Arc::default(),
            queue: Semaphore::new(MAX_WAITING_CALLS),
            requests: Default::default(),
            audience: Default::default(),
            mirrors: Default::default(),
            new_deadline: Notify::new(),
        }
    }
}

impl Panel {
    /// Keeps the arena's deadlines for as long as the panel serves.
    pub async fn keep_arena(self) {
        loop {
            let nap = self.end_overdue_run().await.unwrap_or(LONGEST_NAP);
            _ = timeout(nap.min(LONGEST_NAP), self.arena.new_deadline.notified()).await;
        }
    }

    /// Ends the run that is next due, if its time is up. Gives the time until the next look.
    async fn end_overdue_run(&self) -> Result<Duration> {
        let next = sqlx::query_as(
            "SELECT id, deadline_ms FROM arena_runs
             WHERE state = 'running' AND deadline_ms IS NOT NULL ORDER BY deadline_ms LIMIT 1",
        );
        let next: Option<(i64, i64)> = next.fetch_optional(&self.db).await.or_internal()?;
        let Some((run, deadline_ms)) = next else { return Ok(LONGEST_NAP) };
        if let Ok(left @ 1..) = u64::try_from(deadline_ms - now_ms()) {
            return Ok(Duration::from_millis(left));
        }
        let mut turn = Turn::take(self).await?;
        let ended = turn.end(RunId(run), EndReason::Deadline).await;
        turn.conclude(ended).await.map(|_| Duration::ZERO)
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

//! Leaves the game as it was found, whatever happens to the caller or to the panel.
//!
//! Before the panel freezes the game, force-loads a chunk or turns saving off, it stores the command that reverses
//! that, in the table `debts`. A stored command that no running action holds is sent as soon as the
//! game answers, so a crash needs no handling of its own.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use minecraft::Command;
use model::Result;
use nix::errno::Errno;
use nix::sys::signal::kill;
use nix::unistd::Pid;
use parking_lot::Mutex;
use sqlx::FromRow;
use sqlx_sqlite::SqlitePool;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::GameServer;
use crate::core::clock::now;
use crate::core::error::OrInternal;

const RETRY_INTERVAL: Duration = Duration::from_millis(500);

/// `blockdeck world adopt` can make rollbacks due from another process.
const RECHECK_INTERVAL: Duration = Duration::from_secs(10);

/// Another process holds its rollbacks while it lives, but no longer than this, since its id can be used again.
const MAX_FOREIGN_HOLD_SECONDS: i64 = 600;

pub(super) struct Rollbacks {
    db: SqlitePool,
    held: Arc<Held>,
    /// The rows that this run has stored or sent. It is locked while one is added or sent.
    known: tokio::sync::Mutex<HashMap<i64, Progress>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Stored,
    /// It must not be sent again, though its row could not be deleted.
    Sent,
}

#[derive(Default)]
struct Held {
    ids: Mutex<HashSet<i64>>,
    released: Notify,
}

#[derive(FromRow)]
struct RollbackRow {
    id: i64,
    command: String,
    pid: Option<i32>,
    at: Option<i64>,
}

impl RollbackRow {
    fn is_held_by_another_process(&self) -> bool {
        let other = self.pid.map(Pid::from_raw).filter(|&pid| pid != Pid::this());
        self.at > Some(now().0 - MAX_FOREIGN_HOLD_SECONDS)
            && other.is_some_and(|pid| kill(pid, None) != Err(Errno::ESRCH))
    }
}

/// Holds a stored command back. Dropping this makes the command due.
pub struct PendingRollback {
    held: Arc<Held>,
    id: i64,
}

impl Drop for PendingRollback {
    fn drop(&mut self) {
        self.held.ids.lock().remove(&self.id);
        self.held.released.notify_one();
    }
}

impl Rollbacks {
    pub fn new(db: SqlitePool) -> Self {
        Self { db, held: Arc::default(), known: Default::default() }
    }
}

impl GameServer {
    /// Stores `command`, to be sent once the result is dropped.
    pub async fn add_rollback(&self, command: Command) -> Result<PendingRollback> {
        let Rollbacks { db, held, known } = &self.rollbacks;
        let mut known = known.lock().await;
        let insert = sqlx::query(
            "INSERT INTO debts (command, pid, at, world_id) SELECT ?, ?, unixepoch(), id FROM current_world",
        );
        let id = insert
            .bind(command.as_str())
            .bind(std::process::id())
            .execute(db)
            .await
            .or_internal("store a rollback")?
            .last_insert_rowid();
        known.insert(id, Progress::Stored);
        held.ids.lock().insert(id);
        Ok(PendingRollback { held: held.clone(), id })
    }

    /// Drops a rollback without sending it, because there is nothing to reverse.
    pub async fn cancel_rollback(&self, rollback: PendingRollback) -> Result<()> {
        self.rollbacks.known.lock().await.insert(rollback.id, Progress::Sent);
        drop(rollback);
        self.run_due_rollbacks().await
    }

    /// Sends the commands that are due. Call it before asking the game how things are, or a freeze
    /// that the panel has left would be taken for an admin's.
    pub async fn run_due_rollbacks(&self) -> Result<()> {
        self.check_world().await?;
        let Rollbacks { db, held, known } = &self.rollbacks;
        let mut known = known.lock().await;
        let rows = sqlx::query_as(
            "SELECT id, command, pid, at FROM debts WHERE world_id IN current_world ORDER BY id",
        );
        let rows: Vec<RollbackRow> = rows.fetch_all(db).await.or_internal("read the rollbacks")?;
        for RollbackRow { id, command, .. } in
            rows.into_iter().filter(|row| !row.is_held_by_another_process())
        {
            if held.ids.lock().contains(&id) {
                continue;
            }
            if known.get(&id) != Some(&Progress::Sent) {
                self.change(Command::stored(&command)?).await?;
                if known.insert(id, Progress::Sent).is_none() {
                    tracing::warn!(
                        "Sent `{command}`, to reverse what an earlier run of the panel had left behind."
                    );
                }
            }
            let delete = sqlx::query("DELETE FROM debts WHERE id = ?").bind(id).execute(db);
            if delete.await.or_internal("delete a rollback").is_ok() {
                known.remove(&id);
            }
        }
        Ok(())
    }

    /// One round of the loop that sends what is due.
    pub(super) async fn run_rollbacks_when_due(&self) -> Result<()> {
        // The link has its own back-off, which a command would cut short.
        if !self.link().connected {
            sleep(RETRY_INTERVAL).await;
            return Ok(());
        }
        self.run_due_rollbacks().await?;
        _ = timeout(RECHECK_INTERVAL, self.rollbacks.held.released.notified()).await;
        Ok(())
    }
}

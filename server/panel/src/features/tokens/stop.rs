//! "Stop all agents". It holds even when it cannot be stored, as when the disk is full.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::FutureExt;
use model::{Error, Result, StopAgents};
use tokio::sync::Notify;

use super::Tokens;
use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;
use crate::core::supervisor::Supervisor;

/// A stop that is in force, but not yet in the database.
#[derive(Default)]
pub(super) struct UnsavedStop {
    is_set: AtomicBool,
    /// Wakes the loop that stores it, which also clears that loop's warning.
    changed: Notify,
    /// Held while the switch is written, so that a late retry cannot undo an admin's resume.
    writing: tokio::sync::Mutex<()>,
}

impl UnsavedStop {
    pub fn is_set(&self) -> bool {
        self.is_set.load(Ordering::SeqCst)
    }
}

pub(super) fn register(handlers: &mut Handlers<'_, Tokens>) {
    handlers.add(Tokens::set_stopped);
}

impl Tokens {
    pub fn start(self: &Arc<Self>, loops: &Supervisor) {
        loops.repeat("store the stop of agents", self.clone(), |tokens| {
            tokens.store_unsaved_stop().boxed()
        });
    }

    pub async fn are_stopped(&self) -> Result<bool> {
        let is_unsaved = self.unsaved_stop.is_set();
        let is_stored =
            sqlx::query_scalar("SELECT count(*) FROM agents_stopped").fetch_one(&self.db);
        Ok(is_unsaved || is_stored.await.or_internal("read whether agents are stopped")?)
    }

    /// Edits and series that are under way notice a stop within a tick.
    async fn set_stopped(&self, _: &Call, StopAgents { stopped }: StopAgents) -> Result<bool> {
        let _writing = self.unsaved_stop.writing.lock().await;
        self.unsaved_stop.changed.notify_one();
        if !stopped {
            return self.store_switch(false).await.map(|()| false);
        }
        self.unsaved_stop.is_set.store(true, Ordering::SeqCst);
        // The loop tries again, and reports the failure.
        _ = self.store_switch(true).await;
        Ok(true)
    }

    async fn store_unsaved_stop(&self) -> Result<()> {
        let writing = self.unsaved_stop.writing.lock().await;
        if !self.unsaved_stop.is_set() {
            drop(writing);
            self.unsaved_stop.changed.notified().await;
            return Ok(());
        }
        self.store_switch(true).await.map_err(|Error { code, message, .. }| {
            code.because(format!("All agents are stopped, but a restart of the panel would let them work again. {message}"))
        })
    }

    async fn store_switch(&self, is_stopped: bool) -> Result<()> {
        let change = match is_stopped {
            true => {
                "INSERT OR IGNORE INTO agents_stopped VALUES (1);
                 UPDATE command_requests SET state = 'denied' WHERE state = 'pending'"
            }
            false => "DELETE FROM agents_stopped",
        };
        sqlx::raw_sql(change).execute(&self.db).await.or_internal("store the stop of agents")?;
        self.unsaved_stop.is_set.store(false, Ordering::SeqCst);
        Ok(())
    }
}

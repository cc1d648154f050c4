//! Leaves the game as it was found, whatever happens to the caller or to the panel.
//!
//! Before the panel freezes the game or force-loads a chunk, it stores the command that reverses
//! that. Any such debt that no running action holds is paid as soon as the game answers.

use std::collections::HashSet;
use std::sync::atomic::Ordering;
use std::time::Duration;

use minecraft::Command;
use model::Result;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::timeout;

use crate::{OrInternal, Panel};

const RETRY_INTERVAL: Duration = Duration::from_millis(500);

/// How long a stopping panel waits for the game. What is still owed then is paid at the next start.
const PARTING_GRACE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Debts {
    held: Mutex<HashSet<i64>>,
    /// The debts that are paid but could not be deleted. Locked while any is added or paid.
    paid: tokio::sync::Mutex<HashSet<i64>>,
    released: Notify,
}

/// Keeps a debt from being paid for as long as it lives.
pub(crate) struct Debt {
    panel: Panel,
    id: i64,
}

impl Drop for Debt {
    fn drop(&mut self) {
        self.panel.debts.held.lock().remove(&self.id);
        self.panel.debts.released.notify_one();
    }
}

impl Panel {
    /// Stores `command`, to be run once the debt is dropped.
    pub(crate) async fn owe(&self, command: Command) -> Result<Debt> {
        let _paying = self.debts.paid.lock().await;
        let insert = sqlx::query("INSERT INTO debts (command) VALUES (?)").bind(command.as_str());
        let id = insert.execute(&self.db).await.or_internal()?.last_insert_rowid();
        self.debts.held.lock().insert(id);
        Ok(Debt { panel: self.clone(), id })
    }

    /// Pays what is due. Call it before asking the game how things are, or an unpaid freeze would
    /// pass for the admin's own.
    pub(crate) async fn settle(&self) -> Result<()> {
        let mut paid = self.debts.paid.lock().await;
        let debts = sqlx::query_as("SELECT id, command FROM debts ORDER BY id").fetch_all(&self.db);
        let debts: Vec<(i64, String)> = debts.await.or_internal()?;
        for (id, command) in debts {
            if self.debts.held.lock().contains(&id) {
                continue;
            }
            if !paid.contains(&id) {
                self.game.change(Command::typed(&command)?).await?;
            }
            let delete = sqlx::query("DELETE FROM debts WHERE id = ?").bind(id).execute(&self.db);
            _ = if delete.await.or_internal().is_ok() { paid.remove(&id) } else { paid.insert(id) };
        }
        Ok(())
    }

    /// Pays debts for as long as the panel serves, those of an earlier run first.
    pub async fn keep_settling(self) {
        loop {
            // The link has its own back-off, which a command would cut short.
            if self.game.rcon.status().await.connected && self.settle().await.is_ok() {
                self.debts.released.notified().await;
            } else {
                tokio::time::sleep(RETRY_INTERVAL).await;
            }
        }
    }

    /// Ends the edit and the stepping that are under way, and pays what they owe.
    pub async fn leave_game(&self) {
        self.is_stopping.store(true, Ordering::Relaxed);
        let parting = async {
            let _turns = (self.edits.turn.lock().await, self.blocks.stepping_turn.lock().await);
            self.settle().await
        };
        _ = timeout(PARTING_GRACE, parting).await;
    }
}

//! Keeping an eye on agents, and stopping them.

mod outlook;
mod requests;

use model::{AgentActivity, Permission, Result, StopAgents};

pub use self::outlook::{GetServerStatus, LocatePlayers};
pub use self::requests::{ApproveRequest, DenyRequest};
use crate::action::Permit;
use crate::edits::ListEdits;
use crate::{Action, OrInternal, audit, now};

impl Action for StopAgents {
    type Output = ();

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some((if self.stopped { "agents.stop" } else { "agents.resume" }.into(), "all".into()))
    }

    /// Edits and series that are under way notice within a tick.
    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<()> {
        let change = match self.stopped {
            true => {
                "INSERT OR IGNORE INTO agents_stopped VALUES (1);
                     UPDATE command_requests SET state = 'denied' WHERE state = 'pending'"
            }
            false => "DELETE FROM agents_stopped",
        };
        sqlx::raw_sql(change).execute(&panel.db).await.or_internal().map(drop)
    }
}

/// Asks what agents are doing.
pub struct GetAgentActivity;

impl Action for GetAgentActivity {
    type Output = AgentActivity;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    async fn perform(self, permit @ Permit { panel, .. }: Permit<'_>) -> Result<AgentActivity> {
        let stopped =
            sqlx::query_scalar("SELECT count(*) FROM agents_stopped").fetch_one(&panel.db);
        Ok(AgentActivity {
            stopped: stopped.await.or_internal()?,
            requests: requests::pending(panel).await?,
            edits: ListEdits.perform(permit).await?,
            calls: audit::agents_calls(&panel.db).await?,
            now: Some(now()),
        })
    }
}

//! Keeping an eye on agents, their requests for commands, and what they are told of the server.

mod log;
mod requests;
mod server_info;
mod telling;

use std::sync::Arc;

use model::{AgentActivity, GetAgentActivity, ListEdits, Result};
use sqlx_sqlite::SqlitePool;

use crate::core::audit::AuditLog;
use crate::core::call::Call;
use crate::core::clock::now;
use crate::core::registry::Handlers;
use crate::features::console::ConsoleFeature;
use crate::features::edits::Edits;
use crate::features::tokens::Tokens;
use crate::features::world::Probes;
use crate::game::GameServer;

pub struct Agents {
    pub db: SqlitePool,
    pub game: Arc<GameServer>,
    pub audit: Arc<AuditLog>,
    pub console: Arc<ConsoleFeature>,
    pub edits: Arc<Edits>,
    pub probes: Arc<Probes>,
    pub tokens: Arc<Tokens>,
    pub is_simulated: bool,
    pub message_limits: telling::MessageLimits,
}

impl Agents {
    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::activity);
        server_info::register(handlers);
        handlers.add(Self::tell_player);
        log::register(handlers);
        requests::register(handlers);
    }

    async fn activity(&self, call: &Call, _: GetAgentActivity) -> Result<AgentActivity> {
        Ok(AgentActivity {
            stopped: self.tokens.are_stopped().await?,
            requests: self.pending_requests().await?,
            decided: self.decided_requests().await?,
            edits: self.edits.latest(&call.caller, ListEdits::default()).await?,
            calls: self.audit.agents_calls().await?,
            now: Some(now()),
        })
    }
}

//! Who is on the server, and what can be done to them.

mod bans;
mod file_facts;
mod gifts;
mod ip_bans;
mod known;
mod profile;
mod roster;
mod visits;

use std::sync::Arc;

use futures_util::FutureExt;
use minecraft::reply;
use model::{Arguments, ErrorCode, PlayerAction, PlayerVerb, Reply, Result};
use sqlx_sqlite::SqlitePool;

use self::bans::BanState;
use self::file_facts::FileFacts;
use crate::core::audit::AuditLog;
use crate::core::call::Call;
use crate::core::registry::Handlers;
use crate::core::runner::Runner;
use crate::core::supervisor::Supervisor;
use crate::features::items::Items;
use crate::game::GameServer;

pub struct Players {
    db: SqlitePool,
    game: Arc<GameServer>,
    items: Arc<Items>,
    audit: Arc<AuditLog>,
    bans: BanState,
    file_facts: Arc<FileFacts>,
}

impl Players {
    pub fn new(
        db: SqlitePool,
        game: Arc<GameServer>,
        items: Arc<Items>,
        audit: Arc<AuditLog>,
    ) -> Self {
        Self { db, game, items, audit, bans: BanState::default(), file_facts: Arc::default() }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::act);
        bans::register(handlers);
        gifts::register(handlers);
        ip_bans::register(handlers);
        profile::register(handlers);
        roster::register(handlers);
    }

    pub fn start(self: &Arc<Self>, runner: &Runner, loops: &Supervisor) {
        let state = (self.clone(), runner.clone());
        loops.repeat("lift timed bans", state.clone(), |(players, runner)| {
            players.lift_due_bans(runner).boxed()
        });
        loops.repeat("deliver stored gives", state, |(players, runner)| {
            players.deliver_gifts(runner).boxed()
        });
        loops.repeat("record visits", self.clone(), |players| players.record_visits().boxed());
    }

    async fn act(&self, call: &Call, mut action: PlayerAction) -> Result<Reply> {
        if action.has_item_name() {
            let catalog = self.items.catalog().await?;
            action.resolve_item(|name| catalog.id_named(name))?;
        }
        if action.must_be_known {
            self.require_known(&action.player).await?;
        }
        let reply = match (action.verb, action.arguments()) {
            (_, Arguments::Stack(stack)) => self.give(call, &action, stack).await,
            (_, Arguments::Ban(_, seconds)) => self.ban(call, &action, *seconds).await,
            (PlayerVerb::Pardon, _) => self.pardon(call, &action.player).await,
            _ => self.send(call, &action).await,
        }?;
        if matches!(action.verb, PlayerVerb::Kick | PlayerVerb::Ban | PlayerVerb::BanIp) {
            // The next page should show that they are gone. If this fails, the next poll says so.
            _ = self.game.query_online().await;
        }
        Ok(reply)
    }

    async fn send(&self, call: &Call, action: &PlayerAction) -> Result<Reply> {
        let reply = self.game.run_for(call, self.game.player_command(action).await?).await?;
        let is_out_of_reach = action.verb.takes_profile() && !action.player.can_be_named_offline();
        if is_out_of_reach && reply::is_offline(&reply) {
            return Err(ErrorCode::Conflict.because(format!(
                "The game's commands can only name {} while they are online, because of the space \
                 or the @ in that name. Wait for them to join, or stop the server and edit its list.",
                action.player
            )));
        }
        Ok(Reply { outcome: reply::player_outcome(action.verb, &reply), reply })
    }
}

//! What an agent is told of the server. It gets less than an account: no addresses and no paths.

use minecraft::{Command, reply};
use model::{
    GetServerStatus, LinkStatus, LocatePlayers, Permission, PlayerLocation, PlayerLocations,
    Result, ServerStatus,
};

use super::Agents;
use crate::core::call::Call;
use crate::core::registry::Handlers;

/// Each takes three commands. Further players are only named.
const MAX_PLAYERS_LOCATED: usize = 50;

pub(super) fn register(handlers: &mut Handlers<'_, Agents>) {
    handlers.add(Agents::locate_players);
    handlers.add(Agents::server_status);
}

impl Agents {
    async fn locate_players(&self, _: &Call, _: LocatePlayers) -> Result<PlayerLocations> {
        let online = self.game.query_online().await?;
        let mut players = Vec::new();
        for (name, _) in online.players {
            players.push(match name.parse().ok().filter(|_| players.len() < MAX_PLAYERS_LOCATED) {
                Some(player) => self.game.locate_with_facing(&player).await?,
                None => PlayerLocation { name, pos: None, dimension: None, facing: None },
            });
        }
        Ok(PlayerLocations { online: online.count, players })
    }

    async fn server_status(&self, call: &Call, _: GetServerStatus) -> Result<ServerStatus> {
        let (game, caller) = (&self.game, &call.caller);
        let may_edit = match caller.limits().map(|limits| &limits.bounds) {
            _ if !caller.may(Permission::EditWorld) => {
                "nowhere: that takes a builder's token".to_owned()
            }
            Some(None) => "nowhere, until an admin gives this token bounds".to_owned(),
            Some(Some(bounds)) => bounds.to_string(),
            None => "anywhere".to_owned(),
        };
        let rate = match game.link() {
            LinkStatus { unanswered_seconds: Some(_), problem: Some(silence), .. } => Err(silence),
            _ => game.query(Command::query_tick()).await,
        };
        let mut status = ServerStatus {
            connected: rate.is_ok(),
            simulated: self.is_simulated,
            version: game.version().await,
            tick_ms: rate.as_deref().ok().and_then(reply::tick_time),
            problem: rate.err(),
            tick_state: None,
            tick: None,
            players_online: None,
            dimensions: game.dimensions().await,
            probe: self.probes.is_connected(None),
            may_step: caller.may_step(),
            may_edit,
        };
        if status.connected {
            (status.tick_state, status.tick) =
                (game.tick_state().await.ok(), game.tick().await.ok());
            status.players_online = game.query_online().await.ok().map(|online| online.count);
        }
        Ok(status)
    }
}

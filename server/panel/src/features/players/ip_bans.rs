//! Bans of addresses.

use minecraft::{Command, reply};
use model::{BanIp, ErrorCode, IpBan, ListIpBans, PardonIp, Reply, Result};

use super::Players;
use crate::core::call::Call;
use crate::core::registry::Handlers;

pub(super) fn register(handlers: &mut Handlers<'_, Players>) {
    handlers.add(Players::list_ip_bans);
    handlers.add(Players::ban_ip);
    handlers.add(Players::pardon_ip);
}

impl Players {
    async fn list_ip_bans(&self, _: &Call, _: ListIpBans) -> Result<Vec<IpBan>> {
        let unreadable =
            |cause| ErrorCode::NoServer.because(format!("Cannot read banned-ips.json: {cause}."));
        self.game.read_files(move |dir| minecraft::read_ip_bans(dir).map_err(unreadable)).await
    }

    async fn ban_ip(&self, call: &Call, ban: BanIp) -> Result<Reply> {
        let reply = self.game.run_for(call, Command::ban_ip(&ban)).await?;
        Ok(Reply { outcome: reply::outcome_given("Banned IP", &reply), reply })
    }

    async fn pardon_ip(&self, call: &Call, pardon: PardonIp) -> Result<Reply> {
        let reply = self.game.run_for(call, Command::pardon_ip(pardon)).await?;
        Ok(Reply { outcome: reply::outcome_given("Unbanned IP", &reply), reply })
    }
}

//! Who is on the server, and what can be done to them.

pub(crate) mod bans;
mod gifts;
mod presence;
mod profile;
mod roster;

use std::borrow::Cow;
use std::sync::atomic::Ordering;

use minecraft::{Command, reply};
use model::{Arguments, Outcome, Permission, PlayerAction, PlayerVerb, Reply, Result};

pub use self::bans::ListIpBans;
pub use self::gifts::{CancelGift, ListGifts};
pub use self::profile::GetProfile;
pub use self::roster::ListOnline;
use crate::Action;
use crate::action::Permit;

impl Permit<'_> {
    /// Sends the command for `action`, in the syntax of the server's version.
    async fn send(self, action: &PlayerAction) -> Result<Reply> {
        let version = self.panel.game.version().await.map(|version| version.data_version);
        let mut command = Command::for_player(action, version)?;
        if self.panel.game.has_command_plugin.load(Ordering::Relaxed) {
            command = command.past_plugins()?;
        }
        let reply = self.command(command).await?;
        Ok(Reply { outcome: reply::player_outcome(action.verb, &reply), reply })
    }
}

impl Action for PlayerAction {
    type Output = Reply;

    fn permission(&self) -> Permission {
        self.verb.permission()
    }

    fn audit(&self) -> Option<(String, String)> {
        let command =
            Command::for_player(self, None).map_or(self.player.to_string(), |it| it.to_string());
        let term = match self.arguments() {
            Arguments::Ban(_, Some(seconds)) => format!(" (for {seconds} s)"),
            _ => String::new(),
        };
        Some((format!("player.{}", self.verb), command + &term))
    }

    fn outcome(reply: &Reply) -> (Outcome, Cow<'_, str>) {
        model::RunCommand::outcome(reply)
    }

    async fn perform(self, permit: Permit<'_>) -> Result<Reply> {
        match (self.verb, self.arguments()) {
            (_, Arguments::Stack(stack)) => gifts::give(permit, &self, stack).await,
            (_, Arguments::Ban(_, seconds)) => bans::ban(permit, &self, *seconds).await,
            (PlayerVerb::Pardon, _) => bans::pardon(permit, &self.player).await,
            _ => permit.send(&self).await,
        }
    }
}

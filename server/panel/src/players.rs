//! Who is on the server, and what can be done to them.

use std::collections::BTreeMap;

use minecraft::reply::{self, OnlinePlayers};
use minecraft::{Command, PlayerListFile, ServerDir};
use model::{
    ErrorCode, Outcome, Permission, Player, PlayerAction, PlayerList, Reply, Result, quoted,
};

use crate::action::Permit;
use crate::{Action, blocking};

/// Lists who is online, and who is on the server's lists.
pub struct ListPlayers;

impl Action for ListPlayers {
    type Output = PlayerList;

    fn permission(&self) -> Permission {
        Permission::View
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<PlayerList> {
        let reply = panel.game.rcon.execute(Command::list_players()).await?;
        let online = OnlinePlayers::parse(&reply).ok_or_else(|| {
            ErrorCode::UnexpectedReply.because(format!(
                "The server answered `list uuids` with {}, which the panel cannot read. A plugin \
                 may have replaced the command.",
                quoted(&reply)
            ))
        })?;
        let dir = panel.game.dir().ok().cloned();
        blocking(move || merge(online, dir.as_ref())).await
    }
}

/// Picks one of a player's yes-or-no fields.
type Flag = fn(&mut Player) -> &mut bool;

fn merge(online: OnlinePlayers, dir: Option<&ServerDir>) -> PlayerList {
    let mut warnings = Vec::new();
    if online.players.len() < online.count {
        warnings.push(format!(
            "The server named only {} of the {} players who are online.",
            online.players.len(),
            online.count
        ));
    }
    let mut players = BTreeMap::new();
    let mut mark = |name: String, uuid, flag: Flag| {
        let new = || Player { name: name.clone(), uuid, ..Player::default() };
        *flag(players.entry(name.to_lowercase()).or_insert_with(new)) = true;
    };
    for (name, uuid) in online.players {
        mark(name, Some(uuid), |player| &mut player.online);
    }
    let lists: [(_, Flag); 3] = [
        (PlayerListFile::Ops, |player| &mut player.op),
        (PlayerListFile::Whitelist, |player| &mut player.whitelisted),
        (PlayerListFile::Bans, |player| &mut player.banned),
    ];
    for (list, flag) in lists {
        match dir.map(|dir| list.read(dir)).transpose() {
            Ok(entries) => entries.into_iter().flatten().for_each(|e| mark(e.name, e.uuid, flag)),
            Err(cause) => warnings.push(format!("Cannot read {}: {cause}.", list.name())),
        }
    }
    if dir.is_none() {
        warnings.push("Operators, bans and the whitelist are unknown without --server-dir.".into());
    }
    let mut players: Vec<_> = players.into_values().collect();
    players.sort_by_key(|player| !player.online);
    PlayerList { online: online.count, max: online.max, players, warnings }
}

impl Action for PlayerAction {
    type Output = Reply;

    fn permission(&self) -> Permission {
        self.verb.permission()
    }

    fn audit(&self) -> Option<(String, String)> {
        Some((format!("player.{}", self.verb), Command::for_player(self).to_string()))
    }

    fn outcome(reply: &Reply) -> (Outcome, &str) {
        (reply.outcome, &reply.reply)
    }

    async fn perform(self, permit: Permit<'_>) -> Result<Reply> {
        let reply = permit.command(Command::for_player(&self)).await?;
        Ok(Reply { outcome: reply::player_outcome(self.verb, &reply), reply })
    }
}

//! What an agent is told of the server. It gets less than an account: no addresses, no paths.

use minecraft::{Command, log, reply};
use model::{
    ConsoleFilter, ConsoleLine, Error, FindItems, ItemPage, LineKind, Permission, PlayerName,
    PlayerPlace, ReadLog, Result, SearchItems, ServerStatus, Whereabouts, formatting, shortened,
};

use crate::action::Permit;
use crate::{Action, SearchConsole};

/// Each takes two commands. Further players are only named.
const MAX_PLAYERS_LOCATED: usize = 50;

const MAX_LOG_LINES: usize = 200;

/// Enough for the start of a stack trace.
const MAX_LINE_CHARS: usize = 1000;

/// Asks who is online, and where.
pub struct LocatePlayers;

impl Action for LocatePlayers {
    type Output = Whereabouts;

    fn permission(&self) -> Permission {
        Permission::ReadWorld
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("list_players".into(), String::new()))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Whereabouts> {
        let online = panel.game.online().await?;
        let mut players = Vec::new();
        for (name, _) in online.players {
            let (mut pos, mut dimension) = (None, None);
            if let Some(player) =
                name.parse::<PlayerName>().ok().filter(|_| players.len() < MAX_PLAYERS_LOCATED)
            {
                let ask = |field| panel.game.rcon.execute(Command::query_player(&player, field));
                (pos, dimension) = (
                    reply::position(&ask("Pos").await?),
                    reply::dimension(&ask("Dimension").await?),
                );
            }
            players.push(PlayerPlace { name, pos, dimension });
        }
        Ok(Whereabouts { online: online.count, players })
    }
}

/// Asks how the game is, and what the caller may do in it.
pub struct GetServerStatus;

impl Action for GetServerStatus {
    type Output = ServerStatus;

    fn permission(&self) -> Permission {
        Permission::ReadWorld
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("server_status".into(), String::new()))
    }

    async fn perform(self, Permit { panel, caller, .. }: Permit<'_>) -> Result<ServerStatus> {
        let game = &panel.game;
        let may_edit = match caller.leave().map(|leave| &leave.bounds) {
            _ if caller.require(Permission::EditWorld).is_err() => {
                "nowhere: that takes a builder's token".to_owned()
            }
            Some(None) => "nowhere, until an admin gives this token bounds".to_owned(),
            Some(Some(bounds)) => bounds.to_string(),
            None => "anywhere".to_owned(),
        };
        let rate = game.rcon.execute(Command::query_tick()).await;
        let mut status = ServerStatus {
            connected: rate.is_ok(),
            version: game.version().await,
            tick_ms: rate.as_deref().ok().and_then(reply::tick_time),
            problem: rate.err(),
            pace: None,
            tick: None,
            players_online: None,
            probe: panel.blocks.probes.is_connected(None),
            may_step: caller.may_step(),
            may_edit,
        };
        if status.connected {
            (status.pace, status.tick) = (game.pace().await.ok(), game.tick().await.ok());
            status.players_online = game.online().await.ok().map(|online| online.count);
        }
        Ok(status)
    }
}

impl Action for FindItems {
    type Output = ItemPage;

    fn permission(&self) -> Permission {
        Permission::ReadWorld
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("search_items".into(), self.query.clone()))
    }

    async fn perform(self, permit: Permit<'_>) -> Result<ItemPage> {
        let search =
            SearchItems { q: self.query, limit: self.limit.or(Some(20)), ..SearchItems::default() };
        Ok(ItemPage { warnings: Vec::new(), ..search.perform(permit).await? })
    }
}

impl Action for ReadLog {
    type Output = Vec<String>;

    fn permission(&self) -> Permission {
        Permission::ReadLog
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("read_console".into(), self.query.clone()))
    }

    async fn perform(self, permit: Permit<'_>) -> Result<Vec<String>> {
        let count = self.lines.unwrap_or(50);
        if count > MAX_LOG_LINES {
            return Err(Error::invalid(
                "lines can be at most 200. Narrow the log with query or show.",
            ));
        }
        permit.panel.game.dir()?;
        let filter = ConsoleFilter { q: self.query, show: self.show };
        let matches = filter.matcher();
        let (lines, _) = SearchConsole(filter).perform(permit).await?;
        let shown = |ConsoleLine { kind, time, text, .. }| {
            let text = log::redacted(&formatting::plain(&text));
            // Matched anew, or a search would tell what has been taken out.
            (kind < LineKind::Command && matches(kind, &text))
                .then(|| format!("[{time} {kind}] {}", shortened(&text, MAX_LINE_CHARS)))
        };
        let mut lines: Vec<_> = lines.into_iter().filter_map(shown).collect();
        Ok(lines.split_off(lines.len().saturating_sub(count)))
    }
}

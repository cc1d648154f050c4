//! Who is online. Only the game's own list is believed, since chat can imitate any log line.

use std::sync::atomic::Ordering;
use std::time::Duration;

use minecraft::Command;
use minecraft::reply::{self, OnlinePlayers};
use model::{ErrorCode, PlayerName, Result, quoted};
use tokio::time::sleep;

use super::{bans, gifts};
use crate::game::Game;
use crate::{OrInternal, Panel};

/// `list` is a query, which the game never logs.
const POLL_INTERVAL: Duration = Duration::from_secs(5);

/// Someone who is seen again within this is on the same visit.
const SAME_VISIT_SECONDS: i64 = 30;

impl Game {
    /// Asks about one player, for where [`Game::online`] fails or does not name everyone.
    pub async fn is_online(&self, player: &PlayerName) -> Result<bool> {
        Ok(reply::passed(&self.rcon.execute(Command::test_online(player)).await?))
    }

    pub async fn online(&self) -> Result<OnlinePlayers> {
        let mut first_reply = None;
        // A plugin that rewords `list` leaves the game's own under its namespace.
        for command in ["list", "minecraft:list"] {
            let reply = self.rcon.execute(Command::typed(&format!("{command} uuids"))?).await?;
            if let Some(mut online) = OnlinePlayers::parse(&reply) {
                self.has_command_plugin.store(first_reply.is_some(), Ordering::Relaxed);
                // Paper cuts a reply after five names with UUIDs, but after fourteen without.
                if !online.is_whole() {
                    online.add_names(&self.rcon.execute(Command::typed(command)?).await?);
                }
                return Ok(online);
            }
            first_reply.get_or_insert(reply);
        }
        Err(ErrorCode::UnexpectedReply.because(format!(
            "The server answered `list uuids` with {}, which the panel cannot read. A mod may have \
             replaced the command.",
            quoted(&first_reply.unwrap_or_default())
        )))
    }
}

impl Panel {
    /// Notes visits, delivers gifts and lifts bans, for as long as the panel serves.
    pub async fn watch_players(self) {
        loop {
            // The link has its own back-off, which a command would cut short. Whatever fails here
            // is tried again in the next round.
            if self.game.rcon.status().await.connected {
                _ = bans::lift_due(&self).await;
                let online = self.game.online().await.ok();
                if let Some(online) = &online {
                    _ = self.note_visits(online).await;
                }
                _ = gifts::deliver_due(&self, online.as_ref()).await;
            }
            sleep(POLL_INTERVAL).await;
        }
    }

    async fn note_visits(&self, online: &OnlinePlayers) -> Result<()> {
        if online.players.is_empty() {
            return Ok(());
        }
        let mut transaction = self.db.begin_with("BEGIN IMMEDIATE").await.or_internal()?;
        for (name, uuid) in &online.players {
            let go_on = sqlx::query(
                "UPDATE visits SET last_seen = unixepoch() WHERE player = ? AND last_seen >= unixepoch() - ?",
            );
            if go_on
                .bind(name)
                .bind(SAME_VISIT_SECONDS)
                .execute(&mut *transaction)
                .await
                .or_internal()?
                .rows_affected()
                == 0
            {
                let begin = sqlx::query("INSERT INTO visits (player, uuid) VALUES (?, ?)")
                    .bind(name)
                    .bind(uuid);
                begin.execute(&mut *transaction).await.or_internal()?;
                let prune = sqlx::query(
                    "DELETE FROM visits WHERE id IN
                     (SELECT id FROM visits WHERE player = ? ORDER BY last_seen DESC LIMIT -1 OFFSET ?)",
                );
                prune
                    .bind(name)
                    .bind(super::profile::VISITS_KEPT)
                    .execute(&mut *transaction)
                    .await
                    .or_internal()?;
            }
        }
        transaction.commit().await.or_internal()
    }
}

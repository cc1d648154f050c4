//! Polls the game for who is online, so that pages never have to wait for it.
//!
//! Only the game's own list is believed, since chat can imitate any log line.

use std::time::Duration;

use minecraft::Command;
use minecraft::reply::{self, OnlinePlayers};
use model::{ErrorCode, MapPlayer, PlayerLocation, PlayerName, Result, Topic, quoted};
use tokio::sync::watch;
use tokio::time::timeout;

use super::GameServer;

/// `list` is a query, which the game never logs. A poll is also what shows that the game hangs.
const POLL_INTERVAL: Duration = Duration::from_secs(2);

/// A game that is up answers far sooner. The start of the panel waits no longer for one that is not.
const FIRST_POLL_TIMEOUT: Duration = Duration::from_millis(500);

/// What the game last said when it was asked who is online.
#[derive(Default)]
pub(super) struct LastPoll(watch::Sender<Option<Result<OnlinePlayers>>>);

impl GameServer {
    /// One round of the poll.
    pub(super) async fn poll(&self) -> Result<()> {
        let link_changed = self.rcon.next_change();
        let checked = self.check_world().await;
        // The link has its own back-off, which a command would cut short.
        if self.link().connected {
            // Whoever asks for the list is told why there is none.
            _ = self.query_online().await;
        }
        _ = timeout(POLL_INTERVAL, link_changed).await;
        checked
    }

    pub async fn wait_for_first_poll(&self) {
        self.wait_for_link().await;
        if self.link().connected {
            _ = timeout(FIRST_POLL_TIMEOUT, self.last_poll.0.subscribe().wait_for(Option::is_some))
                .await;
        }
    }

    /// Resolves when the game has answered again, and it is known which world it has.
    pub async fn next_poll(&self) -> Result<()> {
        _ = self.last_poll.0.subscribe().changed().await;
        self.check_world().await
    }

    /// Who was online when the game last said. This never waits.
    pub fn last_online(&self) -> Result<OnlinePlayers> {
        self.require_link()?;
        let unasked = || Err(ErrorCode::Busy.because("The game has not yet said who is online."));
        self.last_poll.0.borrow().clone().unwrap_or_else(unasked)
    }

    /// Asks the game who is online now.
    pub async fn query_online(&self) -> Result<OnlinePlayers> {
        let online = self.list_players().await?;
        if self.last_poll.0.send_replace(Some(online.clone())).as_ref() != Some(&online) {
            self.events.changed(Topic::Players);
        }
        online
    }

    /// Asks about one player, for where the list fails or does not name everyone.
    pub async fn is_online(&self, player: &PlayerName) -> Result<bool> {
        Ok(reply::passed(&self.query(Command::test_online(player)).await?))
    }

    /// Asks where an online player is.
    pub async fn locate(&self, player: &PlayerName) -> Result<PlayerLocation> {
        let ask = |field| self.query(Command::query_player(player, field));
        Ok(PlayerLocation {
            name: player.to_string(),
            pos: reply::position(&ask("Pos").await?),
            dimension: reply::dimension(&ask("Dimension").await?),
            facing: None,
        })
    }

    /// Asks where an online player is, and which way they look.
    pub async fn locate_with_facing(&self, player: &PlayerName) -> Result<PlayerLocation> {
        let facing = reply::facing(&self.query(Command::query_player(player, "Rotation")).await?);
        Ok(PlayerLocation { facing, ..self.locate(player).await? })
    }

    /// Asks where each player is who was online at the last poll, up to `most` of them.
    pub async fn locate_all(&self, most: usize) -> Result<Vec<MapPlayer>> {
        let mut players = Vec::new();
        for (name, uuid) in self.last_online()?.players.into_iter().take(most) {
            let Ok(player) = name.parse() else { continue };
            if let PlayerLocation { pos: Some(pos), dimension: Some(dimension), .. } =
                self.locate(&player).await?
            {
                players.push(MapPlayer { name, uuid, online: true, pos, dimension });
            }
        }
        Ok(players)
    }

    /// The outer error is the link's, and the inner one is for an answer that cannot be read.
    async fn list_players(&self) -> Result<Result<OnlinePlayers>> {
        let reply = self.query(Command::list_players(true)).await?;
        let Some(mut online) = OnlinePlayers::parse(&reply) else {
            return Ok(Err(ErrorCode::UnexpectedReply.because(format!(
                "The server answered `list uuids` with {}, which the panel cannot read. A mod may \
                 have replaced the command.",
                quoted(&reply)
            ))));
        };
        // Paper cuts a reply after five names with UUIDs, but after fourteen without.
        if !online.is_whole() {
            for name in online.unnamed_in(&self.query(Command::list_players(false)).await?) {
                if name.is_word() || self.is_online(&name).await? {
                    online.players.push((name.to_string(), None));
                }
            }
        }
        Ok(Ok(online))
    }
}

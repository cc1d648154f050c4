//! All that is known of one player.

use std::path::Path;
use std::time::Duration;

use model::{GetProfile, ListPlayers, Player, PlayerName, Profile, Result, SavedPlayer};
use tokio::time::timeout;
use world::PlayerFiles;

use super::Players;
use crate::core::call::Call;
use crate::core::error::blocking;
use crate::core::registry::Handlers;

/// A page waits no longer for the game to say whether a player is online.
const ONLINE_TEST_TIMEOUT: Duration = Duration::from_millis(300);

pub(super) fn register(handlers: &mut Handlers<'_, Players>) {
    handlers.add(Players::profile);
}

impl Players {
    async fn profile(&self, _: &Call, GetProfile { name: key }: GetProfile) -> Result<Profile> {
        let is_meant = |it: &Player| {
            it.uuid.iter().chain([&it.name]).any(|it| it.eq_ignore_ascii_case(key.trim()))
        };
        let list = self.roster(self.game.last_online(), ListPlayers::default()).await?;
        let names_everyone = list.problem.is_none()
            && list.players.iter().filter(|it| it.online).count() >= list.online;
        let mut player = match list.players.into_iter().find(is_meant) {
            Some(player) => player,
            // Someone can be banned or whitelisted before they have ever joined.
            None => Player { name: key.parse::<PlayerName>()?.to_string(), ..Player::default() },
        };
        let mut ban_ends_at = None;
        if let Ok(name) = player.name.parse() {
            // Paper cuts a long list, so the poll does not name everyone.
            if !player.online && !names_everyone && self.game.link().connected {
                player.online =
                    timeout(ONLINE_TEST_TIMEOUT, self.game.is_online(&name)).await == Ok(Ok(true));
            }
            // Without the server's folder, nobody is known to be banned.
            if player.banned || self.game.dir().is_err() {
                ban_ends_at = self.ban_end(&name).await.ok().flatten();
            }
        }

        let bans = if player.banned { self.listed_bans().await? } else { Vec::new() };
        let mut ban =
            bans.into_iter().find(|it| player.uuid.as_ref() == Some(&it.uuid)).map(|it| it.ban);
        if let Some(ban) = &mut ban
            && let Some(author) = self.audit.author_of_ban(&player.name, ban).await?
        {
            ban.source = author;
        }
        let ban_ends_at =
            ban_ends_at.into_iter().chain(ban.as_ref().and_then(|it| it.expires_at)).min();

        let mut saved = match (self.game.world_dir().await, player.uuid.clone()) {
            (Ok(world), Some(uuid)) => blocking(move || read_player(&world, &uuid)).await?,
            (Ok(_), None) => Err(NEVER_SAVED.to_owned()),
            (Err(problem), _) => Err(problem.message),
        };
        if let Ok(saved) = &mut saved {
            self.items.catalog().await?.mark_icons(saved.items_mut());
        }

        let mut gifts = self.gifts().await?;
        gifts.retain(|gift| gift.player.eq_ignore_ascii_case(&player.name));
        Ok(Profile {
            visits: self.visits_of(&player.name).await?,
            why_not_saved: saved.as_ref().err().cloned(),
            saved: saved.ok(),
            player,
            ban,
            ban_ends_at,
            gifts,
        })
    }
}

const NEVER_SAVED: &str = "The game has not saved this player yet.";

/// The player's file, or why there is none.
fn read_player(world: &Path, uuid: &str) -> Result<SavedPlayer, String> {
    let saved = PlayerFiles::of(world).read(uuid);
    saved
        .map_err(|cause| format!("Cannot read this player's file: {cause}."))?
        .ok_or(NEVER_SAVED.into())
}

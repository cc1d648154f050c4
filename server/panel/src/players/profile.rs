use model::{
    ListPlayers, Permission, Player, PlayerName, PlayerVisit, Profile, Result, SavedPlayer,
    UnixTime,
};
use world::PlayerFiles;

use super::{ListGifts, bans};
use crate::action::Permit;
use crate::{Action, OrInternal, blocking};

/// For each player.
pub(super) const VISITS_KEPT: i64 = 20;

/// Asks for all that is known of the player with this name or UUID.
pub struct GetProfile(pub String);

impl Action for GetProfile {
    type Output = Profile;

    fn permission(&self) -> Permission {
        Permission::View
    }

    async fn perform(self, permit @ Permit { panel, .. }: Permit<'_>) -> Result<Profile> {
        let Self(key) = self;
        let is_meant = |it: &Player| {
            it.uuid.iter().chain([&it.name]).any(|it| it.eq_ignore_ascii_case(key.trim()))
        };
        let list = ListPlayers::default().perform(permit).await?;
        let names_everyone = list.problem.is_none()
            && list.players.iter().filter(|it| it.online).count() >= list.online;
        let mut player = match list.players.into_iter().find(is_meant) {
            Some(player) => player,
            // Someone can be banned or whitelisted before they have ever joined.
            None => Player { name: key.parse::<PlayerName>()?.to_string(), ..Player::default() },
        };
        let mut ban_ends_at = None;
        if let Ok(name) = player.name.parse() {
            if !player.online && !names_everyone && panel.game.rcon.status().await.connected {
                player.online = panel.game.is_online(&name).await.unwrap_or(false);
            }
            ban_ends_at = bans::ends_at(panel, &name).await.ok().flatten();
        }

        let (world, uuid) = (panel.game.world_dir(), player.uuid.clone());
        let (mut saved, play_seconds) = blocking(move || {
            let never = || "The game has not saved this player yet.".to_owned();
            let (files, uuid) = match (world, uuid) {
                (Ok(world), Some(uuid)) => (PlayerFiles::of(&world), uuid),
                (world, _) => {
                    return (Err(world.map_or_else(|problem| problem.message, |_| never())), None);
                }
            };
            let saved = files
                .read(&uuid)
                .map_err(|cause| format!("Cannot read this player's file: {cause}."));
            (saved.and_then(|saved| saved.ok_or_else(never)), files.play_seconds(&uuid))
        })
        .await?;

        if let Ok(SavedPlayer { inventory, equipment, ender_chest, .. }) = &mut saved {
            let catalog = panel.catalog().await?;
            for item in [inventory, equipment, ender_chest].into_iter().flatten() {
                item.has_icon = catalog.icons.contains_key(&item.id);
            }
        }

        let visits = sqlx::query_as(
            "SELECT joined_at, last_seen FROM visits WHERE player = ? ORDER BY last_seen DESC",
        );
        let visits: Vec<(i64, i64)> =
            visits.bind(&player.name).fetch_all(&panel.db).await.or_internal()?;
        let visit = |(joined_at, last_seen)| PlayerVisit {
            joined_at: UnixTime(joined_at),
            last_seen: UnixTime(last_seen),
        };
        let mut gifts = ListGifts.perform(permit).await?;
        gifts.retain(|gift| gift.player.eq_ignore_ascii_case(&player.name));

        let (why_not_saved, visits) =
            (saved.as_ref().err().cloned(), visits.into_iter().map(visit).collect());
        Ok(Profile {
            player,
            saved: saved.ok(),
            why_not_saved,
            play_seconds,
            visits,
            ban_ends_at,
            gifts,
        })
    }
}

//! What a player had at an earlier moment, and which of that they lack.

use std::sync::Arc;

use model::{
    ErrorCode, GearHistory, GearReturn, GetGearHistory, Moment, PastGear, Player, Result,
    ReturnGear, SavedPlayer,
};
use world::{Gear, PlayerFile, PlayerFiles};

use super::Backups;
use crate::core::call::Call;
use crate::core::error::blocking;
use crate::core::registry::Handlers;
use crate::game::saves::Purpose;

pub(super) fn register(handlers: &mut Handlers<'_, Arc<Backups>>) {
    handlers.add(Backups::gear_history);
    handlers.add(Backups::return_gear);
}

impl Backups {
    /// The player with this name or UUID, and that UUID.
    async fn find_player(&self, key: &str) -> Result<Option<(Player, String)>> {
        let is_meant = |it: &Player| {
            it.uuid.iter().chain([&it.name]).any(|it| it.eq_ignore_ascii_case(key.trim()))
        };
        Ok(self
            .players
            .everyone()
            .await?
            .into_iter()
            .find(is_meant)
            .and_then(|player| player.uuid.clone().map(|uuid| (player, uuid))))
    }

    /// A player's state at a moment, and the stacks of it that they lack. What is on its way to them counts as theirs.
    async fn missing_gear(&self, uuid: &str, moment: Moment) -> Result<(SavedPlayer, Vec<Gear>)> {
        let ((earlier, at), world, player) =
            (self.file_at(uuid, moment).await?, self.game.world_dir().await?, uuid.to_owned());
        let read = move || -> std::io::Result<_> {
            let (present, saved_at) = PlayerFiles::of(&world).bytes(&player)?;
            let earlier = PlayerFile::decode(&earlier)?;
            Ok((earlier.state(at)?, earlier.gear(), PlayerFile::decode(&present)?.gear(), saved_at))
        };
        let unreadable = |cause| {
            ErrorCode::Conflict.because(format!("Cannot read this player's file: {cause}."))
        };
        let (state, earlier, mut present, saved_at) = blocking(read).await?.map_err(unreadable)?;
        present.extend(self.returns_since(uuid, saved_at).await?);
        let (mut missing, returned) =
            (Gear::missing(earlier, &present), self.slots_returned(uuid, moment).await?);
        missing.retain(|gear| !returned.contains(&gear.slot));
        Ok((state, missing))
    }

    async fn gear_history(
        self: &Arc<Self>,
        _: &Call,
        GetGearHistory { name, moment }: GetGearHistory,
    ) -> Result<GearHistory> {
        let Some((_, uuid)) = self.find_player(&name).await? else {
            return Ok(GearHistory::default());
        };
        let mut history = GearHistory {
            moments: self.moments(&uuid).await?,
            shown: None,
            returns: self.returns_of(&uuid).await?,
        };
        if let Some(moment) = moment {
            let (mut saved, missing) = self.missing_gear(&uuid, moment).await?;
            let mut missing: Vec<_> = missing
                .into_iter()
                .filter_map(|gear| Some((gear.slot.clone(), gear.item()?)))
                .collect();
            self.items
                .catalog()
                .await?
                .mark_icons(saved.items_mut().chain(missing.iter_mut().map(|it| &mut it.1)));
            history.shown = Some(PastGear { moment, saved, missing });
        }
        Ok(history)
    }

    async fn return_gear(
        self: &Arc<Self>,
        _: &Call,
        ReturnGear { name, moment, slot }: ReturnGear,
    ) -> Result<Vec<GearReturn>> {
        self.game.check_world().await?;
        let unknown = || {
            ErrorCode::NotFound
                .because(format!("The server has no file of {}.", model::quoted(&name)))
        };
        let (player, uuid) = self.find_player(&name).await?.ok_or_else(unknown)?;
        // They may have picked their things up again since the game last saved them.
        if player.online {
            self.game.fresh_save(Purpose::Backup).await?.require_flushed()?;
        }
        let (_, mut missing) = self.missing_gear(&uuid, moment).await?;
        missing.retain(|gear| slot.as_ref().is_none_or(|only| *only == gear.slot));
        match self.store_returns((&uuid, &player.name), moment, missing).await? {
            returns if returns.is_empty() => Err(ErrorCode::Conflict.because(format!(
                "Nothing is given back: {} has that already, or it has been given back before.",
                player.name
            ))),
            returns => Ok(returns),
        }
    }
}

//! Everyone whom the server knows, from RCON, its lists and its player files.

use std::collections::HashMap;

use minecraft::reply::OnlinePlayers;
use minecraft::{PlayerListFile, ServerDir};
use model::{ListOnline, ListPlayers, Player, PlayerList, QueryPlayers, Result, UnixTime};
use world::PlayerFiles;

use super::Players;
use super::visits::VisitRow;
use crate::core::call::Call;
use crate::core::error::blocking;
use crate::core::registry::Handlers;

const MAX_WARNINGS: usize = 10;

pub(super) fn register(handlers: &mut Handlers<'_, Players>) {
    handlers.add(Players::list);
    handlers.add(Players::query);
    handlers.add(Players::list_online);
}

impl Players {
    async fn list(&self, _: &Call, search: ListPlayers) -> Result<PlayerList> {
        self.roster(self.game.last_online(), search).await
    }

    async fn query(&self, _: &Call, QueryPlayers(search): QueryPlayers) -> Result<PlayerList> {
        self.game.require_link()?;
        self.roster(Ok(self.game.query_online().await?), search).await
    }

    async fn list_online(&self, _: &Call, _: ListOnline) -> Result<PlayerList> {
        Ok(gather(self.game.last_online(), Vec::new(), None))
    }

    pub(super) async fn roster(
        &self,
        online: Result<OnlinePlayers>,
        search: ListPlayers,
    ) -> Result<PlayerList> {
        let (seen, dir) = (self.last_visits().await?, self.game.dir().ok().cloned());
        let mut list = blocking(move || gather(online, seen, dir.as_ref())).await?;
        let wanted = search.q.trim().to_lowercase();
        list.players.retain(|player| player.name.to_lowercase().contains(&wanted));
        list.total = list.players.len();
        list.players.truncate(search.limit.unwrap_or(usize::MAX));
        Ok(list)
    }
}

/// The first source to name a player decides their name and UUID, so sources come newest first. The
/// lists come last: they keep old names, and in offline mode, UUIDs of names in the wrong case.
fn gather(
    online: Result<OnlinePlayers>,
    seen: Vec<VisitRow>,
    dir: Option<&ServerDir>,
) -> PlayerList {
    let mut list = PlayerList::default();
    let mut known = Known::default();
    match online {
        Ok(online) => {
            (list.online, list.max) = (online.count, online.max);
            if !online.is_whole() {
                let (named, count) = (online.players.len(), online.count);
                list.warnings.push(format!(
                    "The server named only {named} of the {count} players who are online."
                ));
            }
            online
                .players
                .into_iter()
                .for_each(|(name, uuid)| known.find(name, uuid).online = true);
        }
        Err(problem) => list.problem = Some(problem),
    }
    for VisitRow { player, uuid, last_seen, .. } in seen {
        known.find(player, uuid).last_seen.get_or_insert(UnixTime(last_seen));
    }
    match dir {
        Some(dir) => known.add_files(dir, &mut list.warnings),
        None => list
            .warnings
            .push("Operators, bans and the whitelist are unknown without --server-dir.".into()),
    }
    list.players = known.players;
    list.players.sort_by_cached_key(|it| {
        (!it.online, it.uuid.as_ref() == Some(&it.name), it.name.to_lowercase())
    });
    list
}

#[derive(Default)]
struct Known {
    players: Vec<Player>,
    /// By UUID, and by name in lower case.
    places: HashMap<String, usize>,
}

impl Known {
    fn find(&mut self, name: String, uuid: Option<String>) -> &mut Player {
        let (key, uuid) = (name.to_lowercase(), uuid.map(|uuid| uuid.to_lowercase()));
        let place = uuid.iter().chain([&key]).find_map(|key| self.places.get(key).copied());
        let place = place.unwrap_or_else(|| {
            self.places.insert(key, self.players.len());
            self.players.push(Player { name, ..Player::default() });
            self.players.len() - 1
        });
        let player = &mut self.players[place];
        if let (None, Some(uuid)) = (&player.uuid, uuid) {
            self.places.insert(player.uuid.insert(uuid).clone(), place);
        }
        player
    }

    fn add_files(&mut self, dir: &ServerDir, warnings: &mut Vec<String>) {
        use PlayerListFile::*;
        for file in [UserCache, Ops, Whitelist, Bans] {
            let entries = file.read(dir).unwrap_or_else(|cause| {
                warnings.push(format!("Cannot read {}: {cause}.", file.name()));
                Vec::new()
            });
            for entry in entries {
                let player = self.find(entry.name, entry.uuid.clone());
                // The game goes by the UUID, so such an entry does nothing for this player.
                if entry.uuid.is_some_and(|uuid| Some(uuid.to_lowercase()) != player.uuid) {
                    if file != UserCache && warnings.len() < MAX_WARNINGS {
                        warnings.push(format!(
                            "{} lists {} under another UUID, so that entry has no effect on them.",
                            file.name(),
                            player.name
                        ));
                    }
                    continue;
                }
                player.op |= file == Ops;
                player.whitelisted |= file == Whitelist;
                player.banned |= file == Bans;
            }
        }
        // A file has no name in it, so someone whom nothing else remembers goes by their UUID.
        for uuid in dir.world_dir().iter().flat_map(|world| PlayerFiles::of(world).uuids()) {
            self.find(uuid.clone(), Some(uuid));
        }
    }
}

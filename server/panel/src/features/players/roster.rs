//! Everyone whom the server knows, from RCON, its lists and its player files.

use std::cmp::Reverse;

use minecraft::ServerDir;
use minecraft::reply::OnlinePlayers;
use model::{
    Error, ListOnline, ListPlayers, MapPlayer, Player, PlayerList, PlayerName, PlayerOrder,
    QueryPlayers, Result, UnixTime,
};

use super::Players;
use super::file_facts::FileFacts;
use super::known::Known;
use super::visits::VisitRow;
use crate::core::call::Call;
use crate::core::error::blocking;
use crate::core::registry::Handlers;

/// A name with more slips than this is somebody else's.
const MAX_SLIPS: usize = 2;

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
        let facts = self.file_facts.clone();
        let mut list =
            blocking(move || gather(online, seen, dir.as_ref().map(|dir| (dir, &*facts)))).await?;
        let wanted = search.q.trim().to_lowercase();
        list.players.retain(|player| player.name.to_lowercase().contains(&wanted));
        list.total = list.players.len();
        sort(&mut list.players, search.sort);
        list.players.drain(..search.offset.min(list.total));
        list.players.truncate(search.limit.unwrap_or(usize::MAX));
        Ok(list)
    }

    /// Everyone whom the server knows.
    pub async fn everyone(&self) -> Result<Vec<Player>> {
        Ok(self.roster(self.game.last_online(), ListPlayers::default()).await?.players)
    }

    /// Where each player who is offline has left, the most recent first.
    pub async fn offline_places(&self) -> Result<Vec<MapPlayer>> {
        let (mut players, facts) = (self.everyone().await?, self.file_facts.clone());
        sort(&mut players, PlayerOrder::LastSeen);
        let place = move |Player { name, uuid, online, .. }| {
            let (pos, dimension) = facts.place_of(uuid.as_ref().filter(|_| !online)?)?;
            Some(MapPlayer { name, uuid, online, pos, dimension })
        };
        blocking(move || players.into_iter().filter_map(place).collect()).await
    }

    /// Everyone's name, those who are online first.
    pub async fn names(&self) -> Result<Vec<String>> {
        Ok(self.everyone().await?.into_iter().filter(Player::has_name).map(|it| it.name).collect())
    }

    /// Refuses a name that the server has never seen, and suggests the nearest that it has.
    pub(super) async fn require_known(&self, player: &PlayerName) -> Result<()> {
        let typed = player.as_str().to_lowercase();
        let slips = |name: String| (strsim::osa_distance(&name.to_lowercase(), &typed), name);
        let hint = match self.names().await?.into_iter().map(slips).min_by_key(|it| it.0) {
            Some((0, _)) => return Ok(()),
            _ if self.game.is_online(player).await? => return Ok(()),
            Some((..=MAX_SLIPS, nearest)) => format!(" Did you mean {nearest}?"),
            _ => String::new(),
        };
        Err(Error::invalid(format!("Never seen here.{hint}")).in_field("player"))
    }
}

/// The players come sorted by status.
fn sort(players: &mut [Player], order: PlayerOrder) {
    match order {
        PlayerOrder::Status => {}
        PlayerOrder::Name => {
            players.sort_by_cached_key(|it| (!it.has_name(), it.name.to_lowercase()))
        }
        PlayerOrder::LastSeen => players.sort_by_key(|it| Reverse((it.online, it.last_seen))),
        PlayerOrder::PlayTime => players.sort_by_key(|it| Reverse(it.play_seconds)),
    }
}

fn gather(
    online: Result<OnlinePlayers>,
    seen: Vec<VisitRow>,
    files: Option<(&ServerDir, &FileFacts)>,
) -> PlayerList {
    let (mut list, mut known) = (PlayerList::default(), Known::default());
    match online {
        Ok(online) => {
            (list.online, list.max) = (online.count, online.max);
            if !online.is_whole() {
                let (named, count) = (online.players.len(), online.count);
                known.warn(format!(
                    "The server named only {named} of the {count} players who are online."
                ));
            }
            for (name, uuid) in online.players {
                known.find(name, uuid).online = true;
            }
        }
        Err(problem) => list.problem = Some(problem),
    }
    for VisitRow { player, uuid, last_seen, .. } in seen {
        known.find(player, uuid).last_seen.get_or_insert(UnixTime(last_seen));
    }
    match files {
        Some((dir, facts)) => known.add_files(dir, facts),
        None => {
            known.warn("Operators, bans and the whitelist are unknown without --server-dir.".into())
        }
    }
    (list.players, list.warnings) = known.finish();
    list.players.sort_by_cached_key(|it| (!it.online, !it.has_name(), it.name.to_lowercase()));
    list
}

//! The players and the forced chunks. The game is only asked for them while someone has the map open.

use std::collections::HashMap;
use std::time::Duration;

use minecraft::{Command, reply};
use model::{BlockPos, DimensionId, GetMapMarkers, MapMarkers, MapPlayer, Result, Topic};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep};
use world::ChunkPos;
use world::map::Painter;
use world::region::RegionPos;

use super::Map;
use crate::core::call::Call;
use crate::core::error::blocking;
use crate::game::TICK;

/// An open page asks every five seconds at least.
const INTEREST_TIME: Duration = Duration::from_secs(12);

/// Each player takes two queries, so with many a round lasts two ticks for each.
const ROUND_TIME: Duration = Duration::from_secs(1);

const MAX_ONLINE: usize = 200;
const MAX_OFFLINE: usize = 500;
const MAX_FORCED: usize = 2000;

type Chunks = Vec<[i32; 2]>;

#[derive(Default)]
pub struct Followed {
    asked: Notify,
    players: Mutex<Vec<MapPlayer>>,
    /// Until when each dimension is wanted, and its forced chunks.
    dimensions: Mutex<HashMap<DimensionId, (Instant, Chunks)>>,
}

impl Map {
    pub(super) async fn markers(
        &self,
        _: &Call,
        GetMapMarkers { dimension: id, offline }: GetMapMarkers,
    ) -> Result<MapMarkers> {
        let dimension = self.game.dimension(&id, None).await?;
        let forced_chunks = {
            let (mut dimensions, until) =
                (self.followed.dimensions.lock(), Instant::now() + INTEREST_TIME);
            dimensions
                .entry(id.clone())
                .and_modify(|it| it.0 = until)
                .or_insert((until, Vec::new()))
                .1
                .clone()
        };
        self.followed.asked.notify_one();
        let mut players = self.followed.players.lock().clone();
        players.retain(|_| self.game.require_link().is_ok());
        if offline {
            players.extend(self.players.offline_places().await?.into_iter().take(MAX_OFFLINE));
        }
        let spawn = self
            .game
            .level()
            .await
            .and_then(|level| level.spawn)
            .filter(|_| id == DimensionId::overworld());
        let home = RegionPos::of(ChunkPos::of(spawn.unwrap_or(BlockPos { x: 0, y: 0, z: 0 })));
        // Each tile says why the regions cannot be listed.
        let regions = blocking(move || {
            Painter::of_terrain(&dimension, Default::default()).regions().unwrap_or_default()
        })
        .await?;
        let nearest = regions
            .into_iter()
            .map(|it| it.0)
            .min_by_key(|it| it.x.abs_diff(home.x) + it.z.abs_diff(home.z));
        let explored =
            nearest.filter(|&it| it != home).map(|it| [it.x * 512 + 256, it.z * 512 + 256]);
        Ok(MapMarkers { players, spawn, forced_chunks, explored })
    }

    /// One round of the loop that asks the game.
    pub(super) async fn follow(&self) -> Result<()> {
        let Followed { asked, players, dimensions } = &self.followed;
        dimensions.lock().retain(|_, (until, _)| *until > Instant::now());
        let wanted: Vec<_> = dimensions.lock().keys().cloned().collect();
        if wanted.is_empty() {
            players.lock().clear();
            asked.notified().await;
            return Ok(());
        }
        self.game.require_link()?;
        // The Players page says why a list cannot be read.
        let located = self.game.locate_all(MAX_ONLINE).await.unwrap_or_default();
        let pause = ROUND_TIME.max(2 * TICK * located.len() as u32);
        let mut has_changed = std::mem::replace(&mut *players.lock(), located.clone()) != located;
        for id in wanted {
            let mut forced =
                reply::forced_chunks(&self.game.query(Command::list_forceloads(&id)).await?);
            forced.truncate(MAX_FORCED);
            dimensions.lock().entry(id).and_modify(|it| {
                has_changed |= std::mem::replace(&mut it.1, forced.clone()) != forced
            });
        }
        if has_changed {
            self.events.changed(Topic::Positions);
        }
        sleep(pause).await;
        Ok(())
    }
}

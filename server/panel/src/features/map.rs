//! The map. Its tiles come from the region files, and never make the game save.

mod cache;
mod markers;
mod tiles;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use minecraft::reply;
use model::{
    BlockBox, DimensionId, Error, ErrorCode, GetMapColumn, GetMapTile, MAX_ZOOM, MapColumn,
    MapTile, PlayerAction, Reply, Result, TeleportSafely,
};
use world::map::Painter;
use world::region::stamp_of;
use world::{Dimension, Extras};

use self::cache::Cache;
use self::markers::Followed;
use self::tiles::{Drawing, TilePos};
use crate::Settings;
use crate::core::background::Worker;
use crate::core::call::Call;
use crate::core::error::blocking;
use crate::core::events::Events;
use crate::core::registry::Handlers;
use crate::core::supervisor::Supervisor;
use crate::features::items::{Items, mod_colours};
use crate::features::players::Players;
use crate::features::world::WorldReader;
use crate::game::GameServer;

/// A request draws for this long, and then lets others have their turn.
const TURN_TIME: Duration = Duration::from_millis(300);

/// How far around its goal a teleport looks for a place to stand.
const TELEPORT_REACH: [i32; 3] = [5, 6, 5];

pub struct Map {
    game: Arc<GameServer>,
    events: Events,
    world: Arc<WorldReader>,
    items: Arc<Items>,
    players: Arc<Players>,
    cache: Arc<Cache>,
    worker: Worker,
    followed: Followed,
}

/// Names the cache's folder for one kind of picture. All backups share one, so that a step from
/// one to the next only reads the chunks that differ.
fn layer(world_dir: &Path, dimension: &DimensionId, is_backup: bool, is_changes: bool) -> u64 {
    stamp_of((world_dir.canonicalize().ok(), dimension.as_str(), is_backup, is_changes))
}

impl Map {
    pub fn new(
        settings: &Settings,
        game: Arc<GameServer>,
        events: Events,
        world: Arc<WorldReader>,
        items: Arc<Items>,
        players: Arc<Players>,
    ) -> Self {
        let (cache, (worker, followed)) =
            (Arc::new(Cache::in_data_dir(&settings.data_dir)), Default::default());
        Self { game, events, world, items, players, cache, worker, followed }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::tile);
        handlers.add(Self::column);
        handlers.add(Self::markers);
        handlers.add(Self::teleport);
    }

    pub fn start(self: &Arc<Self>, loops: &Supervisor) {
        loops.repeat("follow the players on the map", self.clone(), |map| map.follow().boxed());
    }

    async fn tile(&self, _: &Call, request: GetMapTile) -> Result<MapTile> {
        let GetMapTile { dimension: id, zoom, x, z, backup, since, partial, known } = request;
        if zoom > MAX_ZOOM {
            return Err(
                Error::invalid(format!("Give a number from 0 to {MAX_ZOOM}.")).in_field("zoom")
            );
        }
        let dimension = self.game.dimension(&id, backup).await?;
        let painter = match since {
            Some(_) => Painter::of_changes(&self.game.dimension(&id, since).await?, &dimension),
            None => Painter::of_terrain(&dimension, self.items.catalog().await?.mod_colours()),
        };
        let (world_dir, cache, pos) =
            (self.game.world_dir().await?, self.cache.clone(), TilePos { zoom, x, z });
        // What is drawn already does not wait for what is being drawn.
        let look_up = move || -> Result<_> {
            let drawing = Drawing::new(
                cache,
                layer(&world_dir, &id, backup.is_some(), since.is_some()),
                painter,
            )?;
            Ok((drawing.finished(pos, known), drawing))
        };
        let (mut tile, mut drawing) = blocking(look_up).await??;
        while tile.as_ref().is_none_or(|tile| tile.version == 0 && !partial) {
            let draw = move || (drawing.draw(pos, Some(Instant::now() + TURN_TIME)), drawing);
            let (drawn, same) = self.worker.run(draw).await?;
            (tile, drawing) = (Some(drawn?), same);
        }
        tile.ok_or_else(|| ErrorCode::Internal.because("The tile was not drawn."))
    }

    async fn column(
        &self,
        _: &Call,
        GetMapColumn { dimension, x, z, backup }: GetMapColumn,
    ) -> Result<MapColumn> {
        let dimension = self.game.dimension(&dimension, backup).await?;
        let column = blocking(move || world::map::column(&dimension, x, z)).await?;
        column.map_err(|why| ErrorCode::UnknownChunks.because(format!("The chunk there {why}.")))
    }

    async fn teleport(
        &self,
        call: &Call,
        TeleportSafely { player, pos, dimension }: TeleportSafely,
    ) -> Result<Reply> {
        self.game.require_link()?;
        let area = BlockBox::between(pos, pos).grown(TELEPORT_REACH);
        let read = self.world.read_once(call, area, dimension.clone(), Extras::default()).await?;
        let feet = world::safe_spot(&read.sample, pos).ok_or_else(|| {
            ErrorCode::Conflict.because(format!(
                "Nobody was moved: there is no safe place to stand within 5 blocks of {pos}."
            ))
        })?;
        let action = PlayerAction::teleport(player, feet, dimension);
        let reply = self.game.run_for(call, self.game.player_command(&action).await?).await?;
        Ok(Reply { outcome: reply::player_outcome(action.verb, &reply), reply })
    }
}

/// Draws every tile that is out of date, and tells `report` how many regions each dimension has and
/// how many chunks it had to read. This blocks.
pub fn render_map(
    settings: &Settings,
    mut report: impl FnMut(&DimensionId, usize, usize),
) -> Result<()> {
    let no_server = || ErrorCode::NoServer.because("Name the server's folder with --server-dir.");
    let server_dir = settings.server_dir.as_ref().ok_or_else(no_server)?;
    let (world_dir, colours) = (server_dir.world_dir()?, mod_colours(server_dir)?);
    let (cache, dimensions) =
        (Arc::new(Cache::in_data_dir(&settings.data_dir)), Dimension::all(&world_dir));
    if dimensions.is_empty() {
        return Dimension::find(&world_dir, &DimensionId::overworld()).map(drop);
    }
    for (id, dimension) in dimensions {
        let painter = Painter::of_terrain(&dimension, colours.clone());
        let mut drawing =
            Drawing::new(cache.clone(), layer(&world_dir, &id, false, false), painter)?;
        drawing.top_tiles().into_iter().try_for_each(|pos| drawing.draw(pos, None).map(drop))?;
        report(&id, drawing.region_count(), drawing.chunks_read());
    }
    Ok(())
}

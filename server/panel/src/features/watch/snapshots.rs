//! Boxes that the inspector has read. Looking around in one costs the game nothing.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

use model::scene::Scene;
use model::{
    BlockBox, BlockPos, BlockState, Bounds, DimensionId, DrawSnapshot, ErrorCode, GetScene,
    PlayerLocation, Result, SnapshotId, SnapshotPlace, TakeSnapshot, Tile, Timeline, UnixTime,
    View, ViewSnapshot, WatchBlocks, WorldView, counted,
};
use parking_lot::Mutex;
use world::{BlockData, Extras, Sample, render};

use super::Watches;
use super::timeline::{MAX_CHANGES, Recorder};
use crate::core::call::Call;
use crate::core::clock::now;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;
use crate::features::world::block_detail;

/// For each user, and for all together. One takes about a megabyte at most.
const MAX_KEPT_EACH: usize = 4;
const MAX_KEPT: usize = 32;

struct Snapshot {
    id: SnapshotId,
    dimension: DimensionId,
    taken_at: UnixTime,
    sample: Sample,
    note: String,
    doubt: Option<String>,
    /// The sample that a watch began with, and what happened then.
    watch: Option<(Sample, Timeline)>,
    player: Option<BlockPos>,
    owner: String,
}

#[derive(Default)]
pub(super) struct Snapshots(Mutex<VecDeque<Arc<Snapshot>>>);

impl Snapshots {
    fn add(&self, snapshot: Snapshot) {
        let (mut kept, mut own) = (self.0.lock(), 1..MAX_KEPT_EACH);
        kept.retain(|it| it.owner != snapshot.owner || own.next().is_some());
        kept.truncate(MAX_KEPT - 1);
        kept.push_front(Arc::new(snapshot));
    }

    fn get(&self, id: SnapshotId) -> Result<Arc<Snapshot>> {
        let gone =
            || ErrorCode::NotFound.because("That reading is no longer kept. Read the box again.");
        self.0.lock().iter().find(|it| it.id == id).cloned().ok_or_else(gone)
    }
}

pub(super) fn register(handlers: &mut Handlers<'_, Watches>) {
    handlers.add(Watches::take_snapshot);
    handlers.add(Watches::view_snapshot);
    handlers.add(Watches::draw_snapshot);
    handlers.add(Watches::scene);
}

impl Watches {
    async fn find_place(
        &self,
        place: SnapshotPlace,
    ) -> Result<(BlockBox, DimensionId, Option<BlockPos>)> {
        match place {
            SnapshotPlace::Box(bounds) => Ok((bounds.area(), bounds.dimension, None)),
            SnapshotPlace::AroundPlayer(name) => match self.game.locate(&name.parse()?).await? {
                PlayerLocation { pos: Some(pos), dimension: Some(dimension), .. } => Ok((
                    BlockBox::between(pos, pos).grown(TakeSnapshot::SURROUNDINGS),
                    dimension,
                    Some(pos),
                )),
                _ => Err(ErrorCode::NotFound.because(format!(
                    "The game does not say where {name} is. They may have left."
                ))),
            },
        }
    }

    async fn take_snapshot(
        &self,
        call: &Call,
        TakeSnapshot { place, watch }: TakeSnapshot,
    ) -> Result<(SnapshotId, Bounds)> {
        let (area, dimension, player) = self.find_place(place).await?;
        if area.size().iter().any(|&side| side > TakeSnapshot::MAX_SIDE)
            || watch.is_some_and(|(ticks, _)| ticks > TakeSnapshot::MAX_TICKS)
        {
            return Err(ErrorCode::TooLarge.because(format!(
                "This page shows at most {} blocks along each side, and {} ticks.",
                TakeSnapshot::MAX_SIDE,
                TakeSnapshot::MAX_TICKS
            )));
        }
        let (sample, note, doubt, watch) = match watch {
            None => {
                let extras = Extras::BLOCK_DATA;
                let read = self.world.read_once(call, area, dimension.clone(), extras).await?;
                (read.sample, read.note, read.doubt, None)
            }
            Some((ticks, source)) => {
                let BlockBox { min: pos1, max: pos2 } = area;
                let dimension = dimension.clone();
                let request = WatchBlocks {
                    pos1,
                    pos2,
                    ticks,
                    source,
                    dimension,
                    trigger: None,
                    operation_id: None,
                };
                let (mut recorder, mut is_full) = (Recorder::default(), false);
                let record = |tick, sample| {
                    is_full = !recorder.add(tick, sample);
                    if is_full { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                };
                let observed = self.observe(call, request, record).await?;
                let (first, last, timeline) =
                    recorder.finish().ok_or("it gave no sample").or_internal("watch a box")?;
                let doubt = match observed.missed_ticks.len() {
                    _ if is_full => {
                        Some(format!("The watch ended early, after {MAX_CHANGES} changes."))
                    }
                    0 => observed.provenance.doubt(),
                    missed => Some(format!(
                        "The watch missed {}, so a short pulse can be missing.",
                        counted(missed, "tick")
                    )),
                };
                (last, observed.provenance.note(), doubt, Some((first, timeline)))
            }
        };
        let (id, owner) = (SnapshotId(rand::random()), call.caller.owner());
        let bounds = Bounds { pos1: area.min, pos2: area.max, dimension: dimension.clone() };
        self.snapshots.add(Snapshot {
            id,
            dimension,
            taken_at: now(),
            sample,
            note,
            doubt,
            watch,
            player,
            owner,
        });
        Ok((id, bounds))
    }

    async fn scene(&self, _: &Call, GetScene { id }: GetScene) -> Result<Scene> {
        let snapshot = self.snapshots.get(id)?;
        let build = move || {
            let (first, changes) = snapshot
                .watch
                .as_ref()
                .map_or((&snapshot.sample, &[][..]), |(first, it)| (first, &it.changes));
            let changes: Vec<_> =
                changes.iter().map(|it| (it.tick, it.pos, Arc::new(it.to.clone()))).collect();
            Scene {
                player: snapshot.player.map(Into::into),
                ..render::scene(first, first.area(), &changes)
            }
        };
        self.world.compute(build).await
    }

    async fn view_snapshot(&self, _: &Call, request: ViewSnapshot) -> Result<WorldView> {
        let snapshot = self.snapshots.get(request.id)?;
        let Snapshot { sample, note, .. } = &*snapshot;
        let area @ BlockBox { min, max } = sample.area();
        let tiles = |y| {
            let layer = BlockBox { min: BlockPos { y, ..min }, max: BlockPos { y, ..max } };
            let blocks = layer.positions().map(|pos| (pos, sample.block(pos).map(|it| &**it)));
            blocks.filter(|(_, state)| !state.is_some_and(BlockState::is_air))
        };
        let highest =
            || (min.y..=max.y).rev().find(|&y| tiles(y).any(|(_, state)| state.is_some()));
        // A roof would hide the player.
        let at_player = snapshot.player.map(|feet| feet.y);
        let y = request.y.or(at_player).or_else(highest).unwrap_or(min.y).clamp(min.y, max.y);
        let data = request.chosen.and_then(|pos| sample.data(pos).ok()?);
        let mut stacks = data.as_ref().map(BlockData::stacks).unwrap_or_default();
        self.items.catalog().await?.mark_icons(&mut stacks);
        let tile = |(pos, state): (_, Option<&BlockState>)| Tile {
            pos,
            state: state.cloned(),
            colour: render::colour(state),
        };
        Ok(WorldView {
            id: request.id,
            area,
            dimension: snapshot.dimension.clone(),
            taken_at: snapshot.taken_at,
            note: note.clone(),
            y,
            tiles: tiles(y).map(tile).collect(),
            chosen: request.chosen.and_then(|pos| block_detail(sample, pos, String::new()).ok()),
            doubt: snapshot.doubt.clone(),
            stacks,
            sign: data.as_ref().map(BlockData::sign_lines).unwrap_or_default(),
            timeline: snapshot.watch.as_ref().map(|(_, timeline)| timeline.clone()),
        })
    }

    async fn draw_snapshot(&self, _: &Call, request: DrawSnapshot) -> Result<Vec<u8>> {
        let snapshot = self.snapshots.get(request.id)?;
        let mut area = snapshot.sample.area();
        area.max.y = request.y.clamp(area.min.y, area.max.y);
        let draw = move || render::png(&snapshot.sample, area, View::Isometric, request.from);
        self.world.compute(draw).await?.or_internal("encode a picture")
    }
}

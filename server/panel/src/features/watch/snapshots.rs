//! Boxes that the World page has read. Looking around in one costs the game nothing.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

use model::{
    BlockBox, BlockPos, BlockState, DimensionId, DrawSnapshot, ErrorCode, PlayerLocation, Result,
    SnapshotId, SnapshotPlace, TakeSnapshot, Tile, Timeline, UnixTime, View, ViewSnapshot,
    WatchBlocks, WorldView,
};
use parking_lot::Mutex;
use world::{Extras, Sample, render};

use super::Watches;
use super::timeline::Recorder;
use crate::core::call::Call;
use crate::core::clock::now;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;
use crate::features::world::block_detail;

const MAX_KEPT: usize = 8;

/// A layer is drawn as one link for each block.
const MAX_SIDE: usize = 64;

/// The box around a player, who stands in its middle.
const SURROUNDINGS: [i32; 3] = [10, 3, 10];

const MAX_TICKS: u32 = 200;

struct Snapshot {
    id: SnapshotId,
    dimension: DimensionId,
    taken_at: UnixTime,
    sample: Sample,
    note: String,
    timeline: Option<Timeline>,
}

#[derive(Default)]
pub(super) struct Snapshots(Mutex<VecDeque<Arc<Snapshot>>>);

impl Snapshots {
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
}

impl Watches {
    async fn find_place(&self, place: SnapshotPlace) -> Result<(BlockBox, DimensionId)> {
        match place {
            SnapshotPlace::Box(bounds) => Ok((bounds.area(), bounds.dimension)),
            SnapshotPlace::AroundPlayer(name) => match self.game.locate(&name.parse()?).await? {
                PlayerLocation { pos: Some(pos), dimension: Some(dimension), .. } => {
                    Ok((BlockBox::between(pos, pos).grown(SURROUNDINGS), dimension))
                }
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
    ) -> Result<SnapshotId> {
        let (area, dimension) = self.find_place(place).await?;
        if area.size().iter().any(|&side| side > MAX_SIDE)
            || watch.is_some_and(|(ticks, _)| ticks > MAX_TICKS)
        {
            return Err(ErrorCode::TooLarge
                .because("This page shows at most 64 blocks along each side, and 200 ticks."));
        }
        let (sample, note, timeline) = match watch {
            None => {
                let extras = Extras { block_data: true, entities: false };
                let read = self.world.read_once(call, area, dimension.clone(), extras).await?;
                (read.sample, read.note, None)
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
                let (mut recorder, mut last) = (Recorder::default(), None);
                let record = |tick, sample| {
                    recorder.add(tick, last.insert(sample));
                    ControlFlow::Continue(())
                };
                let note = self.observe(call, request, record).await?.provenance.note();
                (
                    last.ok_or("it gave no sample").or_internal("watch a box")?,
                    note,
                    Some(recorder.finish()),
                )
            }
        };
        let id = SnapshotId(rand::random());
        let mut kept = self.snapshots.0.lock();
        kept.truncate(MAX_KEPT - 1);
        kept.push_front(Arc::new(Snapshot {
            id,
            dimension,
            taken_at: now(),
            sample,
            note,
            timeline,
        }));
        Ok(id)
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
        let y = request.y.or_else(highest).unwrap_or(min.y).clamp(min.y, max.y);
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
            timeline: snapshot.timeline.clone(),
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

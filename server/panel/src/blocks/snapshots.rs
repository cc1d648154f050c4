//! Boxes that the World page has read. Looking around in one costs the game nothing.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;
use std::sync::Arc;

use model::{
    BlockBox, BlockPos, BlockState, Corner, ErrorCode, Permission, ResourceId, Result, SnapshotId,
    Source, Tile, Timeline, Trace, UnixTime, View, WatchBlocks, WorldView,
};
use parking_lot::Mutex;
use world::{Extras, Sample, render};

use super::inspect::{detail, look};
use super::watch::observe;
use crate::action::Permit;
use crate::{Action, OrInternal, now};

const MAX_KEPT: usize = 8;

/// A layer is drawn as one link for each block.
const MAX_SIDE: usize = 64;

const MAX_TRACES: usize = 40;
const MAX_TICKS: u32 = 200;

struct Snapshot {
    id: SnapshotId,
    dimension: ResourceId,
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

/// Reads a box, and keeps it for a while.
pub struct TakeSnapshot {
    /// The box.
    pub area: BlockBox,
    /// Where it is.
    pub dimension: ResourceId,
    /// For how many ticks to follow its signals first, and from which source.
    pub watch: Option<(u32, Source)>,
}

impl Action for TakeSnapshot {
    type Output = SnapshotId;

    fn permission(&self) -> Permission {
        Permission::ReadWorld
    }

    fn audit(&self) -> Option<(String, String)> {
        let name = if self.watch.is_some() { "watch_blocks" } else { "get_blocks" };
        Some((name.into(), format!("{} in {}", self.area, self.dimension)))
    }

    async fn perform(self, permit: Permit<'_>) -> Result<SnapshotId> {
        let Self { area, dimension, watch } = self;
        if area.size().iter().any(|&side| side > MAX_SIDE)
            || watch.is_some_and(|(ticks, _)| ticks > MAX_TICKS)
        {
            return Err(ErrorCode::TooLarge
                .because("This page shows at most 64 blocks along each side, and 200 ticks."));
        }
        let (sample, note, timeline) = match watch {
            None => {
                let look = look(
                    permit,
                    area,
                    dimension.clone(),
                    Extras { block_data: true, entities: false },
                )
                .await?;
                (look.sample, look.note, None)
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
                let note = observe(permit, request, record).await?.provenance.note();
                (last.ok_or("a watch has no sample").or_internal()?, note, Some(recorder.finish()))
            }
        };
        let id = SnapshotId(rand::random());
        let mut kept = permit.panel.blocks.snapshots.0.lock();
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
}

#[derive(Default)]
struct Recorder {
    ticks: Vec<u64>,
    traces: BTreeMap<BlockPos, Trace>,
}

impl Recorder {
    fn add(&mut self, tick: i64, sample: &Sample) {
        for (pos, state) in sample.blocks_where(|state| state.signal().is_some()) {
            let new = || Trace { pos, name: state.name().to_owned(), levels: Vec::new() };
            let levels = &mut self.traces.entry(pos).or_insert_with(new).levels;
            levels.resize(self.ticks.len(), 0);
            levels.extend(state.signal());
        }
        self.ticks.push(tick.unsigned_abs());
    }

    /// In the order in which a signal reaches them.
    fn finish(self) -> Timeline {
        let mut traces: Vec<_> = self.traces.into_values().collect();
        traces.iter_mut().for_each(|trace| trace.levels.resize(self.ticks.len(), 0));
        traces.sort_by_cached_key(|it| {
            it.levels.windows(2).position(|pair| pair[0] != pair[1]).unwrap_or(usize::MAX)
        });
        let omitted = traces.len().saturating_sub(MAX_TRACES);
        traces.truncate(MAX_TRACES);
        Timeline { ticks: self.ticks, traces, omitted }
    }
}

/// Asks for one layer of a snapshot.
pub struct ViewSnapshot {
    /// The snapshot.
    pub id: SnapshotId,
    /// The layer. Without one, the highest that holds anything.
    pub y: Option<i32>,
    /// A block to inspect.
    pub chosen: Option<BlockPos>,
}

impl Action for ViewSnapshot {
    type Output = WorldView;

    fn permission(&self) -> Permission {
        Permission::ReadWorld
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<WorldView> {
        let snapshot = panel.blocks.snapshots.get(self.id)?;
        let Snapshot { sample, note, .. } = &*snapshot;
        let area @ BlockBox { min, max } = sample.area();
        let tiles = |y| {
            let layer = BlockBox { min: BlockPos { y, ..min }, max: BlockPos { y, ..max } };
            let blocks = layer.positions().map(|pos| (pos, sample.block(pos).map(|it| &**it)));
            blocks.filter(|(_, state)| !state.is_some_and(BlockState::is_air))
        };
        let highest =
            || (min.y..=max.y).rev().find(|&y| tiles(y).any(|(_, state)| state.is_some()));
        let y = self.y.or_else(highest).unwrap_or(min.y).clamp(min.y, max.y);
        let tile = |(pos, state): (_, Option<&BlockState>)| Tile {
            pos,
            state: state.cloned(),
            colour: render::colour(state),
        };
        Ok(WorldView {
            id: self.id,
            area,
            dimension: snapshot.dimension.clone(),
            taken_at: snapshot.taken_at,
            note: note.clone(),
            y,
            tiles: tiles(y).map(tile).collect(),
            chosen: self.chosen.and_then(|pos| detail(sample, pos, String::new()).ok()),
            timeline: snapshot.timeline.clone(),
        })
    }
}

/// Asks for an isometric picture of a snapshot, as a PNG.
pub struct DrawSnapshot {
    /// The snapshot.
    pub id: SnapshotId,
    /// The highest layer to draw.
    pub y: i32,
    /// The corner to look from.
    pub from: Corner,
}

impl Action for DrawSnapshot {
    type Output = Vec<u8>;

    fn permission(&self) -> Permission {
        Permission::ReadWorld
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Vec<u8>> {
        let snapshot = panel.blocks.snapshots.get(self.id)?;
        let mut area = snapshot.sample.area();
        area.max.y = self.y.clamp(area.min.y, area.max.y);
        let draw = move || render::png(&snapshot.sample, area, View::Isometric, self.from);
        panel.blocks.compute(draw).await?.or_internal()
    }
}

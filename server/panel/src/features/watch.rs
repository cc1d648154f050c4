//! `watch_blocks`: what changes, tick by tick. It reads the world, and can place a trigger.

mod follower;
mod snapshots;
mod timeline;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::OptionFuture;
use model::{BlockBox, BlockChange, BlockState, Error, ErrorCode, Result, WatchBlocks, Watched};
use tokio::time::{Instant, sleep};
use world::Sample;

use self::follower::{Follower, Observed};
use self::snapshots::Snapshots;
use crate::core::call::Call;
use crate::core::registry::Handlers;
use crate::features::edits::{EditRequest, Edits, Preparation};
use crate::features::items::Items;
use crate::features::world::{MAX_PROBED_BLOCKS, SampleRequest, Series, WorldReader};
use crate::game::{GameServer, TICK};

/// A trigger is to be placed within one tick.
const MAX_TRIGGER_BLOCKS: usize = 16;

/// How long a chunk that a trigger has just force-loaded may take to start ticking.
const WAKING_TIME: Duration = Duration::from_secs(3);

/// The JSON around the two states of a change.
const CHARS_PER_CHANGE: usize = 60;

pub struct Watches {
    game: Arc<GameServer>,
    world: Arc<WorldReader>,
    edits: Arc<Edits>,
    items: Arc<Items>,
    snapshots: Snapshots,
}

impl Watches {
    pub fn new(
        game: Arc<GameServer>,
        world: Arc<WorldReader>,
        edits: Arc<Edits>,
        items: Arc<Items>,
    ) -> Self {
        Self { game, world, edits, items, snapshots: Snapshots::default() }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::watch_blocks);
        snapshots::register(handlers);
    }

    /// The watch ends early if its changes would not fit into the result.
    async fn watch_blocks(&self, call: &Call, request: WatchBlocks) -> Result<Watched> {
        let (mut changes, mut ticks, mut earlier) = (Vec::new(), 0, None::<Sample>);
        // A quarter is left for the note and the trigger's report.
        let mut chars_left = Some(call.max_output_chars() / 4 * 3);
        let on_sample = |tick, mut sample: Sample| {
            earlier.iter().for_each(|earlier| sample.assume_unproved_unchanged(earlier));
            let new = earlier.iter().flat_map(|earlier| sample.changes_since(earlier));
            let new: Vec<_> = new
                .map(|(pos, from, to)| BlockChange {
                    tick,
                    pos,
                    from: without_shared_properties(from, to),
                    to: without_shared_properties(to, from),
                })
                .collect();
            let chars = new
                .iter()
                .map(|it| it.from.to_string().len() + it.to.to_string().len() + CHARS_PER_CHANGE);
            chars_left = chars_left.and_then(|chars_left| chars_left.checked_sub(chars.sum()));
            if chars_left.is_none() {
                return ControlFlow::Break(());
            }
            changes.extend(new);
            (earlier, ticks) = (Some(sample), tick.max(0));
            ControlFlow::Continue(())
        };
        let Observed { start_tick, missed_ticks, trigger, mut provenance } =
            self.observe(call, request, on_sample).await?;
        if chars_left.is_none() {
            provenance.remarks.push(format!(
                "The watch ended early, after tick {ticks}, because the next changes would not fit \
                 in the result. Watch a smaller box to see more."
            ));
        }
        Ok(Watched { start_tick, ticks, changes, missed_ticks, trigger, note: provenance.note() })
    }

    /// Hands over each sample of a watch with its tick, counted from the trigger or else from the first.
    async fn observe(
        &self,
        call: &Call,
        request: WatchBlocks,
        mut on_sample: impl FnMut(i64, Sample) -> ControlFlow<()> + Send,
    ) -> Result<Observed> {
        let area = BlockBox::between(request.pos1, request.pos2);
        if !(1..=1000).contains(&request.ticks) {
            return Err(Error::invalid("ticks must be from 1 to 1,000."));
        }
        if area.volume() > MAX_PROBED_BLOCKS {
            return Err(ErrorCode::TooLarge.because(
                "A watch takes a box of at most 32,768 blocks. Keep it tight around the circuit.",
            ));
        }
        let _memory = self.world.reserve(2 * area.volume()).await?;
        let samples = SampleRequest {
            count: request.ticks + 1,
            interval: 1,
            source: request.source,
            is_watch: true,
            trigger: request
                .trigger
                .iter()
                .flat_map(|it| &it.0)
                .map(|it| (it.pos, Arc::new(it.state.clone())))
                .collect(),
            ..SampleRequest::once(area, request.dimension.clone())
        };
        let (mut edit, mut trigger) = match self.prepare_trigger(call, &request, area).await? {
            Some(Preparation::Ready(edit)) => (Some(edit), None),
            Some(Preparation::Repeated(report)) => (None, Some(*report)),
            None => (None, None),
        };

        let begun = async {
            let opening = Series::open(&self.world, call, samples);
            let series = match &edit {
                Some(edit) => edit.unless_interrupted(opening).await?,
                None => opening.await?,
            };
            Follower::begin(series, edit.as_deref_mut()).await
        };
        let begun = begun.await;
        // The trigger's turn ends here, so that other edits and undos need not wait for the watch.
        let finished = OptionFuture::from(edit.map(|edit| edit.finish()));
        let (observed, finished) =
            tokio::join!(async { begun?.follow(request.ticks, &mut on_sample).await }, finished);
        if let Some((report, chunks)) = finished {
            trigger = Some(report).filter(|report| report.edit_id.is_some());
            chunks.release(&self.game).await;
        }
        match (observed, trigger.as_ref().and_then(|report| report.edit_id)) {
            (Ok(observed), _) => Ok(Observed { trigger, ..observed }),
            (Err(why), None) => Err(why),
            (Err(why), Some(id)) => {
                Err(why.code.because(format!("{why} The trigger has been placed, as edit {id}.")))
            }
        }
    }

    async fn prepare_trigger<'a>(
        &'a self,
        call: &'a Call,
        request: &WatchBlocks,
        area: BlockBox,
    ) -> Result<Option<Preparation<'a>>> {
        let Some(blocks) = request.trigger.clone().filter(|it| !it.0.is_empty()) else {
            return Ok(None);
        };
        if blocks.0.len() > MAX_TRIGGER_BLOCKS {
            return Err(Error::invalid(
                "A trigger is at most 16 blocks. Build with set_blocks first.",
            ));
        }
        let edit =
            EditRequest::listing(blocks, request.dimension.clone(), request.operation_id.clone())?;
        let prepared =
            EditRequest { also_load: Some(area), ..edit }.prepare(&self.edits, call).await?;
        let deadline = Instant::now() + WAKING_TIME;
        while matches!(prepared, Preparation::Ready(_))
            && Instant::now() < deadline
            && self.world.first_idle_chunk(&request.dimension, area).await.is_some()
        {
            sleep(TICK).await;
        }
        Ok(Some(prepared))
    }
}

/// `state`, without the properties that it shares with another state of the same block.
fn without_shared_properties(state: &BlockState, other: &BlockState) -> BlockState {
    let mut state = state.clone();
    if state.id == other.id {
        state.properties.retain(|name, value| other.get(name) != Some(value));
    }
    state
}

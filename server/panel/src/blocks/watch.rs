//! `watch_blocks`: what changes, tick by tick.

use std::ops::ControlFlow;
use std::time::Duration;

use model::{
    BlockBox, BlockChange, BlockState, EditReport, Error, ErrorCode, Permission, Result, Source,
    WatchBlocks, Watched,
};
use tokio::time::{Instant, sleep};
use world::Sample;

use super::series::{Provenance, Series, Wanted};
use super::{TICK, probe};
use crate::Action;
use crate::action::Permit;
use crate::edits::{Job, Order, Prepared};

/// A trigger is to be placed within one tick.
const MAX_TRIGGER_BLOCKS: usize = 16;

/// How long a chunk that a trigger has just force-loaded may take to start ticking.
const WAKING_TIME: Duration = Duration::from_secs(3);

/// The JSON around the two states of a change.
const CHARS_PER_CHANGE: usize = 60;

/// `watch_blocks`, ended early if its changes would pass a length.
pub struct WatchWithin {
    /// What to watch.
    pub request: WatchBlocks,
    /// How long the result may be, as JSON.
    pub max_chars: usize,
}

impl Action for WatchWithin {
    type Output = Watched;

    fn permission(&self) -> Permission {
        if self.request.trigger.is_some() { Permission::EditWorld } else { Permission::ReadWorld }
    }

    fn audit(&self) -> Option<(String, String)> {
        let WatchBlocks { pos1, pos2, dimension, ticks, trigger, .. } = &self.request;
        let trigger = if trigger.is_some() { ", after a trigger" } else { "" };
        Some((
            "watch_blocks".into(),
            format!("{pos1} to {pos2} in {dimension}, {ticks} ticks{trigger}"),
        ))
    }

    async fn perform(self, permit: Permit<'_>) -> Result<Watched> {
        let (mut changes, mut ticks, mut earlier) = (Vec::new(), 0, None::<Sample>);
        // A quarter is left for the note and the trigger's report.
        let mut room = Some(self.max_chars / 4 * 3);
        let on_sample = |tick, sample: Sample| {
            let new = earlier.iter().flat_map(|earlier| sample.changes_since(earlier));
            let new: Vec<_> = new
                .map(|(pos, from, to)| BlockChange {
                    tick,
                    pos,
                    from: unlike(from, to),
                    to: unlike(to, from),
                })
                .collect();
            let chars = new
                .iter()
                .map(|it| it.from.to_string().len() + it.to.to_string().len() + CHARS_PER_CHANGE);
            room = room.and_then(|room| room.checked_sub(chars.sum()));
            if room.is_none() {
                return ControlFlow::Break(());
            }
            changes.extend(new);
            (earlier, ticks) = (Some(sample), tick.max(0));
            ControlFlow::Continue(())
        };
        let Observed { start_tick, trigger, mut provenance } =
            observe(permit, self.request, on_sample).await?;
        if room.is_none() {
            provenance.remarks.push(format!(
                "The watch ended early, after tick {ticks}, because the next changes would not fit \
                 in the result. Watch a smaller box to see more."
            ));
        }
        Ok(Watched { start_tick, ticks, changes, trigger, note: provenance.note() })
    }
}

/// `state`, without the properties that it shares with another state of the same block.
fn unlike(state: &BlockState, other: &BlockState) -> BlockState {
    let mut state = state.clone();
    if state.id == other.id {
        state.properties.retain(|name, value| other.get(name) != Some(value));
    }
    state
}

pub(super) struct Observed {
    pub start_tick: u64,
    pub trigger: Option<EditReport>,
    pub provenance: Provenance,
}

/// Hands over each sample of a watch with its tick, counted from the trigger or else from the first.
pub(super) async fn observe(
    permit @ Permit { panel, .. }: Permit<'_>,
    request: WatchBlocks,
    mut on_sample: impl FnMut(i64, Sample) -> ControlFlow<()> + Send,
) -> Result<Observed> {
    let area = BlockBox::between(request.pos1, request.pos2);
    if !(1..=1000).contains(&request.ticks) {
        return Err(Error::invalid("ticks must be from 1 to 1,000."));
    }
    if area.volume() > probe::MAX_BLOCKS {
        return Err(ErrorCode::TooLarge.because(
            "A watch takes a box of at most 32,768 blocks. Keep it tight around the circuit.",
        ));
    }
    let _memory = panel.blocks.reserve(2 * area.volume()).await?;
    let wanted = Wanted {
        count: request.ticks + 1,
        interval: 1,
        source: request.source,
        is_watch: true,
        ..Wanted::once(area, request.dimension.clone())
    };
    let (mut job, mut trigger) = match prepare_trigger(permit, &request, area).await? {
        Some(Prepared::Ready(job)) => (Some(job), None),
        Some(Prepared::Settled(report)) => (None, Some(report)),
        None => (None, None),
    };

    let watched = async {
        let mut series = Series::open(permit, wanted).await?;
        let start_tick =
            follow(&mut series, job.as_deref_mut(), request.ticks, &mut on_sample).await?;
        Ok::<_, Error>((start_tick, series.close().await))
    };
    let watched = watched.await;
    if let Some(job) = job {
        trigger = job.finish().await?;
    }
    let (start_tick, mut provenance) = watched.map_err(|mut error| {
        if let Some(id) = trigger.as_ref().and_then(|report| report.edit_id) {
            error.message += &format!(" The trigger has been placed, as edit {}.", id.0);
        }
        error
    })?;
    provenance.remarks.push(match provenance.source {
        Source::Stepping => "Every tick was seen.",
        Source::Probe => "A pulse is missed if it lies within a tick that has no sample.",
        _ => "Saved regions give at most 8 samples, so a change may be earlier than its tick says, and \
              a pulse between two samples is missed. For every tick, an admin can pair a probe, or allow stepping.",
    }.to_owned());
    Ok(Observed { start_tick, trigger, provenance })
}

async fn prepare_trigger<'a>(
    permit: Permit<'a>,
    request: &WatchBlocks,
    area: BlockBox,
) -> Result<Option<Prepared<'a>>> {
    let Some(blocks) = request.trigger.clone().filter(|it| !it.0.is_empty()) else {
        return Ok(None);
    };
    if blocks.0.len() > MAX_TRIGGER_BLOCKS {
        return Err(Error::invalid("A trigger is at most 16 blocks. Build with set_blocks first."));
    }
    let order = Order::listing(blocks, request.dimension.clone(), request.operation_id.clone())?;
    let prepared = Order { also_load: Some(area), ..order }.prepare(permit).await?;
    let deadline = Instant::now() + WAKING_TIME;
    while matches!(prepared, Prepared::Ready(_))
        && Instant::now() < deadline
        && permit.panel.game.first_idle_chunk(&request.dimension, area).await.is_some()
    {
        sleep(TICK).await;
    }
    Ok(Some(prepared))
}

/// Takes the first sample, places the trigger, and takes the rest. Gives the tick that counts as 0.
async fn follow(
    series: &mut Series<'_>,
    trigger: Option<&mut Job<'_>>,
    ticks: u32,
    on_sample: &mut (impl FnMut(i64, Sample) -> ControlFlow<()> + Send),
) -> Result<u64> {
    let tick_of = |series: &Series<'_>| {
        let unstamped = || ErrorCode::UnexpectedReply.because("The game did not say its tick.");
        series.provenance.last_tick().ok_or_else(unstamped)
    };
    let mut samples = Vec::from_iter(series.next().await?);
    let mut start = tick_of(series)?;
    let mut stamps = vec![start];
    if let Some(job) = trigger {
        let placed = job.send_timed().await?;
        start = *placed.start();
        if placed.start() != placed.end() {
            let spread = placed.end() - start;
            series
                .provenance
                .remarks
                .push(format!("The trigger was placed between tick 0 and tick {spread}."));
        }
        samples.extend(series.again().await?);
        stamps.push(start);
    }
    let since_start = |tick: u64| tick as i64 - start as i64;
    for (tick, sample) in stamps.into_iter().zip(samples) {
        if on_sample(since_start(tick), sample).is_break() {
            return Ok(start);
        }
    }
    while since_start(tick_of(series)?) < ticks.into() {
        let Some(sample) = series.next().await? else { break };
        if on_sample(since_start(tick_of(series)?), sample).is_break() {
            break;
        }
    }
    Ok(start)
}

//! Samples that the running game has confirmed.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use model::{BlockPos, BlockState, ErrorCode, Result};
use parking_lot::Mutex;
use tokio::sync::SemaphorePermit;
use tokio::time::{Instant, sleep, timeout};
use world::live::{LiveBox, Watch};
use world::{ChunkPos, Sample};

use super::SampleRequest;
use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::features::world::WorldReader;
use crate::features::world::live::{Link, LiveReader};
use crate::game::TICK;

/// A cube of 64 blocks a side.
const MAX_BLOCKS: usize = 262_144;

/// What the proof may take if nothing has changed. A cube of 16 blocks of terrain takes about 40.
const MAX_PLAIN_COMMANDS: usize = 1500;
const MAX_CHUNKS: usize = 256;

/// The game writes a chunk some ticks after it has unloaded it.
const MAX_WAIT_FOR_WRITE: Duration = Duration::from_millis(1500);

const MAX_WAIT_FOR_PERMIT: Duration = Duration::from_secs(20);

/// Moving parts are proved again if a tick has passed meanwhile, so that they are of one tick.
const ATTEMPTS_FOR_ONE_TICK: usize = 2;

pub(super) struct LiveSample {
    pub sample: Sample,
    /// The game ticks during which it was proved.
    pub ticks: RangeInclusive<u64>,
    /// The chunks that are as the game has saved them.
    pub unloaded: Vec<ChunkPos>,
}

pub(super) struct LiveSampler<'a> {
    reader: LiveReader,
    with_data: bool,
    /// Set for a watch of the running game, which cannot prove the whole box at every tick.
    watch: Option<Arc<Mutex<Watch>>>,
    /// The sample that opening has taken, until it is used.
    first: Option<Box<LiveSample>>,
    /// Whether nothing was unknown in that for want of a save.
    pub is_whole: bool,
    _permit: SemaphorePermit<'a>,
}

impl<'a> LiveSampler<'a> {
    /// Proves the box once, which shows whether it can be read live.
    pub async fn open(
        world: &'a WorldReader,
        call: &Call,
        request: &SampleRequest,
    ) -> Result<Self> {
        let SampleRequest { area, dimension, extras, .. } = request;
        if area.volume() > MAX_BLOCKS || ChunkPos::under(*area).count() > MAX_CHUNKS {
            return Err(ErrorCode::TooLarge
                .because("A live read takes at most 262,144 blocks, in 256 chunks."));
        }
        let permits = if request.count > 1 { &world.live_series } else { &world.live_reads };
        let busy =
            |_| ErrorCode::Busy.because("Too many live reads are under way. Try again soon.");
        let permit = timeout(MAX_WAIT_FOR_PERMIT, permits.acquire()).await.map_err(busy)?;
        let permit = permit.or_internal("wait for other live reads")?;

        let (with_data, deadline) = (extras.block_data, Instant::now() + MAX_WAIT_FOR_WRITE);
        loop {
            call.check_still_wanted().await?;
            let reader = LiveReader::open(world, call, dimension, *area, extras.entities).await?;
            reader.end_with_the_caller();
            let proof = move |live: &mut LiveBox, link: &mut Link| {
                Ok((
                    prove_all(live, link, with_data)?,
                    live.is_whole(),
                    live.is_waiting_for_a_write(),
                ))
            };
            let (first, is_whole, is_waiting) = reader.run(proof).await?;
            if !is_waiting || Instant::now() > deadline {
                let (first, is_whole) = (Some(Box::new(first)), is_whole && !is_waiting);
                return Ok(Self {
                    reader,
                    with_data,
                    watch: None,
                    first,
                    is_whole,
                    _permit: permit,
                });
            }
            sleep(4 * TICK).await;
        }
    }

    /// Makes the next sample a new one.
    pub fn discard_first(&mut self) {
        self.first = None;
    }

    /// From now on, each sample proves the moving parts, and the rest is proved in turns.
    pub async fn begin_watch(&mut self, trigger: Vec<(BlockPos, Arc<BlockState>)>) -> Result<()> {
        let watch = self.reader.run(move |live, link| {
            let mut watch = Watch::new(live, link)?;
            trigger.iter().for_each(|(pos, state)| watch.expect(live, *pos, state));
            Ok(watch)
        });
        (self.watch, self.first) = (Some(Arc::new(watch.await?.into())), None);
        Ok(())
    }

    /// Uses the time until the next tick of a watch.
    pub async fn check_resting_blocks(&self) -> Result<()> {
        let Some(watch) = self.watch.clone() else { return Ok(()) };
        self.reader.run(move |live, link| watch.lock().check_resting(live, link)).await
    }

    /// Gives whether any has changed.
    pub async fn check_all_resting_blocks(&self) -> Result<bool> {
        let Some(watch) = self.watch.clone() else { return Ok(false) };
        self.reader.run(move |live, link| watch.lock().check_all_resting(live, link)).await
    }

    pub async fn take(&mut self) -> Result<LiveSample> {
        let with_data = self.with_data;
        match (self.first.take(), self.watch.clone()) {
            (Some(first), _) => Ok(*first),
            (None, Some(watch)) => {
                self.reader.run(move |live, link| prove_moving(live, link, &mut watch.lock())).await
            }
            (None, None) => {
                self.reader.run(move |live, link| prove_all(live, link, with_data)).await
            }
        }
    }
}

fn sample_of(live: &LiveBox, ticks: RangeInclusive<u64>, with_data: bool) -> LiveSample {
    LiveSample { sample: live.sample(with_data), ticks, unloaded: live.unloaded_chunks().collect() }
}

fn prove_all(live: &mut LiveBox, link: &mut Link, with_data: bool) -> Result<LiveSample> {
    let first = link.tick()?;
    live.forget_unloaded();
    live.prove_all(link, MAX_PLAIN_COMMANDS)?;
    if with_data {
        live.fetch_all_data(link)?;
    }
    Ok(sample_of(live, first..=link.tick()?, with_data))
}

fn prove_moving(live: &mut LiveBox, link: &mut Link, watch: &mut Watch) -> Result<LiveSample> {
    let mut last = link.tick()?;
    let mut first = last;
    for _ in 0..ATTEMPTS_FOR_ONE_TICK {
        watch.check_moving(live, link)?;
        (first, last) = (last, link.tick()?);
        if first == last {
            break;
        }
    }
    Ok(sample_of(live, first..=last, false))
}

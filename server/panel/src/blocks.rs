//! `get_blocks`, from the saved regions.

mod flush;
mod reading;

use std::sync::Arc;
use std::time::Duration;

use model::{BlockBox, BlockFormat, Error, ErrorCode, GetBlocks, Permission, Result};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep_until, timeout};
use world::{Dimension, Sample};

use self::flush::{Flusher, Save};
pub use self::reading::BlockReading;
use crate::action::Permit;
use crate::{Action, OrInternal, blocking};

/// In all the samples of one call together.
const MAX_BLOCKS: usize = 4_194_304;
const MAX_TICKS: u64 = 1000;

/// Each sample costs the game a flush.
const MAX_SAMPLES: u32 = 8;

/// All calls together hold at most this many blocks, at four bytes each.
const MAX_BLOCKS_IN_MEMORY: usize = 4 * MAX_BLOCKS;

/// What the smallest call counts as, so that at most 256 are under way.
const LEAST_SHARE: usize = MAX_BLOCKS_IN_MEMORY / 256;

const MAX_WAIT_FOR_MEMORY: Duration = Duration::from_secs(10);

const TICK: Duration = Duration::from_millis(50);

pub(crate) struct Blocks {
    flusher: Flusher,
    memory: Arc<Semaphore>,
    /// The game runs on the same machine, so decoding takes one core at most.
    decoder: Semaphore,
}

impl Default for Blocks {
    fn default() -> Self {
        Self {
            flusher: Flusher::default(),
            memory: Arc::new(Semaphore::new(MAX_BLOCKS_IN_MEMORY)),
            decoder: Semaphore::new(1),
        }
    }
}

impl Blocks {
    async fn reserve(&self, blocks: usize) -> Result<OwnedSemaphorePermit> {
        let share = self.memory.clone().acquire_many_owned(blocks.max(LEAST_SHARE) as u32);
        let busy =
            |_| ErrorCode::Busy.because("Too many large reads are under way. Try again soon.");
        timeout(MAX_WAIT_FOR_MEMORY, share).await.map_err(busy)?.or_internal()
    }

    async fn read(&self, dimension: Dimension, area: BlockBox, entities: bool) -> Result<Sample> {
        let _turn = self.decoder.acquire().await.or_internal()?;
        blocking(move || Sample::read(&dimension, area, entities)).await
    }
}

/// The box that `request` names, if the call is within all limits.
fn check(request: &GetBlocks) -> Result<BlockBox> {
    let GetBlocks { count, interval, .. } = *request;
    if !(1..=MAX_SAMPLES).contains(&count) {
        return Err(Error::invalid(format!(
            "count must be from 1 to {MAX_SAMPLES}, since each sample makes the game save."
        )));
    }
    let ticks = u64::from(count - 1) * u64::from(interval);
    if ticks > MAX_TICKS {
        return Err(Error::invalid(format!(
            "These samples would span {ticks} ticks, and one call lasts at most 1,000. Use an \
             interval of at most {}, or fewer samples.",
            MAX_TICKS / u64::from(count - 1)
        )));
    }
    let area = BlockBox::between(request.pos1, request.pos2);
    if area.volume().saturating_mul(count as usize) > MAX_BLOCKS {
        let [x, y, z] = area.size();
        return Err(ErrorCode::TooLarge.because(format!(
            "The box is {x} by {y} by {z} blocks and count is {count}, but one call reads at most \
             4,194,304 blocks in all. Read it in parts."
        )));
    }
    Ok(area)
}

impl Action for GetBlocks {
    type Output = BlockReading;

    fn permission(&self) -> Permission {
        Permission::ReadWorld
    }

    fn audit(&self) -> Option<(String, String)> {
        let Self { pos1, pos2, dimension, count, .. } = self;
        Some(("get_blocks".into(), format!("{pos1} to {pos2} in {dimension}, count {count}")))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<BlockReading> {
        let (game, blocks) = (&panel.game, &panel.blocks);
        let area = check(&self)?;
        let world_dir = game.world_dir()?;
        let memory = blocks.reserve(area.volume() * self.count as usize).await?;
        let entities = self.include_entities && self.format == BlockFormat::Json;

        let (mut samples, mut saves) = (Vec::new(), Vec::<Save>::new());
        let mut due = Instant::now();
        for _ in 0..self.count {
            let save = match saves.first() {
                None if self.count == 1 => blocks.flusher.recent(game).await,
                Some(offline @ Save::Stale { .. }) => offline.clone(),
                first => {
                    sleep_until(due).await;
                    blocks.flusher.fresh(game, first.is_none()).await?
                }
            };
            due = save.began().unwrap_or(due) + TICK * self.interval;
            // After the flush, which may have been the first to save this dimension.
            let dimension = Dimension::find(&world_dir, &self.dimension)?;
            let sample = blocks.read(dimension, area, entities).await?;
            reading::require_known(&sample, &save)?;
            samples.push(sample);
            saves.push(save);
        }
        Ok(BlockReading { request: self, area, samples, saves, _memory: memory })
    }
}

/// `get_blocks` for a caller who can only take so much. Gives the result, then the note on it.
pub struct GetBlocksText {
    /// What to read.
    pub request: GetBlocks,
    /// A longer result is refused, never cut: what is cut off would read as air.
    pub max_chars: usize,
}

impl Action for GetBlocksText {
    type Output = [String; 2];

    fn permission(&self) -> Permission {
        self.request.permission()
    }

    fn audit(&self) -> Option<(String, String)> {
        self.request.audit()
    }

    async fn perform(self, permit: Permit<'_>) -> Result<Self::Output> {
        let reading = self.request.perform(permit).await?;
        blocking(move || Ok([reading.text(self.max_chars)?, reading.note()])).await?
    }
}

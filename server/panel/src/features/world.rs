//! Reading blocks: once, or in a series of samples.

mod inspect;
mod live;
mod probe;
mod reading;
mod series;
mod stepping;
mod time;

use std::sync::Arc;
use std::time::Duration;

use model::{BlockBox, DimensionId, ErrorCode, ListDimensions, Result};
use tokio::sync::{Mutex, MutexGuard, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use world::{Extras, Sample};

pub use self::inspect::{SingleRead, block_detail};
use self::live::Memories;
pub use self::live::{Link, LiveReader};
pub use self::probe::{MAX_PROBED_BLOCKS, ProbeLink, Probes, ServeAsProbe};
pub use self::reading::{BlockReading, StreamBlocks};
pub use self::series::{Provenance, SampleRequest, Series};
use crate::core::call::Call;
use crate::core::error::{OrInternal, blocking};
use crate::core::registry::Handlers;
use crate::game::GameServer;

/// The most blocks in all the samples of one call together.
const MAX_BLOCKS: usize = 4_194_304;

/// All calls together hold at most this many blocks, at up to four bytes each.
const MAX_BLOCKS_IN_MEMORY: usize = 4 * MAX_BLOCKS;

/// What the smallest call counts as, so that at most 256 are under way.
const LEAST_SHARE: usize = MAX_BLOCKS_IN_MEMORY / 256;

const MAX_WAIT_FOR_MEMORY: Duration = Duration::from_secs(10);

/// How many single live reads can run at once, and apart from them how many series.
const MAX_LIVE_READS: usize = 2;
const MAX_LIVE_SERIES: usize = 4;

pub struct WorldReader {
    pub probes: Arc<Probes>,
    game: Arc<GameServer>,
    /// Held by whoever has frozen the game.
    stepping: Mutex<()>,
    memory: Arc<Semaphore>,
    memories: Arc<Memories>,
    live_reads: Semaphore,
    live_series: Semaphore,
    /// The game runs on the same machine, so decoding and drawing take one core at most.
    computing: Arc<Mutex<()>>,
}

impl WorldReader {
    pub fn new(game: Arc<GameServer>) -> Self {
        Self {
            probes: Arc::default(),
            game,
            stepping: Mutex::default(),
            memory: Arc::new(Semaphore::new(MAX_BLOCKS_IN_MEMORY)),
            memories: Arc::default(),
            live_reads: Semaphore::new(MAX_LIVE_READS),
            live_series: Semaphore::new(MAX_LIVE_SERIES),
            computing: Arc::default(),
        }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::list_dimensions);
        reading::register(handlers);
        inspect::register(handlers);
        probe::register(handlers);
    }

    async fn list_dimensions(&self, _: &Call, _: ListDimensions) -> Result<Vec<DimensionId>> {
        Ok(self.game.dimensions().await)
    }

    /// Resolves once nobody is stepping the game. Nobody can begin to while the result lives.
    pub async fn wait_until_idle(&self) -> MutexGuard<'_, ()> {
        self.stepping.lock().await
    }

    /// Reserves the memory for so many blocks, for as long as the result lives.
    pub async fn reserve(&self, blocks: usize) -> Result<OwnedSemaphorePermit> {
        let share = self.memory.clone().acquire_many_owned(blocks.max(LEAST_SHARE) as u32);
        let busy =
            |_| ErrorCode::Busy.because("Too many large reads are under way. Try again soon.");
        timeout(MAX_WAIT_FOR_MEMORY, share)
            .await
            .map_err(busy)?
            .or_internal("reserve memory for a read")
    }

    /// Does heavy work, one piece at a time.
    pub async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let lock = self.computing.clone().lock_owned().await;
        blocking(move || (work(), lock).0).await
    }

    /// Reads what is on disk now. Call it after any save, which may be the dimension's first.
    async fn read_saved(
        &self,
        dimension: &DimensionId,
        area: BlockBox,
        extras: Extras,
    ) -> Result<Sample> {
        let dimension = self.game.dimension(dimension, None).await?;
        self.compute(move || Sample::read(&dimension, area, extras)).await
    }
}

/// Refuses a box that, `count` times over, is more than one call may read.
fn check_volume(area: BlockBox, count: u32) -> Result<()> {
    if area.volume().saturating_mul(count as usize) <= MAX_BLOCKS {
        return Ok(());
    }
    let [x, y, z] = area.size();
    let times = if count > 1 { format!(" and count is {count}") } else { String::new() };
    Err(ErrorCode::TooLarge.because(format!(
        "The box is {x} by {y} by {z} blocks{times}, but one call reads at most 4,194,304 blocks in \
         all. Read it in parts."
    )))
}

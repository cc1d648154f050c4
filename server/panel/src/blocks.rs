//! Looking at blocks: once, in a series, or for what changes.

mod flush;
mod inspect;
mod probe;
mod reading;
mod series;
mod snapshots;
mod stepping;
mod watch;

use std::sync::Arc;
use std::time::Duration;

use model::{BlockBox, BlockFormat, ErrorCode, GetBlocks, Permission, ResourceId, Result};
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use world::{Dimension, Extras, Sample};

use self::flush::Flusher;
pub use self::inspect::Picture;
pub use self::probe::{ProbeLink, ServeAsProbe};
pub use self::reading::BlockReading;
use self::series::{Series, Wanted};
pub use self::snapshots::{DrawSnapshot, TakeSnapshot, ViewSnapshot};
pub use self::watch::WatchWithin;
use crate::action::Permit;
use crate::{Action, OrInternal, Panel, blocking};

/// In all the samples of one call together.
const MAX_BLOCKS: usize = 4_194_304;

/// All calls together hold at most this many blocks, at up to four bytes each.
const MAX_BLOCKS_IN_MEMORY: usize = 4 * MAX_BLOCKS;

/// What the smallest call counts as, so that at most 256 are under way.
const LEAST_SHARE: usize = MAX_BLOCKS_IN_MEMORY / 256;

const MAX_WAIT_FOR_MEMORY: Duration = Duration::from_secs(10);

pub(crate) const TICK: Duration = Duration::from_millis(50);

pub(crate) struct Blocks {
    pub flusher: Flusher,
    pub probes: probe::Probes,
    pub stepping_turn: Mutex<()>,
    snapshots: snapshots::Snapshots,
    memory: Arc<Semaphore>,
    /// The game runs on the same machine, so decoding and drawing take one core at most.
    core: Arc<Semaphore>,
}

impl Default for Blocks {
    fn default() -> Self {
        Self {
            flusher: Flusher::default(),
            probes: probe::Probes::default(),
            stepping_turn: Mutex::default(),
            snapshots: snapshots::Snapshots::default(),
            memory: Arc::new(Semaphore::new(MAX_BLOCKS_IN_MEMORY)),
            core: Arc::new(Semaphore::new(1)),
        }
    }
}

impl Blocks {
    /// Takes leave to hold so many blocks in memory.
    pub async fn reserve(&self, blocks: usize) -> Result<OwnedSemaphorePermit> {
        let share = self.memory.clone().acquire_many_owned(blocks.max(LEAST_SHARE) as u32);
        let busy =
            |_| ErrorCode::Busy.because("Too many large reads are under way. Try again soon.");
        timeout(MAX_WAIT_FOR_MEMORY, share).await.map_err(busy)?.or_internal()
    }

    /// Does heavy work, in its turn.
    pub async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let turn = self.core.clone().acquire_owned().await.or_internal()?;
        blocking(move || (work(), turn).0).await
    }
}

impl Panel {
    /// Reads what is on disk now. Call it after any flush, which may be the dimension's first.
    pub(crate) async fn read_saved(
        &self,
        dimension: &ResourceId,
        area: BlockBox,
        extras: Extras,
    ) -> Result<Sample> {
        let dimension = Dimension::find(&self.game.world_dir()?, dimension)?;
        self.blocks.compute(move || Sample::read(&dimension, area, extras)).await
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

impl Action for GetBlocks {
    type Output = BlockReading;

    fn permission(&self) -> Permission {
        Permission::ReadWorld
    }

    fn audit(&self) -> Option<(String, String)> {
        let Self { pos1, pos2, dimension, count, .. } = self;
        Some(("get_blocks".into(), format!("{pos1} to {pos2} in {dimension}, count {count}")))
    }

    async fn perform(self, permit: Permit<'_>) -> Result<BlockReading> {
        let Self { count, interval, source, format, include_entities, .. } = self;
        let area = BlockBox::between(self.pos1, self.pos2);
        let extras =
            Extras { entities: include_entities && format == BlockFormat::Json, block_data: false };
        let wanted =
            Wanted { count, interval, source, extras, ..Wanted::once(area, self.dimension) };
        wanted.check()?;
        check_volume(area, count)?;
        let memory = permit.panel.blocks.reserve(area.volume() * count as usize).await?;

        let mut series = Series::open(permit, wanted).await?;
        let mut samples = Vec::new();
        while let Some(sample) = series.next().await? {
            samples.push(sample);
        }
        let mut provenance = series.close().await;
        if include_entities && !extras.entities {
            provenance
                .remarks
                .push("A grid shows no entities; use the json format for them.".into());
        }
        Ok(BlockReading { format, area, samples, provenance, _memory: memory })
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
        blocking(move || Ok([reading.text(self.max_chars)?, reading.provenance.note()])).await?
    }
}

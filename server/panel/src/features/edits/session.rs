//! One edit's access to the game. It keeps the chunks loaded, and paces the commands.

use std::collections::BTreeSet;
use std::time::Duration;

use minecraft::Command;
use minecraft::reply::{self, Written};
use model::{
    BlockBox, BlockPos, BlockProblems, BlockState, Error, ErrorCode, GameVersion, ResourceId,
    Result, shortened,
};
use parking_lot::Mutex;
use tokio::sync::MutexGuard;
use tokio::time::{Instant, sleep, timeout};
use world::edit::{Script, Step};
use world::{ChunkPos, Extras, Sample};

use super::Edits;
use crate::core::call::Call;
use crate::game::TICK;
use crate::game::rollbacks::PendingRollback;
use crate::game::saves::Purpose;

/// Clients give up on a call at about a minute.
const MAX_WAIT_FOR_LOCK: Duration = Duration::from_secs(45);

/// A batch ends at this many blocks, or once it has taken a fifth of a tick. The game then has the
/// rest of the tick to itself.
const BLOCKS_PER_BATCH: usize = 2048;
const BATCH_TIME: Duration = Duration::from_millis(10);

/// What any command counts as, so that a batch has at most 32.
const LEAST_BLOCKS: usize = BLOCKS_PER_BATCH / 32;

/// Paper loads a force-loaded chunk in the background.
const LOADING_TIME: Duration = Duration::from_secs(10);

pub(super) struct EditSession<'a> {
    pub edits: &'a Edits,
    pub call: &'a Call,
    pub dimension: ResourceId,
    /// The blocks and the time that the current batch has taken.
    batch: Mutex<(usize, Duration)>,
    /// Declared before the lock, so that they are dropped first and are due when the next edit looks.
    loaded: Vec<PendingRollback>,
    lock: Option<MutexGuard<'a, ()>>,
}

impl<'a> EditSession<'a> {
    /// A session that changes nothing, and so needs no lock.
    pub fn for_dry_run(edits: &'a Edits, call: &'a Call, dimension: ResourceId) -> Self {
        Self { edits, call, dimension, batch: Mutex::default(), loaded: Vec::new(), lock: None }
    }

    /// Waits until the edits before this one have ended.
    pub async fn begin(edits: &'a Edits, call: &'a Call, dimension: ResourceId) -> Result<Self> {
        let busy = |_| {
            ErrorCode::Busy.because(
                "Other edits are still under way, so this one has not begun. Try again soon.",
            )
        };
        let lock = timeout(MAX_WAIT_FOR_LOCK, edits.lock.lock()).await.map_err(busy)?;
        // If the world is another one now, a builder has other bounds, and the next check fails.
        edits.game.check_world().await?;
        call.check_still_wanted().await?;
        Ok(Self { lock: Some(lock), ..Self::for_dry_run(edits, call, dimension) })
    }

    /// Saves the game, reads `area`, and works on that and the game's data version.
    pub async fn with_world<T: Send + 'static>(
        &self,
        area: BlockBox,
        work: impl FnOnce(&Sample, i32) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let Edits { game, world: reader, .. } = self.edits;
        game.world_dir().await?;
        let _memory = reader.reserve(area.volume()).await?;
        match self.lock {
            Some(_) => game.fresh_save(Purpose::Edit).await?,
            None => game.recent_save().await,
        }
        .require_flushed()?;
        let world = reader
            .read_saved(&self.dimension, area, Extras { entities: true, block_data: true })
            .await?;
        let version = game.version().await.map_or(GameVersion::ASSUMED, |it| it.data_version);
        reader.compute(move || work(&world, version)).await?
    }

    /// Sends a command that touches so many blocks. It waits for the next tick if the batch is full.
    pub async fn send(&self, command: Command, blocks: usize) -> Result<String> {
        let blocks = blocks.max(LEAST_BLOCKS);
        let (blocks_so_far, time_so_far) = *self.batch.lock();
        if blocks_so_far > 0
            && (blocks_so_far + blocks > BLOCKS_PER_BATCH || time_so_far > BATCH_TIME)
        {
            sleep(TICK - BATCH_TIME).await;
            self.call.check_cancelled().await?;
            *self.batch.lock() = Default::default();
        }
        let (game, began) = (&self.edits.game, Instant::now());
        let answer = if self.lock.is_some() {
            game.change(command).await
        } else {
            game.query(command).await
        };
        let mut batch = self.batch.lock();
        *batch = (batch.0 + blocks, batch.1 + began.elapsed());
        answer
    }

    /// Gives what comes next a batch to itself, so that a few commands land within one tick.
    pub fn start_batch(&self) {
        *self.batch.lock() = Default::default();
    }

    async fn test(&self, pos: BlockPos, state: &BlockState) -> Result<String> {
        self.send(Command::test_block(&self.dimension, pos, state), 0).await
    }

    /// Has the game parse each state, since only it knows its version's blocks and its mods'.
    pub async fn check_states(&self, states: BTreeSet<&BlockState>, near: BlockPos) -> Result<()> {
        for state in states {
            if let Some(complaint) = reply::syntax_error(&self.test(near, state).await?) {
                return Err(Error::invalid(format!(
                    "Nothing was changed. The game does not take {state}: {}.",
                    shortened(&complaint, 200)
                )));
            }
        }
        Ok(())
    }

    /// Refuses a box that reaches past the dimension's floor or ceiling, where the game can tell.
    pub async fn check_heights(&self, area: BlockBox) -> Result<()> {
        for pos in [area.min, area.max] {
            if reply::is_out_of_world(&self.test(pos, &BlockState::air()).await?) {
                return Err(Error::invalid(format!(
                    "Nothing was changed. The height y = {} is outside {}.",
                    pos.y, self.dimension
                )));
            }
        }
        Ok(())
    }

    /// Keeps these chunks loaded until they are released. Those that an admin has force-loaded
    /// are left as they are.
    pub async fn load(&mut self, chunks: BTreeSet<ChunkPos>) -> Result<()> {
        let (game, dimension) = (&self.edits.game, self.dimension.clone());
        game.run_due_rollbacks().await?;
        for pos in chunks.iter().map(|chunk| chunk.corner(0)) {
            let answer = self.send(Command::query_forceload(&dimension, pos), 0).await?;
            let unclear = || {
                ErrorCode::UnexpectedReply.because(format!(
                    "Nothing was changed. Asked about a chunk, the game said: {}",
                    shortened(&answer, 200)
                ))
            };
            if !reply::is_forceloaded(&answer).ok_or_else(unclear)? {
                self.loaded
                    .push(game.add_rollback(Command::forceload(&dimension, pos, false)).await?);
                self.send(Command::forceload(&dimension, pos, true), 0).await?;
            }
        }
        let deadline = Instant::now() + LOADING_TIME;
        for chunk in chunks {
            while reply::is_unloaded(&self.test(chunk.corner(0), &BlockState::air()).await?) {
                if Instant::now() > deadline {
                    return Err(ErrorCode::Busy.because(format!(
                        "Nothing was changed. The game has not loaded {chunk}. Try again."
                    )));
                }
                sleep(TICK).await;
            }
        }
        Ok(())
    }

    /// Sends the steps of a script. Notes those that the game refuses, and gives their positions.
    pub async fn run(
        &self,
        script: &Script,
        failed: &mut BlockProblems,
    ) -> Result<BTreeSet<BlockPos>> {
        let mut fill_limit = usize::MAX;
        let mut pending: Vec<_> = script.steps.iter().rev().cloned().collect();
        let mut refused = BTreeSet::new();
        while let Some(step) = pending.pop() {
            let (command, area) = match &step {
                Step::Fill(area, state) if area.volume() > fill_limit => {
                    pending.extend(
                        area.split(fill_limit)
                            .into_iter()
                            .map(|part| Step::Fill(part, state.clone())),
                    );
                    continue;
                }
                Step::Fill(area, state) => (Command::fill(&self.dimension, *area, state), *area),
                Step::Data(pos, planned) => {
                    (Command::write_data(&self.dimension, planned), BlockBox::between(*pos, *pos))
                }
            };
            let answer = self.send(command, area.volume()).await?;
            match reply::written(&answer) {
                Written::Yes => {}
                Written::TooMany(limit) if limit < area.volume() => {
                    fill_limit = limit;
                    pending.push(step);
                }
                // A chest takes many commands, and counts as one block.
                _ if refused.contains(&area.min) => {}
                _ => {
                    failed.add(area.min, area.volume(), model::Reply::or_silence(&answer));
                    refused.extend(area.positions());
                }
            }
        }
        Ok(refused)
    }

    /// Whether there is a block of this kind at `pos`, or `None` if the game cannot say.
    pub async fn has(&self, pos: BlockPos, state: &BlockState) -> Result<Option<bool>> {
        let answer =
            self.test(pos, &BlockState { id: state.id.clone(), ..BlockState::air() }).await?;
        Ok((reply::passed(&answer) || reply::failed(&answer)).then(|| reply::passed(&answer)))
    }

    /// Notes the attached blocks of a script that have dropped off, and gives their positions.
    pub async fn check_attached(
        &self,
        script: &Script,
        failed: &mut BlockProblems,
    ) -> Result<Vec<BlockPos>> {
        let mut dropped = Vec::new();
        for (pos, state) in &script.attached {
            if self.has(*pos, state).await? == Some(false) {
                failed.add(
                    *pos,
                    1,
                    format!("{} did not stay; it needs a block to hold it", state.id),
                );
                dropped.push(*pos);
            }
        }
        Ok(dropped)
    }

    /// Releases the chunks before the caller is answered. If that fails, a background loop retries.
    pub async fn release_chunks(mut self) {
        self.loaded.clear();
        _ = self.edits.game.run_due_rollbacks().await;
    }
}

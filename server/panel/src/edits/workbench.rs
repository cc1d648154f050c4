//! One caller's turn at the world: its chunks held loaded, and its commands paced.

use std::collections::BTreeSet;
use std::time::Duration;

use minecraft::Command;
use minecraft::reply::{self, Written};
use model::{
    BlockBox, BlockPos, BlockState, Error, ErrorCode, Exceptions, GameVersion, ResourceId, Result,
    shortened,
};
use parking_lot::Mutex;
use tokio::sync::MutexGuard;
use tokio::time::{Instant, sleep, timeout};
use world::edit::{Script, Step};
use world::{ChunkPos, Extras, Sample};

use crate::action::Permit;
use crate::blocks::TICK;
use crate::debts::Debt;

/// Clients give up on a call at about a minute.
const MAX_WAIT_FOR_TURN: Duration = Duration::from_secs(45);

/// A batch ends at this many blocks, or once it has taken a fifth of a tick. The game then has the
/// rest of the tick to itself.
const BLOCKS_PER_BATCH: usize = 2048;
const BATCH_TIME: Duration = Duration::from_millis(10);

/// What any command counts as, so that a batch has at most 32.
const LEAST_BLOCKS: usize = BLOCKS_PER_BATCH / 32;

/// Paper loads a force-loaded chunk in the background.
const LOADING_TIME: Duration = Duration::from_secs(10);

pub(super) struct Workbench<'a> {
    pub permit: Permit<'a>,
    pub dimension: ResourceId,
    /// The blocks and the time that the current batch has taken.
    batch: Mutex<(usize, Duration)>,
    /// Before the turn, so that they are due by the time that the next caller looks.
    loaded: Vec<Debt>,
    turn: Option<MutexGuard<'a, ()>>,
}

impl<'a> Workbench<'a> {
    /// A bench that only looks, and so needs no turn.
    pub fn for_dry_run(permit: Permit<'a>, dimension: ResourceId) -> Self {
        Self { permit, dimension, batch: Mutex::default(), loaded: Vec::new(), turn: None }
    }

    pub async fn take_turn(permit: Permit<'a>, dimension: ResourceId) -> Result<Self> {
        let busy = |_| {
            ErrorCode::Busy.because(
                "Other edits are still under way, so this one has not begun. Try again soon.",
            )
        };
        let turn =
            timeout(MAX_WAIT_FOR_TURN, permit.panel.edits.turn.lock()).await.map_err(busy)?;
        permit.go_on_while_awaited().await?;
        Ok(Self { turn: Some(turn), ..Self::for_dry_run(permit, dimension) })
    }

    /// Saves the game, reads `area`, and works on that and the game's data version.
    pub async fn with_world<T: Send + 'static>(
        &self,
        area: BlockBox,
        work: impl FnOnce(&Sample, i32) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let panel = self.permit.panel;
        panel.game.world_dir()?;
        let _memory = panel.blocks.reserve(area.volume()).await?;
        match self.turn {
            Some(_) => panel.blocks.flusher.fresh(&panel.game, false).await?,
            None => panel.blocks.flusher.recent(&panel.game).await,
        }
        .require_flushed()?;
        let world = panel
            .read_saved(&self.dimension, area, Extras { entities: true, block_data: true })
            .await?;
        let version = panel.game.version().await.map_or(GameVersion::ASSUMED, |it| it.data_version);
        panel.blocks.compute(move || work(&world, version)).await?
    }

    /// Sends a command that touches so many blocks, in its time.
    pub async fn send(&self, command: Command, blocks: usize) -> Result<String> {
        let blocks = blocks.max(LEAST_BLOCKS);
        let (blocks_so_far, time_so_far) = *self.batch.lock();
        if blocks_so_far > 0
            && (blocks_so_far + blocks > BLOCKS_PER_BATCH || time_so_far > BATCH_TIME)
        {
            sleep(TICK - BATCH_TIME).await;
            self.permit.go_on().await?;
            *self.batch.lock() = Default::default();
        }
        let (game, began) = (&self.permit.panel.game, Instant::now());
        let answer = if self.turn.is_some() {
            game.change(command).await
        } else {
            game.rcon.execute(command).await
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

    /// Keeps these chunks loaded until the bench is put away. Those that an admin has force-loaded
    /// are left as they are.
    pub async fn load(&mut self, chunks: BTreeSet<ChunkPos>) -> Result<()> {
        let (panel, dimension) = (self.permit.panel, self.dimension.clone());
        panel.settle().await?;
        for pos in chunks.iter().map(|chunk| chunk.corner(0)) {
            let answer = self.send(Command::query_forceload(&dimension, pos), 0).await?;
            let unclear = || {
                ErrorCode::UnexpectedReply.because(format!(
                    "Nothing was changed. Asked about a chunk, the game said: {}",
                    shortened(&answer, 200)
                ))
            };
            if !reply::is_forceloaded(&answer).ok_or_else(unclear)? {
                self.loaded.push(panel.owe(Command::forceload(&dimension, pos, false)).await?);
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

    /// Sends the steps of a script, and notes those that the game refuses.
    pub async fn run(&self, script: &Script, failed: &mut Exceptions) -> Result<()> {
        let mut fill_limit = usize::MAX;
        let mut pending: Vec<_> = script.steps.iter().rev().cloned().collect();
        let mut last_failure = None;
        while let Some(step) = pending.pop() {
            let (command, pos, blocks) = match &step {
                Step::Fill(area, state) if area.volume() > fill_limit => {
                    pending.extend(
                        area.split(fill_limit)
                            .into_iter()
                            .map(|part| Step::Fill(part, state.clone())),
                    );
                    continue;
                }
                Step::Fill(area, state) => {
                    (Command::fill(&self.dimension, *area, state), area.min, area.volume())
                }
                Step::Data(pos, planned) => {
                    (Command::write_data(&self.dimension, planned), *pos, 1)
                }
            };
            let answer = self.send(command, blocks).await?;
            match reply::written(&answer) {
                Written::Yes => {}
                Written::TooMany(limit) if limit < blocks => {
                    fill_limit = limit;
                    pending.push(step);
                }
                // A chest takes many commands, and counts as one block.
                _ if last_failure.replace(pos) == Some(pos) => {}
                _ => failed.add(pos, blocks, model::Reply::or_silence(&answer)),
            }
        }
        Ok(())
    }

    /// Whether there is a block of this kind at `pos`, or `None` if the game cannot say.
    pub async fn has(&self, pos: BlockPos, state: &BlockState) -> Result<Option<bool>> {
        let answer =
            self.test(pos, &BlockState { id: state.id.clone(), ..BlockState::air() }).await?;
        Ok((reply::passed(&answer) || reply::failed(&answer)).then(|| reply::passed(&answer)))
    }

    /// Notes the attached blocks of a script that have dropped off, and gives those that stand.
    pub async fn check_attached(
        &self,
        script: &Script,
        failed: &mut Exceptions,
    ) -> Result<Vec<BlockPos>> {
        let mut standing = Vec::new();
        for (pos, state) in &script.attached {
            match self.has(*pos, state).await? {
                Some(true) => standing.push(*pos),
                Some(false) => failed.add(
                    *pos,
                    1,
                    format!("{} did not stay; it needs a block to hold it", state.id),
                ),
                None => {}
            }
        }
        Ok(standing)
    }

    /// Lets go of the chunks before the caller hears. If that fails, it is done as soon as it can be.
    pub async fn put_away(mut self) {
        self.loaded.clear();
        _ = self.permit.panel.settle().await;
    }
}

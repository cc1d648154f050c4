//! One edit's access to the game. It holds the edit's turn, and paces its commands.

mod checking;
mod chunks;
mod planning;
mod writing;

use std::collections::BTreeSet;
use std::time::Duration;

use minecraft::{Command, reply};
use model::{
    BlockBox, BlockPos, BlockState, DimensionId, Error, ErrorCode, Permission, Result, shortened,
};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;
use world::suggestion_for;

pub use self::chunks::{ForceLoads, HeldChunks};
pub use self::planning::MAX_BLOCKS_READ;
use super::Edits;
use super::turns::Turn;
use crate::core::call::Call;
use crate::features::world::LiveReader;
use crate::game::TICK;
use crate::game::saves::Purpose;

/// How many wrong block states one error names.
const MAX_REFUSALS: usize = 8;

/// A batch ends at this many blocks, or once it has taken a fifth of a tick. The game then has the
/// rest of the tick to itself.
const BLOCKS_PER_BATCH: usize = 2048;
const BATCH_TIME: Duration = Duration::from_millis(10);

/// What any command counts as, so that a batch has at most 32.
const LEAST_BLOCKS: usize = BLOCKS_PER_BATCH / 32;

/// A lagging game gets at most this many ticks between two batches, so that an edit still ends.
const MAX_SLOWDOWN: u32 = 4;

pub(super) struct EditSession<'a> {
    pub edits: &'a Edits,
    pub call: &'a Call,
    pub dimension: DimensionId,
    /// What a save counts as, if one is needed.
    purpose: Purpose,
    /// The blocks and the time that the current batch has taken.
    batch: (usize, Duration),
    /// What the game has confirmed of the edit's surroundings.
    reader: Option<LiveReader>,
    /// Declared before the turn, so that they are dropped first and are due when the next edit looks.
    chunks: HeldChunks,
    turn: Option<Turn<'a>>,
    interrupted: CancellationToken,
}

impl<'a> EditSession<'a> {
    /// A session that changes nothing, and so needs no turn.
    pub fn for_dry_run(edits: &'a Edits, call: &'a Call, dimension: DimensionId) -> Self {
        let (batch, reader, chunks, turn, interrupted) = Default::default();
        Self {
            edits,
            call,
            dimension,
            purpose: Purpose::Sample,
            batch,
            reader,
            chunks,
            turn,
            interrupted,
        }
    }

    /// Waits until the edits before this one have ended.
    pub async fn for_edit(
        edits: &'a Edits,
        call: &'a Call,
        dimension: DimensionId,
        area: BlockBox,
    ) -> Result<Self> {
        let turn =
            edits.turns.take(dimension.clone(), area, call.caller.limits().is_some()).await?;
        Self::for_dry_run(edits, call, dimension).with_turn(turn, Purpose::Edit).await
    }

    /// The same for an undo. That of an admin has to [`make_way`](Self::make_way) instead.
    pub async fn for_undo(
        edits: &'a Edits,
        call: &'a Call,
        dimension: DimensionId,
        area: BlockBox,
    ) -> Result<Self> {
        let (turn, purpose) = match call.caller.may(Permission::Administer) {
            true => (edits.turns.take_for_admins_undo().await?, Purpose::AdminsUndo),
            false => (edits.turns.take(dimension.clone(), area, true).await?, Purpose::Undo),
        };
        Self::for_dry_run(edits, call, dimension).with_turn(turn, purpose).await
    }

    async fn with_turn(self, turn: Turn<'a>, purpose: Purpose) -> Result<Self> {
        // If the world is another one now, a builder has other bounds, and the next check fails.
        self.edits.game.check_world().await?;
        self.call.check_still_wanted().await?;
        Ok(Self { interrupted: turn.interrupted(), turn: Some(turn), purpose, ..self })
    }

    /// Makes sure that no other edit is under way near `area`. Gives whether one was.
    pub async fn make_way(&self, area: BlockBox) -> Result<bool> {
        match self.turn.as_ref().is_some_and(Turn::is_an_admins_undo) {
            true => self.edits.turns.make_way(&self.dimension, area).await,
            false => Ok(false),
        }
    }

    /// Fails once the call is cancelled, or an admin's undo needs the place.
    pub async fn check_cancelled(&self) -> Result<()> {
        match self.interrupted.is_cancelled() {
            true => Err(interruption()),
            false => self.call.check_cancelled().await,
        }
    }

    /// Runs `work`, unless an admin's undo needs the place first.
    pub async fn unless_interrupted<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.interrupted.run_until_cancelled(work).await.ok_or_else(interruption)?
    }

    /// Sends a command that touches so many blocks. It waits for the next tick if the batch is full.
    pub async fn send(&mut self, command: Command, blocks: usize) -> Result<String> {
        let (game, blocks) = (&self.edits.game, blocks.max(LEAST_BLOCKS));
        let (blocks_so_far, time_so_far) = self.batch;
        if blocks_so_far > 0
            && (blocks_so_far + blocks > BLOCKS_PER_BATCH || time_so_far > BATCH_TIME)
        {
            sleep(TICK * game.slowdown().await?.min(MAX_SLOWDOWN) - BATCH_TIME).await;
            self.check_cancelled().await?;
            self.start_batch();
        }
        let began = Instant::now();
        let answer = match self.turn {
            Some(_) => game.change(command).await,
            None => game.query(command).await,
        };
        // The first command of a batch may have waited for a tick to end, which costs the game nothing.
        let took =
            if self.batch.0 == 0 { began.elapsed().min(BATCH_TIME / 2) } else { began.elapsed() };
        self.batch = (self.batch.0 + blocks, self.batch.1 + took);
        answer
    }

    /// Gives what comes next a batch to itself, so that a few commands land within one tick.
    pub fn start_batch(&mut self) {
        self.batch = Default::default();
    }

    async fn test(&mut self, pos: BlockPos, state: &BlockState) -> Result<String> {
        self.send(Command::test_block(&self.dimension, pos, state), 0).await
    }

    /// Has the game parse each state, since only it knows its version's blocks and its mods'.
    pub async fn check_states(
        &mut self,
        states: BTreeSet<&BlockState>,
        near: BlockPos,
    ) -> Result<()> {
        let (data_version, mut refusals) = (self.edits.game.data_version().await, Vec::new());
        for state in states {
            if refusals.len() < MAX_REFUSALS
                && let Some(complaint) = reply::syntax_error(&self.test(near, state).await?)
            {
                let advice = suggestion_for(state, data_version)
                    .unwrap_or_else(|| format!("It says: {}.", shortened(&complaint, 200)));
                refusals.push(format!("The game does not take {state}. {advice}"));
            }
        }
        if refusals.is_empty() {
            Ok(())
        } else {
            Err(Error::invalid(format!("Nothing was changed. {}", refusals.join(" "))))
        }
    }

    /// Refuses a box that reaches past the dimension's floor or ceiling, where the game can tell.
    pub async fn check_heights(&mut self, area: BlockBox) -> Result<()> {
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

    /// Whether the game says that an item frame or a painting is in `area`.
    pub async fn has_hanging_entities(&mut self, area: BlockBox) -> Result<bool> {
        let answer = self.send(Command::test_nothing_hangs(&self.dimension, area), 0).await?;
        Ok(answer.is_empty() || reply::failed(&answer))
    }

    /// Lets the next edit begin. The chunks stay loaded for as long as the result lives.
    pub fn end_turn(self) -> HeldChunks {
        self.chunks
    }
}

fn interruption() -> Error {
    ErrorCode::Conflict.because("An admin is undoing blocks in the same place.")
}

//! Sends the commands of a proof, at a pace that the game can spare.

use std::sync::{Arc, Weak};
use std::time::Duration;

use minecraft::{Command, reply};
use model::{BlockPos, DimensionId, Result};
use tokio::runtime::Handle;
use tokio::time::{Instant, sleep_until};
use world::live::{DataReply, Game, Verdict};

use crate::core::call::Call;
use crate::game::{GameServer, TICK};

/// Past either limit, a save costs the game and the caller less than going on.
const MAX_COMMANDS: usize = 3000;
const MAX_DURATION: Duration = Duration::from_secs(15);

/// At a tenth of a millisecond or two each, this leaves a healthy game some of its spare time.
const COMMANDS_PER_TICK: usize = 128;

/// Comparing this many blocks takes the game about as long as one more command.
const BLOCKS_PER_COMMAND: usize = 2048;

/// How often a proof checks that it is still wanted.
const CHECK_INTERVAL: Duration = Duration::from_millis(200);

/// The game, for a proof that runs on a blocking thread.
pub struct Link {
    pub(super) game: Arc<GameServer>,
    pub(super) dimension: DimensionId,
    pub(super) ends_with_the_caller: bool,
    call: Call,
    /// Alive for as long as the result of the current proof is awaited.
    awaited: Weak<()>,
    next_check: Instant,
    runtime: Handle,
    commands_left: usize,
    deadline: Instant,
    /// When the current tick's share ends, and how many commands are left of it.
    share: (Instant, usize),
}

impl Link {
    pub(super) fn new(game: Arc<GameServer>, call: Call, dimension: DimensionId) -> Self {
        let (now, runtime) = (Instant::now(), Handle::current());
        Self {
            game,
            dimension,
            ends_with_the_caller: false,
            call,
            awaited: Weak::new(),
            next_check: now + CHECK_INTERVAL,
            runtime,
            commands_left: 0,
            deadline: now,
            share: (now, 0),
        }
    }

    pub(super) fn begin_proof(&mut self, awaited: Weak<()>) {
        self.awaited = awaited;
        (self.commands_left, self.deadline) = (MAX_COMMANDS, Instant::now() + MAX_DURATION);
    }

    /// Asks for the game tick.
    pub fn tick(&self) -> Result<u64> {
        self.runtime.block_on(self.game.tick())
    }

    fn send(&mut self, command: Command, blocks: usize) -> Result<String> {
        self.commands_left = self.commands_left.saturating_sub(1);
        let (ends, left) = &mut self.share;
        self.runtime.block_on(async {
            if *left == 0 && *ends > Instant::now() {
                sleep_until(*ends).await;
            }
            if self.next_check <= Instant::now() {
                match self.ends_with_the_caller {
                    true => self.call.check_still_wanted().await?,
                    false => self.call.check_cancelled().await?,
                }
                self.next_check = Instant::now() + CHECK_INTERVAL;
            }
            if *ends <= Instant::now() {
                *left = COMMANDS_PER_TICK / self.game.slowdown().await? as usize;
                *ends = Instant::now() + TICK;
            }
            *left = left.saturating_sub(1 + blocks / BLOCKS_PER_COMMAND);
            self.game.query(command).await
        })
    }
}

impl Game for Link {
    fn max_bytes(&self) -> usize {
        Command::max_conditions(&self.dimension)
    }

    fn test(&mut self, conditions: &str, blocks: usize) -> Result<Verdict> {
        let answer = self.send(Command::test_conditions(&self.dimension, conditions), blocks)?;
        Ok(match &answer {
            it if reply::passed(it) => Verdict::Passed,
            it if reply::failed(it) => Verdict::Failed,
            it if it.trim().is_empty() => Verdict::Silent,
            it if reply::is_unloaded(it) => Verdict::NotLoaded,
            it if reply::is_out_of_world(it) => Verdict::OutOfWorld,
            _ => Verdict::NotUnderstood,
        })
    }

    fn data(&mut self, pos: BlockPos) -> Result<DataReply> {
        let answer = self.send(Command::query_block_data(&self.dimension, pos), 0)?;
        Ok(match reply::block_data(&answer, pos) {
            Some(text) => DataReply::Printed(text.to_owned()),
            None if reply::has_no_data(&answer) => DataReply::NoData,
            None => DataReply::Other,
        })
    }

    fn is_exhausted(&self) -> bool {
        self.commands_left == 0
            || self.awaited.strong_count() == 0
            || Instant::now() > self.deadline
    }
}

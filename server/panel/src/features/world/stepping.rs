//! Exact ticks: the game is frozen, and then stepped between samples.

use std::time::Duration;

use minecraft::{Command, reply};
use model::{Error, ErrorCode, Result, TickState};
use tokio::sync::MutexGuard;
use tokio::time::{Instant, sleep, timeout};

use super::WorldReader;
use super::series::{check_saves, why_time_stands_still};
use crate::core::call::Call;
use crate::game::rollbacks::PendingRollback;
use crate::game::{GameServer, TICK};

/// Each sample costs a save, with everyone frozen.
const MAX_SAMPLES: u32 = 101;

/// The longest call, with its flushes.
const MAX_FREEZE: Duration = Duration::from_secs(70);

const MAX_WAIT_FOR_LOCK: Duration = Duration::from_secs(10);

/// A game that runs no tick for this long during a step is not going to.
const STALL: Duration = Duration::from_secs(3);

/// The game, held still for one caller. Dropping it lets the game go on.
pub(super) struct Freeze<'a> {
    game: &'a GameServer,
    call: &'a Call,
    began: Instant,
    /// Declared before the lock, so that it is dropped first and is due when the next caller looks.
    rollback: PendingRollback,
    _lock: MutexGuard<'a, ()>,
}

impl<'a> Freeze<'a> {
    /// Freezes the game, if it can then be saved `samples` times.
    pub async fn begin(world: &'a WorldReader, call: &'a Call, samples: u32) -> Result<Self> {
        let game = &*world.game;
        if !call.caller.may_step() {
            return Err(ErrorCode::Forbidden.because(
                "Stepping freezes the game for everyone, so it takes an admin's account, or a token \
                 that an admin has allowed to step on the Agents page.",
            ));
        }
        if samples > MAX_SAMPLES {
            return Err(Error::invalid(format!(
                "Stepping takes at most {MAX_SAMPLES} samples, or 100 ticks of a watch."
            )));
        }
        game.world_dir().await?;
        let lock = timeout(MAX_WAIT_FOR_LOCK, world.stepping.lock()).await;
        let lock = lock.map_err(|_| {
            ErrorCode::Busy.because("Someone else is stepping the game. Try again soon.")
        })?;
        game.run_due_rollbacks().await?;
        // Before 1.20.3, Carpet has a `tick freeze` of its own, which `tick unfreeze` does not end.
        if reply::tick_state(&game.query(Command::query_tick()).await?).is_none() {
            return Err(ErrorCode::UnexpectedReply.because(
                "This server lacks the game's own `tick` command, so it was not frozen. Stepping \
                 takes Minecraft 1.20.3 or later.",
            ));
        }
        let rollback = match game.tick_state().await? {
            TickState::Running => Command::freeze(false),
            TickState::Frozen => Command::stop_step(),
            other => {
                return Err(ErrorCode::Conflict.because(why_time_stands_still(other).unwrap_or(
                    "The game is sprinting, which a freeze would end. Wait for that.",
                )));
            }
        };
        check_saves(samples, game.saves_available().await)?;
        call.check_still_wanted().await?;

        let freeze = Self {
            game,
            call,
            began: Instant::now(),
            rollback: game.add_rollback(rollback).await?,
            _lock: lock,
        };
        match reply::tick_state(&game.change(Command::freeze(true)).await?) {
            Some(TickState::Frozen) => Ok(freeze),
            _ => Err(ErrorCode::UnexpectedReply.because("The game did not freeze.")),
        }
    }

    /// Lets exactly so many ticks pass.
    pub async fn step(&mut self, ticks: u32) -> Result<()> {
        let game = self.game;
        let mut tick = game.tick().await?;
        let goal = tick + u64::from(ticks);
        if !reply::is_stepping(&game.change(Command::step(ticks)).await?) {
            return Err(ErrorCode::Conflict
                .because("Someone unfroze the game meanwhile, so its ticks are no longer exact."));
        }
        let mut last_progress = Instant::now();
        while tick < goal {
            sleep(TICK / 5).await;
            self.call.check_still_wanted().await?;
            let seen = game.tick().await?;
            if seen > tick {
                (tick, last_progress) = (seen, Instant::now());
            } else if last_progress.elapsed() > STALL {
                return Err(ErrorCode::Conflict
                    .because(why_time_stands_still(TickState::Paused).unwrap_or_default()));
            }
            if self.began.elapsed() > MAX_FREEZE {
                return Err(ErrorCode::Busy.because(
                    "The game has been frozen for 70 s, which is the limit. Ask for fewer ticks.",
                ));
            }
        }
        Ok(())
    }

    /// Leaves the game as it was found.
    pub async fn end(self) -> Result<()> {
        drop(self.rollback);
        self.game.run_due_rollbacks().await
    }
}

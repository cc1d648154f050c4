//! Exact ticks: the game is frozen, and then stepped between samples.

use std::time::Duration;

use minecraft::{Command, reply};
use model::{Error, ErrorCode, Result, TickState};
use tokio::sync::MutexGuard;
use tokio::time::{Instant, timeout, timeout_at};

use super::WorldReader;
use super::time::why_time_stands_still;
use crate::core::call::Call;
use crate::game::rollbacks::PendingRollback;

/// Everyone is frozen while each sample is taken.
const MAX_SAMPLES: u32 = 101;

/// The longest call, with its flushes.
const MAX_FREEZE: Duration = Duration::from_secs(70);

const MAX_WAIT_FOR_LOCK: Duration = Duration::from_secs(10);

/// The game, held still for one caller. Dropping it lets the game go on.
pub(super) struct Freeze<'a> {
    world: &'a WorldReader,
    call: &'a Call,
    began: Instant,
    /// Declared before the lock, so that it is dropped first and is due when the next caller looks.
    rollback: PendingRollback,
    _lock: MutexGuard<'a, ()>,
}

impl<'a> Freeze<'a> {
    /// Refuses a caller who may not freeze the game, or not for so many samples.
    pub fn check(call: &Call, samples: u32) -> Result<()> {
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
        Ok(())
    }

    /// Freezes the game, for a caller who has passed the [`check`](Self::check).
    pub async fn begin(world: &'a WorldReader, call: &'a Call) -> Result<Self> {
        let game = &*world.game;
        let lock = timeout(MAX_WAIT_FOR_LOCK, world.stepping.lock()).await;
        let lock = lock.map_err(|_| {
            ErrorCode::Busy.because("Someone else is stepping the game. Try again soon.")
        })?;
        game.run_due_rollbacks().await?;
        if !game.dialect().await?.can_step {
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
        call.check_still_wanted().await?;

        let freeze = Self {
            world,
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
        let game = &self.world.game;
        let goal = game.tick().await? + u64::from(ticks);
        let unfrozen = || {
            ErrorCode::Conflict
                .because("Someone unfroze the game meanwhile, so its ticks are no longer exact.")
        };
        if !reply::is_stepping(&game.change(Command::step(ticks)).await?) {
            return Err(unfrozen());
        }
        let too_long = |_| {
            ErrorCode::Busy.because(
                "The game has been frozen for 70 s, which is the limit. Ask for fewer ticks.",
            )
        };
        let stepped =
            timeout_at(self.began + MAX_FREEZE, self.world.wait_for_tick(self.call, goal));
        (stepped.await.map_err(too_long)?? == goal).then_some(()).ok_or_else(unfrozen)
    }

    /// Leaves the game as it was found.
    pub async fn end(self) -> Result<()> {
        drop(self.rollback);
        self.world.game.run_due_rollbacks().await
    }
}

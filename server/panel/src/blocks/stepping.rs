//! Exact ticks: the game is frozen, and let run by so many ticks at a time.

use std::time::Duration;

use minecraft::{Command, reply};
use model::{Error, ErrorCode, Pace, Result};
use tokio::sync::MutexGuard;
use tokio::time::{Instant, sleep, timeout};

use super::TICK;
use super::series::stillness;
use crate::action::Permit;
use crate::debts::Debt;

/// Each costs a flush, with everyone frozen.
const MAX_SAMPLES: u32 = 101;

/// The longest call, with its flushes.
const MAX_FREEZE: Duration = Duration::from_secs(70);

const MAX_WAIT_FOR_TURN: Duration = Duration::from_secs(10);

/// A game that runs no tick for this long during a step is not going to.
const STALL: Duration = Duration::from_secs(3);

/// The game, held still for one caller. Dropping it lets the game go on.
pub(super) struct Freeze<'a> {
    permit: Permit<'a>,
    began: Instant,
    /// Before the turn, so that it is due by the time that the next caller looks.
    _debt: Debt,
    _turn: MutexGuard<'a, ()>,
}

impl<'a> Freeze<'a> {
    /// Freezes the game, if it can then be saved `samples` times.
    pub async fn begin(
        permit @ Permit { panel, caller, .. }: Permit<'a>,
        samples: u32,
    ) -> Result<Self> {
        if !caller.may_step() {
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
        panel.game.world_dir()?;
        let turn = timeout(MAX_WAIT_FOR_TURN, panel.blocks.stepping_turn.lock()).await;
        let turn = turn.map_err(|_| {
            ErrorCode::Busy.because("Someone else is stepping the game. Try again soon.")
        })?;
        panel.settle().await?;
        let way_back =
            match panel.game.pace().await? {
                Pace::Running => Command::freeze(false),
                Pace::Frozen => Command::stop_step(),
                other => {
                    return Err(ErrorCode::Conflict.because(stillness(other).unwrap_or(
                        "The game is sprinting, which a freeze would end. Wait for that.",
                    )));
                }
            };
        panel.blocks.flusher.check_room(samples).await?;
        permit.go_on_while_awaited().await?;

        let freeze =
            Self { permit, began: Instant::now(), _debt: panel.owe(way_back).await?, _turn: turn };
        match reply::pace(&panel.game.change(Command::freeze(true)).await?) {
            Some(Pace::Frozen) => Ok(freeze),
            _ => Err(ErrorCode::UnexpectedReply
                .because("The game did not freeze. Stepping takes Minecraft 1.20.3 or later.")),
        }
    }

    /// Lets exactly so many ticks pass.
    pub async fn step(&mut self, ticks: u32) -> Result<()> {
        let game = &self.permit.panel.game;
        let mut tick = game.tick().await?;
        let goal = tick + u64::from(ticks);
        if !reply::is_stepping(&game.change(Command::step(ticks)).await?) {
            return Err(ErrorCode::Conflict
                .because("Someone unfroze the game meanwhile, so its ticks are no longer exact."));
        }
        let mut last_progress = Instant::now();
        while tick < goal {
            sleep(TICK / 5).await;
            self.permit.go_on_while_awaited().await?;
            let seen = game.tick().await?;
            if seen > tick {
                (tick, last_progress) = (seen, Instant::now());
            } else if last_progress.elapsed() > STALL {
                return Err(
                    ErrorCode::Conflict.because(stillness(Pace::Paused).unwrap_or_default())
                );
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
        drop(self._debt);
        self.permit.panel.settle().await
    }
}

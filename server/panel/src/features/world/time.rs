//! Whether time passes in the game, and waiting for it to.

use std::time::Duration;

use minecraft::{Command, reply};
use model::{BlockBox, DimensionId, ErrorCode, Result, TickState};
use tokio::time::{Instant, sleep};
use world::ChunkPos;

use super::WorldReader;
use crate::core::call::Call;
use crate::game::TICK;

/// A larger box is a landscape, not a circuit, and nobody expects all of it to tick.
const MAX_CHUNKS_CHECKED: usize = 16;

/// How often a call that waits checks that it is still wanted.
const CHECK_INTERVAL: Duration = Duration::from_millis(200);

/// How often the game is asked for its tick when the next one is due.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// A game that answers, and runs no tick for this long, is not going to.
const STALL: Duration = Duration::from_secs(3);

/// Says that time stands still, if it does.
pub(super) fn why_time_stands_still(state: TickState) -> Option<&'static str> {
    match state {
        TickState::Running | TickState::Sprinting => None,
        TickState::Frozen => Some(
            "The game is frozen, so nothing changes by itself. An admin can run `tick unfreeze`, \
             and the source \"stepping\" advances a frozen game.",
        ),
        TickState::Paused => Some(
            "The game is paused, as a server is while nobody is online, so nothing changes by \
             itself. Have a player join, or set pause-when-empty-seconds=0 in server.properties.",
        ),
    }
}

/// Waits until `due`, for as long as the call is wanted.
pub(super) async fn wait_until(call: &Call, due: Instant) -> Result<()> {
    while let Some(rest) = due.checked_duration_since(Instant::now()) {
        sleep(rest.min(CHECK_INTERVAL)).await;
        if rest > CHECK_INTERVAL {
            call.check_still_wanted().await?;
        }
    }
    Ok(())
}

impl WorldReader {
    /// Waits until the game has run the tick `goal`, and gives the tick that it is at.
    pub async fn wait_for_tick(&self, call: &Call, goal: u64) -> Result<u64> {
        let (mut tick, mut last_progress) = (self.game.tick().await?, Instant::now());
        while tick < goal {
            let whole_ticks = TICK * (goal - tick - 1).min(u32::MAX.into()) as u32;
            let nap =
                whole_ticks.max(last_progress.elapsed() / 16).clamp(POLL_INTERVAL, CHECK_INTERVAL);
            sleep(nap).await;
            if nap >= TICK {
                call.check_still_wanted().await?;
            }
            let (asked, seen) = (Instant::now(), self.game.tick().await?);
            if seen != tick {
                (tick, last_progress) = (seen, Instant::now());
            } else if asked > last_progress + STALL {
                let state = self.game.tick_state().await?;
                let why = why_time_stands_still(state).unwrap_or("The game has stalled.");
                return Err(ErrorCode::Conflict.because(why));
            }
        }
        Ok(tick)
    }

    /// A chunk of a circuit's box in which time does not pass, if the game says that there is one.
    pub async fn first_idle_chunk(
        &self,
        dimension: &DimensionId,
        area: BlockBox,
    ) -> Option<ChunkPos> {
        for chunk in ChunkPos::under(area).take(MAX_CHUNKS_CHECKED) {
            let answer = self.game.query(Command::test_loaded(dimension, chunk.corner(0))).await;
            if reply::failed(&answer.ok()?) {
                return Some(chunk);
            }
        }
        None
    }

    /// Says that hoppers and pistons stand still in chunks that do tick, as spawn chunks can.
    pub(super) async fn why_block_entities_stand_still(
        &self,
        dimension: &DimensionId,
    ) -> Option<String> {
        let is_deserted =
            reply::failed(&self.game.query(Command::test_players_in(dimension)).await.ok()?)
                && reply::has_no_forceloads(
                    &self.game.query(Command::list_forceloads(dimension)).await.ok()?,
                );
        is_deserted.then(|| {
            format!(
                "Nobody is in {dimension}, and none of its chunks is force-loaded. 15 s after that \
                 begins, the game stops its hoppers, furnaces, moving pistons and entities, though \
                 signals go on. Have a player join, or have an admin force-load a chunk."
            )
        })
    }
}

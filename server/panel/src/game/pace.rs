//! Tells long work how much the game can spare.

use std::time::Duration;

use minecraft::{Command, reply};
use model::Result;
use parking_lot::Mutex;
use tokio::time::Instant;

use super::GameServer;

/// The game reports the mean of its last five seconds, so asking more often tells little.
const MAX_AGE: Duration = Duration::from_secs(1);

/// When the game was last asked how many milliseconds its ticks take, and what it said.
#[derive(Default)]
pub(super) struct LastTickTime(Mutex<Option<(Instant, Option<f64>)>>);

impl GameServer {
    /// By what factor to slow down, since the game's ticks run long. A game before 1.20.3 does not
    /// say, but any game only runs commands in the time that a tick leaves.
    pub async fn slowdown(&self) -> Result<u32> {
        let last = *self.last_tick_time.0.lock();
        let milliseconds = match last.filter(|(at, _)| at.elapsed() < MAX_AGE) {
            Some((_, milliseconds)) => milliseconds,
            None => {
                let milliseconds = reply::tick_time(&self.query(Command::query_tick()).await?);
                *self.last_tick_time.0.lock() = Some((Instant::now(), milliseconds));
                milliseconds
            }
        };
        Ok(match milliseconds {
            Some(45.0..) => 16,
            Some(35.0..) => 4,
            _ => 1,
        })
    }
}

use std::time::Duration;

use model::{ErrorCode, Result};
use parking_lot::Mutex;
use tokio::time::Instant;

const BURST: u32 = 10;
const TIME_PER_GUESS: Duration = Duration::from_secs(2);

/// Allows a burst of wrong guesses, and then one every two seconds.
///
/// It counts all callers together: every player's computer has the same address as the admin.
#[derive(Default)]
pub(super) struct Throttle {
    /// When the guesses made so far will all have been paid off.
    clear_at: Mutex<Option<Instant>>,
}

impl Throttle {
    /// Takes leave for one guess.
    pub fn take(&self) -> Result<()> {
        let now = Instant::now();
        let mut clear_at = self.clear_at.lock();
        let next = clear_at.map_or(now, |at| at.max(now)) + TIME_PER_GUESS;
        if next - now > TIME_PER_GUESS * BURST {
            return Err(ErrorCode::Busy
                .because("There have been too many wrong guesses. Try again in a few seconds."));
        }
        *clear_at = Some(next);
        Ok(())
    }

    /// The guess was right, so it does not count.
    pub fn give_back(&self) {
        let mut clear_at = self.clear_at.lock();
        *clear_at = clear_at.and_then(|at| at.checked_sub(TIME_PER_GUESS));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_burst_is_followed_by_a_trickle() {
        let throttle = Throttle::default();
        let allowed = || (0..100).filter(|_| throttle.take().is_ok()).count();
        assert_eq!(allowed(), 10);
        tokio::time::advance(TIME_PER_GUESS).await;
        assert_eq!(allowed(), 1);
        throttle.give_back();
        assert_eq!(allowed(), 1);
    }
}

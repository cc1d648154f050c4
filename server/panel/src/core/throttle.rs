use std::time::Duration;

use model::{ErrorCode, Result};
use parking_lot::Mutex;
use tokio::time::Instant;

/// Wrong guesses count for all callers together: every player's computer has the admin's address.
pub type Guesses = Throttle<10>;

/// Allows a burst of tries, and then one every so many seconds.
#[derive(Default)]
pub struct Throttle<const BURST: u32, const SECONDS: u64 = 2> {
    /// When the tries made so far will no longer count.
    clear_at: Mutex<Option<Instant>>,
}

impl<const BURST: u32, const SECONDS: u64> Throttle<BURST, SECONDS> {
    const INTERVAL: Duration = Duration::from_secs(SECONDS);
    /// Counts one try, or refuses it.
    pub fn take(&self) -> Result<()> {
        let now = Instant::now();
        let mut clear_at = self.clear_at.lock();
        let next = clear_at.map_or(now, |at| at.max(now)) + Self::INTERVAL;
        if next - now > Self::INTERVAL * BURST {
            return Err(ErrorCode::Busy
                .because("There have been too many attempts. Try again in a few seconds."));
        }
        *clear_at = Some(next);
        Ok(())
    }

    /// The guess was right, so it does not count.
    pub fn refund(&self) {
        let mut clear_at = self.clear_at.lock();
        *clear_at = clear_at.and_then(|at| at.checked_sub(Self::INTERVAL));
    }
}

/// Keeps a line about something that goes on happening to once a minute.
#[derive(Default)]
pub struct LogThrottle(Mutex<Option<Instant>>);

impl LogThrottle {
    /// One whose first line is due at once.
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    /// Whether to log the line now.
    pub fn is_due(&self) -> bool {
        let mut last = self.0.lock();
        let is_due = last.is_none_or(|last| last.elapsed() >= Duration::from_secs(60));
        if is_due {
            *last = Some(Instant::now());
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_burst_is_followed_by_a_trickle() {
        let throttle = Guesses::default();
        let allowed = || (0..100).filter(|_| throttle.take().is_ok()).count();
        assert_eq!(allowed(), 10);
        tokio::time::advance(Guesses::INTERVAL).await;
        assert_eq!(allowed(), 1);
        throttle.refund();
        assert_eq!(allowed(), 1);
    }
}

//! Keeps flushes to their share of the game's time.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

use super::Purpose;

/// Flushes take at most a tenth of any minute.
pub const WINDOW: Duration = Duration::from_secs(60);
const SHARE: u32 = 10;

/// When recent flushes ended, and how long each took.
#[derive(Default)]
pub struct Budget(VecDeque<(Instant, Duration)>);

impl Budget {
    pub fn spend(&mut self, ended: Instant, took: Duration) {
        self.0.push_back((ended, took));
        while self.0.pop_front_if(|(old, _)| *old + WINDOW < ended).is_some() {}
    }

    /// How many flushes for reading, like the last one, fit at `now`.
    pub fn available(&self, now: Instant) -> u32 {
        let Some(&(_, expected)) = self.0.back() else { return u32::MAX };
        let spent: Duration =
            self.0.iter().filter(|(ended, _)| *ended + WINDOW > now).map(|&(_, took)| took).sum();
        (WINDOW / SHARE).saturating_sub(expected + spent).div_duration_f32(expected) as u32
    }

    /// How long until a flush like the last one fits.
    pub fn wait(&self, now: Instant, purpose: Purpose) -> Duration {
        let Some(&(last_ended, expected)) = self.0.back() else { return Duration::ZERO };
        if expected > WINDOW / SHARE {
            // It fits in no minute, so the share is kept over a longer time.
            return (last_ended + expected * SHARE).saturating_duration_since(now);
        }
        let mut spent =
            if purpose == Purpose::Edit { expected } else { (expected * 2).min(WINDOW / SHARE) };
        let too_much = self.0.iter().rev().find(|(_, took)| {
            spent += *took;
            spent > WINDOW / SHARE
        });
        too_much
            .map_or(Duration::ZERO, |&(ended, _)| (ended + WINDOW).saturating_duration_since(now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When flushes end for a caller who asks without pause, for ten minutes.
    fn greedy(took: Duration) -> Vec<Instant> {
        let (mut budget, start) = (Budget::default(), Instant::now());
        let mut now = start;
        let flush = || {
            now += budget.wait(now, Purpose::Edit) + took;
            budget.spend(now, took);
            Some(now).filter(|now| *now - start < 10 * WINDOW)
        };
        std::iter::from_fn(flush).collect()
    }

    #[test]
    fn flushes_take_no_more_than_a_tenth_of_any_minute_and_not_much_less() {
        for took in [50, 700, 2500, 6000].map(Duration::from_millis) {
            let ends = greedy(took);
            let in_minute_from = |&first: &Instant| {
                ends.iter().filter(|&&end| end >= first && end < first + WINDOW).count() as u32
            };
            let worst = took * ends.iter().map(in_minute_from).max().unwrap();
            assert!(
                worst <= WINDOW / SHARE && worst + took > WINDOW / SHARE,
                "{took:?}: {worst:?}"
            );
        }
    }

    #[test]
    fn readers_leave_one_flush_for_an_undo() {
        let (mut budget, now) = (Budget::default(), Instant::now());
        while budget.wait(now, Purpose::Sample).is_zero() {
            budget.spend(now, Duration::from_millis(700));
        }
        assert_eq!(
            (budget.0.len(), budget.available(now), budget.wait(now, Purpose::Edit)),
            (7, 0, Duration::ZERO)
        );
    }

    #[test]
    fn a_flush_longer_than_the_share_is_rarer_but_still_happens() {
        assert_eq!(greedy(Duration::from_secs(20)).len(), 3);
    }
}

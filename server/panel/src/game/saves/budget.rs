//! Keeps flushes to their share of the game's time.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use tokio::time::Instant;

use super::Purpose;

/// Flushes take at most a tenth of any minute.
pub const WINDOW: Duration = Duration::from_secs(60);
const SHARE: u32 = 10;

#[derive(Default)]
pub struct Budget {
    /// When recent flushes ended, and how long each took.
    recent: VecDeque<(Instant, Duration)>,
    /// How long the next one is likely to take.
    expected: Duration,
    /// When each kind of undo last had a flush that did not fit into the share.
    last_extra: HashMap<Purpose, Instant>,
}

impl Budget {
    pub fn spend(&mut self, ended: Instant, took: Duration, purpose: Purpose) {
        let began = ended - took;
        if self.fits_at(1).is_some_and(|due| due > began) {
            self.last_extra.insert(purpose, ended);
        }
        // One flush that is longer than the whole share is a stall. Two in a row are a slow disk.
        let was_long_lately = |&(at, last): &(Instant, Duration)| {
            last > WINDOW / SHARE && at + last * SHARE * 2 > began
        };
        if took <= WINDOW / SHARE || self.recent.back().is_some_and(was_long_lately) {
            self.expected = took;
        } else if self.expected > WINDOW / SHARE {
            self.expected = Duration::ZERO;
        }
        self.recent.push_back((ended, took));
        while self.recent.pop_front_if(|(old, _)| *old + WINDOW < ended).is_some() {}
    }

    /// How many flushes for reading fit at `now`.
    pub fn available(&self, now: Instant) -> u32 {
        let recent = self.recent.iter().filter(|(ended, _)| *ended + WINDOW > now);
        let spent: Duration = recent.map(|&(_, took)| took).sum();
        (WINDOW / SHARE).saturating_sub(self.expected + spent).div_duration_f32(self.expected)
            as u32
    }

    /// How long until the next flush fits.
    pub fn wait(&self, now: Instant, purpose: Purpose) -> Duration {
        let due = match purpose {
            Purpose::FirstSample | Purpose::Sample => self.fits_at(2),
            Purpose::Edit => self.fits_at(1),
            Purpose::Backup => None,
            // `None` means now, and `min` prefers it to any time.
            Purpose::Undo | Purpose::AdminsUndo => {
                self.fits_at(1).min(self.last_extra.get(&purpose).map(|&at| at + WINDOW))
            }
        };
        due.map_or(Duration::ZERO, |due| due.saturating_duration_since(now))
    }

    /// From when so many flushes fit, or `None` if they always have.
    fn fits_at(&self, flushes: u32) -> Option<Instant> {
        if self.expected > WINDOW / SHARE {
            // One save takes more than a minute's share, so the share is kept over a longer time.
            return Some(self.recent.back()?.0 + self.expected * SHARE);
        }
        let mut spent = (self.expected * flushes).min(WINDOW / SHARE);
        let too_much = self.recent.iter().rev().find(|(_, took)| {
            spent += *took;
            spent > WINDOW / SHARE
        });
        too_much.map(|&(ended, _)| ended + WINDOW)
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
            budget.spend(now, took, Purpose::Edit);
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
    fn readers_leave_one_flush_for_an_edit() {
        let (mut budget, now) = (Budget::default(), Instant::now());
        while budget.wait(now, Purpose::Sample).is_zero() {
            budget.spend(now, Duration::from_millis(700), Purpose::Sample);
        }
        assert_eq!(
            (budget.recent.len(), budget.available(now), budget.wait(now, Purpose::Edit)),
            (7, 0, Duration::ZERO)
        );
    }

    #[test]
    fn a_flush_longer_than_the_share_is_rarer_but_still_happens() {
        assert_eq!(greedy(Duration::from_secs(20)).len(), 4);
    }

    #[test]
    fn an_undo_gets_one_flush_a_minute_whatever_others_have_used() {
        let (mut budget, now) = (Budget::default(), Instant::now() + WINDOW);
        (0..3).for_each(|_| budget.spend(now, Duration::from_secs(20), Purpose::Sample));
        assert_eq!(budget.wait(now, Purpose::Undo), Duration::ZERO);
        budget.spend(now, Duration::from_secs(20), Purpose::Undo);
        assert_eq!(budget.wait(now, Purpose::Undo), WINDOW);
        assert_eq!(budget.wait(now, Purpose::AdminsUndo), Duration::ZERO);
    }

    #[test]
    fn one_stalled_flush_locks_nobody_out_for_more_than_a_minute() {
        let (mut budget, yesterday) = (Budget::default(), Instant::now() + WINDOW);
        let now = yesterday + 24 * 60 * WINDOW;
        budget.spend(yesterday, Duration::from_secs(1), Purpose::Sample);
        budget.spend(yesterday, Duration::from_secs(7), Purpose::Sample);
        budget.spend(now, Duration::from_secs(110), Purpose::Sample);
        assert_eq!(
            (budget.wait(now, Purpose::Sample), budget.available(now + WINDOW)),
            (WINDOW, 5)
        );
    }
}

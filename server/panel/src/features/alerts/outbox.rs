//! The messages that wait for one destination, and when to try it next.

use std::collections::VecDeque;
use std::ops::Range;

use model::{Alert, UnixTime};
use serde::{Deserialize, Serialize};

use super::services::Verdict;

/// Past this, the oldest message is dropped.
const MAX_WAITING: usize = 100;

/// More messages than this go as one, as after an outage of the service.
const MAX_SENT_SINGLY: usize = 3;

/// ntfy allows a limited sender one more request every 5 s, and does not say so in its answer.
const FIRST_RETRY_SECONDS: i64 = 5;
const LONGEST_RETRY_SECONDS: i64 = 15 * 60;

/// After so many failures in a row, every page says so.
const FAILURES_WORTH_A_WARNING: u32 = 3;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outbox {
    pub waiting: VecDeque<Alert>,
    pub delivered_at: Option<UnixTime>,
    pub problem: Option<String>,
    /// Nothing is sent during it. It has a start so that a clock that is set back ends it.
    pause: Range<UnixTime>,
    /// The pause is the service's own wish.
    is_wait_asked: bool,
    failures: u32,
    /// The service has said never to use the address again.
    is_closed: bool,
}

impl Outbox {
    pub fn push(&mut self, alert: Alert) {
        if self.waiting.len() == MAX_WAITING
            && let Some(oldest) = self.waiting.pop_front()
        {
            tracing::warn!(
                "Too many alerts are undelivered, so this one is dropped: {}",
                oldest.title
            );
        }
        self.waiting.push_back(alert);
    }

    /// What the next request should carry, which is nothing if none is due.
    pub fn due(&self, now: UnixTime) -> Vec<Alert> {
        let count = match self.waiting.len() {
            _ if self.is_closed || self.pause.contains(&now) => 0,
            ..=MAX_SENT_SINGLY => 1,
            all => all,
        };
        self.waiting.iter().take(count).cloned().collect()
    }

    /// Notes what came of the request that carried `sent`.
    pub fn settle(&mut self, sent: &[Alert], verdict: &Verdict, now: UnixTime) {
        let pause = match &verdict.problem {
            None => {
                self.waiting.retain(|alert| sent.iter().all(|it| it.id != alert.id));
                (self.delivered_at, self.failures) = (Some(now), 0);
                0
            }
            Some(_) => {
                self.failures += 1;
                LONGEST_RETRY_SECONDS.min(FIRST_RETRY_SECONDS << (self.failures - 1).min(16))
            }
        };
        // `now` is rounded down, so one more second makes sure of the whole wait.
        let pause = verdict.wait_seconds.map_or(pause, |asked| asked + 1);
        (self.problem, self.is_closed) = (verdict.problem.clone(), verdict.is_final);
        (self.pause, self.is_wait_asked) =
            (now..UnixTime(now.0 + pause), verdict.wait_seconds.is_some());
    }

    /// How many more seconds the service has asked to be left alone for.
    pub fn asked_wait(&self, now: UnixTime) -> u64 {
        let is_waiting = self.is_wait_asked && self.pause.contains(&now);
        if is_waiting { self.pause.end.0.abs_diff(now.0) } else { 0 }
    }

    /// Forgets what was wrong with the old address.
    pub fn start_over(&mut self) {
        *self = Self { waiting: std::mem::take(&mut self.waiting), ..Self::default() };
    }

    pub fn is_worth_a_warning(&self) -> bool {
        self.is_closed || self.failures >= FAILURES_WORTH_A_WARNING
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::alerts::example_alert;

    fn holding(count: usize) -> Outbox {
        let mut outbox = Outbox::default();
        (0..count).for_each(|number| outbox.push(example_alert(&number.to_string())));
        outbox
    }

    #[test]
    fn a_backlog_goes_as_one_message_and_is_bounded() {
        assert_eq!(
            [1, 3, 4, 500].map(|count| holding(count).due(UnixTime(0)).len()),
            [1, 1, 4, 100]
        );
    }

    #[test]
    fn a_clock_that_is_set_back_holds_nothing_up() {
        let mut outbox = holding(1);
        outbox.settle(&[], &Verdict::unanswered("down".into()), UnixTime(9000));
        assert_eq!([9001, 10].map(|now| outbox.due(UnixTime(now)).len()), [0, 1]);
    }

    #[test]
    fn a_failed_message_is_kept_and_tried_less_and_less_often() {
        let (mut outbox, failure) = (holding(1), Verdict::unanswered("down".into()));
        let mut tries = Vec::new();
        for now in (0..4000).map(UnixTime) {
            if let sent @ [_] = &outbox.due(now)[..] {
                outbox.settle(sent, &failure, now);
                tries.push(now.0);
            }
        }
        assert_eq!(tries, [0, 5, 15, 35, 75, 155, 315, 635, 1275, 2175, 3075, 3975]);
    }
}

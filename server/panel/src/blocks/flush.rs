//! Decides when the game is made to save. A flush blocks the game, so it is shared and rationed.

use std::collections::VecDeque;
use std::time::Duration;

use minecraft::{Command, reply};
use model::{Error, ErrorCode, Pace, Result};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep};

use crate::game::Game;

/// Flushes take at most a tenth of any minute.
const WINDOW: Duration = Duration::from_secs(60);
const SHARE: u32 = 10;

/// A single read may use a flush this recent.
const REUSE_TIME: Duration = Duration::from_secs(1);

/// A sample of a series waits this long for the budget. Any longer, and it is refused.
const MAX_WAIT: Duration = Duration::from_secs(5);

/// How the files on disk relate to the running game.
#[derive(Debug, Clone)]
pub(crate) enum Save {
    /// They have been brought up to date for this read.
    Flushed(Flush),
    /// They are whatever the game last wrote.
    Stale { why: Error, last_flush: Option<Instant> },
}

impl Save {
    pub fn began(&self) -> Option<Instant> {
        match self {
            Self::Flushed(flush) => Some(flush.began),
            Self::Stale { .. } => None,
        }
    }

    /// Refuses to go on from files that may be out of date.
    pub fn require_flushed(self) -> Result<()> {
        match self {
            Self::Flushed(_) => Ok(()),
            Self::Stale { why, .. } => Err(why),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Flush {
    began: Instant,
    pub ended: Instant,
    pub tick: Option<u64>,
    pub is_frozen: bool,
    /// The game's count of changes when it began.
    changes: u64,
}

/// Locked for the length of a flush, so that callers who come meanwhile can share it.
#[derive(Default)]
pub(crate) struct Flusher(Mutex<History>);

#[derive(Default)]
struct History {
    last: Option<Flush>,
    /// When the game last failed to save, and why.
    failure: Option<(Instant, Error)>,
    budget: Budget,
}

impl Flusher {
    /// For a single read: the newest save that can be had without harm to the game.
    pub async fn recent(&self, game: &Game) -> Save {
        let asked = Instant::now();
        let mut history = self.0.lock().await;
        let is_recent =
            |last: &Flush| last.ended + REUSE_TIME > asked && last.changes == game.changes();
        if let Some(last) = history.last.filter(|last| last.began >= asked || is_recent(last)) {
            return Save::Flushed(last);
        }
        let flushed = match history.budget.wait(Instant::now()) {
            Duration::ZERO => history.flush(game, asked).await,
            wait => Err(over_budget(wait)),
        };
        flushed.map_or_else(|why| history.stale(why), Save::Flushed)
    }

    /// Refuses a series of so many flushes if, going by the last, the budget would run out midway.
    pub async fn check_room(&self, flushes: u32) -> Result<()> {
        match self.0.lock().await.budget.room(Instant::now()) {
            room if room >= flushes => Ok(()),
            room => Err(ErrorCode::Busy.because(format!(
                "Each sample makes the game save, and only {room} more fit into this minute's share. \
                 Ask for fewer, or retry in 60 s."
            ))),
        }
    }

    /// For a sample of a series: a flush begun after this call. A series can also start on a game
    /// that is down, since its saved world is then all that there is.
    pub async fn fresh(&self, game: &Game, is_first: bool) -> Result<Save> {
        let asked = Instant::now();
        loop {
            let mut history = self.0.lock().await;
            if let Some(last) = history.last.filter(|last| last.began >= asked) {
                return Ok(Save::Flushed(last));
            }
            match history.budget.wait(Instant::now()) {
                Duration::ZERO => {
                    return match history.flush(game, asked).await {
                        Err(why) if is_first && is_offline(&why) => Ok(history.stale(why)),
                        flushed => flushed.map(Save::Flushed),
                    };
                }
                wait if asked.elapsed() + wait > MAX_WAIT => return Err(over_budget(wait)),
                wait => {
                    drop(history);
                    sleep(wait).await;
                }
            }
        }
    }
}

impl History {
    /// Callers who have been waiting on a failure share it, rather than each wait for their own.
    async fn flush(&mut self, game: &Game, asked: Instant) -> Result<Flush> {
        if let Some((_, why)) = self.failure.as_ref().filter(|(failed, _)| *failed > asked) {
            return Err(why.clone());
        }
        self.try_flush(game).await.map_err(|mut why| {
            if why.code == ErrorCode::OutcomeUnknown {
                why = ErrorCode::UnexpectedReply
                    .because("The game did not answer. It may be hanging.");
            }
            self.failure = Some((Instant::now(), why.clone()));
            why
        })
    }

    async fn try_flush(&mut self, game: &Game) -> Result<Flush> {
        let changes = game.changes();
        let is_frozen =
            reply::pace(&game.rcon.execute(Command::query_tick()).await?) == Some(Pace::Frozen);
        // Before the flush, because afterwards the game hurries through the ticks that it missed.
        let tick = reply::game_time(&game.rcon.execute(Command::query_game_time()).await?);
        let began = Instant::now();
        let answer = game.rcon.execute(Command::flush()).await;
        let ended = Instant::now();
        self.budget.spend(ended, ended - began);
        let answer = answer?;
        if !reply::is_saved(&answer) {
            let failed = format!("The game did not save. It said: {answer}");
            return Err(ErrorCode::UnexpectedReply.because(model::shortened(&failed, 200)));
        }
        Ok(*self.last.insert(Flush { began, ended, tick, is_frozen, changes }))
    }

    fn stale(&self, why: Error) -> Save {
        Save::Stale { why, last_flush: self.last.map(|last| last.ended) }
    }
}

fn is_offline(error: &Error) -> bool {
    !matches!(error.code, ErrorCode::Busy | ErrorCode::UnexpectedReply)
}

fn over_budget(wait: Duration) -> Error {
    ErrorCode::Busy.because(format!(
        "Saving pauses the game, and has had its share of this minute. Retry in {} s for a fresh \
         save.",
        wait.as_secs() + 1
    ))
}

/// When recent flushes ended, and how long each took.
#[derive(Default)]
struct Budget(VecDeque<(Instant, Duration)>);

impl Budget {
    fn spend(&mut self, ended: Instant, took: Duration) {
        self.0.push_back((ended, took));
        while self.0.pop_front_if(|(old, _)| *old + WINDOW < ended).is_some() {}
    }

    /// How many flushes like the last one fit now.
    fn room(&self, now: Instant) -> u32 {
        let Some(&(_, expected)) = self.0.back() else { return u32::MAX };
        let spent =
            self.0.iter().filter(|(ended, _)| *ended + WINDOW > now).map(|&(_, took)| took).sum();
        (WINDOW / SHARE).saturating_sub(spent).div_duration_f32(expected) as u32
    }

    /// How long until a flush like the last one fits.
    fn wait(&self, now: Instant) -> Duration {
        let Some(&(last_ended, expected)) = self.0.back() else { return Duration::ZERO };
        if expected > WINDOW / SHARE {
            // It fits in no minute, so the share is kept over a longer time.
            return (last_ended + expected * SHARE).saturating_duration_since(now);
        }
        let mut spent = expected;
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
            now += budget.wait(now) + took;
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
    fn a_flush_longer_than_the_share_is_rarer_but_still_happens() {
        assert_eq!(greedy(Duration::from_secs(20)).len(), 3);
    }
}

//! Decides when the game is made to save. A flush blocks the game, so it is shared and limited.

mod budget;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use minecraft::{Command, reply};
use model::{Error, ErrorCode, Result, TickState};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, sleep_until};

use self::budget::{Budget, WINDOW};
use super::GameServer;

/// A single read may use a flush this recent.
const REUSE_TIME: Duration = Duration::from_secs(1);

/// A sample of a series waits this long for the budget. Any longer, and it is refused.
const MAX_WAIT: Duration = Duration::from_secs(5);

/// Up to 1.21.1, a flush can hang the game while chunks are coming and going.
const WAIT_AFTER_FORCE_LOAD: Duration = Duration::from_secs(1);

/// What a flush is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// A series can start on a game that is down, since its saved world is then all that there is.
    FirstSample,
    Sample,
    /// It may take the last flush of a minute's share, which readers leave.
    Edit,
    /// Undos get one flush a minute, whatever others have used.
    Undo,
    /// And those of admins one more, whatever agents have undone.
    AdminsUndo,
    /// A backup or a restore needs its flush, whatever others have used. Only admins start one.
    Backup,
}

/// How the files on disk relate to the running game.
#[derive(Debug, Clone)]
pub enum Save {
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

    /// Refuses files that may be out of date.
    pub fn require_flushed(self) -> Result<()> {
        match self {
            Self::Flushed(_) => Ok(()),
            Self::Stale { why, .. } => Err(why),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Flush {
    began: Instant,
    pub ended: Instant,
    pub tick: Option<u64>,
    pub is_frozen: bool,
    /// The game's count of changes when it began.
    changes: u64,
}

/// How many saves a reader can have.
#[derive(Clone, Copy)]
pub struct SavesAvailable {
    pub now: u32,
    /// After a minute without any.
    pub at_best: u32,
}

#[derive(Default)]
pub(super) struct Saves {
    /// Locked for the length of a flush, so that callers who come meanwhile can share it.
    history: Mutex<History>,
    flushes: AtomicU64,
    last_force_load: parking_lot::Mutex<Option<Instant>>,
}

#[derive(Default)]
struct History {
    last: Option<Flush>,
    /// When the game last failed to save, and why.
    failure: Option<(Instant, Error)>,
    budget: Budget,
}

impl GameServer {
    /// For a single read: the newest save that can be had without harm to the game.
    pub async fn recent_save(&self) -> Save {
        let asked = Instant::now();
        let mut history = self.saves.history.lock().await;
        let is_recent = |last: &Flush| {
            last.ended + REUSE_TIME > asked && last.changes == self.changes.load(Ordering::Relaxed)
        };
        if let Some(last) = history.last.filter(|last| last.began >= asked || is_recent(last)) {
            return Save::Flushed(last);
        }
        let flushed = match history.budget.wait(Instant::now(), Purpose::Sample) {
            Duration::ZERO => history.flush(self, asked, Purpose::Sample).await,
            wait => Err(over_budget(wait)),
        };
        flushed.map_or_else(|why| history.stale(why), Save::Flushed)
    }

    /// Keeps the panel from flushing for as long as the result lives. A flush ignores `save-off`.
    pub async fn hold_flushes(&self) -> impl Send {
        self.saves.history.lock().await
    }

    /// Grows with each flush that succeeds.
    pub fn flush_count(&self) -> u64 {
        self.saves.flushes.load(Ordering::Relaxed)
    }

    /// Puts off the next flush until the chunks around a newly force-loaded one have been loaded.
    pub fn note_force_load(&self) {
        *self.saves.last_force_load.lock() = Some(Instant::now());
    }

    /// How many saves for reading fit into the budget, going by the length of the last one.
    pub async fn saves_available(&self) -> SavesAvailable {
        let (history, now) = (self.saves.history.lock().await, Instant::now());
        SavesAvailable {
            now: history.budget.available(now),
            at_best: history.budget.available(now + WINDOW),
        }
    }

    /// A flush begun after this call.
    pub async fn fresh_save(&self, purpose: Purpose) -> Result<Save> {
        let asked = Instant::now();
        loop {
            let mut history = self.saves.history.lock().await;
            if let Some(last) = history.last.filter(|last| last.began >= asked) {
                return Ok(Save::Flushed(last));
            }
            match history.budget.wait(Instant::now(), purpose) {
                Duration::ZERO => {
                    return match history.flush(self, asked, purpose).await {
                        Err(why) if purpose == Purpose::FirstSample && cannot_save(&why) => {
                            Ok(history.stale(why))
                        }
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
    async fn flush(
        &mut self,
        game: &GameServer,
        asked: Instant,
        purpose: Purpose,
    ) -> Result<Flush> {
        if let Some((_, why)) = self.failure.as_ref().filter(|(failed, _)| *failed > asked) {
            return Err(why.clone());
        }
        self.try_flush(game, purpose).await.map_err(|mut why| {
            if why.code == ErrorCode::OutcomeUnknown {
                why = ErrorCode::UnexpectedReply
                    .because("The game did not answer. It may be hanging.");
            }
            if !cannot_save(&why) {
                tracing::warn!("A save failed. {why}");
            }
            self.failure = Some((Instant::now(), why.clone()));
            why
        })
    }

    async fn try_flush(&mut self, game: &GameServer, purpose: Purpose) -> Result<Flush> {
        if !game.dialect().await?.can_save {
            return Err(ErrorCode::Conflict.because(
                "This server has no save-all command, as Folia has none, so the panel cannot make \
                 it save.",
            ));
        }
        let last_force_load = *game.saves.last_force_load.lock();
        if let Some(at) = last_force_load {
            sleep_until(at + WAIT_AFTER_FORCE_LOAD).await;
        }
        let changes = game.changes.load(Ordering::Relaxed);
        let is_frozen =
            reply::tick_state(&game.query(Command::query_tick()).await?) == Some(TickState::Frozen);
        // Before the flush, because afterwards the game hurries through the ticks that it missed.
        let tick = game.read_clock().await?;
        let began = Instant::now();
        let answer = game.query(Command::flush()).await;
        let ended = Instant::now();
        self.budget.spend(ended, ended - began, purpose);
        let answer = answer?;
        if !reply::is_saved(&answer) {
            let failed = format!("The game did not save. It said: {answer}");
            return Err(ErrorCode::UnexpectedReply.because(model::shortened(&failed, 200)));
        }
        game.saves.flushes.fetch_add(1, Ordering::Relaxed);
        Ok(*self.last.insert(Flush { began, ended, tick, is_frozen, changes }))
    }

    fn stale(&self, why: Error) -> Save {
        Save::Stale { why, last_flush: self.last.map(|last| last.ended) }
    }
}

/// Whether the game is down or has no way to save, as opposed to having failed to.
fn cannot_save(error: &Error) -> bool {
    !matches!(
        error.code,
        ErrorCode::Busy | ErrorCode::UnexpectedReply | ErrorCode::GameNotAnswering
    )
}

fn over_budget(wait: Duration) -> Error {
    ErrorCode::Busy.because(format!(
        "Saving pauses the game, and has had its share of this minute. Retry in {} s for a fresh \
         save.",
        wait.as_secs() + 1
    ))
}

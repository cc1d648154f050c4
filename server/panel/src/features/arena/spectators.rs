//! Those who follow a run live. Sending an event never waits for any of them.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Weak};

use model::action::{Action, Route};
use model::arena::{RunEvent, RunId};
use model::{Error, ErrorCode, Permission, RUN_SOCKET, Result};
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::loaded_run::LoadedRun;
use super::{Arena, rows, steps};
use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;

/// A spectator further behind than this gets a fresh snapshot instead of the backlog.
const MAX_BACKLOG_EVENTS: usize = 500;

/// One with this much unsent is dropped.
const MAX_BACKLOG_BYTES: usize = 1024 * 1024;

/// A snapshot has this many of the latest actions. Earlier ones are fetched on demand.
const SNAPSHOT_STEPS: u32 = 100;

/// What a spectator has yet to be sent.
#[derive(Debug, PartialEq, Eq)]
enum Backlog {
    Snapshot,
    Events { events: VecDeque<Arc<str>>, bytes: usize },
    Dropped(Error),
}

impl Backlog {
    const EMPTY: Self = Self::Events { events: VecDeque::new(), bytes: 0 };

    fn push(&mut self, event: &Arc<str>) {
        let Self::Events { events, bytes } = self else { return };
        events.push_back(event.clone());
        *bytes += event.len();
        if *bytes >= MAX_BACKLOG_BYTES {
            *self = Self::Dropped(ErrorCode::Busy.because("You fell too far behind. Reconnect."));
        } else if events.len() > MAX_BACKLOG_EVENTS {
            *self = Self::Snapshot;
        }
    }
}

struct Subscription {
    backlog: Mutex<Backlog>,
    changed: Notify,
}

#[derive(Default)]
pub struct Spectators(Mutex<HashMap<RunId, Vec<Weak<Subscription>>>>);

impl Spectators {
    pub fn is_watching(&self, run: RunId) -> bool {
        self.0.lock().contains_key(&run)
    }

    /// Passes `event` on, or with `None`, that the run is gone.
    pub fn send(&self, run: RunId, event: Option<RunEvent>) -> Result<()> {
        let event = event
            .as_ref()
            .map(serde_json::to_string)
            .transpose()
            .or_internal("encode an event for spectators")?;
        let event = event.map(Arc::from);
        for subscription in self.0.lock().get(&run).into_iter().flatten().filter_map(Weak::upgrade)
        {
            match &event {
                Some(event) => subscription.backlog.lock().push(event),
                None => *subscription.backlog.lock() = Backlog::Dropped(rows::no_such(run)),
            }
            subscription.changed.notify_waiters();
        }
        Ok(())
    }
}

/// Follows a run.
pub struct Spectate(pub RunId);

impl Action for Spectate {
    type Output = Spectator;
    const NAME: &str = "arena.spectate";
    const PERMISSION: Permission = Permission::View;
    const ROUTE: Option<Route<Self>> = Some(Route::socket(RUN_SOCKET));
}

pub(super) fn register(handlers: &mut Handlers<'_, Arc<Arena>>) {
    handlers.add(Arena::spectate);
}

impl Arena {
    async fn spectate(self: &Arc<Self>, _: &Call, Spectate(run): Spectate) -> Result<Spectator> {
        rows::get_run(&mut *self.reader().await?, run).await?;
        let subscription =
            Arc::new(Subscription { backlog: Backlog::Snapshot.into(), changed: Notify::new() });
        self.spectators.0.lock().entry(run).or_default().push(Arc::downgrade(&subscription));
        Ok(Spectator { arena: self.clone(), run, subscription })
    }
}

/// Follows one run until it is dropped.
pub struct Spectator {
    arena: Arc<Arena>,
    run: RunId,
    subscription: Arc<Subscription>,
}

impl Spectator {
    /// The next [`RunEvent`], as JSON. The first is a snapshot. Safe to cancel.
    pub async fn next(&self) -> Result<Arc<str>> {
        loop {
            let changed = self.subscription.changed.notified();
            match &mut *self.subscription.backlog.lock() {
                Backlog::Snapshot => break,
                Backlog::Dropped(why) => return Err(why.clone()),
                Backlog::Events { events, bytes } => {
                    if let Some(event) = events.pop_front() {
                        *bytes -= event.len();
                        return Ok(event);
                    }
                }
            }
            changed.await;
        }
        self.snapshot().await
    }

    /// Resolves once the spectator has been dropped, with the reason.
    pub async fn dropped(&self) -> Error {
        loop {
            let changed = self.subscription.changed.notified();
            if let Backlog::Dropped(why) = &*self.subscription.backlog.lock() {
                return why.clone();
            }
            changed.await;
        }
    }

    /// This holds the lock, so that the events which follow neither overlap it nor leave a gap.
    async fn snapshot(&self) -> Result<Arc<str>> {
        let mut change = self.arena.begin().await?;
        let LoadedRun { run, world, game, .. } = LoadedRun::get(&mut change.db, self.run).await?;
        let after = run.actions.saturating_sub(SNAPSHOT_STEPS);
        let actions = steps::read(&mut change.db, self.run, after, SNAPSHOT_STEPS).await?;
        *self.subscription.backlog.lock() = Backlog::EMPTY;
        drop(change);
        let (world, discoveries) = (Some(world), Some(game.discoveries().to_vec()));
        serde_json::to_string(&RunEvent { run, world, discoveries, actions })
            .or_internal("encode an event for spectators")
            .map(Arc::from)
    }
}

impl Drop for Spectator {
    fn drop(&mut self) {
        let mut spectators = self.arena.spectators.0.lock();
        let others = spectators.entry(self.run).or_default();
        others.retain(|subscription| subscription.as_ptr() != Arc::as_ptr(&self.subscription));
        if others.is_empty() {
            spectators.remove(&self.run);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(count: usize, bytes_each: usize) -> Backlog {
        let (mut backlog, event) = (Backlog::EMPTY, Arc::from("x".repeat(bytes_each)));
        (0..count).for_each(|_| backlog.push(&event));
        backlog
    }

    #[test]
    fn a_spectator_over_500_events_behind_is_due_a_snapshot_and_holds_nothing() {
        assert!(matches!(after(500, 700), Backlog::Events { bytes: 350_000, .. }));
        assert_eq!(after(501, 700), Backlog::Snapshot);
        assert_eq!(after(50_000, 700), Backlog::Snapshot);
    }

    #[test]
    fn one_with_a_mebibyte_unsent_is_dropped() {
        assert!(matches!(after(7, 128 * 1024), Backlog::Events { .. }));
        assert!(matches!(after(8, 128 * 1024), Backlog::Dropped(_)));
    }
}

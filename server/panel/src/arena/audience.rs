//! Spectators. Showing them an event never waits for one.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Weak};

use model::arena::{RunEvent, RunId};
use model::{Error, ErrorCode, Permission, Result};
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::table::Table;
use super::{Turn, rows, steps};
use crate::action::Permit;
use crate::{Action, OrInternal, Panel};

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

struct Inbox {
    backlog: Mutex<Backlog>,
    changed: Notify,
}

#[derive(Default)]
pub struct Audience(Mutex<HashMap<RunId, Vec<Weak<Inbox>>>>);

impl Audience {
    pub fn is_watching(&self, run: RunId) -> bool {
        self.0.lock().contains_key(&run)
    }

    /// Passes `event` on, or with `None`, that the run is gone.
    pub fn show(&self, run: RunId, event: Option<RunEvent>) -> Result<()> {
        let event = event.as_ref().map(serde_json::to_string).transpose().or_internal()?;
        let event = event.map(Arc::from);
        for inbox in self.0.lock().get(&run).into_iter().flatten().filter_map(Weak::upgrade) {
            match &event {
                Some(event) => inbox.backlog.lock().push(event),
                None => *inbox.backlog.lock() = Backlog::Dropped(rows::no_such(run)),
            }
            inbox.changed.notify_waiters();
        }
        Ok(())
    }
}

/// Follows a run.
pub struct Spectate(pub RunId);

impl Action for Spectate {
    type Output = Spectator;

    fn permission(&self) -> Permission {
        Permission::View
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Spectator> {
        let Self(run) = self;
        rows::get_run(&mut *panel.db.acquire().await.or_internal()?, run).await?;
        let inbox = Arc::new(Inbox { backlog: Backlog::Snapshot.into(), changed: Notify::new() });
        panel.arena.audience.0.lock().entry(run).or_default().push(Arc::downgrade(&inbox));
        Ok(Spectator { panel: panel.clone(), run, inbox })
    }
}

/// A place in a run's audience.
pub struct Spectator {
    panel: Panel,
    run: RunId,
    inbox: Arc<Inbox>,
}

impl Spectator {
    /// The next [`RunEvent`], as JSON. The first is a snapshot. Safe to cancel.
    pub async fn next(&self) -> Result<Arc<str>> {
        loop {
            let changed = self.inbox.changed.notified();
            match &mut *self.inbox.backlog.lock() {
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
            let changed = self.inbox.changed.notified();
            if let Backlog::Dropped(why) = &*self.inbox.backlog.lock() {
                return why.clone();
            }
            changed.await;
        }
    }

    /// Takes a turn, so that the events which follow neither overlap it nor leave a gap.
    async fn snapshot(&self) -> Result<Arc<str>> {
        let mut turn = Turn::take(&self.panel).await?;
        let Table { run, world, game, .. } = Table::get(&mut turn.db, self.run).await?;
        let after = run.actions.saturating_sub(SNAPSHOT_STEPS);
        let actions = steps::read(&mut turn.db, self.run, after, SNAPSHOT_STEPS).await?;
        *self.inbox.backlog.lock() = Backlog::EMPTY;
        drop(turn);
        let (world, discoveries) = (Some(world), Some(game.discoveries().to_vec()));
        serde_json::to_string(&RunEvent { run, world, discoveries, actions })
            .or_internal()
            .map(Arc::from)
    }
}

impl Drop for Spectator {
    fn drop(&mut self) {
        let mut audience = self.panel.arena.audience.0.lock();
        let others = audience.entry(self.run).or_default();
        others.retain(|inbox| inbox.as_ptr() != Arc::as_ptr(&self.inbox));
        if others.is_empty() {
            audience.remove(&self.run);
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

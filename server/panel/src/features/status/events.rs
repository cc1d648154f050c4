//! Keeps an open page up to date.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use model::action::{Action, Route};
use model::{EVENTS_SOCKET, Event, Permission, Result, ServerHealth, Topic};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::StatusFeature;
use crate::core::call::Call;
use crate::core::events::{Events, State};
use crate::core::registry::Handlers;
use crate::game::GameServer;

/// However much happens, a page is told no more often than this.
const LEAST_INTERVAL: Duration = Duration::from_millis(250);

/// The count of seconds without an answer grows by itself, so it is looked at this often.
const HEALTH_INTERVAL: Duration = Duration::from_millis(500);

/// Asks to be told of changes.
pub struct FollowEvents;

impl Action for FollowEvents {
    type Output = EventReader;
    const NAME: &str = "events";
    const PERMISSION: Permission = Permission::View;
    const ROUTE: Option<Route<Self>> = Some(Route::socket(EVENTS_SOCKET));
}

/// What one page has been told so far.
pub struct EventReader {
    game: Arc<GameServer>,
    events: Events,
    state: watch::Receiver<State>,
    told_changes: BTreeMap<Topic, u64>,
    told_health: Option<ServerHealth>,
}

impl EventReader {
    /// The next event. The first is the health. This is safe to cancel.
    pub async fn next(&mut self) -> Event {
        loop {
            let health =
                ServerHealth { minecraft: self.game.link(), warnings: self.events.warnings() };
            if self.told_health.as_ref() != Some(&health) {
                return Event::Health(self.told_health.insert(health).clone());
            }
            for (&topic, &count) in &self.state.borrow_and_update().changes {
                if self.told_changes.insert(topic, count) != Some(count) {
                    return Event::Changed(topic);
                }
            }
            sleep(LEAST_INTERVAL).await;
            _ = timeout(HEALTH_INTERVAL - LEAST_INTERVAL, self.state.changed()).await;
        }
    }
}

pub(super) fn register(handlers: &mut Handlers<'_, StatusFeature>) {
    handlers.add(StatusFeature::follow_events);
}

impl StatusFeature {
    /// Topics that changed earlier are told once too, since that may have been after the page was made.
    async fn follow_events(&self, _: &Call, _: FollowEvents) -> Result<EventReader> {
        Ok(EventReader {
            game: self.game.clone(),
            events: self.events.clone(),
            state: self.events.subscribe(),
            told_changes: BTreeMap::new(),
            told_health: None,
        })
    }
}

//! Tells Discord, ntfy and webhooks of trouble, once when it begins and once when it ends.
//!
//! The state is kept in memory and stored after each change, so alerts also go out on a full disk.

mod checks;
mod delivery;
mod destinations;
mod game_checks;
mod incidents;
mod joins;
mod outbox;
mod services;
mod watcher;

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::FutureExt;
use model::{Alert, AlertKind, AlertState, DestinationId, Result, Topic};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use sqlx_sqlite::SqlitePool;
use tokio::sync::{Mutex, MutexGuard};

use self::incidents::Incidents;
use self::outbox::Outbox;
pub use self::watcher::Watcher;
use crate::Settings;
use crate::core::clock::now;
use crate::core::error::OrInternal;
use crate::core::events::Events;
use crate::core::registry::Handlers;
use crate::core::runner::Runner;
use crate::core::supervisor::Supervisor;
use crate::core::webhooks::Webhooks;

pub struct Alerts {
    db: SqlitePool,
    events: Events,
    webhooks: Option<Arc<dyn Webhooks>>,
    drafts: Drafts,
    state: Mutex<State>,
    /// What the database has of the state.
    stored: Mutex<String>,
    /// Held from before a request until its outcome is stored.
    sending: Arc<Mutex<()>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct State {
    incidents: Incidents,
    outboxes: BTreeMap<DestinationId, Outbox>,
    game: game_checks::Known,
}

impl Alerts {
    pub async fn new(settings: &Settings, db: SqlitePool, events: Events) -> Result<Self> {
        let stored = sqlx::query_scalar("SELECT value FROM alert_state").fetch_optional(&db).await;
        let state: Option<Json<State>> = stored.or_internal("read the alerts")?;
        let state = state.map(|json| json.0).unwrap_or_default();
        Ok(Self {
            db,
            events,
            webhooks: settings.webhooks.clone(),
            drafts: Drafts { public_url: settings.public_url.clone() },
            stored: Mutex::new(serde_json::to_string(&state).or_internal("encode the alerts")?),
            state: Mutex::new(state),
            sending: Arc::default(),
        })
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        destinations::register(handlers);
    }

    pub fn start(self: &Arc<Self>, watcher: &Arc<Watcher>, runner: &Runner, loops: &Supervisor) {
        let state = (self.clone(), watcher.clone(), runner.clone());
        loops.repeat("watch for trouble", state, |(alerts, watcher, runner)| {
            watcher.look(alerts, runner).boxed()
        });
        loops.repeat("send alerts", self.clone(), |alerts| alerts.deliver_due().boxed());
    }

    /// Resolves once no message is on its way, so that the next start does not send it again.
    pub async fn wait_until_idle(&self) -> MutexGuard<'_, ()> {
        self.sending.lock().await
    }

    /// Stores `state` if it has changed. After a failure, the next call tries again.
    async fn store(&self, state: &State) -> Result<()> {
        let (json, mut stored) = (
            serde_json::to_string(state).or_internal("encode the alerts")?,
            self.stored.lock().await,
        );
        if json != *stored {
            let replace = sqlx::query("REPLACE INTO alert_state VALUES (1, ?)").bind(&json);
            replace.execute(&self.db).await.or_internal("store the alerts")?;
            *stored = json;
            self.events.changed(Topic::Actions);
        }
        Ok(())
    }
}

/// Makes messages that link to this panel.
#[derive(Default)]
struct Drafts {
    public_url: String,
}

impl Drafts {
    /// The first message of an incident, with a link to `page`.
    fn alert(
        &self,
        kind: AlertKind,
        title: impl Into<String>,
        text: impl Into<String>,
        page: &str,
    ) -> Alert {
        let (id, link) =
            (format!("{:016x}", rand::random::<u64>()), format!("{}{page}", self.public_url));
        Alert {
            id,
            kind,
            state: AlertState::Firing,
            at: now(),
            title: title.into(),
            text: text.into(),
            link,
        }
    }
}

#[cfg(test)]
fn example_alert(title: &str) -> Alert {
    Drafts::default().alert(AlertKind::Game, title, "", "/")
}

//! Sends the messages that wait.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use model::{Alert, ErrorCode, Result};
use tokio::time::sleep;
use tracing::Instrument;

use super::Alerts;
use super::destinations::DestinationRow;
use super::outbox::Outbox;
use super::services::{self, Verdict};
use crate::core::clock::now;
use crate::core::error::OrInternal;

/// No destination gets more than one request in this time.
const ROUND_INTERVAL: Duration = Duration::from_secs(1);

impl Alerts {
    /// One round of the loop. It fails while a destination keeps failing, so that every page says so.
    pub(super) async fn deliver_due(self: &Arc<Self>) -> Result<()> {
        sleep(ROUND_INTERVAL).await;
        let (alerts, turn) = (self.clone(), self.sending.clone().lock_owned().await);
        // A panel that is stopping ends its loops, but this still has to store what it has sent.
        let round = async move {
            let _turn = turn;
            alerts.send_due().await
        };
        tokio::spawn(round.in_current_span()).await.or_internal("send alerts")?
    }

    async fn send_due(&self) -> Result<()> {
        if self.state.lock().await.outboxes.is_empty() {
            return Ok(());
        }
        let destinations = self.destinations().await?;
        let requests: Vec<_> = destinations.iter().map(|it| self.send_if_due(it)).collect();
        join_all(requests).await;

        // Any account can read the warnings, and only admins may know of the destinations.
        if self.state.lock().await.outboxes.values().any(Outbox::is_worth_a_warning) {
            return Err(ErrorCode::Conflict
                .because("Alerts do not reach a destination. The Automation page says why."));
        }
        Ok(())
    }

    async fn send_if_due(&self, destination: &DestinationRow) {
        let due = self.state.lock().await.outboxes.get(&destination.id).map(|it| it.due(now()));
        if let Some(due) = due.filter(|due| !due.is_empty()) {
            self.send(destination, &due).await;
        }
    }

    /// Sends one request, and notes what came of it.
    pub(super) async fn send(&self, destination: &DestinationRow, alerts: &[Alert]) -> Verdict {
        let service = destination.service;
        let response = match (&self.webhooks, destination.url.parse()) {
            (Some(webhooks), Ok(url)) => {
                webhooks.post(services::request(service, url, alerts)).await
            }
            _ => Err("this panel cannot use its address".to_owned()),
        };
        let verdict = response.map_or_else(Verdict::unanswered, |it| Verdict::of(service, &it));
        if let Some(problem) = &verdict.problem {
            tracing::warn!("An alert did not reach {}. {problem}", destination.name);
        }
        let mut state = self.state.lock().await;
        state.outboxes.entry(destination.id).or_default().settle(alerts, &verdict, now());
        // The watcher tries again in its next round, and reports a failure.
        _ = self.store(&state).await;
        verdict
    }
}

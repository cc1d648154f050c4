//! Background loops. One that fails or panics is logged, shown in the status, and run again.

use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use model::{ErrorCode, Result};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::error::catch_panic;
use super::events::Events;

const FIRST_PAUSE: Duration = Duration::from_millis(500);

/// A fault that stays then costs the log one line a minute.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Supervisor {
    events: Events,
    stop: CancellationToken,
}

impl Supervisor {
    pub fn new(events: Events, stop: CancellationToken) -> Self {
        Self { events, stop }
    }

    /// Runs `round` again and again, until [`Self::stop`]. Each round must sleep or await an event.
    /// `name` completes "The panel can …".
    pub fn repeat<T: Send + Sync + 'static>(
        &self,
        name: &'static str,
        state: T,
        round: fn(&T) -> BoxFuture<'_, Result<()>>,
    ) {
        let events = self.events.clone();
        let rounds = async move {
            let mut fault_pause = FIRST_PAUSE;
            loop {
                let result = catch_panic(name, async { round(&state).await }).await;
                let pause = report(&events, name, result, &mut fault_pause);
                if !pause.is_zero() {
                    sleep(pause).await;
                }
            }
        };
        let rounds = rounds.instrument(tracing::info_span!("loop", name));
        tokio::spawn(self.stop.clone().run_until_cancelled_owned(rounds.boxed()));
    }

    /// Runs `work` once, unless [`Self::stop`] cuts it short.
    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        tokio::spawn(self.stop.clone().run_until_cancelled_owned(work));
    }

    pub fn stop(&self) {
        self.stop.cancel();
    }
}

/// Shows how a round went, and gives the pause before the next.
fn report(
    events: &Events,
    name: &'static str,
    result: Result<()>,
    fault_pause: &mut Duration,
) -> Duration {
    let Err(error) = result else {
        events.clear_warning(name);
        *fault_pause = FIRST_PAUSE;
        return Duration::ZERO;
    };
    if error.code.is_about_link() || error.code == ErrorCode::Busy {
        // The status of the link already says so.
        tracing::debug!("{error}");
        return FIRST_PAUSE;
    }
    let is_fault = error.code == ErrorCode::Internal;
    events.warn(name, error.message);
    if is_fault {
        std::mem::replace(fault_pause, LONGEST_PAUSE.min(*fault_pause * 2))
    } else {
        FIRST_PAUSE
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tokio::sync::{Mutex, mpsc};

    use super::*;

    /// A loop each of whose rounds panics or succeeds, as it is told.
    fn supervised(events: &Events) -> mpsc::Sender<bool> {
        let (orders, received) = mpsc::channel(1);
        let supervisor = Supervisor::new(events.clone(), CancellationToken::new());
        supervisor.repeat("count sheep", Arc::new(Mutex::new(received)), |received| {
            async {
                let panics = received.lock().await.recv().await;
                assert_eq!(panics, Some(false), "a wolf");
                Ok(())
            }
            .boxed()
        });
        orders
    }

    #[tokio::test(start_paused = true)]
    async fn a_loop_that_panics_is_reported_and_runs_again() {
        let events = Events::default();
        let (orders, mut state) = (supervised(&events), events.subscribe());

        orders.send(true).await.unwrap();
        state.changed().await.unwrap();
        assert!(events.warnings()[0].starts_with("The panel could not count sheep."));

        orders.send(false).await.unwrap();
        state.changed().await.unwrap();
        assert_eq!(events.warnings(), [""; 0]);
    }
}

//! The one link to the game's RCON port.
//!
//! The game has a single reply buffer for all its connections, and drops a connection that sends
//! ahead. So one task owns the link and runs one command at a time.

mod checked_stream;
mod connection;
mod link;
mod state;
mod target;

use std::sync::{Arc, Weak};

use model::{Error, ErrorCode, LinkStatus, Result};
use tokio::sync::{mpsc, oneshot};

pub use self::link::RconLink;
use self::state::LinkState;
pub use self::target::RconOverrides;
use crate::{Command, Dialect, ServerDir};

/// Commands that may wait for their turn.
const MAX_QUEUED_COMMANDS: usize = 256;

/// A handle to the link.
#[derive(Debug, Clone)]
pub struct Rcon {
    requests: mpsc::Sender<Request>,
    state: Arc<LinkState>,
}

#[derive(Debug)]
struct Request {
    command: Command,
    /// Dead once nobody wants the command any more.
    wanted: Weak<()>,
    reply: oneshot::Sender<Result<String>>,
}

impl Rcon {
    /// Gives a handle, and the link behind it, which the caller has to keep running.
    pub fn new(dir: Option<ServerDir>, overrides: RconOverrides) -> (Self, RconLink) {
        let (requests, queue) = mpsc::channel(MAX_QUEUED_COMMANDS);
        let state = Arc::<LinkState>::default();
        (Self { requests, state: state.clone() }, RconLink::new(dir, overrides, queue, state))
    }

    /// Sends `command` and returns the whole reply.
    ///
    /// Never retried: if the link drops mid-call, `give` may already have run. A call that is
    /// dropped while it waits for its turn is not sent at all.
    pub async fn execute(&self, command: Command) -> Result<String> {
        let waiting = Arc::new(());
        self.execute_while(command, Arc::downgrade(&waiting)).await
    }

    /// The same for a call that outlives its caller: it is only sent while `wanted` is alive.
    pub async fn execute_while(&self, command: Command, wanted: Weak<()>) -> Result<String> {
        let (reply, answer) = oneshot::channel();
        self.requests.try_send(Request { command, wanted, reply }).map_err(|_| {
            ErrorCode::Busy.because(format!(
                "{MAX_QUEUED_COMMANDS} commands are already waiting for the game, so this one \
                 was not sent. Try again when it has caught up."
            ))
        })?;
        answer.await.unwrap_or_else(|_| Err(outcome_unknown("the link was closed")))
    }

    /// The state of the link. This never waits.
    pub fn status(&self) -> LinkStatus {
        self.state.status()
    }

    /// The server's dialect, once the present connection has had a command. This never waits.
    pub fn dialect(&self) -> Option<Dialect> {
        self.state.dialect()
    }

    /// Resolves once the first attempt to connect has ended.
    pub async fn wait_for_first_attempt(&self) {
        _ = self.state.subscribe().wait_for(Option::is_some).await;
    }

    /// Resolves when the link connects, drops or recovers from a hang, at any time after this call.
    pub fn next_change(&self) -> impl Future<Output = ()> + use<> {
        let mut state = self.state.subscribe();
        async move { _ = state.changed().await }
    }
}

fn outcome_unknown(cause: impl std::fmt::Display) -> Error {
    ErrorCode::OutcomeUnknown.because(format!(
        "The command was sent, but no reply came ({cause}), so its outcome is unknown. It was \
         not sent again: check whether it took effect before you repeat it."
    ))
}

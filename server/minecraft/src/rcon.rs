//! The one link to the game's RCON port.
//!
//! The game has a single reply buffer for all its connections, and drops a connection that sends
//! ahead. So one task owns the link and runs one command at a time.

mod checked_stream;
mod connection;
mod target;

use std::sync::{Arc, Weak};
use std::time::Duration;

use model::{Error, ErrorCode, LinkStatus, Result};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep_until};

use self::connection::Connection;
pub use self::target::RconOverrides;
use self::target::Target;
use crate::{Command, ServerDir};

/// Commands that may wait for their turn.
const MAX_QUEUED_COMMANDS: usize = 256;

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(5);

/// Every refused login costs two lines in the game's log.
const LONGEST_LOGIN_RETRY: Duration = Duration::from_secs(60);

/// A handle to the link. The link closes when the last handle is dropped.
#[derive(Debug, Clone)]
pub struct Rcon {
    requests: mpsc::Sender<Request>,
    status: watch::Receiver<Option<LinkStatus>>,
}

#[derive(Debug)]
struct Request {
    command: Command,
    /// Dead once nobody wants the command any more.
    wanted: Weak<()>,
    reply: oneshot::Sender<Result<String>>,
}

impl Rcon {
    /// Starts connecting, and keeps the link up from then on.
    pub fn start(dir: Option<ServerDir>, overrides: RconOverrides) -> Self {
        let (requests, queue) = mpsc::channel(MAX_QUEUED_COMMANDS);
        let (announce, status) = watch::channel(None);
        tokio::spawn(Link { dir, overrides, queue, status: announce }.run());
        Self { requests, status }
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
        answer.await.unwrap_or_else(|_| Err(outcome_unknown("the panel is stopping")))
    }

    /// The state of the link, once the first attempt to connect has ended.
    pub async fn status(&self) -> LinkStatus {
        let mut status = self.status.clone();
        let known = status.wait_for(Option::is_some).await.ok().and_then(|known| known.clone());
        known.unwrap_or(LinkStatus { connected: false, address: None, problem: None })
    }
}

fn outcome_unknown(cause: impl std::fmt::Display) -> Error {
    ErrorCode::OutcomeUnknown.because(format!(
        "The command was sent, but no reply came ({cause}), so its outcome is unknown. It was \
         not sent again: check whether it took effect before you repeat it."
    ))
}

/// The task that owns the connection.
struct Link {
    dir: Option<ServerDir>,
    overrides: RconOverrides,
    queue: mpsc::Receiver<Request>,
    status: watch::Sender<Option<LinkStatus>>,
}

impl Link {
    async fn run(mut self) {
        let mut retry = FIRST_RETRY;
        let mut waiting = None;
        while !self.queue.is_closed() {
            let started = Instant::now();
            let longest_retry = match self.connect().await {
                Ok(connection) => {
                    self.serve(connection, waiting.take()).await;
                    self.announce(Err(&ErrorCode::RconUnreachable
                        .because("The link to the game dropped. The panel is reconnecting.")));
                    if started.elapsed() > LONGEST_RETRY {
                        retry = FIRST_RETRY;
                    }
                    LONGEST_RETRY
                }
                Err(problem) => {
                    self.announce(Err(&problem));
                    let queued = std::iter::from_fn(|| self.queue.try_recv().ok());
                    for request in waiting.take().into_iter().chain(queued) {
                        _ = request.reply.send(Err(problem.clone()));
                    }
                    match problem.code {
                        ErrorCode::RconPassword => LONGEST_LOGIN_RETRY,
                        _ => LONGEST_RETRY,
                    }
                }
            };
            // A command cuts the back-off short: the game may have just come up.
            tokio::select! {
                () = sleep_until(Instant::now() + retry) => {}
                request = self.queue.recv() => waiting = request,
            }
            retry = longest_retry.min(retry * 2);
        }
    }

    async fn connect(&self) -> Result<Connection> {
        let target = Target::find(self.dir.as_ref(), &self.overrides)?;
        let connection = Connection::open(&target).await?;
        self.announce(Ok(&target));
        Ok(connection)
    }

    /// Runs commands until the connection is no longer fit for another.
    async fn serve(&mut self, mut connection: Connection, mut waiting: Option<Request>) {
        loop {
            let request = match waiting.take() {
                Some(request) => Some(request),
                // Biased, so that no command is written to a socket that is known to be dead.
                None => tokio::select! {
                    biased;
                    () = connection.broken() => None,
                    request = self.queue.recv() => request,
                },
            };
            let Some(Request { command, wanted, reply }) = request else { return };
            if wanted.strong_count() == 0 {
                let withdrawn =
                    "The caller left while the command waited for its turn, so it was not sent.";
                _ = reply.send(Err(ErrorCode::Busy.because(withdrawn)));
                continue;
            }
            let answer = connection.execute(&command).await.map_err(outcome_unknown);
            let failed = answer.is_err();
            _ = reply.send(answer);
            if failed {
                return;
            }
        }
    }

    fn announce(&self, state: Result<&Target, &Error>) {
        let status = LinkStatus {
            connected: state.is_ok(),
            address: state.ok().map(Target::address),
            problem: state.err().cloned(),
        };
        // The first state is for whoever started the link to report.
        let before = self.status.send_replace(Some(status.clone()));
        match state {
            _ if before.is_none_or(|before| before == status) => {}
            Ok(target) => tracing::info!("Connected to RCON at {}.", target.address()),
            Err(problem) => tracing::warn!("{problem}"),
        }
    }
}

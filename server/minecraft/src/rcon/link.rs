//! The task that owns the connection.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use model::{Error, ErrorCode, Result};
use tokio::sync::{Mutex, mpsc};
use tokio::time::{Instant, sleep, timeout};

use super::connection::Connection;
use super::state::{LinkState, NOTABLE_SILENCE, not_answering};
use super::target::Target;
use super::{RconOverrides, Request, outcome_unknown};
use crate::command::{USUAL_TIMEOUT, check_length};
use crate::dialect::{Ask, FIRST_QUESTION};
use crate::{Dialect, ServerDir};

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(5);

/// Every refused login costs two lines in the game's log.
const LONGEST_LOGIN_RETRY: Duration = Duration::from_secs(60);

type Queue = mpsc::Receiver<Request>;

/// The connection to the game, and the commands that wait for it.
pub struct RconLink {
    dir: Option<ServerDir>,
    overrides: RconOverrides,
    queue: Mutex<Queue>,
    state: Arc<LinkState>,
}

impl RconLink {
    pub(super) fn new(
        dir: Option<ServerDir>,
        overrides: RconOverrides,
        queue: Queue,
        state: Arc<LinkState>,
    ) -> Self {
        Self { dir, overrides, queue: Mutex::new(queue), state }
    }

    /// Keeps the link up, and never resolves. It can be called again after a panic.
    pub async fn run(&self) {
        let queue = &mut *self.queue.lock().await;
        let (mut retry, mut first_request, mut last_address) = (FIRST_RETRY, None, None);
        loop {
            let started = Instant::now();
            let longest_retry = match self.connect(&mut last_address).await {
                Ok(connection) => {
                    let ended = self.serve(connection, queue, first_request.take()).await;
                    self.state.set_dialect(None);
                    if ended.kind() != io::ErrorKind::TimedOut {
                        self.state.disconnected(link_dropped());
                    }
                    if started.elapsed() > LONGEST_RETRY {
                        retry = FIRST_RETRY;
                    }
                    LONGEST_RETRY
                }
                Err(problem) => {
                    let problem = self.report(problem, started);
                    let queued = std::iter::from_fn(|| queue.try_recv().ok());
                    for request in first_request.take().into_iter().chain(queued) {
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
                () = sleep(retry) => {}
                Some(request) = queue.recv() => first_request = Some(request),
            }
            retry = longest_retry.min(retry * 2);
        }
    }

    async fn connect(&self, last_address: &mut Option<String>) -> Result<Connection> {
        let (dir, overrides) = (self.dir.clone(), self.overrides.clone());
        let target = tokio::task::spawn_blocking(move || Target::find(dir.as_ref(), &overrides));
        let target = target.await.map_err(|cause| {
            ErrorCode::BadServerProperties
                .because(format!("Cannot read server.properties: {cause}."))
        })??;
        let connection = Connection::open(&target, *last_address == Some(target.address())).await?;
        self.state.connected(last_address.insert(target.address()).clone());
        Ok(connection)
    }

    /// Notes why an attempt to connect failed, and gives the error for the commands that wait.
    fn report(&self, problem: Error, attempt_started: Instant) -> Error {
        if problem.code != ErrorCode::GameNotAnswering {
            self.state.disconnected(problem.clone());
            return problem;
        }
        let is_news = !self.state.is_waiting();
        self.state.wait_from(attempt_started);
        if is_news {
            tracing::warn!("{}", not_answering(self.state.silence()));
        }
        self.not_sent()
    }

    /// Runs commands until the connection is no longer fit for another, and gives the reason.
    async fn serve(
        &self,
        connection: Connection,
        queue: &mut Queue,
        mut first_request: Option<Request>,
    ) -> io::Error {
        let mut server = Server { connection, state: &self.state };
        if self.state.is_waiting()
            && let Err(cause) = self.wait_out_hang(&mut server, queue, first_request.take()).await
        {
            return cause;
        }
        loop {
            let Request { command, wanted, reply } = match first_request.take() {
                Some(request) => request,
                // Biased, so that no command is written to a socket that is known to be dead.
                None => tokio::select! {
                    biased;
                    () = server.connection.broken() => return io::ErrorKind::ConnectionReset.into(),
                    Some(request) = queue.recv() => request,
                },
            };
            let learned = match self.state.dialect() {
                Some(dialect) => Ok(dialect),
                None => server.learn_dialect().await,
            };
            let text = match learned {
                Ok(dialect) => dialect.spell(&command),
                Err(cause) => {
                    let is_hung = cause.kind() == io::ErrorKind::TimedOut;
                    _ = reply.send(Err(if is_hung { self.not_sent() } else { link_dropped() }));
                    return cause;
                }
            };
            if let Err(too_long) = check_length(&text) {
                _ = reply.send(Err(too_long));
                continue;
            }
            if wanted.strong_count() == 0 {
                let withdrawn = "The caller left while the command was queued, so it was not sent.";
                _ = reply.send(Err(ErrorCode::Busy.because(withdrawn)));
                continue;
            }
            match server.execute(&text, command.timeout()).await {
                Ok(answer) => _ = reply.send(Ok(answer)),
                Err(cause) => {
                    _ = reply.send(Err(outcome_unknown(&cause)));
                    return cause;
                }
            }
        }
    }

    /// After a time-out, asks the game something harmless, and refuses commands until it answers.
    /// Each would otherwise wait for its own time-out, and then run whenever the game woke up.
    async fn wait_out_hang(
        &self,
        server: &mut Server<'_>,
        queue: &mut Queue,
        mut request: Option<Request>,
    ) -> io::Result<()> {
        let mut answer = pin!(server.ask(FIRST_QUESTION));
        loop {
            if let Some(request) = request.take() {
                _ = request.reply.send(Err(self.not_sent()));
            }
            tokio::select! {
                biased;
                answer = &mut answer => return answer.map(drop),
                Some(next) = queue.recv() => request = Some(next),
            }
        }
    }

    fn not_sent(&self) -> Error {
        let Error { code, message, .. } = not_answering(self.state.silence());
        code.because(format!("The command was not sent. {message}"))
    }
}

fn link_dropped() -> Error {
    ErrorCode::RconUnreachable.because("The link to the game dropped. The panel is reconnecting.")
}

/// A connection whose silences are noted.
struct Server<'a> {
    connection: Connection,
    state: &'a LinkState,
}

impl Server<'_> {
    async fn learn_dialect(&mut self) -> io::Result<Dialect> {
        Dialect::learn(self).await.inspect(|&dialect| self.state.set_dialect(Some(dialect)))
    }

    async fn execute(&mut self, text: &str, limit: Duration) -> io::Result<String> {
        self.state.wait_from(Instant::now());
        let mut answer = pin!(self.connection.execute(text, limit));
        let answer = match timeout(NOTABLE_SILENCE, &mut answer).await {
            Ok(answer) => answer,
            Err(_) => {
                tracing::warn!("{}", not_answering(self.state.silence()));
                answer.await
            }
        };
        answer.inspect(|_| self.state.answered())
    }
}

impl Ask for Server<'_> {
    async fn ask(&mut self, text: &str) -> io::Result<String> {
        self.execute(text, USUAL_TIMEOUT).await
    }
}

//! Whether the game is connected and answers. The status and the log take their words from here.

use std::time::Duration;

use model::{Error, ErrorCode, LinkStatus, Result};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::Instant;

use crate::Dialect;

/// Anything shorter is ordinary lag, or a save.
pub const NOTABLE_SILENCE: Duration = Duration::from_secs(3);

#[derive(Debug, Default)]
pub struct LinkState {
    /// The game's address, or why it cannot be reached. `None` until the first attempt has ended.
    connection: watch::Sender<Option<Result<String>>>,
    /// Since when the game has owed an answer. This lasts across a reconnection.
    waiting_since: Mutex<Option<Instant>>,
    /// `None` until the present connection has had its first command.
    dialect: Mutex<Option<Dialect>>,
}

impl LinkState {
    pub fn subscribe(&self) -> watch::Receiver<Option<Result<String>>> {
        self.connection.subscribe()
    }

    pub fn status(&self) -> LinkStatus {
        let connecting =
            || Err(ErrorCode::RconUnreachable.because("The panel is connecting to the game."));
        let connection = self.connection.borrow().clone().unwrap_or_else(connecting);
        let silence = Some(self.silence()).filter(|silence| *silence >= NOTABLE_SILENCE);
        let problem = silence.map(not_answering).or(connection.clone().err());
        LinkStatus {
            connected: problem.is_none(),
            address: connection.ok(),
            problem,
            unanswered_seconds: silence.map(|silence| silence.as_secs()),
        }
    }

    /// For how long the game has owed an answer.
    pub fn silence(&self) -> Duration {
        self.waiting_since.lock().map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub fn dialect(&self) -> Option<Dialect> {
        *self.dialect.lock()
    }

    pub fn set_dialect(&self, dialect: Option<Dialect>) {
        *self.dialect.lock() = dialect;
    }

    pub fn is_waiting(&self) -> bool {
        self.waiting_since.lock().is_some()
    }

    pub fn wait_from(&self, since: Instant) {
        self.waiting_since.lock().get_or_insert(since);
    }

    pub fn answered(&self) {
        let silence = self.waiting_since.lock().take().map(|since| since.elapsed());
        if let Some(silence) = silence.filter(|silence| *silence >= NOTABLE_SILENCE) {
            tracing::info!("The game answers again, after {} seconds.", silence.as_secs());
            self.connection.send_modify(|_| {});
        }
    }

    pub fn connected(&self, address: String) {
        if self.replace(Ok(address.clone())) {
            tracing::info!("Connected to RCON at {address}.");
        }
    }

    pub fn disconnected(&self, problem: Error) {
        self.waiting_since.lock().take();
        if self.replace(Err(problem.clone())) {
            tracing::warn!("{problem}");
        }
    }

    /// Says whether this is news. The first state is not: whoever started the link reports that.
    fn replace(&self, connection: Result<String>) -> bool {
        let mut is_news = false;
        self.connection.send_if_modified(|known| {
            let before = known.replace(connection);
            is_news = before.is_some() && before != *known;
            before != *known
        });
        is_news
    }
}

pub fn not_answering(silence: Duration) -> Error {
    ErrorCode::GameNotAnswering.because(format!(
        "The game has not answered for {} seconds. It may be saving, overloaded or hung; its own \
         log may say which.",
        silence.as_secs()
    ))
}

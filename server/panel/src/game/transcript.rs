//! Writes down the panel's own commands and their replies, for a bug report.

use std::fmt::Write;

use minecraft::Command;
use model::Result;
use parking_lot::Mutex;
use tokio::time::Instant;

use super::GameServer;

/// A self-test writes a tenth of this.
const MAX_BYTES: usize = 2 * 1024 * 1024;

/// It is `None` unless a self-test is under way.
#[derive(Default)]
pub(super) struct Transcript(Mutex<Option<String>>);

impl GameServer {
    pub fn begin_transcript(&self) {
        *self.transcript.0.lock() = Some(String::new());
    }

    /// Adds a line, if a transcript is being written.
    pub fn add_to_transcript(&self, line: std::fmt::Arguments<'_>) {
        if let Some(text) = self.transcript.0.lock().as_mut().filter(|text| text.len() < MAX_BYTES)
        {
            _ = writeln!(text, "{line}");
        }
    }

    pub fn end_transcript(&self) -> String {
        self.transcript.0.lock().take().unwrap_or_default()
    }

    pub(super) async fn execute(&self, command: Command) -> Result<String> {
        let dialect = self.rcon.dialect().unwrap_or_default();
        self.add_to_transcript(format_args!("> {}", dialect.spell(&command)));
        let began = Instant::now();
        let answer = self.rcon.execute(command).await;
        let took = began.elapsed().as_secs_f64() * 1000.0;
        match &answer {
            Ok(reply) => self.add_to_transcript(format_args!("< {reply:?} ({took:.1} ms)")),
            // The message can name the server's address.
            Err(why) => self.add_to_transcript(format_args!("! {:?} ({took:.1} ms)", why.code)),
        }
        answer
    }
}

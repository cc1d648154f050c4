//! `logs/latest.log`.

use std::fs::File;
use std::io::Write;

use super::Game;

impl Game {
    /// Logs a line of the server thread.
    pub fn log(&self, text: &str) {
        self.log_as("Server thread/INFO", text);
    }

    pub(crate) fn log_error(&self, text: &str) {
        self.log_as("Server thread/ERROR", text);
    }

    /// Like the game, this goes on if the log cannot be written.
    pub(crate) fn log_as(&self, thread_and_level: &str, text: &str) {
        if self.settings.writes_log {
            let line = format!(
                "[{}] [{thread_and_level}]: {text}\n",
                jiff::ZonedDateTime::now().strftime("%T")
            );
            let file =
                File::options().create(true).append(true).open(self.dir.join("logs/latest.log"));
            _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
        }
    }
}

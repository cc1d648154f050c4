//! The time of day of a panel, set by a test through libfaketime. Its timers keep their real speed.

use std::path::PathBuf;
use std::process::Command;

use jiff::Timestamp;

use super::game::Game;
use super::panel::{Launch, Panel};

pub struct Clock {
    /// Holds the clock's offset from the real one, in seconds.
    file: PathBuf,
}

impl Clock {
    /// Starts a panel whose clock is right until it is set.
    pub async fn of_panel_beside(game: &Game) -> (Self, Panel) {
        let library =
            Command::new("faketime").args(["-m", "now", "printenv", "LD_PRELOAD"]).output();
        let launch = Launch::new().flag("--server-dir", game.dir());
        let clock = Self { file: launch.dir.path().join("clock") };
        clock.set_offset(0);
        let launch = launch
            .env("LD_PRELOAD", String::from_utf8(library.unwrap().stdout).unwrap().trim())
            .env("FAKETIME_TIMESTAMP_FILE", clock.file.display())
            .env("FAKETIME_NO_CACHE", 1)
            .env("FAKETIME_DONT_FAKE_MONOTONIC", 1)
            .env("NO_FAKE_STAT", 1);
        (clock, launch.start().await)
    }

    /// Sets it to a moment such as `2027-03-28T00:59:58Z`, from which it runs on.
    pub fn set(&self, moment: &str) {
        self.set_offset(
            moment.parse::<Timestamp>().unwrap().as_second() - Timestamp::now().as_second(),
        );
    }

    pub fn advance(&self, seconds: i64) {
        self.set_offset(
            std::fs::read_to_string(&self.file).unwrap().parse::<i64>().unwrap() + seconds,
        );
    }

    fn set_offset(&self, seconds: i64) {
        let draft = self.file.with_extension("new");
        std::fs::write(&draft, format!("{seconds:+}")).unwrap();
        std::fs::rename(draft, &self.file).unwrap();
    }
}

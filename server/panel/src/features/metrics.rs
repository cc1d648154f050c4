//! Figures in Prometheus's text format. They are what the panel last saw, so a scrape never waits
//! for the game.

use std::fmt::Write;
use std::sync::Arc;

use model::{GetMetrics, Result};

use crate::core::call::Call;
use crate::core::jobs::Jobs;
use crate::core::registry::Handlers;
use crate::features::backups::Backups;
use crate::features::history::History;
use crate::game::GameServer;

pub struct Metrics {
    pub game: Arc<GameServer>,
    pub jobs: Jobs,
    pub backups: Arc<Backups>,
    pub history: Arc<History>,
}

impl Metrics {
    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::text);
    }

    async fn text(&self, _: &Call, _: GetMetrics) -> Result<String> {
        let (link, vitals) = (self.game.link(), self.history.vitals().await);
        let online = self.game.last_online().ok();
        // The Backups page says why their folder cannot be read.
        let last_backup = self.backups.last_made_at().await.ok().flatten();
        let gauges = [
            (
                "game_up",
                "Whether the game is connected and answers.",
                Some(f64::from(link.connected)),
            ),
            (
                "game_unanswered_seconds",
                "For how long the game has not answered, from 3 s up.",
                Some(link.unanswered_seconds.unwrap_or(0) as f64),
            ),
            (
                "tick_duration_seconds",
                "The mean time of a tick. Past 0.05, the game lags.",
                vitals.tick_ms.map(|ms| ms / 1000.0),
            ),
            (
                "players_online",
                "How many players are online.",
                online.as_ref().map(|it| it.count as f64),
            ),
            ("players_max", "How many players may be online.", online.map(|it| it.max as f64)),
            (
                "jobs_running",
                "How many of the panel's jobs are under way.",
                Some(self.jobs.count_running() as f64),
            ),
            (
                "last_backup_timestamp_seconds",
                "When the newest backup of the world was made.",
                last_backup.map(|at| at.0 as f64),
            ),
            (
                "world_disk_free_bytes",
                "The free space on the world's disk.",
                vitals.disk.map(|disk| disk.free as f64),
            ),
        ];
        let mut text = String::new();
        // A figure that is not known is left out, since a zero would be a wrong answer.
        for (name, help, value) in gauges {
            let Some(value) = value else { continue };
            _ = writeln!(
                text,
                "# HELP blockdeck_{name} {help}\n# TYPE blockdeck_{name} gauge\nblockdeck_{name} {value}"
            );
        }
        Ok(text)
    }
}

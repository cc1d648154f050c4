//! Tick time and player count over the last week.

use std::time::Duration;

use minecraft::{Command, reply};
use model::{GetHistory, HistoryPoint, Period, Permission, Result, UnixTime};
use tokio::time::{MissedTickBehavior, interval};

use crate::action::Permit;
use crate::{Action, OrInternal, Panel, now};

/// Both commands of a poll are queries, which the game never logs.
const POLL_INTERVAL: Duration = Duration::from_secs(15);

impl Panel {
    /// Polls the game for as long as the panel serves.
    pub async fn keep_history(self) {
        let mut polls = interval(POLL_INTERVAL);
        polls.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            polls.tick().await;
            // The link has its own back-off, which a command would cut short.
            if self.game.rcon.status().await.connected {
                // A poll that fails leaves a gap in the charts, which is the truth.
                _ = self.poll().await;
            }
        }
    }

    async fn poll(&self) -> Result<()> {
        let players = match self.game.online().await {
            Ok(online) => online.count,
            // A mod has replaced `list`.
            Err(problem) => reply::count(&self.game.rcon.execute(Command::count_players()).await?)
                .ok_or(problem)?,
        };
        let tick_ms = reply::tick_time(&self.game.rcon.execute(Command::query_tick()).await?);
        let (kept, _) = Period::Week.seconds();
        sqlx::query(
            "INSERT INTO history (at, players, tick_ms_sum, tick_polls) VALUES (?1 / 60 * 60, ?2, ?3, ?4)
             ON CONFLICT DO UPDATE SET
                 players = max(players, ?2), tick_ms_sum = tick_ms_sum + ?3, tick_polls = tick_polls + ?4",
        )
        .bind(now().0)
        .bind(players as i64)
        .bind(tick_ms.unwrap_or_default())
        .bind(tick_ms.is_some())
        .execute(&self.db)
        .await
        .or_internal()?;
        let prune = sqlx::query("DELETE FROM history WHERE at < ?").bind(now().0 - kept);
        prune.execute(&self.db).await.or_internal().map(drop)
    }
}

impl Action for GetHistory {
    type Output = Vec<HistoryPoint>;

    fn permission(&self) -> Permission {
        Permission::View
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Self::Output> {
        let (length, step) = self.period.seconds();
        let rows: Vec<(i64, Option<f64>, u32)> = sqlx::query_as(
            "SELECT at / ?1 * ?1 AS start, sum(tick_ms_sum) / sum(tick_polls), max(players)
             FROM history WHERE at >= (?2 / ?1 + 1) * ?1 GROUP BY start ORDER BY start",
        )
        .bind(step)
        .bind(now().0 - length)
        .fetch_all(&panel.db)
        .await
        .or_internal()?;
        let point = |(at, tick_ms, players)| HistoryPoint { at: UnixTime(at), tick_ms, players };
        Ok(rows.into_iter().map(point).collect())
    }
}

//! Tick time and player count over the last week.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use minecraft::{Command, reply};
use model::{GetHistory, GetVitals, HistoryPoint, Period, Result, UnixTime, Vitals};
use parking_lot::Mutex;
use sqlx::FromRow;
use sqlx_sqlite::SqlitePool;
use tokio::time::sleep;

use crate::core::call::Call;
use crate::core::clock::now;
use crate::core::disk;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;
use crate::core::supervisor::Supervisor;
use crate::game::GameServer;

/// The game gives the mean of its last 5 s, so with the wait for the next poll little goes unseen.
/// That is a query, which it never logs.
const SAMPLE_INTERVAL: Duration = Duration::from_secs(4);

pub struct History {
    db: SqlitePool,
    game: Arc<GameServer>,
    last_tick_ms: Mutex<Option<f64>>,
}

#[derive(FromRow)]
struct PointRow {
    start: i64,
    tick_ms: Option<f64>,
    tick_ms_max: Option<f64>,
    most_players: u32,
}

impl History {
    pub fn new(db: SqlitePool, game: Arc<GameServer>) -> Self {
        Self { db, game, last_tick_ms: Mutex::default() }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::points);
        handlers.add(Self::get_vitals);
    }

    pub fn start(self: &Arc<Self>, loops: &Supervisor) {
        loops.repeat("record the server's history", self.clone(), |history| {
            history.record().boxed()
        });
    }

    /// A time in which the game does not answer stays a gap in the charts.
    async fn record(&self) -> Result<()> {
        self.game.next_poll().await?;
        let players = match self.game.last_online() {
            Ok(online) => Some(online.count),
            // A mod has replaced `list`.
            Err(_) => reply::count(&self.game.query(Command::count_players()).await?),
        };
        if let Some(players) = players {
            self.store(players, reply::tick_time(&self.game.query(Command::query_tick()).await?))
                .await?;
        }
        sleep(SAMPLE_INTERVAL).await;
        Ok(())
    }

    async fn store(&self, players: usize, tick_ms: Option<f64>) -> Result<()> {
        *self.last_tick_ms.lock() = tick_ms;
        sqlx::query(
            "INSERT INTO history (at, players, tick_ms_sum, tick_polls, tick_ms_max)
             VALUES (?1 / 60 * 60, ?2, ?3, ?4, ?5)
             ON CONFLICT DO UPDATE SET
                 players = max(players, ?2), tick_ms_sum = tick_ms_sum + ?3, tick_polls = tick_polls + ?4,
                 tick_ms_max = coalesce(max(tick_ms_max, ?5), tick_ms_max, ?5)",
        )
        .bind(now().0)
        .bind(players as i64)
        .bind(tick_ms.unwrap_or_default())
        .bind(tick_ms.is_some()).bind(tick_ms)
        .execute(&self.db)
        .await
        .or_internal("store the server's history")?;
        let (kept, _) = Period::Week.seconds();
        let prune = sqlx::query("DELETE FROM history WHERE at < ?").bind(now().0 - kept);
        prune.execute(&self.db).await.or_internal("prune the server's history").map(drop)
    }

    async fn get_vitals(&self, _: &Call, _: GetVitals) -> Result<Vitals> {
        Ok(self.vitals().await)
    }

    pub async fn vitals(&self) -> Vitals {
        let disk = self.game.read_files(|dir| Ok(disk::space(&dir.world_dir()?).ok())).await;
        let tick_ms = self.last_tick_ms.lock().filter(|_| self.game.link().connected);
        // The status says why the world's folder cannot be read.
        Vitals { tick_ms, disk: disk.unwrap_or_default() }
    }

    async fn points(
        &self,
        _: &Call,
        GetHistory { period }: GetHistory,
    ) -> Result<Vec<HistoryPoint>> {
        let (length, step) = period.seconds();
        let rows = sqlx::query_as(
            "SELECT at / ?1 * ?1 AS start, sum(tick_ms_sum) / sum(tick_polls) AS tick_ms,
                 max(coalesce(tick_ms_max, tick_ms_sum / tick_polls)) AS tick_ms_max, max(players) AS most_players
             FROM history WHERE at >= (?2 / ?1 + 1) * ?1 GROUP BY start ORDER BY start",
        );
        let rows = rows.bind(step).bind(now().0 - length).fetch_all(&self.db);
        let point = |PointRow { start, tick_ms, tick_ms_max, most_players }| HistoryPoint {
            at: UnixTime(start),
            tick_ms,
            tick_ms_max,
            players: most_players,
        };
        Ok(rows.await.or_internal("read the server's history")?.into_iter().map(point).collect())
    }
}

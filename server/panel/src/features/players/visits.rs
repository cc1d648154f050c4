//! The stretches of time in which the game listed each player as online.

use model::{PlayerVisit, Result, UnixTime};
use sqlx::FromRow;
use sqlx_sqlite::SqliteConnection;

use super::Players;
use crate::core::error::OrInternal;

/// For each player.
const MAX_KEPT: i64 = 20;

/// Someone who is seen again within this is on the same visit.
const SAME_VISIT_SECONDS: i64 = 30;

#[derive(FromRow)]
pub(super) struct VisitRow {
    pub player: String,
    pub uuid: Option<String>,
    pub joined_at: i64,
    pub last_seen: i64,
}

impl Players {
    /// One round of the loop that records who is online.
    pub(super) async fn record_visits(&self) -> Result<()> {
        self.game.next_poll().await?;
        let Some(online) = self.game.last_online().ok().filter(|it| !it.players.is_empty()) else {
            return Ok(());
        };
        let record = async {
            let mut transaction = self.db.begin_with("BEGIN IMMEDIATE").await?;
            for (name, uuid) in &online.players {
                record_visit(&mut transaction, name, uuid.as_deref()).await?;
            }
            transaction.commit().await
        };
        record.await.or_internal("record who is online")
    }

    /// Each player's last visit, newest first.
    pub(super) async fn last_visits(&self) -> Result<Vec<VisitRow>> {
        let rows = sqlx::query_as(
            "SELECT player, uuid, joined_at, max(last_seen) AS last_seen FROM visits
             WHERE world_id IN current_server_worlds GROUP BY player ORDER BY last_seen DESC",
        );
        rows.fetch_all(&self.db).await.or_internal("read the players' last visits")
    }

    /// Who may have been online at some time between two others. A visit goes on for a little after
    /// the last poll that has seen it.
    pub async fn online_between(&self, from: UnixTime, to: UnixTime) -> Result<Vec<String>> {
        let names = sqlx::query_scalar(
            "SELECT DISTINCT player FROM visits WHERE last_seen >= ? AND joined_at <= ? AND world_id IN current_server_worlds",
        );
        names
            .bind(from.0 - SAME_VISIT_SECONDS)
            .bind(to.0)
            .fetch_all(&self.db)
            .await
            .or_internal("read the visits")
    }

    pub(super) async fn visits_of(&self, player: &str) -> Result<Vec<PlayerVisit>> {
        let rows = sqlx::query_as(
            "SELECT * FROM visits WHERE player = ? AND world_id IN current_server_worlds
             ORDER BY last_seen DESC",
        );
        let rows =
            rows.bind(player).fetch_all(&self.db).await.or_internal("read a player's visits")?;
        let visit = |VisitRow { joined_at, last_seen, .. }| PlayerVisit {
            joined_at: UnixTime(joined_at),
            last_seen: UnixTime(last_seen),
        };
        Ok(rows.into_iter().map(visit).collect())
    }
}

async fn record_visit(
    db: &mut SqliteConnection,
    name: &str,
    uuid: Option<&str>,
) -> sqlx::Result<()> {
    let extend = sqlx::query(
        "UPDATE visits SET last_seen = unixepoch()
         WHERE player = ? AND last_seen >= unixepoch() - ? AND world_id IN current_server_worlds",
    );
    if extend.bind(name).bind(SAME_VISIT_SECONDS).execute(&mut *db).await?.rows_affected() > 0 {
        return Ok(());
    }
    let begin = sqlx::query(
        "INSERT INTO visits (player, uuid, world_id) SELECT ?, ?, id FROM current_world",
    );
    begin.bind(name).bind(uuid).execute(&mut *db).await?;
    let prune = sqlx::query(
        "DELETE FROM visits WHERE id IN (
             SELECT id FROM visits WHERE player = ? AND world_id IN current_server_worlds
             ORDER BY last_seen DESC LIMIT -1 OFFSET ?
         )",
    );
    prune.bind(name).bind(MAX_KEPT).execute(db).await.map(drop)
}

//! Where players have been, so that a comparison can say who was near.

use std::collections::BTreeMap;
use std::time::Duration;

use model::{BlockBox, Bounds, NearbyPlayer, Result, UnixTime};
use tokio::time::sleep;

use super::Backups;
use crate::core::error::OrInternal;

const INTERVAL: Duration = Duration::from_secs(30);
const KEPT_SECONDS: i64 = 14 * 86_400;
const MAX_PLAYERS: usize = 200;

impl Backups {
    /// One round of the loop that records them.
    pub(super) async fn record_positions(&self) -> Result<()> {
        self.game.next_poll().await?;
        let prune =
            sqlx::query("DELETE FROM positions WHERE at < unixepoch() - ?").bind(KEPT_SECONDS);
        prune.execute(&self.db).await.or_internal("prune the players' positions")?;
        if !self.are_enabled().await? || self.game.last_online().is_err() {
            return Ok(());
        }
        for player in self.game.locate_all(MAX_PLAYERS).await? {
            let insert = sqlx::query(
                "INSERT INTO positions (player, dimension, x, z, world_id) SELECT ?, ?, ?, ?, id FROM current_world",
            );
            let insert = insert
                .bind(player.name)
                .bind(player.dimension.as_str())
                .bind(player.pos.x)
                .bind(player.pos.z);
            insert.execute(&self.db).await.or_internal("store a player's position")?;
        }
        sleep(INTERVAL).await;
        Ok(())
    }

    /// Who was online between two times, with how near each came to a box.
    pub(super) async fn players_near(
        &self,
        bounds: &Bounds,
        from: UnixTime,
        to: UnixTime,
    ) -> Result<Vec<NearbyPlayer>> {
        let BlockBox { min, max } = bounds.area();
        let rows = sqlx::query_as::<_, (String, i64, i64)>(
            "SELECT player, min(max(0, ? - x, x - ?, ? - z, z - ?)), at FROM positions
             WHERE at BETWEEN ? AND ? AND dimension = ? AND world_id IN current_world GROUP BY player",
        );
        let rows = rows
            .bind(min.x)
            .bind(max.x)
            .bind(min.z)
            .bind(max.z)
            .bind(from.0)
            .bind(to.0)
            .bind(bounds.dimension.as_str());
        let rows = rows.fetch_all(&self.db).await.or_internal("read the players' positions")?;
        let mut players: BTreeMap<_, _> = self
            .players
            .online_between(from, to)
            .await?
            .into_iter()
            .map(|name| (name, None))
            .collect();
        players.extend(
            rows.into_iter().map(|(name, blocks, at)| (name, Some((blocks as u32, UnixTime(at))))),
        );
        let mut players: Vec<_> =
            players.into_iter().map(|(name, nearest)| NearbyPlayer { name, nearest }).collect();
        players.sort_by_key(|player| player.nearest.map_or(u32::MAX, |it| it.0));
        players.truncate(MAX_PLAYERS);
        Ok(players)
    }
}

//! Keeps each version of a player's file in which their gear or their deaths differ from the last.

use std::collections::HashMap;
use std::time::Duration;

use model::{ErrorCode, Moment, MomentInfo, Result, UnixTime};
use parking_lot::Mutex;
use tokio::time::sleep;
use world::{PlayerFile, PlayerFiles};

use super::Backups;
use crate::core::clock::now;
use crate::core::error::{OrInternal, blocking};

/// The game writes a file every five minutes, and when its player leaves.
const INTERVAL: Duration = Duration::from_secs(2);

/// For each player. Older moments are in the backups.
const KEPT_SECONDS: i64 = 30 * 86_400;
const MAX_KEPT: i64 = 500;
const MAX_KEPT_BYTES: i64 = 32 * 1024 * 1024;

/// When each file that has been looked at was written.
#[derive(Default)]
pub struct Seen(Mutex<HashMap<String, UnixTime>>);

impl Backups {
    /// One round of the loop that keeps them.
    pub(super) async fn keep_versions(&self) -> Result<()> {
        sleep(INTERVAL).await;
        // The status says why the world cannot be read.
        let (true, Ok(world)) = (self.are_enabled().await?, self.game.world_dir().await) else {
            return Ok(());
        };
        let listed_world = world.clone();
        let mut listed = blocking(move || PlayerFiles::of(&listed_world).list()).await?;
        // The statistics are written just after the file, and its time is in whole seconds.
        listed.retain(|(uuid, at)| {
            (now().0 - KEPT_SECONDS..now().0 - 1).contains(&at.0)
                && self.versions.0.lock().get(uuid) != Some(at)
        });
        for (uuid, at) in listed {
            self.game.check_world().await?;
            let (world, player) = (world.clone(), uuid.clone());
            let read = move || {
                let files = PlayerFiles::of(&world);
                files.bytes(&player).map(|(bytes, at)| (bytes, at, files.deaths(&player)))
            };
            match blocking(read).await? {
                Ok((bytes, at, deaths)) => self.keep_version(&uuid, bytes, at, deaths).await?,
                Err(cause) => {
                    tracing::warn!("A version of the file of {uuid} is not kept: {cause}.")
                }
            }
            self.versions.0.lock().insert(uuid, at);
        }
        Ok(())
    }

    async fn keep_version(
        &self,
        uuid: &str,
        bytes: Vec<u8>,
        at: UnixTime,
        deaths: Option<i64>,
    ) -> Result<()> {
        let last = sqlx::query_as::<_, (Vec<u8>, Option<i64>)>(
            "SELECT file, deaths FROM player_versions WHERE uuid = ? AND world_id IN current_world ORDER BY id DESC LIMIT 1",
        );
        let last = last
            .bind(uuid)
            .fetch_optional(&self.db)
            .await
            .or_internal("read a player's last version")?;
        let if_new = move || {
            let carried = |bytes: &[u8]| {
                PlayerFile::decode(bytes)
                    .ok()
                    .map(|file| (file.gear(), file.state(at).ok().map(|it| it.mod_slots)))
            };
            last.is_none_or(|(file, earlier_deaths)| {
                earlier_deaths != deaths || carried(&file) != carried(&bytes)
            })
            .then_some(bytes)
        };
        let Some(bytes) = blocking(if_new).await? else { return Ok(()) };
        let insert = sqlx::query(
            "INSERT INTO player_versions (uuid, at, deaths, file, world_id) SELECT ?, ?, ?, ?, id FROM current_world",
        );
        insert
            .bind(uuid)
            .bind(at.0)
            .bind(deaths)
            .bind(bytes)
            .execute(&self.db)
            .await
            .or_internal("store a player's file")?;
        let prune = sqlx::query(
            "DELETE FROM player_versions WHERE at < unixepoch() - ? OR id IN (
                 SELECT id FROM (
                     SELECT id, row_number() OVER newest AS place, sum(length(file)) OVER newest AS bytes
                     FROM player_versions WHERE uuid = ? WINDOW newest AS (ORDER BY id DESC)
                 ) WHERE place > ? OR bytes > ?
             )",
        );
        let prune = prune.bind(KEPT_SECONDS).bind(uuid).bind(MAX_KEPT).bind(MAX_KEPT_BYTES);
        prune.execute(&self.db).await.or_internal("prune the players' files").map(drop)
    }

    /// A player's kept versions and the backups, newest first.
    pub(super) async fn moments(&self, uuid: &str) -> Result<Vec<MomentInfo>> {
        let rows = sqlx::query_as::<_, (i64, i64, bool)>(
            "SELECT id, at, coalesce(lead(deaths) OVER (ORDER BY id) > deaths, FALSE) FROM player_versions
             WHERE uuid = ? AND world_id IN current_world ORDER BY id DESC",
        );
        let rows =
            rows.bind(uuid).fetch_all(&self.db).await.or_internal("list a player's versions")?;
        let versions = rows.into_iter().map(|(id, at, died_after)| MomentInfo {
            moment: Moment::Version(id),
            at: UnixTime(at),
            died_after,
        });
        let backups = self.listed(false).await?.into_iter().map(|it| MomentInfo {
            moment: Moment::Backup(it.id),
            at: it.at,
            died_after: false,
        });
        let mut moments: Vec<_> = versions.chain(backups).collect();
        moments.sort_by_key(|moment| std::cmp::Reverse(moment.at));
        Ok(moments)
    }

    /// A player's file at one moment, and when the game wrote it.
    pub(super) async fn file_at(&self, uuid: &str, moment: Moment) -> Result<(Vec<u8>, UnixTime)> {
        let absent = || {
            ErrorCode::NotFound
                .because("That moment has no file of this player, or is no longer kept.")
        };
        match moment {
            Moment::Version(id) => {
                let row = sqlx::query_as(
                    "SELECT file, at FROM player_versions WHERE id = ? AND uuid = ? AND world_id IN current_world",
                );
                let row = row
                    .bind(id)
                    .bind(uuid)
                    .fetch_optional(&self.db)
                    .await
                    .or_internal("read a player's version")?;
                row.map(|(bytes, at)| (bytes, UnixTime(at))).ok_or_else(absent)
            }
            Moment::Backup(id) => {
                let backup = self.game.backup(id).await?;
                let path =
                    backup.players().find(|it| it.0 == uuid).ok_or_else(absent)?.1.to_owned();
                Ok(blocking(move || backup.file(&path)).await??)
            }
        }
    }
}

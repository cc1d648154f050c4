//! Which world the panel serves.
//!
//! Undo records, gives, bans and bounds only make sense in the world that they were made for. Each
//! row names its world, and queries read the current one from the view `current_world`.

use minecraft::RconOverrides;
use model::{ErrorCode, HeldWorld, Result, WorldId};
use sqlx::{AssertSqlSafe, FromRow};
use sqlx_sqlite::SqlitePool;

use super::GameServer;
use crate::core::error::OrInternal;

/// The tables whose rows belong to one world.
const WORLD_TABLES: [&str; 8] = [
    "edits",
    "gifts",
    "token_bounds",
    "debts",
    "restores",
    "positions",
    "player_versions",
    "gear_returns",
];

/// Those whose rows belong to the world's server, and so carry over when that starts a new world.
const SERVER_TABLES: [&str; 2] = ["timed_bans", "visits"];

/// A world is known by where it is. Its seed tells it from a new world in the same folder.
#[derive(Clone, PartialEq, Eq, FromRow)]
struct Identity {
    server: String,
    folder: String,
    seed: Option<i64>,
}

pub struct Worlds {
    db: SqlitePool,
    /// Stands for the server where the panel has RCON settings but no usable folder.
    rcon_address: Option<String>,
    /// The identity that was last stored as current. It is locked while that changes.
    checked: tokio::sync::Mutex<Option<Identity>>,
}

#[derive(FromRow)]
struct WorldRow {
    id: i64,
    seed: Option<i64>,
    is_current: bool,
    is_new: bool,
}

#[derive(FromRow)]
struct HeldRow {
    #[sqlx(try_from = "i64")]
    id: WorldId,
    folder: String,
    #[sqlx(try_from = "i64")]
    edits: usize,
    #[sqlx(try_from = "i64")]
    gifts: usize,
    #[sqlx(try_from = "i64")]
    timed_bans: usize,
    #[sqlx(try_from = "i64")]
    bounds: usize,
    #[sqlx(try_from = "i64")]
    rollbacks: usize,
    #[sqlx(try_from = "i64")]
    visits: usize,
}

impl GameServer {
    /// Makes the world that the server has now the current one. Call it before applying a record to
    /// the game, since the server may have restarted on another world.
    pub async fn check_world(&self) -> Result<()> {
        let mut checked = self.worlds.checked.lock().await;
        // A folder that goes missing later is more likely a passing fault than another server.
        let by_address = || self.worlds.by_address().filter(|_| checked.is_none());
        let found = self.identify_by_folder().await.or_else(by_address);
        let Some(found) = found.filter(|found| checked.as_ref() != Some(found)) else {
            return Ok(());
        };
        if self.worlds.switch_to(&found).await? || checked.is_none() {
            for held in self.worlds.held().await? {
                tracing::warn!("{}", held.explanation());
            }
        }
        *checked = Some(found);
        Ok(())
    }

    /// Gives `None` without a folder that has a server in it. The status says why.
    async fn identify_by_folder(&self) -> Option<Identity> {
        let level = self.level.clone();
        let in_folder = self.read_files(move |dir| {
            let world = dir.world_dir()?;
            if !dir.properties_file().exists() && !world.exists() {
                return Ok(None);
            }
            let server = dir.path().canonicalize().unwrap_or_else(|_| dir.path().to_owned());
            // The game may be about to create it.
            let planned = || server.join(world.strip_prefix(dir.path()).unwrap_or(&world));
            let folder = world.canonicalize().unwrap_or_else(|_| planned());
            let seed = level.read(&world).and_then(|level| level.seed);
            Ok(Some(Identity {
                server: server.display().to_string(),
                folder: folder.display().to_string(),
                seed,
            }))
        });
        in_folder.await.ok()?
    }
}

impl Worlds {
    pub(super) fn new(db: SqlitePool, rcon: &RconOverrides) -> Self {
        let rcon_address = rcon.address().map(|address| format!("rcon://{address}"));
        Self { db, rcon_address, checked: Default::default() }
    }

    fn by_address(&self) -> Option<Identity> {
        let address = self.rcon_address.clone()?;
        Some(Identity { server: address.clone(), folder: address, seed: None })
    }

    /// Says whether another world was current until now.
    async fn switch_to(&self, Identity { server, folder, seed }: &Identity) -> Result<bool> {
        let row = sqlx::query_as::<_, WorldRow>(
            "SELECT id, seed, is_current, folder IS NULL AS is_new FROM worlds
             WHERE folder IS NULL OR folder = ? AND coalesce(seed = ?, TRUE)
             ORDER BY is_current DESC, id DESC",
        );
        let row = row
            .bind(folder)
            .bind(seed)
            .fetch_optional(&self.db)
            .await
            .or_internal("look up the world")?;
        let was_current = row.as_ref().is_some_and(|row| row.is_current);
        // Nothing is written in the usual case, so that a panel can start on a full disk.
        if row
            .as_ref()
            .is_some_and(|row| was_current && !row.is_new && (row.seed.is_some() || seed.is_none()))
        {
            return Ok(false);
        }
        let switch = async {
            let mut transaction = self.db.begin_with("BEGIN IMMEDIATE").await?;
            sqlx::query("UPDATE worlds SET is_current = FALSE").execute(&mut *transaction).await?;
            sqlx::query(
                "INSERT INTO worlds (id, server, folder, seed, is_current) VALUES (?1, ?2, ?3, ?4, TRUE)
                 ON CONFLICT DO UPDATE SET server = ?2, folder = ?3, seed = coalesce(seed, ?4), is_current = TRUE",
            )
            .bind(row.map(|row| row.id))
            .bind(server)
            .bind(folder)
            .bind(seed)
            .execute(&mut *transaction)
            .await?;
            transaction.commit().await
        };
        switch.await.or_internal("note which world this is")?;
        tracing::info!("The panel serves the world at {folder}.");
        Ok(!was_current)
    }

    /// The other worlds for which something is held.
    pub async fn held(&self) -> Result<Vec<HeldWorld>> {
        let rows = sqlx::query_as::<_, HeldRow>(
            "SELECT id, folder,
                 (SELECT count(*) FROM edits WHERE world_id = w.id AND state != 'undone' AND undoes IS NULL) AS edits,
                 (SELECT count(*) FROM gifts WHERE world_id = w.id) AS gifts,
                 (SELECT count(*) FROM timed_bans
                  WHERE world_id = w.id AND world_id NOT IN current_server_worlds) AS timed_bans,
                 (SELECT count(*) FROM token_bounds WHERE world_id = w.id) AS bounds,
                 (SELECT count(*) FROM debts WHERE world_id = w.id) AS rollbacks,
                 (SELECT count(*) FROM visits
                  WHERE world_id = w.id AND world_id NOT IN current_server_worlds) AS visits
             FROM worlds w WHERE NOT is_current ORDER BY id",
        );
        let rows = rows.fetch_all(&self.db).await.or_internal("list the held worlds")?;
        let held = |HeldRow { id, folder, edits, gifts, timed_bans, bounds, rollbacks, visits }| {
            HeldWorld { id, location: folder, edits, gifts, timed_bans, bounds, rollbacks, visits }
        };
        Ok(rows.into_iter().map(held).filter(|held| !held.contents().is_empty()).collect())
    }

    /// Gives a held world's records to the current world. Where both have bounds for a token, or an
    /// end for a player's ban, the current world's stay.
    pub async fn adopt(&self, id: WorldId) -> Result<HeldWorld> {
        let moves = WORLD_TABLES.iter().chain(&SERVER_TABLES).map(|table| {
            format!("UPDATE OR IGNORE {table} SET world_id = (SELECT id FROM current_world) WHERE world_id = ?")
        });
        self.change_held(id, moves.chain(deletions()).collect(), "adopt a world").await
    }

    pub async fn forget(&self, id: WorldId) -> Result<HeldWorld> {
        self.change_held(id, deletions().collect(), "delete a world's records").await
    }

    async fn change_held(
        &self,
        id: WorldId,
        statements: Vec<String>,
        what: &str,
    ) -> Result<HeldWorld> {
        let held = self.held().await?.into_iter().find(|held| held.id == id).ok_or_else(|| {
            ErrorCode::NotFound.because(format!("Nothing is held for a world {id}. The Overview page lists the worlds that are held."))
        })?;
        let change = async {
            let mut transaction = self.db.begin_with("BEGIN IMMEDIATE").await?;
            for statement in statements {
                sqlx::query(AssertSqlSafe(statement)).bind(id.0).execute(&mut *transaction).await?;
            }
            transaction.commit().await
        };
        change.await.or_internal(what).map(|()| held)
    }
}

/// The statements that delete what is held for the world `?`.
fn deletions() -> impl Iterator<Item = String> {
    let of_world = WORLD_TABLES.map(|table| format!("DELETE FROM {table} WHERE world_id = ?"));
    let of_server = SERVER_TABLES.map(|table| {
        format!("DELETE FROM {table} WHERE world_id = ? AND world_id NOT IN current_server_worlds")
    });
    of_world.into_iter().chain(of_server)
}

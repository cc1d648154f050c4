//! In-game computers: pairing them, what each is granted, and the program that they run.

mod authors;
mod datapack;
mod files;
mod pairing;
mod program_link;
mod programs;
mod setup;
mod turtles;

use std::sync::Arc;

use model::{
    Computer, ComputerId, ErrorCode, Grants, ListComputers, Result, RevokeComputer, SetGrants,
    UnixTime,
};
use sqlx::FromRow;
use sqlx::types::Json;
use sqlx_sqlite::{SqlitePool, SqliteQueryResult};
use tokio::sync::Notify;

use self::authors::Author;
use self::program_link::ProgramLinks;
pub use self::program_link::{ProgramLink, ServePrograms};
use self::turtles::Turtles;
pub use self::turtles::{PendingOrder, ServeAsTurtle, TurtleLink};
use crate::core::call::Call;
use crate::core::caller::Actor;
use crate::core::clock::now;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;
use crate::core::secret;
use crate::features::tokens::Tokens;
use crate::features::world::Probes;
use crate::game::GameServer;

/// `last_seen` is written no more often than this.
const LAST_SEEN_STEP_SECONDS: i64 = 30;

pub struct Computers {
    db: SqlitePool,
    game: Arc<GameServer>,
    probes: Arc<Probes>,
    tokens: Arc<Tokens>,
    rights_changed: Arc<Notify>,
    /// The panel's address as the game reaches it.
    game_url: String,
    turtles: Turtles,
    links: ProgramLinks,
}

#[derive(FromRow)]
struct ComputerRow {
    #[sqlx(try_from = "i64")]
    id: ComputerId,
    game_id: u32,
    label: String,
    #[sqlx(json)]
    grants: Grants,
    last_seen: i64,
}

impl Computers {
    pub fn new(
        db: SqlitePool,
        game: Arc<GameServer>,
        probes: Arc<Probes>,
        tokens: Arc<Tokens>,
        rights_changed: Arc<Notify>,
        game_url: String,
    ) -> Self {
        let (turtles, links) = Default::default();
        Self { db, game, probes, tokens, rights_changed, game_url, turtles, links }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::list);
        handlers.add(Self::set_grants);
        handlers.add(Self::revoke);
        datapack::register(handlers);
        files::register(handlers);
        pairing::register(handlers);
        programs::register(handlers);
        setup::register(handlers);
        turtles::register(handlers);
    }

    pub async fn find_by_token(&self, token: &str) -> Result<Option<Actor>> {
        let row = sqlx::query_as("SELECT * FROM computers WHERE secret_hash = ?")
            .bind(secret::hash(token));
        Ok(self
            .note_seen(row.fetch_optional(&self.db).await.or_internal("look up a computer")?)
            .await)
    }

    /// Looks up a computer that is connected right now.
    pub async fn find(&self, id: ComputerId) -> Result<Option<Actor>> {
        let row = sqlx::query_as("SELECT * FROM computers WHERE id = ?").bind(id.0);
        Ok(self
            .note_seen(row.fetch_optional(&self.db).await.or_internal("look up a computer")?)
            .await)
    }

    async fn note_seen(&self, row: Option<ComputerRow>) -> Option<Actor> {
        let ComputerRow { id, label, grants, last_seen, .. } = row?;
        if now().0 - last_seen >= LAST_SEEN_STEP_SECONDS {
            let seen = sqlx::query("UPDATE computers SET last_seen = unixepoch() WHERE id = ?");
            // A full disk must not lock computers out.
            _ = seen
                .bind(id.0)
                .execute(&self.db)
                .await
                .or_internal("note that a computer was seen");
        }
        Some(Actor::Computer { id, label, grants })
    }

    async fn list(&self, _: &Call, _: ListComputers) -> Result<Vec<Computer>> {
        self.all().await
    }

    async fn all(&self) -> Result<Vec<Computer>> {
        let rows = sqlx::query_as("SELECT * FROM computers ORDER BY id").fetch_all(&self.db);
        let computer = |ComputerRow { id, game_id, label, grants, last_seen }| Computer {
            id,
            computer_id: game_id,
            label,
            grants,
            last_seen: UnixTime(last_seen),
            turtle: self.turtles.is_connected(id),
            probe: self.probes.is_connected(Some(id)),
            programs: self.links.is_connected(id),
        };
        Ok(rows.await.or_internal("list the computers")?.into_iter().map(computer).collect())
    }

    async fn set_grants(&self, _: &Call, SetGrants { id, grants }: SetGrants) -> Result<()> {
        let allowed = Author::least_trusted_with(&grants);
        let update = sqlx::query("UPDATE computers SET grants = ? WHERE id = ? AND author <= ?");
        let update = update.bind(Json(grants)).bind(id.0).bind(allowed as i64).execute(&self.db);
        let change = update.await.or_internal("store a computer's grants")?;
        if change.rows_affected() == 0 && self.all().await?.iter().any(|it| it.id == id) {
            return Err(ErrorCode::Conflict.because(
                "An agent or a dev shell has put code on this computer, and would gain that grant. \
                 Revoke the computer, check its startup files, and pair it again.",
            ));
        }
        self.close_sockets(id, change)
    }

    async fn revoke(&self, _: &Call, RevokeComputer { id }: RevokeComputer) -> Result<()> {
        let delete = sqlx::query("DELETE FROM computers WHERE id = ?").bind(id.0);
        self.close_sockets(id, delete.execute(&self.db).await.or_internal("revoke a computer")?)
    }

    /// Makes a change to a computer's row take effect on its sockets.
    fn close_sockets(&self, id: ComputerId, change: SqliteQueryResult) -> Result<()> {
        if change.rows_affected() == 0 {
            return Err(ErrorCode::NotFound.because(format!("No paired computer has the id {id}.")));
        }
        self.rights_changed.notify_waiters();
        Ok(())
    }
}

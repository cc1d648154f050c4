//! The tokens with which agents sign in, and the switch that stops them all.

mod stop;

use std::sync::OnceLock;

use model::{
    AgentRole, Bounds, CreateToken, Error, ErrorCode, ListTokens, NewToken, Result, RevokeToken,
    SetTokenLimits, TokenId, TokenInfo, TokenLimits, UnixTime,
};
use sqlx::FromRow;
use sqlx::types::Json;
use sqlx_sqlite::{SqliteConnection, SqlitePool, SqliteQueryResult};

use self::stop::UnsavedStop;
use crate::core::call::Call;
use crate::core::caller::Actor;
use crate::core::clock::now;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;
use crate::core::secret;

const MAX_TOKENS: i64 = 1000;

/// A token's last use is written no more often than this.
const USE_PRECISION_SECONDS: i64 = 60;

pub struct Tokens {
    db: SqlitePool,
    unsaved_stop: UnsavedStop,
    /// The token that the `dev` terminals use. Whoever has it also has a shell.
    pub of_shells: OnceLock<TokenId>,
}

/// A token, with its bounds in the current world.
#[derive(FromRow)]
struct TokenRow {
    #[sqlx(try_from = "i64")]
    id: TokenId,
    name: String,
    #[sqlx(try_from = "String")]
    role: AgentRole,
    created_at: i64,
    last_used_at: Option<i64>,
    #[sqlx(json)]
    leave: TokenLimits,
    #[sqlx(json(nullable))]
    bounds: Option<Bounds>,
    is_stopped: bool,
}

/// Selects a [`TokenRow`].
macro_rules! select_tokens {
    ($rest:literal) => {
        sqlx::query_as::<_, TokenRow>(concat!(
            "SELECT id, name, role, created_at, last_used_at, leave, bounds,
                 EXISTS (SELECT 1 FROM agents_stopped) AS is_stopped
             FROM tokens LEFT JOIN token_bounds ON token_id = id AND world_id IN current_world ",
            $rest
        ))
    };
}

impl Tokens {
    pub fn new(db: SqlitePool) -> Self {
        Self { db, unsaved_stop: UnsavedStop::default(), of_shells: OnceLock::new() }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::list);
        handlers.add(Self::create);
        handlers.add(Self::set_limits);
        handlers.add(Self::revoke);
        stop::register(handlers);
    }

    pub async fn find_by_secret(&self, token: &str) -> Result<Option<Actor>> {
        let row = select_tokens!("WHERE secret_hash = ?").bind(secret::hash(token));
        let Some(row) = row.fetch_optional(&self.db).await.or_internal("look up a token")? else {
            return Ok(None);
        };
        if row.last_used_at.is_none_or(|at| at + USE_PRECISION_SECONDS <= now().0) {
            let note = sqlx::query("UPDATE tokens SET last_used_at = unixepoch() WHERE id = ?");
            // An agent can read on a full disk, so a failure is only logged.
            _ = note.bind(row.id.0).execute(&self.db).await.or_internal("note a token's use");
        }
        Ok(Some(self.actor(row)))
    }

    pub async fn find(&self, id: TokenId) -> Result<Option<Actor>> {
        let row = select_tokens!("WHERE id = ?").bind(id.0);
        Ok(row
            .fetch_optional(&self.db)
            .await
            .or_internal("look up a token")?
            .map(|row| self.actor(row)))
    }

    fn actor(&self, TokenRow { id, name, role, leave, bounds, is_stopped, .. }: TokenRow) -> Actor {
        let is_stopped = is_stopped || self.unsaved_stop.is_set();
        Actor::Agent { id, name, role, limits: TokenLimits { bounds, ..leave }, is_stopped }
    }

    async fn list(&self, _: &Call, _: ListTokens) -> Result<Vec<TokenInfo>> {
        let rows = select_tokens!("ORDER BY id")
            .fetch_all(&self.db)
            .await
            .or_internal("list the tokens")?;
        let info =
            |TokenRow { id, name, role, created_at, last_used_at, leave, bounds, .. }| TokenInfo {
                id,
                name,
                role,
                created_at: UnixTime(created_at),
                last_used_at: last_used_at.map(UnixTime),
                limits: TokenLimits { bounds, ..leave },
            };
        Ok(rows.into_iter().map(info).collect())
    }

    async fn create(&self, _: &Call, request: CreateToken) -> Result<NewToken> {
        let (token, what) = (secret::new_token(secret::AGENT_PREFIX), "store a token");
        let mut transaction = self.db.begin_with("BEGIN IMMEDIATE").await.or_internal(what)?;
        let insert = sqlx::query(
            "INSERT INTO tokens (name, role, secret_hash)
             SELECT ?, ?, ? WHERE (SELECT count(*) FROM tokens) < ?",
        );
        let insert = insert
            .bind(request.name.as_str())
            .bind(request.role.as_str())
            .bind(secret::hash(&token));
        let inserted =
            insert.bind(MAX_TOKENS).execute(&mut *transaction).await.or_internal(what)?;
        if inserted.rows_affected() == 0 {
            let full = format!("There are {MAX_TOKENS} tokens already. Revoke one first.");
            return Err(ErrorCode::TooLarge.because(full));
        }
        let id = TokenId(inserted.last_insert_rowid());
        store_limits(&mut transaction, id, request.limits()).await?;
        transaction.commit().await.or_internal(what)?;
        Ok(NewToken { id, token, role: request.role })
    }

    async fn set_limits(&self, _: &Call, change: SetTokenLimits) -> Result<()> {
        let what = "change a token";
        let mut transaction = self.db.begin_with("BEGIN IMMEDIATE").await.or_internal(what)?;
        store_limits(&mut transaction, change.id, change.limits()).await?;
        if let Some(role) = change.role {
            let update = sqlx::query(
                "UPDATE tokens SET role = ?1 WHERE id = ?2 AND (role = ?1 OR role IN ('observer', 'builder') AND ?3)",
            );
            if update
                .bind(role.as_str())
                .bind(change.id.0)
                .bind(role.has_limits())
                .execute(&mut *transaction)
                .await
                .or_internal(what)?
                .rows_affected()
                == 0
            {
                return Err(Error::invalid("A token can only change between observer and builder. For a contestant or for metrics, create a new token.").in_field("role"));
            }
        }
        transaction.commit().await.or_internal(what)
    }

    async fn revoke(&self, _: &Call, RevokeToken { id }: RevokeToken) -> Result<()> {
        let delete = sqlx::query("DELETE FROM tokens WHERE id = ?").bind(id.0);
        require_found(id, delete.execute(&self.db).await.or_internal("revoke a token")?)
    }
}

async fn store_limits(db: &mut SqliteConnection, id: TokenId, limits: TokenLimits) -> Result<()> {
    let what = "store a token's limits";
    let update = sqlx::query("UPDATE tokens SET leave = ? WHERE id = ?");
    // The bounds are stored for each world, below.
    let update = update.bind(Json(TokenLimits { bounds: None, ..limits })).bind(id.0);
    require_found(id, update.execute(&mut *db).await.or_internal(what)?)?;
    let change = match limits.bounds {
        Some(bounds) => sqlx::query("REPLACE INTO token_bounds SELECT ?, id, ? FROM current_world")
            .bind(id.0)
            .bind(Json(bounds)),
        None => {
            sqlx::query("DELETE FROM token_bounds WHERE token_id = ? AND world_id IN current_world")
                .bind(id.0)
        }
    };
    change.execute(db).await.or_internal(what).map(drop)
}

fn require_found(id: TokenId, change: SqliteQueryResult) -> Result<()> {
    match change.rows_affected() {
        0 => Err(ErrorCode::NotFound.because(format!("There is no token with the id {id}."))),
        _ => Ok(()),
    }
}

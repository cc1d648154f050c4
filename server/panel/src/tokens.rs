//! The tokens with which agents sign in.

use model::{
    CreateToken, ErrorCode, IssuedToken, Leave, Permission, Result, TokenId, TokenInfo, UnixTime,
};
use sqlx::SqlitePool;

use crate::action::Permit;
use crate::auth::secret;
use crate::caller::Actor;
use crate::{Action, OrInternal};

const MAX_TOKENS: i64 = 1000;

pub(crate) async fn find_by_secret(db: &SqlitePool, token: &str) -> Result<Option<Actor>> {
    find_by(db, None, Some(secret::hash(token))).await
}

pub(crate) async fn find(db: &SqlitePool, id: TokenId) -> Result<Option<Actor>> {
    find_by(db, Some(id.0), None).await
}

async fn find_by(
    db: &SqlitePool,
    id: Option<i64>,
    secret_hash: Option<Vec<u8>>,
) -> Result<Option<Actor>> {
    let row = sqlx::query_as(
        "SELECT id, name, role, leave, (SELECT count(*) FROM agents_stopped) FROM tokens
         WHERE id = ? OR secret_hash = ?",
    );
    let row: Option<(i64, String, String, String, bool)> =
        row.bind(id).bind(secret_hash).fetch_optional(db).await.or_internal()?;
    let Some((id, name, role, leave, is_stopped)) = row else { return Ok(None) };
    let (role, leave) = (role.parse()?, serde_json::from_str(&leave).or_internal()?);
    Ok(Some(Actor::Agent { id: TokenId(id), name, role, leave, is_stopped }))
}

fn leave_of(request: &CreateToken) -> Leave {
    Leave { bounds: request.bounds.clone(), may_step: request.may_step }
}

impl Action for CreateToken {
    type Output = IssuedToken<TokenId>;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("token.create".into(), format!("{}, as {}{}", self.name, self.role, leave_of(self))))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Self::Output> {
        let token = secret::new_token(secret::AGENT_PREFIX);
        let inserted = sqlx::query(
            "INSERT INTO tokens (name, role, leave, secret_hash)
             SELECT ?, ?, ?, ? WHERE (SELECT count(*) FROM tokens) < ?",
        )
        .bind(self.name.as_str())
        .bind(self.role.as_str())
        .bind(serde_json::to_string(&leave_of(&self)).or_internal()?)
        .bind(secret::hash(&token))
        .bind(MAX_TOKENS)
        .execute(&panel.db)
        .await
        .or_internal()?;
        if inserted.rows_affected() == 0 {
            let full = format!("There are {MAX_TOKENS} tokens already. Revoke one first.");
            return Err(ErrorCode::TooLarge.because(full));
        }
        Ok(IssuedToken { id: TokenId(inserted.last_insert_rowid()), token })
    }
}

/// Lists the agents' tokens, without their secrets.
pub struct ListTokens;

impl Action for ListTokens {
    type Output = Vec<TokenInfo>;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Self::Output> {
        type Row = (i64, String, String, i64, String);
        let rows: Vec<Row> =
            sqlx::query_as("SELECT id, name, role, created_at, leave FROM tokens ORDER BY id")
                .fetch_all(&panel.db)
                .await
                .or_internal()?;
        let info = |(id, name, role, created_at, leave): Row| {
            Ok(TokenInfo {
                id: TokenId(id),
                name,
                role: role.parse()?,
                created_at: UnixTime(created_at),
                leave: serde_json::from_str(&leave).or_internal()?,
            })
        };
        rows.into_iter().map(info).collect()
    }
}

/// Ends an agent's token.
pub struct RevokeToken(pub TokenId);

impl Action for RevokeToken {
    type Output = ();

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("token.revoke".into(), format!("agent {}", self.0.0)))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<()> {
        let delete = sqlx::query("DELETE FROM tokens WHERE id = ?").bind(self.0.0);
        require_found(self.0, delete.execute(&panel.db).await.or_internal()?.rows_affected())
    }
}

/// Replaces a token's bounds, and its leave to step. What it has under way ends.
pub struct SetLeave(pub TokenId, pub Leave);

impl Action for SetLeave {
    type Output = ();

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("token.leave".into(), format!("agent {}{}", self.0.0, self.1)))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<()> {
        let update = sqlx::query("UPDATE tokens SET leave = ? WHERE id = ?")
            .bind(serde_json::to_string(&self.1).or_internal()?)
            .bind(self.0.0);
        require_found(self.0, update.execute(&panel.db).await.or_internal()?.rows_affected())
    }
}

fn require_found(TokenId(id): TokenId, rows: u64) -> Result<()> {
    match rows {
        0 => Err(ErrorCode::NotFound.because(format!("There is no token with the id {id}."))),
        _ => Ok(()),
    }
}

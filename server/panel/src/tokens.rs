//! The tokens with which agents sign in.

use model::{
    CreateToken, ErrorCode, IssuedToken, Permission, Result, TokenId, TokenInfo, UnixTime,
};
use sqlx::SqlitePool;

use crate::action::Permit;
use crate::auth::secret;
use crate::caller::Actor;
use crate::{Action, OrInternal};

const MAX_TOKENS: i64 = 1000;

pub(crate) async fn find(db: &SqlitePool, token: &str) -> Result<Option<Actor>> {
    let row: Option<(i64, String, String)> =
        sqlx::query_as("SELECT id, name, role FROM tokens WHERE secret_hash = ?")
            .bind(secret::hash(token))
            .fetch_optional(db)
            .await
            .or_internal()?;
    row.map(|(id, name, role)| Ok(Actor::Agent { id: TokenId(id), name, role: role.parse()? }))
        .transpose()
}

impl Action for CreateToken {
    type Output = IssuedToken<TokenId>;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("token.create".into(), format!("{}, as {}", self.name, self.role)))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Self::Output> {
        let token = secret::new_token(secret::AGENT_PREFIX);
        let inserted = sqlx::query(
            "INSERT INTO tokens (name, role, secret_hash)
             SELECT ?, ?, ? WHERE (SELECT count(*) FROM tokens) < ?",
        )
        .bind(self.name.as_str())
        .bind(self.role.as_str())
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
        type Row = (i64, String, String, i64);
        let rows: Vec<Row> =
            sqlx::query_as("SELECT id, name, role, created_at FROM tokens ORDER BY id")
                .fetch_all(&panel.db)
                .await
                .or_internal()?;
        let info = |(id, name, role, created_at): Row| {
            Ok(TokenInfo {
                id: TokenId(id),
                name,
                role: role.parse()?,
                created_at: UnixTime(created_at),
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
        let Self(TokenId(id)) = self;
        let deleted = sqlx::query("DELETE FROM tokens WHERE id = ?").bind(id).execute(&panel.db);
        match deleted.await.or_internal()?.rows_affected() {
            0 => Err(ErrorCode::NotFound.because(format!("There is no token with the id {id}."))),
            _ => Ok(()),
        }
    }
}

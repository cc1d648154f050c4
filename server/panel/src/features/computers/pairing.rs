//! The codes that computers trade for their tokens.

use model::{
    ComputerId, CreatePairingCode, ErrorCode, PairComputer, PairedComputer, PairingCode, Result,
    UnixTime,
};
use sqlx::types::Json;

use super::Computers;
use crate::core::call::Call;
use crate::core::caller::Actor;
use crate::core::clock::now;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;
use crate::core::secret;

const CODE_LIFETIME_SECONDS: i64 = 10 * 60;

/// Each live code makes a lucky guess likelier.
const MAX_LIVE_CODES: i64 = 100;

pub(super) fn register(handlers: &mut Handlers<'_, Computers>) {
    handlers.add(Computers::create_code);
    handlers.add(Computers::pair);
}

impl Computers {
    pub async fn is_live_code(&self, code: &str) -> Result<bool> {
        let count = sqlx::query_scalar(
            "SELECT count(*) FROM pairing_codes WHERE secret_hash = ? AND expires_at > unixepoch()",
        );
        count
            .bind(secret::hash(code))
            .fetch_one(&self.db)
            .await
            .or_internal("look up a pairing code")
    }

    async fn create_code(
        &self,
        _: &Call,
        CreatePairingCode(grants): CreatePairingCode,
    ) -> Result<PairingCode> {
        let (code, expires_at) = (secret::new_pairing_code(), now().0 + CODE_LIFETIME_SECONDS);
        let expired = sqlx::query("DELETE FROM pairing_codes WHERE expires_at <= unixepoch()");
        expired.execute(&self.db).await.or_internal("delete old pairing codes")?;
        let inserted = sqlx::query(
            "INSERT INTO pairing_codes (secret_hash, grants, expires_at)
             SELECT ?, ?, ? WHERE (SELECT count(*) FROM pairing_codes) < ?",
        )
        .bind(secret::hash(&code))
        .bind(Json(grants))
        .bind(expires_at)
        .bind(MAX_LIVE_CODES)
        .execute(&self.db);
        if inserted.await.or_internal("store a pairing code")?.rows_affected() == 0 {
            return Err(ErrorCode::Busy.because(format!(
                "{MAX_LIVE_CODES} pairing codes are waiting to be used. Each lasts 10 minutes."
            )));
        }
        Ok(PairingCode { code, expires_at: UnixTime(expires_at) })
    }

    async fn pair(
        &self,
        call: &Call,
        PairComputer { computer_id, label }: PairComputer,
    ) -> Result<PairedComputer> {
        let spent = || ErrorCode::Unauthorized.because("That pairing code has just been used.");
        let Actor::PairingCode { code } = &call.caller.actor else { return Err(spent()) };
        let label = label.map_or_else(|| format!("Computer #{computer_id}"), |it| it.to_string());
        let (token, what) = (secret::new_token(secret::COMPUTER_PREFIX), "pair a computer");

        let mut transaction = self.db.begin_with("BEGIN IMMEDIATE").await.or_internal(what)?;
        let grants =
            sqlx::query_scalar("DELETE FROM pairing_codes WHERE secret_hash = ? RETURNING grants")
                .bind(secret::hash(code))
                .fetch_optional(&mut *transaction);
        let grants: String = grants.await.or_internal(what)?.ok_or_else(spent)?;
        let inserted = sqlx::query(
            "INSERT INTO computers (game_id, label, grants, secret_hash) VALUES (?, ?, ?, ?)",
        )
        .bind(computer_id)
        .bind(label)
        .bind(grants)
        .bind(secret::hash(&token))
        .execute(&mut *transaction);
        let id = ComputerId(inserted.await.or_internal(what)?.last_insert_rowid());
        transaction.commit().await.or_internal(what)?;
        Ok(PairedComputer { id, token })
    }
}

//! In-game computers: pairing them, and what each is granted.

use model::{
    Computer, ComputerId, ErrorCode, Grants, IssuedToken, PairComputer, PairingCode, Permission,
    Result, UnixTime,
};
use sqlx::SqlitePool;
use sqlx::sqlite::SqliteQueryResult;

use crate::action::Permit;
use crate::auth::secret;
use crate::caller::Actor;
use crate::{Action, OrInternal, Panel, now};

const CODE_LIFETIME_SECONDS: i64 = 10 * 60;

/// Each live code makes a lucky guess likelier.
const MAX_LIVE_CODES: i64 = 100;

/// `last_seen` is written no more often than this.
const LAST_SEEN_STEP_SECONDS: i64 = 30;

pub(crate) async fn find_by_token(db: &SqlitePool, token: &str) -> Result<Option<Actor>> {
    let id = sqlx::query_scalar("SELECT id FROM computers WHERE secret_hash = ?")
        .bind(secret::hash(token))
        .fetch_optional(db);
    match id.await.or_internal()? {
        Some(id) => find(db, ComputerId(id)).await,
        None => Ok(None),
    }
}

/// Looks up a computer that is in touch right now, and notes that it was.
pub(crate) async fn find(db: &SqlitePool, id: ComputerId) -> Result<Option<Actor>> {
    let row =
        sqlx::query_as("SELECT label, grants, last_seen FROM computers WHERE id = ?").bind(id.0);
    let row: Option<(String, String, i64)> = row.fetch_optional(db).await.or_internal()?;
    let Some((label, grants, last_seen)) = row else { return Ok(None) };
    if now().0 - last_seen >= LAST_SEEN_STEP_SECONDS {
        let seen =
            sqlx::query("UPDATE computers SET last_seen = unixepoch() WHERE id = ?").bind(id.0);
        // A full disk must not lock computers out.
        _ = seen.execute(db).await.or_internal();
    }
    Ok(Some(Actor::Computer { id, label, grants: serde_json::from_str(&grants).or_internal()? }))
}

pub(crate) async fn is_live_code(db: &SqlitePool, code: &str) -> Result<bool> {
    sqlx::query_scalar(
        "SELECT count(*) FROM pairing_codes WHERE secret_hash = ? AND expires_at > unixepoch()",
    )
    .bind(secret::hash(code))
    .fetch_one(db)
    .await
    .or_internal()
}

fn describe(grants: &Grants) -> String {
    let mut granted: Vec<_> =
        grants.iter().map(|(name, access)| format!("{name} ({access})")).collect();
    granted.extend(grants.probe.then(|| "probe".to_owned()));
    if granted.is_empty() { "no terminals".to_owned() } else { granted.join(", ") }
}

/// Makes a code that pairs one computer, with these grants.
pub struct CreatePairingCode(pub Grants);

impl Action for CreatePairingCode {
    type Output = PairingCode;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("computer.invite".into(), describe(&self.0)))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<PairingCode> {
        let (code, expires_at) = (secret::new_pairing_code(), now().0 + CODE_LIFETIME_SECONDS);
        let expired = sqlx::query("DELETE FROM pairing_codes WHERE expires_at <= unixepoch()");
        expired.execute(&panel.db).await.or_internal()?;
        let inserted = sqlx::query(
            "INSERT INTO pairing_codes (secret_hash, grants, expires_at)
             SELECT ?, ?, ? WHERE (SELECT count(*) FROM pairing_codes) < ?",
        )
        .bind(secret::hash(&code))
        .bind(serde_json::to_string(&self.0).or_internal()?)
        .bind(expires_at)
        .bind(MAX_LIVE_CODES)
        .execute(&panel.db);
        if inserted.await.or_internal()?.rows_affected() == 0 {
            return Err(ErrorCode::Busy.because(format!(
                "{MAX_LIVE_CODES} pairing codes are waiting to be used. Each lasts 10 minutes."
            )));
        }
        Ok(PairingCode { code, expires_at: UnixTime(expires_at) })
    }
}

impl Action for PairComputer {
    type Output = IssuedToken<ComputerId>;

    fn permission(&self) -> Permission {
        Permission::Pair
    }

    fn audit(&self) -> Option<(String, String)> {
        let label = self.label.as_ref().map(|label| format!(", labelled {label}"));
        Some((
            "computer.pair".into(),
            format!("#{}{}", self.computer_id, label.unwrap_or_default()),
        ))
    }

    async fn perform(self, Permit { panel, caller, .. }: Permit<'_>) -> Result<Self::Output> {
        let spent = || ErrorCode::Unauthorized.because("That pairing code has just been used.");
        let Actor::PairingCode { code } = &caller.actor else { return Err(spent()) };
        let label =
            self.label.map_or_else(|| format!("Computer #{}", self.computer_id), |l| l.to_string());
        let token = secret::new_token(secret::COMPUTER_PREFIX);

        let mut transaction = panel.db.begin_with("BEGIN IMMEDIATE").await.or_internal()?;
        let grants =
            sqlx::query_scalar("DELETE FROM pairing_codes WHERE secret_hash = ? RETURNING grants")
                .bind(secret::hash(code))
                .fetch_optional(&mut *transaction);
        let grants: String = grants.await.or_internal()?.ok_or_else(spent)?;
        let inserted = sqlx::query(
            "INSERT INTO computers (game_id, label, grants, secret_hash) VALUES (?, ?, ?, ?)",
        )
        .bind(self.computer_id)
        .bind(label)
        .bind(grants)
        .bind(secret::hash(&token))
        .execute(&mut *transaction);
        let id = ComputerId(inserted.await.or_internal()?.last_insert_rowid());
        transaction.commit().await.or_internal()?;
        Ok(IssuedToken { id, token })
    }
}

/// Lists the paired computers.
pub struct ListComputers;

impl Action for ListComputers {
    type Output = Vec<Computer>;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Self::Output> {
        type Row = (i64, u32, String, String, i64);
        let rows: Vec<Row> = sqlx::query_as(
            "SELECT id, game_id, label, grants, last_seen FROM computers ORDER BY id",
        )
        .fetch_all(&panel.db)
        .await
        .or_internal()?;
        let computer = |(id, computer_id, label, grants, last_seen): Row| {
            Ok(Computer {
                id: ComputerId(id),
                computer_id,
                label,
                grants: serde_json::from_str(&grants).or_internal()?,
                last_seen: UnixTime(last_seen),
                turtle: panel.turtles.is_connected(ComputerId(id)),
                probe: panel.blocks.probes.is_connected(Some(ComputerId(id))),
            })
        };
        rows.into_iter().map(computer).collect()
    }
}

/// Replaces what a computer may open. Its open sockets close at once.
pub struct SetGrants(pub ComputerId, pub Grants);

impl Action for SetGrants {
    type Output = ();

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("computer.grant".into(), format!("computer {}: {}", self.0.0, describe(&self.1))))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<()> {
        let Self(id, grants) = self;
        let update = sqlx::query("UPDATE computers SET grants = ? WHERE id = ?")
            .bind(serde_json::to_string(&grants).or_internal()?)
            .bind(id.0);
        enforce(panel, id, update.execute(&panel.db).await.or_internal()?)
    }
}

/// Unpairs a computer. Its open sockets close at once.
pub struct RevokeComputer(pub ComputerId);

impl Action for RevokeComputer {
    type Output = ();

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("computer.revoke".into(), format!("computer {}", self.0.0)))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<()> {
        let delete = sqlx::query("DELETE FROM computers WHERE id = ?").bind(self.0.0);
        enforce(panel, self.0, delete.execute(&panel.db).await.or_internal()?)
    }
}

/// Makes a change to a computer's row take effect on its sockets.
fn enforce(panel: &Panel, ComputerId(id): ComputerId, change: SqliteQueryResult) -> Result<()> {
    if change.rows_affected() == 0 {
        return Err(ErrorCode::NotFound.because(format!("No paired computer has the id {id}.")));
    }
    panel.auth.rights_changed.notify_waiters();
    Ok(())
}

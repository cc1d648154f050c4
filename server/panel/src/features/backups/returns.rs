//! The stacks that are given back to players, stored until they are delivered.

use std::sync::Arc;

use model::{
    CancelReturn, ErrorCode, GearReturn, Moment, Outcome, Result, ReturnId, UnixTime, title_case,
};
use sqlx::FromRow;
use world::Gear;

use super::Backups;
use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;

/// A finished return is kept for this long, so that its stack is not given twice.
const KEPT_SECONDS: i64 = 90 * 86_400;

/// At most this many of a player's returns are listed.
const MAX_LISTED: i64 = 200;

#[derive(FromRow)]
struct ReturnRow {
    #[sqlx(try_from = "i64")]
    id: ReturnId,
    at: i64,
    what: String,
    #[sqlx(try_from = "String")]
    state: Outcome,
    detail: String,
}

impl From<ReturnRow> for GearReturn {
    fn from(ReturnRow { id, at, what, state, detail }: ReturnRow) -> Self {
        Self { id, what, state, detail, at: UnixTime(at) }
    }
}

pub(super) fn register(handlers: &mut Handlers<'_, Arc<Backups>>) {
    handlers.add(Backups::cancel_return);
}

impl Backups {
    /// Leaves out a stack of that moment that has been stored before.
    pub(super) async fn store_returns(
        &self,
        (uuid, player): (&str, &str),
        moment: Moment,
        stacks: Vec<Gear>,
    ) -> Result<Vec<GearReturn>> {
        let prune = sqlx::query(
            "DELETE FROM gear_returns WHERE state != 'stored' AND at < unixepoch() - ?",
        )
        .bind(KEPT_SECONDS);
        prune.execute(&self.db).await.or_internal("prune the returns")?;
        let mut stored = Vec::new();
        for gear in stacks {
            let what = gear.item().map(|it| {
                format!("{} × {}", it.count, it.custom_name.unwrap_or(title_case(&it.id)))
            });
            let insert = sqlx::query_as::<_, ReturnRow>(
                "INSERT OR IGNORE INTO gear_returns (uuid, player, moment, slot, what, gear, detail, world_id)
                 SELECT ?, ?, ?, ?, ?, ?, 'waits for the player', id FROM current_world RETURNING *",
            );
            let insert =
                insert.bind(uuid).bind(player).bind(moment.to_string()).bind(&gear.slot).bind(what);
            let row =
                insert.bind(gear.to_bytes().or_internal("encode a stack")?).fetch_all(&self.db);
            stored
                .extend(row.await.or_internal("store a return")?.into_iter().map(GearReturn::from));
        }
        Ok(stored)
    }

    pub(super) async fn returns_of(&self, uuid: &str) -> Result<Vec<GearReturn>> {
        let rows = sqlx::query_as::<_, ReturnRow>(
            "SELECT id, at, what, state, detail FROM gear_returns WHERE uuid = ? AND world_id IN current_world ORDER BY id DESC LIMIT ?",
        );
        Ok(rows
            .bind(uuid)
            .bind(MAX_LISTED)
            .fetch_all(&self.db)
            .await
            .or_internal("list the returns")?
            .into_iter()
            .map(Into::into)
            .collect())
    }

    /// The stacks that a file from `saved_at` does not show yet.
    pub(super) async fn returns_since(&self, uuid: &str, saved_at: UnixTime) -> Result<Vec<Gear>> {
        let stacks = sqlx::query_scalar::<_, Vec<u8>>(
            "SELECT gear FROM gear_returns
             WHERE uuid = ? AND world_id IN current_world AND (state = 'stored' OR state != 'refused' AND delivered_at >= ?)",
        );
        let stacks = stacks
            .bind(uuid)
            .bind(saved_at.0)
            .fetch_all(&self.db)
            .await
            .or_internal("read the returns")?;
        stacks
            .iter()
            .map(|bytes| Gear::from_bytes(bytes).or_internal("read a stored stack"))
            .collect()
    }

    pub(super) async fn slots_returned(&self, uuid: &str, moment: Moment) -> Result<Vec<String>> {
        let slots = sqlx::query_scalar(
            "SELECT slot FROM gear_returns WHERE uuid = ? AND world_id IN current_world AND moment = ?",
        );
        slots
            .bind(uuid)
            .bind(moment.to_string())
            .fetch_all(&self.db)
            .await
            .or_internal("read the returns")
    }

    async fn cancel_return(
        self: &Arc<Self>,
        _: &Call,
        CancelReturn { id }: CancelReturn,
    ) -> Result<()> {
        let delete =
            sqlx::query("DELETE FROM gear_returns WHERE id = ? AND state != 'done'").bind(id.0);
        match delete.execute(&self.db).await.or_internal("cancel a return")?.rows_affected() {
            0 => {
                Err(ErrorCode::NotFound
                    .because("There is no such return. It may have been delivered."))
            }
            _ => Ok(()),
        }
    }
}

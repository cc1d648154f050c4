//! The edits that are on record.

use model::{
    EditId, EditInfo, EditReport, EditState, ErrorCode, Permission, ResourceId, Result, UnixTime,
};
use world::edit::Record;

use super::order::Order;
use crate::action::Permit;
use crate::{Action, OrInternal, Panel, blocking};

/// For each token or account, so that nobody can push another's records out.
const MAX_KEPT: i64 = 1000;

/// Compressed. A vault of 2,000 full chests takes a tenth of this.
const MAX_RECORD_BYTES: usize = 16 * 1024 * 1024;

const PAGE_SIZE: i64 = 50;

async fn to_bytes(record: &Record) -> Result<Vec<u8>> {
    let record = record.clone();
    blocking(move || record.to_bytes()).await?.or_internal()
}

/// What came of an order with the same operation id, if there has been one.
pub(super) async fn earlier_result(
    Permit { panel, caller, .. }: Permit<'_>,
    order: &Order,
) -> Result<Option<EditReport>> {
    let Some(operation_id) = &order.operation_id else { return Ok(None) };
    let row = sqlx::query_as(
        "SELECT id, request_hash, state, report FROM edits WHERE owner = ? AND operation_id = ?",
    )
    .bind(caller.owner())
    .bind(operation_id.as_str())
    .fetch_optional(&panel.db);
    let row: Option<(i64, Vec<u8>, String, String)> = row.await.or_internal()?;
    let Some((id, hash, state, report)) = row else { return Ok(None) };
    if hash != order.hash {
        return Err(ErrorCode::Conflict.because(format!(
            "Nothing was changed. That operation_id was used for edit {id}, which placed other blocks. Use a new one."
        )));
    }
    let mut report: EditReport = serde_json::from_str(&report).or_internal()?;
    (report.edit_id, report.state) = (Some(EditId(id)), state.parse()?);
    report.warnings.push(match report.state {
        EditState::Unfinished => "An earlier call with this operation_id was cut short, and nothing was placed now. Undo it, or call again with a new one.",
        _ => "This is the result of an earlier call with this operation_id. Nothing was placed now.",
    }.to_owned());
    Ok(Some(report))
}

pub(super) async fn insert(
    Permit { panel, caller, .. }: Permit<'_>,
    order: &Order,
    report: &EditReport,
    record: &Record,
) -> Result<EditId> {
    let record = to_bytes(record).await?;
    if record.len() > MAX_RECORD_BYTES {
        return Err(ErrorCode::TooLarge.because("Nothing was changed: what the edit replaces is too much to keep for an undo. Make it in parts."));
    }
    let prune = sqlx::query(
        "DELETE FROM edits WHERE id IN (SELECT id FROM edits WHERE owner = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
    );
    prune.bind(caller.owner()).bind(MAX_KEPT - 1).execute(&panel.db).await.or_internal()?;
    let insert = sqlx::query(
        "INSERT INTO edits (owner, actor, operation_id, request_hash, summary, dimension, area, state, report, record)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )
    .bind(caller.owner())
    .bind(caller.to_string())
    .bind(order.operation_id.as_ref().map(|it| it.as_str()))
    .bind(&order.hash)
    .bind(&order.summary)
    .bind(order.dimension.as_str())
    .bind(serde_json::to_string(&order.area).or_internal()?)
    .bind(report.state.as_str())
    .bind(serde_json::to_string(report).or_internal()?)
    .bind(record);
    Ok(EditId(insert.execute(&panel.db).await.or_internal()?.last_insert_rowid()))
}

pub(super) async fn finish(
    panel: &Panel,
    id: EditId,
    report: &EditReport,
    record: &Record,
) -> Result<()> {
    let update = sqlx::query("UPDATE edits SET state = ?, report = ?, record = ? WHERE id = ?")
        .bind(report.state.as_str())
        .bind(serde_json::to_string(report).or_internal()?)
        .bind(to_bytes(record).await?)
        .bind(id.0);
    update.execute(&panel.db).await.or_internal().map(drop)
}

/// Also replaces the record, if one is given.
pub(super) async fn set_state(
    panel: &Panel,
    id: EditId,
    state: EditState,
    record: Option<&Record>,
) -> Result<()> {
    let record = match record {
        Some(record) => Some(to_bytes(record).await?),
        None => None,
    };
    let update =
        sqlx::query("UPDATE edits SET state = ?, record = coalesce(?, record) WHERE id = ?");
    update
        .bind(state.as_str())
        .bind(record)
        .bind(id.0)
        .execute(&panel.db)
        .await
        .or_internal()
        .map(drop)
}

pub(super) struct Stored {
    pub dimension: ResourceId,
    pub state: EditState,
}

/// An edit that the caller may undo: their own, or for an admin any.
pub(super) async fn find(
    Permit { panel, caller, .. }: Permit<'_>,
    EditId(id): EditId,
) -> Result<Stored> {
    let row =
        sqlx::query_as("SELECT dimension, state FROM edits WHERE id = ? AND (owner = ? OR ?)")
            .bind(id)
            .bind(caller.owner())
            .bind(caller.require(Permission::Administer).is_ok())
            .fetch_optional(&panel.db);
    let missing = || {
        ErrorCode::NotFound
            .because(format!("You have no edit {id} on record. Your last 1,000 are kept."))
    };
    let (dimension, state): (String, String) = row.await.or_internal()?.ok_or_else(missing)?;
    Ok(Stored { dimension: dimension.parse()?, state: state.parse()? })
}

pub(super) async fn record(panel: &Panel, id: EditId) -> Result<Record> {
    let bytes = sqlx::query_scalar("SELECT record FROM edits WHERE id = ?").bind(id.0);
    let bytes: Vec<u8> = bytes.fetch_one(&panel.db).await.or_internal()?;
    blocking(move || Record::from_bytes(&bytes)).await?.or_internal()
}

/// Lists the latest edits that the caller may undo, newest first.
pub struct ListEdits;

impl Action for ListEdits {
    type Output = Vec<EditInfo>;

    fn permission(&self) -> Permission {
        Permission::EditWorld
    }

    async fn perform(self, Permit { panel, caller, .. }: Permit<'_>) -> Result<Self::Output> {
        type Row = (i64, i64, String, String, String, String, String);
        let rows = sqlx::query_as(
            "SELECT id, at, actor, summary, area, dimension, state FROM edits WHERE owner = ? OR ?
             ORDER BY id DESC LIMIT ?",
        )
        .bind(caller.owner())
        .bind(caller.require(Permission::Administer).is_ok())
        .bind(PAGE_SIZE)
        .fetch_all(&panel.db);
        let info = |(id, at, actor, summary, area, dimension, state): Row| {
            let (area, dimension, state) =
                (serde_json::from_str(&area).or_internal()?, dimension.parse()?, state.parse()?);
            Ok(EditInfo {
                id: EditId(id),
                at: UnixTime(at),
                actor,
                summary,
                area,
                dimension,
                state,
            })
        };
        rows.await.or_internal()?.into_iter().map(info).collect()
    }
}

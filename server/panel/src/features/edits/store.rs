//! The edits that are on record.

use model::{
    BlockBox, DimensionId, EditId, EditInfo, EditReport, EditState, ErrorCode, ListEdits,
    Permission, Result, UnixTime,
};
use sqlx::FromRow;
use sqlx::types::Json;
use world::edit::Record;

use super::new_blocks::NewBlocks;
use super::{EditRequest, Edits};
use crate::core::caller::Caller;
use crate::core::error::{OrInternal, blocking};

/// For each token or account in each world, so that nobody can push another's records out.
const MAX_KEPT: i64 = 1000;

/// The limit is on the compressed record. A vault of 2,000 full chests takes a tenth of it.
const MAX_RECORD_BYTES: usize = 16 * 1024 * 1024;

#[derive(FromRow)]
struct EditRow {
    #[sqlx(try_from = "i64")]
    id: EditId,
    at: i64,
    actor: String,
    summary: String,
    label: Option<String>,
    #[sqlx(json)]
    area: BlockBox,
    #[sqlx(try_from = "String")]
    dimension: DimensionId,
    #[sqlx(try_from = "String")]
    state: EditState,
    #[sqlx(json)]
    report: EditReport,
    is_in_this_world: bool,
}

impl From<EditRow> for EditInfo {
    fn from(
        EditRow { id, at, actor, summary, label, area, dimension, state, report, .. }: EditRow,
    ) -> Self {
        let (blocks, failed) = (report.blocks, report.failed.count);
        Self { id, at: UnixTime(at), actor, summary, label, area, dimension, state, blocks, failed }
    }
}

#[derive(FromRow)]
struct OperationRow {
    #[sqlx(try_from = "i64")]
    id: EditId,
    request_hash: Vec<u8>,
    #[sqlx(try_from = "String")]
    state: EditState,
    #[sqlx(json)]
    report: EditReport,
    is_in_this_world: bool,
}

impl Edits {
    /// The latest edits that the caller may undo, newest first.
    pub async fn latest(&self, caller: &Caller, which: ListEdits) -> Result<Vec<EditInfo>> {
        let rows = sqlx::query_as::<_, EditRow>(
            "SELECT id, at, actor, summary, label, area, dimension, state, report, TRUE AS is_in_this_world FROM edits
             WHERE world_id = (SELECT id FROM current_world) AND (owner = ? OR ?) AND id < ?
                 AND instr(lower(id || ' ' || summary || ' ' || actor || ' ' || coalesce(label, '')), lower(?))
             ORDER BY id DESC LIMIT ?",
        );
        let rows = rows
            .bind(caller.owner())
            .bind(caller.may(Permission::Administer))
            .bind(which.before.map_or(i64::MAX, |id| id.0))
            .bind(which.q.trim())
            .bind(ListEdits::PAGE_SIZE as i64);
        Ok(rows
            .fetch_all(&self.db)
            .await
            .or_internal("list the edits")?
            .into_iter()
            .map(Into::into)
            .collect())
    }

    /// Whether an edit has been made, and has not been undone in any part.
    pub async fn is_standing(&self, id: EditId) -> Result<bool> {
        let count =
            sqlx::query_scalar("SELECT count(*) FROM edits WHERE id = ? AND state = 'done'");
        count.bind(id.0).fetch_one(&self.db).await.or_internal("look up an edit")
    }

    /// An edit that the caller may undo: their own, or for an admin any.
    pub(super) async fn find(&self, caller: &Caller, id: EditId) -> Result<EditInfo> {
        let row = sqlx::query_as::<_, EditRow>(
            "SELECT id, at, actor, summary, label, area, dimension, state, report, world_id IN current_world AS is_in_this_world
             FROM edits WHERE id = ? AND (owner = ? OR ?)",
        );
        let row = row.bind(id.0).bind(caller.owner()).bind(caller.may(Permission::Administer));
        match row.fetch_optional(&self.db).await.or_internal("look up an edit")? {
            Some(row) if row.is_in_this_world => Ok(row.into()),
            Some(_) => Err(ErrorCode::Conflict.because(format!(
                "Nothing was changed. Edit {id} was made in another world, and is held for that \
                 one. If this is the same world and has only moved, an admin can adopt its records \
                 on the Overview page."
            ))),
            None => Err(ErrorCode::NotFound
                .because(format!("You have no edit {id} on record. Your last 1,000 are kept."))),
        }
    }

    /// What came of a request with the same operation id, if there has been one.
    pub(super) async fn earlier_result(
        &self,
        caller: &Caller,
        request: &EditRequest,
    ) -> Result<Option<EditReport>> {
        let Some(operation_id) = &request.operation_id else { return Ok(None) };
        let row = sqlx::query_as(
            "SELECT id, request_hash, state, report, world_id IN current_world AS is_in_this_world
             FROM edits WHERE owner = ? AND operation_id = ?",
        );
        let row = row.bind(caller.owner()).bind(operation_id.as_str()).fetch_optional(&self.db);
        let Some(OperationRow { id, request_hash, state, mut report, is_in_this_world }) =
            row.await.or_internal("look up an operation id")?
        else {
            return Ok(None);
        };
        if request_hash != request.hash || !is_in_this_world {
            return Err(ErrorCode::Conflict.because(format!(
                "Nothing was changed. That operation_id was used for edit {id}, which placed other \
                 blocks. Use a new one."
            )));
        }
        (report.edit_id, report.state) = (Some(id), state);
        let warning = match state {
            EditState::Unfinished => {
                "An earlier call with this operation_id was cut short, and nothing was placed now. \
                 Undo it, or call again with a new one."
            }
            _ => {
                "This is the result of an earlier call with this operation_id. Nothing was placed now."
            }
        };
        report.warnings.push(warning.to_owned());
        Ok(Some(report))
    }

    pub(super) async fn insert(
        &self,
        caller: &Caller,
        request: &EditRequest,
        report: &EditReport,
        record: &Record,
    ) -> Result<EditId> {
        let record = to_bytes(record).await?;
        if record.len() > MAX_RECORD_BYTES {
            return Err(ErrorCode::TooLarge.because(
                "Nothing was changed: what the edit replaces is too much to keep for an undo. Make \
                 it in parts.",
            ));
        }
        self.prune(caller).await?;
        let insert = sqlx::query(
            "INSERT INTO edits
                 (owner, actor, operation_id, request_hash, summary, label, dimension, area, state, report, record, world_id)
             SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, id FROM current_world",
        )
        .bind(caller.owner())
        .bind(caller.to_string())
        .bind(request.operation_id.as_ref().map(|it| it.as_str()))
        .bind(&request.hash)
        .bind(&request.summary).bind(request.label.as_ref().map(|it| it.as_str()))
        .bind(request.dimension.as_str())
        .bind(Json(request.area))
        .bind(report.state.as_str())
        .bind(Json(report))
        .bind(record);
        let store = async {
            let mut transaction = self.db.begin_with("BEGIN IMMEDIATE").await?;
            let id = insert.execute(&mut *transaction).await?.last_insert_rowid();
            if let NewBlocks::Restored(restore, _) = request.new_blocks {
                sqlx::query("REPLACE INTO restore_edits VALUES (?, ?)")
                    .bind(id)
                    .bind(restore.0)
                    .execute(&mut *transaction)
                    .await?;
            }
            transaction.commit().await.map(|()| EditId(id))
        };
        store.await.or_internal("store an edit's undo record")
    }

    /// Puts the undo of `edit` on record, before its first command. Gives `None` if its record is
    /// too large to keep.
    pub(super) async fn insert_undo(
        &self,
        caller: &Caller,
        edit: &EditInfo,
        record: &Record,
    ) -> Result<Option<EditId>> {
        let record = to_bytes(record).await?;
        if record.len() > MAX_RECORD_BYTES {
            return Ok(None);
        }
        let insert = sqlx::query(
            "INSERT INTO edits
                 (owner, actor, request_hash, summary, dimension, area, state, report, record, world_id, undoes)
             SELECT ?, ?, x'', ?, dimension, area, 'unfinished', ?, ?, world_id, id FROM edits WHERE id = ?",
        )
        .bind(caller.owner())
        .bind(caller.to_string())
        .bind(format!("Undo of edit {}", edit.id))
        .bind(Json(EditReport::new(EditState::Unfinished, 0, 0)))
        .bind(record)
        .bind(edit.id.0);
        let inserted = insert.execute(&self.db).await.or_internal("store the record of an undo")?;
        Ok(Some(EditId(inserted.last_insert_rowid())))
    }

    /// Makes room for one more edit of the caller's. Undos are counted apart, so that undoing never
    /// pushes out an edit.
    pub(super) async fn prune(&self, caller: &Caller) -> Result<()> {
        let prune = sqlx::query(
            "DELETE FROM edits WHERE id IN (
                 SELECT id FROM (
                     SELECT id, row_number() OVER (PARTITION BY undoes IS NULL ORDER BY id DESC) AS place
                     FROM edits WHERE owner = ? AND world_id IN current_world
                 ) WHERE place >= ?
             )",
        );
        let prune = prune.bind(caller.owner()).bind(MAX_KEPT);
        prune.execute(&self.db).await.or_internal("prune the edits").map(drop)
    }

    pub(super) async fn store_report(
        &self,
        id: EditId,
        report: &EditReport,
        record: &Record,
    ) -> Result<()> {
        let update = sqlx::query("UPDATE edits SET state = ?, report = ?, record = ? WHERE id = ?")
            .bind(report.state.as_str())
            .bind(Json(report))
            .bind(to_bytes(record).await?)
            .bind(id.0);
        update.execute(&self.db).await.or_internal("store an edit's report").map(drop)
    }

    /// Notes that the undo which is on record as `id` has ended.
    pub(super) async fn finish_undo(&self, id: EditId, blocks: usize, failed: usize) -> Result<()> {
        let mut report = EditReport::new(EditState::Done, blocks, 0);
        report.failed.count = failed;
        let update = sqlx::query("UPDATE edits SET state = 'done', report = ? WHERE id = ?");
        update
            .bind(Json(report))
            .bind(id.0)
            .execute(&self.db)
            .await
            .or_internal("store the end of an undo")
            .map(drop)
    }

    /// This also replaces the record, if one is given.
    pub(super) async fn set_state(
        &self,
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
        let update = update.bind(state.as_str()).bind(record).bind(id.0);
        update.execute(&self.db).await.or_internal("store the state of an edit").map(drop)
    }

    pub async fn record(&self, id: EditId) -> Result<Record> {
        let bytes = sqlx::query_scalar("SELECT record FROM edits WHERE id = ?").bind(id.0);
        let bytes: Vec<u8> = bytes.fetch_one(&self.db).await.or_internal("read an undo record")?;
        blocking(move || Record::from_bytes(&bytes)).await?.or_internal("decode an undo record")
    }
}

async fn to_bytes(record: &Record) -> Result<Vec<u8>> {
    let record = record.clone();
    blocking(move || record.to_bytes()).await?.or_internal("encode an undo record")
}

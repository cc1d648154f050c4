//! Who did what, through which door, and how it ended.

use model::{AuditEntry, ListAudit, Outcome, Permission, Result, UnixTime, shortened};
use sqlx::SqlitePool;

use crate::action::Permit;
use crate::{Action, Caller, OrInternal};

/// Older rows are deleted.
const MAX_ROWS: i64 = 1_000_000;
const ROWS_BETWEEN_PRUNINGS: i64 = 1000;

/// Holds any command whole.
const MAX_DETAIL_CHARS: usize = 1500;
const MAX_RESULT_CHARS: usize = 300;

/// The record of an action that is under way.
pub(crate) struct Entry(i64);

pub(crate) async fn begin(
    db: &SqlitePool,
    caller: &Caller,
    action: &str,
    detail: &str,
) -> Result<Entry> {
    let inserted =
        sqlx::query("INSERT INTO audit (actor, door, action, detail) VALUES (?, ?, ?, ?)")
            .bind(caller.to_string())
            .bind(caller.door.as_str())
            .bind(action)
            .bind(shortened(detail, MAX_DETAIL_CHARS))
            .execute(db);
    let id = inserted.await.or_internal()?.last_insert_rowid();
    if id > MAX_ROWS && id % ROWS_BETWEEN_PRUNINGS == 0 {
        let prune = sqlx::query("DELETE FROM audit WHERE id <= ?").bind(id - MAX_ROWS);
        prune.execute(db).await.or_internal()?;
    }
    Ok(Entry(id))
}

impl Entry {
    /// A failure here is only logged: the action has run, and its caller must hear its result.
    pub async fn finish(self, db: &SqlitePool, outcome: Outcome, result: &str) {
        let update = sqlx::query("UPDATE audit SET outcome = ?, result = ? WHERE id = ?")
            .bind(outcome.as_str())
            .bind(shortened(result, MAX_RESULT_CHARS))
            .bind(self.0);
        _ = update.execute(db).await.or_internal();
    }
}

impl Action for ListAudit {
    type Output = Vec<AuditEntry>;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Self::Output> {
        let rows: Vec<Row> = sqlx::query_as(
            "SELECT id, at, actor, door, action, detail, outcome, result FROM audit
             WHERE id < ? AND at >= ? AND at < ?
                 AND instr(lower(actor), lower(?)) AND instr(lower(action), lower(?))
             ORDER BY id DESC LIMIT ?",
        )
        .bind(self.before.unwrap_or(i64::MAX))
        .bind(self.since.map_or(i64::MIN, |since| since.0))
        .bind(self.until.map_or(i64::MAX, |until| until.0))
        .bind(self.actor.trim())
        .bind(self.action.trim())
        .bind(Self::PAGE_SIZE as i64)
        .fetch_all(&panel.db)
        .await
        .or_internal()?;
        rows.into_iter().map(read).collect()
    }
}

/// The latest calls of agents. Only the log's end is searched, since a page asks every two seconds.
pub(crate) async fn agents_calls(db: &SqlitePool) -> Result<Vec<AuditEntry>> {
    let rows = sqlx::query_as(
        "SELECT id, at, actor, door, action, detail, outcome, result FROM audit
         WHERE id > (SELECT max(id) - 10000 FROM audit) AND (door = 'mcp' OR actor LIKE 'agent %')
         ORDER BY id DESC LIMIT 30",
    );
    rows.fetch_all(db).await.or_internal()?.into_iter().map(read).collect()
}

type Row = (i64, i64, String, String, String, String, String, String);

fn read((id, at, actor, door, action, detail, outcome, result): Row) -> Result<AuditEntry> {
    let (door, outcome) = (door.parse()?, outcome.parse()?);
    Ok(AuditEntry { id, at: UnixTime(at), actor, door, action, detail, outcome, result })
}

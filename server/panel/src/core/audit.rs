//! Who did what, over which transport, and how it ended.

use std::collections::HashMap;

use model::action::{Action, Audit};
use model::{
    AuditEntry, Ban, Error, ListAudit, ListTypedCommands, Outcome, Permission, Result, RunCommand,
    Transport, UnixTime, actions_worded, shortened,
};
use parking_lot::Mutex;
use sqlx::{FromRow, QueryBuilder};
use sqlx_sqlite::{Sqlite, SqlitePool};

use super::call::Call;
use super::caller::Caller;
use super::error::OrInternal;
use super::registry::Handlers;
use super::throttle::Throttle;

/// How many entries are kept for each caller. Only a caller's own newer entries of the same kind
/// push older ones out, so nobody can erase what someone else has done.
const MAX_CHANGES: i64 = 1_000_000;
const MAX_READS_AND_DENIALS: i64 = 50_000;

const ENTRIES_BETWEEN_PRUNINGS: u32 = 1000;

/// This holds any command whole.
const MAX_DETAIL_CHARS: usize = 1500;
const MAX_RESULT_CHARS: usize = 300;

const MAX_WORDS: usize = 10;

/// How far back the arrow keys reach in the console.
const MAX_RECALLED: i64 = 100;

pub struct AuditLog {
    db: SqlitePool,
    writers: Mutex<HashMap<String, Writer>>,
}

/// What one caller has written since the panel started.
#[derive(Default)]
struct Writer {
    entries: u32,
    throttle: Throttle<200>,
}

/// The entry of an action that is under way.
pub(super) struct OpenEntry(i64);

#[derive(FromRow)]
struct AuditRow {
    id: i64,
    at: i64,
    actor: String,
    #[sqlx(try_from = "String")]
    door: Transport,
    action: String,
    detail: String,
    #[sqlx(try_from = "String")]
    outcome: Outcome,
    result: String,
}

impl From<AuditRow> for AuditEntry {
    fn from(AuditRow { id, at, actor, door, action, detail, outcome, result }: AuditRow) -> Self {
        Self { id, at: UnixTime(at), actor, transport: door, action, detail, outcome, result }
    }
}

impl AuditLog {
    pub fn new(db: SqlitePool) -> Self {
        Self { db, writers: Mutex::default() }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::list);
        handlers.add(Self::typed_commands);
    }

    pub(super) async fn begin(
        &self,
        caller: &Caller,
        action: &str,
        audit: &Audit,
        is_permitted: bool,
    ) -> Result<OpenEntry> {
        let (detail, is_change) = match audit {
            Audit::None => ("", false),
            Audit::Read(detail) => (&**detail, false),
            Audit::Change(detail) | Audit::Urgent(detail) => (&**detail, is_permitted),
        };
        let actor = caller.to_string();
        // Players hold computers' tokens, and must not be able to fill the disk with them.
        let is_throttled = !is_permitted || !caller.may(Permission::ReadWorld);
        if self.count(&actor, is_throttled)? {
            self.prune(&actor).await?;
        }
        let inserted = sqlx::query(
            "INSERT INTO audit (actor, door, action, detail, is_change) VALUES (?, ?, ?, ?, ?)",
        )
        .bind(actor)
        .bind(caller.transport.as_str())
        .bind(action)
        .bind(shortened(detail, MAX_DETAIL_CHARS))
        .bind(is_change)
        .execute(&self.db);
        Ok(OpenEntry(inserted.await.or_internal("write the audit log")?.last_insert_rowid()))
    }

    /// Counts one more entry of `actor`, and says whether their old ones are due to be pruned.
    fn count(&self, actor: &str, is_throttled: bool) -> Result<bool> {
        let mut writers = self.writers.lock();
        let writer = writers.entry(actor.to_owned()).or_default();
        if is_throttled {
            writer.throttle.take()?;
        }
        writer.entries = writer.entries % ENTRIES_BETWEEN_PRUNINGS + 1;
        Ok(writer.entries == 1)
    }

    async fn prune(&self, actor: &str) -> Result<()> {
        for (is_change, kept) in [(true, MAX_CHANGES), (false, MAX_READS_AND_DENIALS)] {
            let prune = sqlx::query(
                "DELETE FROM audit WHERE actor = ?1 AND is_change = ?2 AND id <= (
                     SELECT id FROM audit WHERE actor = ?1 AND is_change = ?2
                     ORDER BY id DESC LIMIT 1 OFFSET ?3
                 )",
            );
            prune
                .bind(actor)
                .bind(is_change)
                .bind(kept)
                .execute(&self.db)
                .await
                .or_internal("prune the audit log")?;
        }
        Ok(())
    }

    /// A failure here is only logged: the action has run, and its caller must hear its result.
    pub(super) async fn finish(&self, OpenEntry(id): OpenEntry, outcome: Outcome, result: &str) {
        // A handler can deny an action too, which then has changed nothing.
        let update = sqlx::query(
            "UPDATE audit SET outcome = ?1, result = ?2, is_change = is_change AND ?1 != 'denied'
             WHERE id = ?3",
        )
        .bind(outcome.as_str())
        .bind(shortened(result, MAX_RESULT_CHARS))
        .bind(id);
        _ = update.execute(&self.db).await.or_internal("write an outcome to the audit log");
    }

    /// The latest calls of agents. Only the end of the log is searched, since pages ask often.
    pub async fn agents_calls(&self) -> Result<Vec<AuditEntry>> {
        let rows = sqlx::query_as::<_, AuditRow>(
            "SELECT * FROM audit
             WHERE id > (SELECT max(id) - 10000 FROM audit) AND (door = 'mcp' OR actor LIKE 'agent %')
             ORDER BY id DESC LIMIT 30",
        );
        let rows = rows.fetch_all(&self.db).await.or_internal("read the agents' calls")?;
        Ok(rows.into_iter().map(Into::into).collect())
    }

    /// Who has made a ban through the panel. The game's list only says `Rcon`.
    pub async fn author_of_ban(&self, player: &str, ban: &Ban) -> Result<Option<String>> {
        let Some(made) = ban.created_at.filter(|_| ban.source == "Rcon") else { return Ok(None) };
        // A hung game runs a command up to ten minutes late.
        let author = sqlx::query_scalar(
            "SELECT actor FROM audit INDEXED BY audit_bans
             WHERE substr(result, 1, 7) = 'Banned ' AND at BETWEEN ?1 - 600 AND ?1 + 1 AND instr(result, ?2) = 1
             ORDER BY at DESC",
        );
        let author = author.bind(made.0).bind(format!("Banned {player}:"));
        author.fetch_optional(&self.db).await.or_internal("look up the author of a ban")
    }

    async fn list(&self, _: &Call, page: ListAudit) -> Result<Vec<AuditEntry>> {
        let mut query = QueryBuilder::<Sqlite>::new("SELECT * FROM audit WHERE id < ");
        query.push_bind(page.before.unwrap_or(i64::MAX));
        query.push(" AND at >= ").push_bind(page.since.map_or(i64::MIN, |since| since.0));
        query.push(" AND at < ").push_bind(page.until.map_or(i64::MAX, |until| until.0));
        for (column, text) in [("actor", &page.actor), ("action", &page.action)] {
            query
                .push(format!(" AND instr(lower({column}), lower("))
                .push_bind(text.trim())
                .push("))");
        }
        let words: Vec<_> = page.q.split_whitespace().collect();
        if words.len() > MAX_WORDS {
            return Err(
                Error::invalid(format!("Search for at most {MAX_WORDS} words.")).in_field("q")
            );
        }
        for word in words {
            query.push(
                " AND (instr(lower(concat_ws(' ', actor, action, detail, outcome, result)), lower(",
            );
            query.push_bind(word).push("))");
            for action in actions_worded(&word.to_lowercase()) {
                query.push(" OR action = ").push_bind(action);
            }
            query.push(")");
        }
        query.push(" ORDER BY id DESC LIMIT ").push_bind(ListAudit::PAGE_SIZE as i64);
        let rows = query.build_query_as::<AuditRow>().fetch_all(&self.db).await;
        Ok(rows.or_internal("read the audit log")?.into_iter().map(Into::into).collect())
    }

    /// The log is the one record of these that outlasts a restart.
    async fn typed_commands(&self, call: &Call, _: ListTypedCommands) -> Result<Vec<String>> {
        let newest = sqlx::query_scalar(
            "SELECT detail FROM audit WHERE actor = ? AND is_change = TRUE AND action = ?
             ORDER BY id DESC LIMIT ?",
        );
        let newest = newest.bind(call.caller.to_string()).bind(RunCommand::NAME).bind(MAX_RECALLED);
        let mut commands =
            newest.fetch_all(&self.db).await.or_internal("read the typed commands")?;
        commands.reverse();
        Ok(commands)
    }
}

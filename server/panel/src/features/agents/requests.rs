//! Commands that agents ask for, and that admins approve or deny.

use minecraft::Command;
use model::{
    ApproveRequest, CommandRequest, CountRequests, DenyRequest, Error, ErrorCode, Permission,
    Reply, RequestCommand, RequestId, RequestState, Result, shortened,
};
use sqlx::FromRow;

use super::Agents;
use crate::core::call::Call;
use crate::core::clock::now;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;

/// What was safe to run an hour ago may not be now.
const LIFETIME_SECONDS: i64 = 3600;

/// A decided request stays in its place for this long, so that the next does not move under a finger.
const SHOWN_SECONDS: i64 = 300;

const MAX_PENDING_PER_AGENT: usize = 10;
const MAX_KEPT: i64 = 10_000;
const MAX_REASON_CHARS: usize = 300;
const MAX_REPLY_CHARS: usize = 8000;

#[derive(FromRow)]
struct RequestRow {
    #[sqlx(try_from = "i64")]
    id: RequestId,
    #[sqlx(try_from = "String")]
    state: RequestState,
    command: String,
    reason: String,
    actor: String,
    reply: Option<String>,
}

impl From<RequestRow> for CommandRequest {
    fn from(RequestRow { id, state, command, reason, actor, reply }: RequestRow) -> Self {
        Self { request_id: id, state, command, reason, actor, reply }
    }
}

pub(super) fn register(handlers: &mut Handlers<'_, Agents>) {
    handlers.add(Agents::request_command);
    handlers.add(Agents::approve);
    handlers.add(Agents::deny);
    handlers.add(Agents::count_requests);
}

impl Agents {
    pub(super) async fn pending_requests(&self) -> Result<Vec<CommandRequest>> {
        // On a full disk the page must still show, and an approval would fail by itself.
        _ = self.expire_requests().await;
        let rows = sqlx::query_as::<_, RequestRow>(
            "SELECT * FROM command_requests WHERE state = 'pending' ORDER BY id LIMIT 100",
        );
        let rows = rows.fetch_all(&self.db).await.or_internal("list the agents' requests")?;
        Ok(rows.into_iter().map(Into::into).collect())
    }

    pub(super) async fn decided_requests(&self) -> Result<Vec<CommandRequest>> {
        let rows = sqlx::query_as::<_, RequestRow>(
            "SELECT * FROM command_requests WHERE state != 'pending' AND decided_at > ? ORDER BY id LIMIT 100",
        );
        let rows = rows.bind(now().0 - SHOWN_SECONDS).fetch_all(&self.db).await;
        Ok(rows.or_internal("list the decided requests")?.into_iter().map(Into::into).collect())
    }

    /// Every page asks, so this leaves out what has expired without writing that down.
    async fn count_requests(&self, _: &Call, _: CountRequests) -> Result<usize> {
        let count = sqlx::query_scalar::<_, u32>(
            "SELECT count(*) FROM command_requests
             WHERE state = 'pending' AND at >= ? AND owner IN (SELECT 'token ' || id FROM tokens)",
        );
        let count = count.bind(now().0 - LIFETIME_SECONDS).fetch_one(&self.db).await;
        Ok(count.or_internal("count the agents' requests")? as usize)
    }

    async fn request_command(
        &self,
        call: &Call,
        request: RequestCommand,
    ) -> Result<CommandRequest> {
        self.expire_requests().await?;
        let id = match (request.command.filter(|it| !it.is_empty()), request.request_id) {
            (Some(command), None) => {
                self.add_request(call, Command::typed(&command)?, &request.reason).await?
            }
            (None, Some(id)) => id,
            _ => {
                return Err(Error::invalid(
                    "Give either a command, or the request_id of an earlier one.",
                ));
            }
        };
        let row = sqlx::query_as::<_, RequestRow>(
            "SELECT * FROM command_requests WHERE id = ? AND owner = ?",
        );
        let row = row.bind(id.0).bind(call.caller.owner()).fetch_optional(&self.db);
        let missing = || ErrorCode::NotFound.because(format!("You have made no request {id}."));
        row.await.or_internal("look up a request")?.map(Into::into).ok_or_else(missing)
    }

    /// Stores a request, unless the same one is waiting already. An admin's own is run at once.
    async fn add_request(&self, call: &Call, command: Command, reason: &str) -> Result<RequestId> {
        if command.as_str().contains(is_invisible) {
            return Err(Error::invalid(
                "The command holds characters that an admin could not see. Take them out.",
            ));
        }
        let waiting = sqlx::query_as::<_, RequestRow>(
            "SELECT * FROM command_requests WHERE owner = ? AND state = 'pending'",
        );
        let waiting = waiting
            .bind(call.caller.owner())
            .fetch_all(&self.db)
            .await
            .or_internal("list an agent's requests")?;
        if let Some(same) = waiting.iter().find(|it| it.command == command.as_str()) {
            return Ok(same.id);
        }
        if waiting.len() >= MAX_PENDING_PER_AGENT {
            return Err(
                ErrorCode::Busy.because("Ten of your requests are waiting for an admin already.")
            );
        }
        let insert = sqlx::query(
            "INSERT INTO command_requests (owner, actor, command, reason) VALUES (?, ?, ?, ?)",
        )
        .bind(call.caller.owner())
        .bind(call.caller.to_string())
        .bind(command.as_str())
        .bind(shortened(reason, MAX_REASON_CHARS).replace(is_invisible, " "));
        let id = RequestId(
            insert.execute(&self.db).await.or_internal("store a request")?.last_insert_rowid(),
        );
        let prune = sqlx::query("DELETE FROM command_requests WHERE id <= ?").bind(id.0 - MAX_KEPT);
        prune.execute(&self.db).await.or_internal("prune the requests")?;
        if call.caller.may(Permission::Administer) {
            self.approve(call, ApproveRequest { id }).await?;
        }
        Ok(id)
    }

    async fn approve(&self, call: &Call, ApproveRequest { id }: ApproveRequest) -> Result<Reply> {
        let command = self.decide(id, RequestState::Unknown).await?;
        let answer = self.console.send_typed(call, &command).await;
        let (state, reply) = match &answer {
            Ok(Reply { reply, .. }) => {
                (RequestState::Answered, Some(shortened(reply, MAX_REPLY_CHARS)))
            }
            Err(error) if error.code == ErrorCode::OutcomeUnknown => return answer,
            Err(_not_sent) => (RequestState::Pending, None),
        };
        let update = sqlx::query("UPDATE command_requests SET state = ?, reply = ? WHERE id = ?");
        // The admin must hear what came of it, even if this fails.
        _ = update
            .bind(state.as_str())
            .bind(reply)
            .bind(id.0)
            .execute(&self.db)
            .await
            .or_internal("store the reply to a request");
        answer
    }

    async fn deny(&self, _: &Call, DenyRequest { id }: DenyRequest) -> Result<()> {
        self.decide(id, RequestState::Denied).await.map(drop)
    }

    /// Takes a pending request to another state, and gives its command. Of two admins, one succeeds.
    async fn decide(&self, id: RequestId, state: RequestState) -> Result<String> {
        self.expire_requests().await?;
        let update = sqlx::query_scalar(
            "UPDATE command_requests SET state = ?, decided_at = unixepoch()
             WHERE id = ? AND state = 'pending' RETURNING command",
        );
        // All rows are fetched, since the change is only committed after the last.
        let commands = update.bind(state.as_str()).bind(id.0).fetch_all(&self.db).await;
        commands.or_internal("decide a request")?.pop().ok_or_else(|| {
            ErrorCode::Conflict.because(format!(
                "Request {id} is not waiting: it has been decided, or has expired."
            ))
        })
    }

    /// Ends the requests that are too old, or whose token is revoked.
    async fn expire_requests(&self) -> Result<()> {
        let expire = sqlx::query(
            "UPDATE command_requests SET state = 'expired' WHERE state = 'pending'
             AND (at < ? OR owner LIKE 'token %' AND owner NOT IN (SELECT 'token ' || id FROM tokens))",
        );
        expire
            .bind(now().0 - LIFETIME_SECONDS)
            .execute(&self.db)
            .await
            .or_internal("expire old requests")
            .map(drop)
    }
}

/// Whether an admin would not see this character, or would see the command in another order for it.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
}

//! Commands that agents ask for, and admins approve or deny.

use std::borrow::Cow;

use minecraft::Command;
use model::{
    AskCommand, CommandRequest, Error, ErrorCode, Outcome, Permission, Reply, RequestId, Result,
    RunCommand, shortened,
};

use crate::action::Permit;
use crate::{Action, OrInternal, Panel, now};

/// What was safe to run an hour ago may not be now.
const LIFETIME_SECONDS: i64 = 3600;

const MAX_PENDING_PER_AGENT: usize = 10;
const MAX_KEPT: i64 = 10_000;
const MAX_REASON_CHARS: usize = 300;
const MAX_REPLY_CHARS: usize = 8000;

type Row = (i64, String, String, String, String, Option<String>);

fn read((id, state, command, reason, actor, reply): Row) -> Result<CommandRequest> {
    Ok(CommandRequest {
        request_id: RequestId(id),
        state: state.parse()?,
        command,
        reason,
        actor,
        reply,
    })
}

/// Ends the requests that are too old, or whose token is revoked.
async fn expire(panel: &Panel) -> Result<()> {
    let expire = sqlx::query(
        "UPDATE command_requests SET state = 'expired' WHERE state = 'pending'
         AND (at < ? OR owner LIKE 'token %' AND owner NOT IN (SELECT 'token ' || id FROM tokens))",
    );
    expire.bind(now().0 - LIFETIME_SECONDS).execute(&panel.db).await.or_internal().map(drop)
}

pub(super) async fn pending(panel: &Panel) -> Result<Vec<CommandRequest>> {
    // On a full disk the page must still show, and an approval would fail by itself.
    _ = expire(panel).await;
    let rows = sqlx::query_as(
        "SELECT id, state, command, reason, actor, reply FROM command_requests
         WHERE state = 'pending' ORDER BY id LIMIT 100",
    );
    rows.fetch_all(&panel.db).await.or_internal()?.into_iter().map(read).collect()
}

async fn own(
    Permit { panel, caller, .. }: Permit<'_>,
    RequestId(id): RequestId,
) -> Result<CommandRequest> {
    let row = sqlx::query_as(
        "SELECT id, state, command, reason, actor, reply FROM command_requests WHERE id = ? AND owner = ?",
    );
    let row = row.bind(id).bind(caller.owner()).fetch_optional(&panel.db).await.or_internal()?;
    read(row.ok_or_else(|| ErrorCode::NotFound.because(format!("You have made no request {id}.")))?)
}

/// Whether an admin would not see this character, or would see the command in another order for it.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
}

impl Action for AskCommand {
    type Output = CommandRequest;

    fn permission(&self) -> Permission {
        Permission::RequestCommand
    }

    fn audit(&self) -> Option<(String, String)> {
        self.command.clone().map(|command| ("run_command".into(), command))
    }

    fn outcome(request: &CommandRequest) -> (Outcome, Cow<'_, str>) {
        let (id, state) = (request.request_id.0, request.state);
        (Outcome::Stored, format!("Request {id}: {state}").into())
    }

    async fn perform(
        self,
        permit @ Permit { panel, caller, .. }: Permit<'_>,
    ) -> Result<CommandRequest> {
        expire(panel).await?;
        let command = match (self.command.filter(|it| !it.is_empty()), self.request_id) {
            (Some(command), None) => Command::typed(&command)?.to_string(),
            (None, Some(id)) => return own(permit, id).await,
            _ => {
                return Err(Error::invalid(
                    "Give either a command, or the request_id of an earlier one.",
                ));
            }
        };
        if command.contains(is_invisible) {
            return Err(Error::invalid(
                "The command holds characters that an admin could not see. Take them out.",
            ));
        }
        let waiting = sqlx::query_as(
            "SELECT id, command FROM command_requests WHERE owner = ? AND state = 'pending'",
        );
        let waiting: Vec<(i64, String)> =
            waiting.bind(caller.owner()).fetch_all(&panel.db).await.or_internal()?;
        if let Some(&(id, _)) = waiting.iter().find(|(_, same)| *same == command) {
            return own(permit, RequestId(id)).await;
        }
        if waiting.len() >= MAX_PENDING_PER_AGENT {
            return Err(
                ErrorCode::Busy.because("Ten of your requests are waiting for an admin already.")
            );
        }
        let insert = sqlx::query(
            "INSERT INTO command_requests (owner, actor, command, reason) VALUES (?, ?, ?, ?)",
        )
        .bind(caller.owner())
        .bind(caller.to_string())
        .bind(command)
        .bind(shortened(&self.reason, MAX_REASON_CHARS).replace(is_invisible, " "));
        let id = insert.execute(&panel.db).await.or_internal()?.last_insert_rowid();
        let prune = sqlx::query("DELETE FROM command_requests WHERE id <= ?").bind(id - MAX_KEPT);
        prune.execute(&panel.db).await.or_internal()?;
        if caller.require(Permission::Administer).is_ok() {
            ApproveRequest(RequestId(id)).perform(permit).await?;
        }
        own(permit, RequestId(id)).await
    }
}

/// Takes a pending request to another state, and gives its command. Only one admin can.
async fn decide(panel: &Panel, RequestId(id): RequestId, state: &str) -> Result<String> {
    expire(panel).await?;
    let update = sqlx::query_scalar(
        "UPDATE command_requests SET state = ? WHERE id = ? AND state = 'pending' RETURNING command",
    );
    // All rows, since the change is only committed, or fails to be, after the last.
    let command = update.bind(state).bind(id).fetch_all(&panel.db).await.or_internal()?.pop();
    command.ok_or_else(|| {
        ErrorCode::Conflict
            .because(format!("Request {id} is not waiting: it has been decided, or has expired."))
    })
}

/// Runs the command that an agent has asked for.
pub struct ApproveRequest(pub RequestId);

impl Action for ApproveRequest {
    type Output = Reply;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("request.approve".into(), format!("request {}", self.0.0)))
    }

    fn outcome(reply: &Reply) -> (Outcome, Cow<'_, str>) {
        RunCommand::outcome(reply)
    }

    async fn perform(self, permit @ Permit { panel, .. }: Permit<'_>) -> Result<Reply> {
        let command = decide(panel, self.0, "unknown").await?;
        let answer = RunCommand { command }.perform(permit).await;
        let (state, reply) = match &answer {
            Ok(Reply { reply, .. }) => ("answered", Some(shortened(reply, MAX_REPLY_CHARS))),
            Err(error) if error.code == ErrorCode::OutcomeUnknown => return answer,
            Err(_not_sent) => ("pending", None),
        };
        let update = sqlx::query("UPDATE command_requests SET state = ?, reply = ? WHERE id = ?");
        // The admin must hear what came of it, even if this fails.
        _ = update.bind(state).bind(reply).bind(self.0.0).execute(&panel.db).await.or_internal();
        answer
    }
}

/// Turns down the command that an agent has asked for.
pub struct DenyRequest(pub RequestId);

impl Action for DenyRequest {
    type Output = ();

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("request.deny".into(), format!("request {}", self.0.0)))
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<()> {
        decide(panel, self.0, "denied").await.map(drop)
    }
}

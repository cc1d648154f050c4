//! Claims a seat.

use std::sync::Arc;

use model::arena::RunId;
use model::{ErrorCode, Label, Result};

use super::lease::Lease;
use super::{Arena, ArenaTransaction, Controller, RunSnapshot, digest, now_ms, rows};
use crate::core::caller::Caller;
use crate::core::error::OrInternal;

/// Claims a group's free seat, since its other agents are playing, or else the oldest single run.
pub struct Start {
    /// Who is to control it.
    pub controller: Controller,
    /// What the agent calls itself.
    pub model_name: Label,
    /// What its client calls itself.
    pub harness: Label,
    /// Makes a repeat of this call take no second seat.
    pub operation_id: Option<String>,
}

/// A run that a controller has.
pub struct Attached {
    /// How it stands.
    pub snapshot: RunSnapshot,
    /// What a client over HTTP passes to later calls.
    pub lease: Option<String>,
}

impl Arena {
    pub(super) async fn start_run(
        self: &Arc<Self>,
        caller: &Caller,
        start: Start,
    ) -> Result<Attached> {
        let mut change = self.begin().await?;
        let attached = start.seat(&mut change, caller).await;
        change.finish(attached).await.inspect(|_| self.new_deadline.notify_one())
    }
}

impl Start {
    async fn seat(self, change: &mut ArenaTransaction, caller: &Caller) -> Result<Attached> {
        // Agents that share a token choose the same simple ids, so more than the id has to match.
        let operation = self.operation_id.as_deref().map(|id| {
            let (model, harness) = (self.model_name.as_str(), self.harness.as_str());
            let parts = [&caller.owner(), self.controller.scope(), model, harness, id];
            digest(&parts.map(str::as_bytes))
        });
        // A repeat derives the same handle, so none has to be stored.
        let nonce = operation.clone().unwrap_or_else(|| rand::random::<[u8; 16]>().to_vec());
        let holder = self.controller.successor(&digest(&[&change.arena.secret, &nonce]));
        let key = holder.key(caller);

        let earlier = sqlx::query_scalar("SELECT id FROM arena_runs WHERE start_operation = ?");
        let earlier = earlier
            .bind(&operation)
            .fetch_optional(&mut *change.db)
            .await
            .or_internal("look up an operation id")?;
        let run = match earlier.map(RunId) {
            Some(run) => {
                // A caller who never got the answer had no handle to act with, so someone else has played.
                let is_anothers = matches!(holder, Controller::Handle(_))
                    && rows::get_run(&mut change.db, run).await?.actions > 0;
                if is_anothers || change.lease(&key).await? != Lease::Live(run) {
                    return Err(ErrorCode::Conflict.because(format!(
                        "That operation_id has started {run} already. To continue that, call \
                         resume. For another run, call start with a new, random operation_id."
                    )));
                }
                run
            }
            None => {
                change.lease(&self.controller.key(caller)).await?.require_free()?;
                let run = self.claim_seat(change, operation).await?;
                change.arena.requests.withdraw(&key);
                change.grant(run, &key).await?;
                run
            }
        };
        Ok(Attached { snapshot: change.load(run).await?.snapshot()?, lease: holder.into_handle() })
    }

    async fn claim_seat(
        &self,
        change: &mut ArenaTransaction,
        operation: Option<Vec<u8>>,
    ) -> Result<RunId> {
        let claimed = sqlx::query_scalar(
            "UPDATE arena_runs SET state = 'running', model_name = ?1, harness = ?2, rooms = 1,
                 start_operation = ?3, started_ms = ?4, deadline_ms = ?4 + 1000 *
                     (SELECT time_limit_seconds FROM arena_groups WHERE id = group_id)
             WHERE id = (
                 SELECT r.id FROM arena_runs r JOIN arena_groups g ON g.id = group_id
                 WHERE state = 'waiting' ORDER BY mode = 'single', r.id LIMIT 1
             ) RETURNING id",
        )
        .bind(self.model_name.as_str())
        .bind(self.harness.as_str())
        .bind(operation)
        .bind(now_ms());
        claimed
            .fetch_optional(&mut *change.db)
            .await
            .or_internal("claim a seat")?
            .map(RunId)
            .ok_or_else(|| {
                ErrorCode::Conflict
                    .because("No seat is free. Ask an admin to create a run on the Arena page.")
            })
    }
}

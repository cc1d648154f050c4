//! Claims a seat.

use std::borrow::Cow;

use model::arena::RunId;
use model::{ErrorCode, Label, Outcome, Permission, Result};

use super::lease::Hold;
use super::{Controller, Situation, Turn, digest, now_ms, rows};
use crate::action::Permit;
use crate::{Action, Caller, OrInternal};

/// Claims the seat that has waited longest.
pub struct Start {
    /// Who is to control it.
    pub controller: Controller,
    /// What the agent calls itself.
    pub model_name: Label,
    /// What its client calls itself.
    pub harness: Label,
    /// Makes a repeat of this call claim no second seat.
    pub operation_id: Option<String>,
}

/// A run in the hands of its controller.
pub struct Seated {
    /// How it stands.
    pub situation: Situation,
    /// What a client over HTTP passes to later calls.
    pub lease: Option<String>,
}

impl Action for Start {
    type Output = Seated;

    fn permission(&self) -> Permission {
        Permission::PlayArena
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("arena.start".into(), format!("{} in {}", self.model_name, self.harness)))
    }

    fn outcome(seated: &Seated) -> (Outcome, Cow<'_, str>) {
        (Outcome::Done, seated.situation.run.run_id.to_string().into())
    }

    async fn perform(self, Permit { panel, caller, .. }: Permit<'_>) -> Result<Seated> {
        let mut turn = Turn::take(panel).await?;
        let seated = self.seat(&mut turn, caller).await;
        turn.conclude(seated).await.inspect(|_| panel.arena.new_deadline.notify_one())
    }
}

impl Start {
    async fn seat(self, turn: &mut Turn, caller: &Caller) -> Result<Seated> {
        // Agents that share a token choose the same simple ids, so more than the id has to match.
        let operation = self.operation_id.as_deref().map(|id| {
            let (model, harness) = (self.model_name.as_str(), self.harness.as_str());
            let parts = [&caller.owner(), self.controller.scope(), model, harness, id];
            digest(&parts.map(str::as_bytes))
        });
        // A repeat derives the same handle, so none has to be stored.
        let nonce = operation.clone().unwrap_or_else(|| rand::random::<[u8; 16]>().to_vec());
        let holder = self.controller.successor(&digest(&[&turn.panel.arena.secret, &nonce]));
        let claim = holder.claim(caller);

        let earlier = sqlx::query_scalar("SELECT id FROM arena_runs WHERE start_operation = ?");
        let earlier = earlier.bind(&operation).fetch_optional(&mut *turn.db).await.or_internal()?;
        let run = match earlier.map(RunId) {
            Some(run) => {
                // Whoever never got the answer has had no handle to act with, so this is another.
                let is_anothers = matches!(holder, Controller::Handle(_))
                    && rows::get_run(&mut turn.db, run).await?.actions > 0;
                if is_anothers || turn.hold(&claim).await? != Hold::Live(run) {
                    return Err(ErrorCode::Conflict.because(format!(
                        "That operation_id has started {run} already. To continue that, call \
                         resume. For another run, call start with a new, random operation_id."
                    )));
                }
                run
            }
            None => {
                turn.hold(&self.controller.claim(caller)).await?.require_free()?;
                let run = self.claim_seat(turn, operation).await?;
                turn.panel.arena.requests.withdraw(&claim);
                turn.grant(run, &claim).await?;
                run
            }
        };
        Ok(Seated { situation: turn.table(run).await?.situation()?, lease: holder.into_handle() })
    }

    async fn claim_seat(&self, turn: &mut Turn, operation: Option<Vec<u8>>) -> Result<RunId> {
        let claimed = sqlx::query_scalar(
            "UPDATE arena_runs SET state = 'running', model_name = ?1, harness = ?2, rooms = 1,
                 start_operation = ?3, started_ms = ?4, deadline_ms = ?4 + 1000 *
                     (SELECT time_limit_seconds FROM arena_groups WHERE id = group_id)
             WHERE id = (SELECT min(id) FROM arena_runs WHERE state = 'waiting') RETURNING id",
        )
        .bind(self.model_name.as_str())
        .bind(self.harness.as_str())
        .bind(operation)
        .bind(now_ms());
        claimed.fetch_optional(&mut *turn.db).await.or_internal()?.map(RunId).ok_or_else(|| {
            ErrorCode::Conflict
                .because("No seat is free. Ask an admin to create a run on the Arena page.")
        })
    }
}

//! Hands a run to another controller, once an admin approves.

use std::sync::Arc;

use model::arena::{
    ApproveResume, DenyResume, ListResumeRequests, ResumeId, ResumeRequest, Run, RunId, RunState,
};
use model::{ErrorCode, Label, Result, Topic};

use super::lease::Lease;
use super::requests::PendingResume;
use super::{Arena, ArenaTransaction, Attached, Controller, rows};
use crate::core::call::Call;
use crate::core::caller::Caller;
use crate::core::clock::now;
use crate::core::registry::Handlers;

/// Asks for control of a run, or collects the answer.
pub struct Resume {
    /// Who wants it.
    pub controller: Controller,
    /// The run.
    pub run: RunId,
    /// What the client calls itself.
    pub harness: Label,
}

/// The answer to a call of `resume`.
pub enum Resumed {
    /// An admin has yet to answer this request.
    Pending(ResumeId),
    /// The run is the controller's.
    Attached(Box<Attached>),
}

impl Arena {
    pub(super) async fn resume(
        self: &Arc<Self>,
        caller: &Caller,
        resume: Resume,
    ) -> Result<Resumed> {
        let mut change = self.begin().await?;
        let resumed = resume.ask(&mut change, caller).await;
        change.finish(resumed).await
    }
}

impl Resume {
    async fn ask(self, change: &mut ArenaTransaction, caller: &Caller) -> Result<Resumed> {
        let Self { controller, run, harness } = self;
        let arena = change.arena.clone();
        let requests = &arena.requests;
        match change.lease(&controller.key(caller)).await? {
            Lease::Live(held) if held == run => {
                requests.withdraw(&controller.key(caller));
                return attached(change, run, controller).await;
            }
            Lease::Lapsed(held) if held == run => {}
            other => other.require_free()?,
        }
        require_running(&rows::get_run(&mut change.db, run).await?)?;

        let requester = controller.requester(caller, &harness);
        if let Some(PendingResume { id, successor: (successor, key), is_approved, .. }) =
            requests.collect(&requester, run)
        {
            match is_approved {
                None => return Ok(Resumed::Pending(id)),
                Some(false) => {
                    let denial = format!("An admin has denied your request to resume {run}.");
                    return Err(ErrorCode::Forbidden.because(denial));
                }
                Some(true) if change.lease(&key).await? == Lease::Live(run) => {
                    return attached(change, run, successor).await;
                }
                // The lease that it won has been lost again.
                Some(true) => {}
            }
        }
        let successor = controller.successor(&rand::random::<[u8; 16]>());
        let key = successor.key(caller);
        // Random, so that a page from before a restart cannot approve another request.
        let id = ResumeId(rand::random_range(..1_u64 << 48).cast_signed());
        requests.withdraw(&key);
        change.arena.events.changed(Topic::Actions);
        requests.add(PendingResume {
            id,
            run,
            caller: caller.to_string(),
            harness,
            asked_at: now(),
            requester,
            successor: (successor, key),
            is_approved: None,
        })?;
        Ok(Resumed::Pending(id))
    }
}

async fn attached(
    change: &mut ArenaTransaction,
    run: RunId,
    controller: Controller,
) -> Result<Resumed> {
    let snapshot = change.load(run).await?.snapshot()?;
    Ok(Resumed::Attached(Box::new(Attached { snapshot, lease: controller.into_handle() })))
}

fn require_running(run: &Run) -> Result<()> {
    let why = match run.state {
        RunState::Running => return Ok(()),
        RunState::Waiting => "has not begun",
        RunState::Ended => "has ended",
    };
    let id = run.run_id;
    Err(ErrorCode::Conflict.because(format!("{id} {why}. To play, an agent calls start.")))
}

pub(super) fn register(handlers: &mut Handlers<'_, Arc<Arena>>) {
    handlers.add(Arena::list_requests);
    handlers.add(Arena::approve);
    handlers.add(Arena::deny);
}

impl Arena {
    async fn list_requests(
        self: &Arc<Self>,
        _: &Call,
        _: ListResumeRequests,
    ) -> Result<Vec<ResumeRequest>> {
        // Every page of an admin asks, and must not wait for the lock for nothing.
        if self.requests.pending().is_empty() {
            return Ok(Vec::new());
        }
        let (mut change, mut open) = (self.begin().await?, Vec::new());
        for PendingResume { id, run, caller, harness, asked_at, .. } in self.requests.pending() {
            let controller_alive = change.is_leased(run).await?;
            let run = rows::find_run(&mut change.db, run).await?;
            open.extend(run.filter(|run| run.state == RunState::Running).map(|run| {
                let harness = harness.to_string();
                ResumeRequest { request_id: id, run, caller, harness, asked_at, controller_alive }
            }));
        }
        change.finish(Ok(open)).await
    }

    async fn approve(
        self: &Arc<Self>,
        _: &Call,
        ApproveResume { id, take_over }: ApproveResume,
    ) -> Result<String> {
        let mut change = self.begin().await?;
        let PendingResume { id, run, caller, successor: (_, successor), .. } =
            self.requests.get_pending(id)?;
        require_running(&rows::get_run(&mut change.db, run).await?)?;
        if !take_over && change.is_leased(run).await? {
            return Err(ErrorCode::Conflict.because(format!(
                "The controller of {run} is still alive. To cut it off, approve with take_over."
            )));
        }
        change.grant(run, &successor).await?;
        self.requests.answer(id, true);
        change.finish(Ok(format!("{run} goes to {caller}."))).await
    }

    async fn deny(self: &Arc<Self>, _: &Call, DenyResume { id }: DenyResume) -> Result<String> {
        let change = self.begin().await?;
        let PendingResume { id, run, caller, .. } = self.requests.get_pending(id)?;
        self.requests.answer(id, false);
        change.finish(Ok(format!("{run} does not go to {caller}."))).await
    }
}

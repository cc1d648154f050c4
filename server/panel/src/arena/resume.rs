//! Hands a run to another controller, with an admin's leave.

use std::borrow::Cow;

use model::arena::{ResumeId, ResumeRequest, Run, RunId, RunState};
use model::{ErrorCode, Label, Outcome, Permission, Result};

use super::lease::Hold;
use super::requests::Request;
use super::{Controller, Seated, Turn, rows};
use crate::action::Permit;
use crate::{Action, Caller};

/// Asks for control of a run, or collects the answer.
pub struct Resume {
    /// Who wants it.
    pub controller: Controller,
    /// The run.
    pub run: RunId,
    /// What the client calls itself.
    pub harness: Label,
}

/// What asking has come to.
pub enum Resumed {
    /// An admin has yet to answer this request.
    Pending(ResumeId),
    /// The run is the controller's.
    Seated(Box<Seated>),
}

impl Action for Resume {
    type Output = Resumed;

    fn permission(&self) -> Permission {
        Permission::PlayArena
    }

    async fn perform(self, Permit { panel, caller, .. }: Permit<'_>) -> Result<Resumed> {
        let mut turn = Turn::take(panel).await?;
        let resumed = self.ask(&mut turn, caller).await;
        turn.conclude(resumed).await
    }
}

impl Resume {
    async fn ask(self, turn: &mut Turn, caller: &Caller) -> Result<Resumed> {
        let Self { controller, run, harness } = self;
        let panel = turn.panel.clone();
        let requests = &panel.arena.requests;
        match turn.hold(&controller.claim(caller)).await? {
            Hold::Live(held) if held == run => {
                requests.withdraw(&controller.claim(caller));
                return seated(turn, run, controller).await;
            }
            Hold::Lapsed(held) if held == run => {}
            other => other.require_free()?,
        }
        require_running(&rows::get_run(&mut turn.db, run).await?)?;

        let asker = controller.asker(caller, &harness);
        if let Some(Request { id, heir: (heir, claim), is_approved, .. }) =
            requests.collect(&asker, run)
        {
            match is_approved {
                None => return Ok(Resumed::Pending(id)),
                Some(false) => {
                    let denial = format!("An admin has denied your request to resume {run}.");
                    return Err(ErrorCode::Forbidden.because(denial));
                }
                Some(true) if turn.hold(&claim).await? == Hold::Live(run) => {
                    return seated(turn, run, heir).await;
                }
                // The lease that it won has been lost again.
                Some(true) => {}
            }
        }
        let heir = controller.successor(&rand::random::<[u8; 16]>());
        let claim = heir.claim(caller);
        // Random, so that a page from before a restart cannot approve another request.
        let id = ResumeId(rand::random_range(..1_u64 << 48).cast_signed());
        requests.withdraw(&claim);
        requests.add(Request {
            id,
            run,
            caller: caller.to_string(),
            harness,
            asked_at: crate::now(),
            asker,
            heir: (heir, claim),
            is_approved: None,
        })?;
        Ok(Resumed::Pending(id))
    }
}

async fn seated(turn: &mut Turn, run: RunId, controller: Controller) -> Result<Resumed> {
    let situation = turn.table(run).await?.situation()?;
    Ok(Resumed::Seated(Box::new(Seated { situation, lease: controller.into_handle() })))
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

/// Lists the requests that wait for an answer.
pub struct ListRequests;

impl Action for ListRequests {
    type Output = Vec<ResumeRequest>;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Self::Output> {
        let (mut turn, mut open) = (Turn::take(panel).await?, Vec::new());
        for Request { id, run, caller, harness, asked_at, .. } in panel.arena.requests.pending() {
            let controller_alive = turn.is_leased(run).await?;
            let run = rows::find_run(&mut turn.db, run).await?;
            open.extend(run.filter(|run| run.state == RunState::Running).map(|run| {
                let harness = harness.to_string();
                ResumeRequest { request_id: id, run, caller, harness, asked_at, controller_alive }
            }));
        }
        turn.conclude(Ok(open)).await
    }
}

/// Gives a run to whoever asked for it.
pub struct Approve {
    /// The request.
    pub request: ResumeId,
    /// The answer to the second question: whether to fence out a controller that is alive.
    pub take_over: bool,
}

impl Action for Approve {
    /// Who has which run now.
    type Output = String;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        let how = if self.take_over { ", taking over" } else { "" };
        Some(("arena.approve".into(), format!("{}{how}", self.request)))
    }

    fn outcome(verdict: &String) -> (Outcome, Cow<'_, str>) {
        (Outcome::Done, verdict.into())
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<String> {
        let mut turn = Turn::take(panel).await?;
        let Request { id, run, caller, heir: (_, heir), .. } =
            panel.arena.requests.get_pending(self.request)?;
        require_running(&rows::get_run(&mut turn.db, run).await?)?;
        if !self.take_over && turn.is_leased(run).await? {
            return Err(ErrorCode::Conflict.because(format!(
                "The controller of {run} is still alive. To cut it off, approve with take_over."
            )));
        }
        turn.grant(run, &heir).await?;
        panel.arena.requests.answer(id, true);
        turn.conclude(Ok(format!("{run} goes to {caller}."))).await
    }
}

/// Refuses a request.
pub struct Deny(pub ResumeId);

impl Action for Deny {
    /// Who does not get which run.
    type Output = String;

    fn permission(&self) -> Permission {
        Permission::Administer
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("arena.deny".into(), self.0.to_string()))
    }

    fn outcome(verdict: &String) -> (Outcome, Cow<'_, str>) {
        (Outcome::Done, verdict.into())
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<String> {
        let turn = Turn::take(panel).await?;
        let Request { id, run, caller, .. } = panel.arena.requests.get_pending(self.0)?;
        panel.arena.requests.answer(id, false);
        turn.conclude(Ok(format!("{run} does not go to {caller}."))).await
    }
}

//! Who controls a run, and until when.

use std::time::Duration;

use model::arena::{Pulse, RunId};
use model::{Error, ErrorCode, Label, Permission, Result};

use super::{Turn, digest, now_ms};
use crate::action::Permit;
use crate::{Action, Caller, OrInternal};

/// Three heartbeats.
const ADAPTER_LEASE: Duration = Duration::from_secs(30);

/// Only use renews it, so it has to outlast a model's thinking.
const HANDLE_LEASE: Duration = Duration::from_secs(10 * 60);

/// How a caller shows which controller it is. Several can share one token.
#[derive(Clone)]
pub enum Controller {
    /// A stdio adapter, by a secret that it made up at its start.
    Adapter(String),
    /// A client over HTTP, by the handle that it was given, if any.
    Handle(Option<String>),
}

/// A controller as it is stored. The caller is part of it, so a handle needs its own token.
#[derive(Clone, PartialEq, Eq)]
pub struct Claim {
    key: Vec<u8>,
    lasts: Duration,
}

impl Controller {
    pub(super) fn claim(&self, caller: &Caller) -> Claim {
        let (kind, secret, lasts) = match self {
            Self::Adapter(secret) => ("adapter", secret.as_str(), ADAPTER_LEASE),
            Self::Handle(handle) => ("handle", handle.as_deref().unwrap_or_default(), HANDLE_LEASE),
        };
        let key = digest(&[caller.owner().as_bytes(), kind.as_bytes(), secret.as_bytes()]);
        Claim { key, lasts }
    }

    /// The controller that a new lease goes to: the same adapter, or a handle made from `entropy`.
    pub(super) fn successor(&self, entropy: &[u8]) -> Self {
        match self {
            Self::Adapter(_) => self.clone(),
            Self::Handle(_) => Self::Handle(Some(format!("lease_{}", hex::encode(entropy)))),
        }
    }

    /// Who finds a request to resume again. Over HTTP, a client that has no lease yet has only its
    /// token and its name to be known by.
    pub(super) fn asker(&self, caller: &Caller, harness: &Label) -> Claim {
        match self {
            Self::Adapter(_) => self.claim(caller),
            Self::Handle(handle) => {
                let marks = format!("{harness}\n{}", handle.as_deref().unwrap_or_default());
                Self::Handle(Some(marks)).claim(caller)
            }
        }
    }

    /// What the client has to pass to later calls.
    pub(super) fn into_handle(self) -> Option<String> {
        match self {
            Self::Adapter(_) => None,
            Self::Handle(handle) => handle,
        }
    }

    /// The adapter's secret, which sets its operations apart from those of others with its token.
    pub(super) fn scope(&self) -> &str {
        match self {
            Self::Adapter(secret) => secret,
            Self::Handle(_) => "",
        }
    }
}

/// What a controller has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hold {
    Nothing,
    Live(RunId),
    /// The lease ran out, or the panel has restarted.
    Lapsed(RunId),
    /// Another controller has the run now.
    Taken(RunId),
    /// The run ended in this controller's hands.
    Ended(RunId),
}

impl Hold {
    /// Refuses a controller that has an unfinished run.
    pub fn require_free(self) -> Result<()> {
        let (run, advice) = match self {
            Self::Live(run) => (run, "Play on."),
            Self::Lapsed(run) => (run, "Your lease is lost, so call resume with that run_id."),
            _ => return Ok(()),
        };
        Err(ErrorCode::Conflict
            .because(format!("You already have {run}, which has not ended. {advice}")))
    }
}

impl Turn {
    /// What `claim` has. A live lease is renewed, since asking is using it.
    pub async fn hold(&mut self, claim: &Claim) -> Result<Hold> {
        let found = sqlx::query_as(
            "SELECT r.id, c.epoch = r.epoch, state = 'ended'
             FROM arena_controllers c JOIN arena_runs r ON r.id = c.run_id WHERE key = ?",
        );
        Ok(match found.bind(&claim.key).fetch_optional(&mut *self.db).await.or_internal()? {
            None => Hold::Nothing,
            Some((run, false, _)) => Hold::Taken(RunId(run)),
            Some((run, true, true)) => Hold::Ended(RunId(run)),
            Some((run, true, false)) if self.is_leased(RunId(run)).await? => {
                self.renew(RunId(run), claim).await?;
                Hold::Live(RunId(run))
            }
            Some((run, true, false)) => Hold::Lapsed(RunId(run)),
        })
    }

    /// The run that `controller` may look at and, unless that has ended, play.
    pub async fn run_of(&mut self, caller: &Caller, controller: &Controller) -> Result<RunId> {
        let lost = |what: String| ErrorCode::Conflict.because(what);
        match (self.hold(&controller.claim(caller)).await?, controller) {
            (Hold::Live(run) | Hold::Ended(run), _) => Ok(run),
            (Hold::Lapsed(run), _) => Err(lost(format!(
                "Your lease has expired, or the panel has restarted. Call resume with run_id \
                 {run}, which an admin has to approve."
            ))),
            (Hold::Taken(run), _) => Err(lost(format!(
                "Another controller has taken over {run}. To get it back, call resume, which an \
                 admin has to approve."
            ))),
            (Hold::Nothing, Controller::Handle(None)) => {
                Err(Error::invalid("Pass the lease that start or resume returned."))
            }
            (Hold::Nothing, Controller::Handle(Some(_))) => Err(lost(
                "That lease is not known, or its run was deleted. Call start or resume.".into(),
            )),
            (Hold::Nothing, Controller::Adapter(_)) => Err(lost(
                "You have no run. Call start, or call resume and wait for its approval.".into(),
            )),
        }
    }

    /// Whether any controller holds a live lease on `run`.
    pub async fn is_leased(&mut self, run: RunId) -> Result<bool> {
        let is_live = sqlx::query_scalar(
            "SELECT count(*) FROM arena_runs
             WHERE id = ? AND lease_boot = ? AND lease_expires_ms > ?",
        );
        let is_live = is_live.bind(run.0).bind(self.panel.arena.boot).bind(now_ms());
        is_live.fetch_one(&mut *self.db).await.or_internal()
    }

    /// Gives `run` to `claim`, in a new epoch that fences out whoever had it.
    pub async fn grant(&mut self, run: RunId, claim: &Claim) -> Result<()> {
        let advance = sqlx::query("UPDATE arena_runs SET epoch = epoch + 1 WHERE id = ?");
        advance.bind(run.0).execute(&mut *self.db).await.or_internal()?;
        let seat = sqlx::query(
            "REPLACE INTO arena_controllers SELECT ?, id, epoch FROM arena_runs WHERE id = ?",
        );
        seat.bind(&claim.key).bind(run.0).execute(&mut *self.db).await.or_internal()?;
        self.announce(run);
        self.renew(run, claim).await
    }

    async fn renew(&mut self, run: RunId, claim: &Claim) -> Result<()> {
        sqlx::query("UPDATE arena_runs SET lease_boot = ?, lease_expires_ms = ? WHERE id = ?")
            .bind(self.panel.arena.boot)
            .bind(now_ms() + claim.lasts.as_millis() as i64)
            .bind(run.0)
            .execute(&mut *self.db)
            .await
            .or_internal()
            .map(drop)
    }
}

/// An adapter's sign of life, which renews its lease. It holds the adapter's secret.
pub struct Heartbeat(pub String);

impl Action for Heartbeat {
    type Output = Pulse;

    fn permission(&self) -> Permission {
        Permission::PlayArena
    }

    async fn perform(self, Permit { panel, caller, .. }: Permit<'_>) -> Result<Pulse> {
        let claim = Controller::Adapter(self.0).claim(caller);
        let mut turn = Turn::take(panel).await?;
        let pulse = turn.hold(&claim).await.map(|hold| match hold {
            Hold::Live(_) => Pulse::Attached,
            _ if panel.arena.requests.is_pending_for(&claim) => Pulse::PendingApproval,
            _ => Pulse::Detached,
        });
        turn.conclude(pulse).await
    }
}

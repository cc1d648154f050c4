//! Who controls a run, and until when.

use std::sync::Arc;
use std::time::Duration;

use model::arena::{Heartbeat, LeaseState, RunId};
use model::{Error, ErrorCode, Label, Result};
use sqlx::FromRow;

use super::{Arena, ArenaTransaction, digest, now_ms};
use crate::core::call::Call;
use crate::core::caller::Caller;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;

/// This is the time of three heartbeats.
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
pub struct ControllerKey {
    hash: Vec<u8>,
    lasts: Duration,
}

impl Controller {
    pub(super) fn key(&self, caller: &Caller) -> ControllerKey {
        let (kind, secret, lasts) = match self {
            Self::Adapter(secret) => ("adapter", secret.as_str(), ADAPTER_LEASE),
            Self::Handle(handle) => ("handle", handle.as_deref().unwrap_or_default(), HANDLE_LEASE),
        };
        let hash = digest(&[caller.owner().as_bytes(), kind.as_bytes(), secret.as_bytes()]);
        ControllerKey { hash, lasts }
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
    pub(super) fn requester(&self, caller: &Caller, harness: &Label) -> ControllerKey {
        match self {
            Self::Adapter(_) => self.key(caller),
            Self::Handle(handle) => {
                let marks = format!("{harness}\n{}", handle.as_deref().unwrap_or_default());
                Self::Handle(Some(marks)).key(caller)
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

/// The run that a controller has, and whether it may still play it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lease {
    Nothing,
    Live(RunId),
    /// The lease ran out, or the panel has restarted.
    Lapsed(RunId),
    /// Another controller has the run now.
    Taken(RunId),
    /// The run ended while this controller had it.
    Ended(RunId),
}

impl Lease {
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

#[derive(FromRow)]
struct LeaseRow {
    run: i64,
    is_current: bool,
    has_ended: bool,
}

impl ArenaTransaction {
    /// The lease of `key`. A live one is renewed, since asking counts as using it.
    pub async fn lease(&mut self, key: &ControllerKey) -> Result<Lease> {
        let found = sqlx::query_as(
            "SELECT r.id AS run, c.epoch = r.epoch AS is_current, state = 'ended' AS has_ended
             FROM arena_controllers c JOIN arena_runs r ON r.id = c.run_id WHERE key = ?",
        );
        Ok(
            match found
                .bind(&key.hash)
                .fetch_optional(&mut *self.db)
                .await
                .or_internal("look up a lease")?
            {
                None => Lease::Nothing,
                Some(LeaseRow { run, is_current: false, .. }) => Lease::Taken(RunId(run)),
                Some(LeaseRow { run, has_ended: true, .. }) => Lease::Ended(RunId(run)),
                Some(LeaseRow { run, .. }) if self.is_leased(RunId(run)).await? => {
                    self.renew(RunId(run), key).await?;
                    Lease::Live(RunId(run))
                }
                Some(LeaseRow { run, .. }) => Lease::Lapsed(RunId(run)),
            },
        )
    }

    /// The run that `controller` may look at and, unless that has ended, play.
    pub async fn run_of(&mut self, caller: &Caller, controller: &Controller) -> Result<RunId> {
        let lost = |what: String| ErrorCode::Conflict.because(what);
        match (self.lease(&controller.key(caller)).await?, controller) {
            (Lease::Live(run) | Lease::Ended(run), _) => Ok(run),
            (Lease::Lapsed(run), _) => Err(lost(format!(
                "Your lease has expired, or the panel has restarted. Call resume with run_id \
                 {run}, which an admin has to approve."
            ))),
            (Lease::Taken(run), _) => Err(lost(format!(
                "Another controller has taken over {run}. To get it back, call resume, which an \
                 admin has to approve."
            ))),
            (Lease::Nothing, Controller::Handle(None)) => {
                Err(Error::invalid("Pass the lease that start or resume returned."))
            }
            (Lease::Nothing, Controller::Handle(Some(_))) => Err(lost(
                "That lease is not known, or its run was deleted. Call start or resume.".into(),
            )),
            (Lease::Nothing, Controller::Adapter(_)) => Err(lost(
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
        let is_live = is_live.bind(run.0).bind(self.arena.boot).bind(now_ms());
        is_live.fetch_one(&mut *self.db).await.or_internal("look up a lease")
    }

    /// Gives `run` to `key`, in a new epoch, which ends the lease of whoever had it.
    pub async fn grant(&mut self, run: RunId, key: &ControllerKey) -> Result<()> {
        let advance = sqlx::query("UPDATE arena_runs SET epoch = epoch + 1 WHERE id = ?");
        advance.bind(run.0).execute(&mut *self.db).await.or_internal("grant a lease")?;
        let seat = sqlx::query(
            "REPLACE INTO arena_controllers SELECT ?, id, epoch FROM arena_runs WHERE id = ?",
        );
        seat.bind(&key.hash)
            .bind(run.0)
            .execute(&mut *self.db)
            .await
            .or_internal("grant a lease")?;
        self.mark_changed(run);
        self.renew(run, key).await
    }

    async fn renew(&mut self, run: RunId, key: &ControllerKey) -> Result<()> {
        sqlx::query("UPDATE arena_runs SET lease_boot = ?, lease_expires_ms = ? WHERE id = ?")
            .bind(self.arena.boot)
            .bind(now_ms() + key.lasts.as_millis() as i64)
            .bind(run.0)
            .execute(&mut *self.db)
            .await
            .or_internal("renew a lease")
            .map(drop)
    }
}

pub(super) fn register(handlers: &mut Handlers<'_, Arc<Arena>>) {
    handlers.add(Arena::heartbeat);
}

impl Arena {
    async fn heartbeat(self: &Arc<Self>, call: &Call, beat: Heartbeat) -> Result<LeaseState> {
        let key = Controller::Adapter(beat.controller).key(&call.caller);
        let mut change = self.begin().await?;
        let state = change.lease(&key).await.map(|lease| match lease {
            Lease::Live(_) => LeaseState::Attached,
            _ if self.requests.is_pending_for(&key) => LeaseState::PendingApproval,
            _ => LeaseState::Detached,
        });
        change.finish(state).await
    }
}

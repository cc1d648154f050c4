//! What a handler is told about the call that it serves.

use std::sync::{Arc, Weak};

use futures_util::future::BoxFuture;
use model::{ErrorCode, Permission, Result, Transport};
use tokio_util::sync::CancellationToken;

use super::caller::{Actor, Caller};

/// A result over the JSON API is cut short, or refused, where it would pass this.
const MAX_API_OUTPUT_CHARS: usize = 16 * 1024 * 1024;

/// Looks a caller up again, so that long work notices when their rights change.
pub trait CallerLookup: Send + Sync {
    /// The caller as they are now, or `None` if they have been removed.
    fn current<'a>(&'a self, actor: &'a Actor) -> BoxFuture<'a, Result<Option<Actor>>>;
}

/// What all calls to one panel share.
pub struct CallSettings {
    pub callers: Arc<dyn CallerLookup>,
    pub stopping: CancellationToken,
    pub max_tool_output: usize,
}

/// One call of an action. Only the runner makes one, after it has checked the caller's permission.
#[derive(Clone)]
pub struct Call {
    pub caller: Caller,
    permission: Permission,
    /// Alive for as long as the caller waits for the result.
    waiting: Weak<()>,
    /// Set if this call goes on as a job.
    job: Option<CancellationToken>,
    settings: Arc<CallSettings>,
}

impl Call {
    pub(super) fn new(
        caller: Caller,
        permission: Permission,
        waiting: Weak<()>,
        settings: Arc<CallSettings>,
    ) -> Self {
        Self { caller, permission, waiting, job: None, settings }
    }

    /// The same call, for a job that lasts as long as `running` does.
    pub(super) fn for_job(&self, running: &Arc<()>, cancelled: CancellationToken) -> Self {
        Self { waiting: Arc::downgrade(running), job: Some(cancelled), ..self.clone() }
    }

    /// Alive for as long as the caller waits for the result.
    pub fn waiting(&self) -> Weak<()> {
        self.waiting.clone()
    }

    /// The longest result that the caller can take.
    pub fn max_output_chars(&self) -> usize {
        match self.caller.transport {
            Transport::Mcp => self.settings.max_tool_output,
            _ => MAX_API_OUTPUT_CHARS,
        }
    }

    /// Fails once the panel is stopping, the job is cancelled, or the caller has lost their rights.
    pub async fn check_cancelled(&self) -> Result<()> {
        if self.settings.stopping.is_cancelled() {
            return Err(ErrorCode::Busy.because("The panel is stopping."));
        }
        if self.job.as_ref().is_some_and(CancellationToken::is_cancelled) {
            return Err(ErrorCode::Conflict.because("The job was cancelled."));
        }
        let actor = &self.caller.actor;
        let current = async || self.settings.callers.current(actor).await;
        let refusal = match actor {
            Actor::Agent { .. } if current().await?.as_ref() != Some(actor) => {
                "An admin has stopped this agent, or changed what it may do."
            }
            Actor::Account { .. } if self.job.is_some() && !self.is_allowed(current().await?) => {
                "Whoever started this job no longer has the right to run it."
            }
            _ => return Ok(()),
        };
        Err(ErrorCode::Forbidden.because(refusal))
    }

    /// The same, for work that is also pointless once its caller has left.
    pub async fn check_still_wanted(&self) -> Result<()> {
        match self.waiting.strong_count() {
            0 => Err(ErrorCode::Busy.because("The caller left before the end.")),
            _ => self.check_cancelled().await,
        }
    }

    fn is_allowed(&self, actor: Option<Actor>) -> bool {
        actor.is_some_and(|actor| {
            Caller { actor, transport: self.caller.transport }.may(self.permission)
        })
    }
}

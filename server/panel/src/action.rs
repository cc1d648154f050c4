use std::borrow::Cow;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};

use model::{ErrorCode, Outcome, Permission, Result};

use crate::caller::Actor;
use crate::{Caller, OrInternal, Panel, audit, tokens};

/// Something that a caller can ask of the panel.
pub trait Action: Send + Sized + 'static {
    /// What it gives.
    type Output: Send + 'static;

    /// What it takes to ask for it.
    fn permission(&self) -> Permission;

    /// Its name and its subject for the audit log, or `None` for a mere look.
    fn audit(&self) -> Option<(String, String)> {
        None
    }

    /// What the audit log says of a result. Never a secret.
    fn outcome(_output: &Self::Output) -> (Outcome, Cow<'_, str>) {
        (Outcome::Done, "".into())
    }

    /// Does it. Only [`Panel::run`] can make the permit.
    fn perform(self, permit: Permit<'_>) -> impl Future<Output = Result<Self::Output>> + Send;
}

/// Proof that the caller's permission has been checked.
#[derive(Clone, Copy)]
pub struct Permit<'a> {
    pub(crate) panel: &'a Panel,
    pub(crate) caller: &'a Caller,
    /// Alive for as long as the caller waits for the result.
    pub(crate) waiting: &'a Weak<()>,
}

impl Permit<'_> {
    /// Ends long work once the panel is stopping, or its agent is stopped, revoked or bounded anew.
    pub(crate) async fn go_on(self) -> Result<()> {
        if self.panel.is_stopping.load(Ordering::Relaxed) {
            return Err(ErrorCode::Busy.because("The panel is stopping."));
        }
        match self.caller.actor {
            Actor::Agent { id, .. }
                if tokens::find(&self.panel.db, id).await?.as_ref() != Some(&self.caller.actor) =>
            {
                Err(ErrorCode::Forbidden
                    .because("An admin has stopped this agent, or changed what it may do."))
            }
            _ => Ok(()),
        }
    }

    /// The same, for work that is also pointless once its caller has left.
    pub(crate) async fn go_on_while_awaited(self) -> Result<()> {
        match self.waiting.strong_count() {
            0 => Err(ErrorCode::Busy.because("The caller left before the end.")),
            _ => self.go_on().await,
        }
    }
}

impl Panel {
    /// Checks that `caller` may do `action`, records it, and does it.
    ///
    /// An audited action runs to its end even if the caller stops waiting, so that its record is
    /// complete, though a game command that is still queued is then not sent. It does not
    /// start if it cannot be recorded.
    pub async fn run<A: Action>(&self, caller: &Caller, action: A) -> Result<A::Output> {
        let permitted = caller.require(action.permission());
        let presence = Arc::new(());
        let waiting = Arc::downgrade(&presence);
        let Some((name, detail)) = action.audit() else {
            permitted?;
            return action.perform(Permit { panel: self, caller, waiting: &waiting }).await;
        };
        // Players hold computers' tokens, and must not be able to push history out of the log.
        if permitted.is_err() || caller.require(Permission::ReadWorld).is_err() {
            self.auth.ration(caller).map_err(|busy| permitted.clone().err().unwrap_or(busy))?;
        }
        let (panel, caller) = (self.clone(), caller.clone());
        let audited = async move {
            let entry = audit::begin(&panel.db, &caller, &name, &detail).await?;
            let result = match permitted {
                Ok(()) => {
                    action
                        .perform(Permit { panel: &panel, caller: &caller, waiting: &waiting })
                        .await
                }
                Err(denial) => Err(denial),
            };
            let (outcome, text) = match &result {
                Ok(output) => A::outcome(output),
                Err(error) => match error.code {
                    ErrorCode::Forbidden => (Outcome::Denied, Cow::from(&error.message)),
                    ErrorCode::OutcomeUnknown => (Outcome::Unknown, Cow::from(&error.message)),
                    _ => (Outcome::Failed, Cow::from(&error.message)),
                },
            };
            entry.finish(&panel.db, outcome, &text).await;
            result
        };
        tokio::spawn(audited).await.or_internal()?
    }
}

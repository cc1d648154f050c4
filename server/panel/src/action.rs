use std::sync::{Arc, Weak};

use model::{ErrorCode, Outcome, Permission, Result};

use crate::{Caller, OrInternal, Panel, audit};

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
    fn outcome(_output: &Self::Output) -> (Outcome, &str) {
        (Outcome::Done, "")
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
                    ErrorCode::Forbidden => (Outcome::Denied, &*error.message),
                    ErrorCode::OutcomeUnknown => (Outcome::Unknown, &*error.message),
                    _ => (Outcome::Failed, &*error.message),
                },
            };
            entry.finish(&panel.db, outcome, text).await;
            result
        };
        tokio::spawn(audited).await.or_internal()?
    }
}

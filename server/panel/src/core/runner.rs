//! Runs every action: checks the caller, writes the audit log, and calls the handler.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use model::action::{Action, Audit};
use model::{Error, ErrorCode, Outcome, Result, Topic};
use tracing::Instrument;

use super::audit::AuditLog;
use super::call::{Call, CallSettings};
use super::caller::Caller;
use super::error::{OrInternal, catch_panic};
use super::events::Events;
use super::registry::{AnyAction, AnyFeature, AnyOutput, Endpoint, Entry, Registry, downcast};

#[derive(Clone)]
pub struct Runner(Arc<Shared>);

struct Shared {
    registry: &'static Registry,
    features: HashMap<TypeId, AnyFeature>,
    audit: Arc<AuditLog>,
    events: Events,
    settings: Arc<CallSettings>,
}

impl Runner {
    pub fn new(
        registry: &'static Registry,
        features: Vec<AnyFeature>,
        audit: Arc<AuditLog>,
        events: Events,
        settings: CallSettings,
    ) -> Self {
        let features =
            features.into_iter().map(|feature| ((*feature).type_id(), feature)).collect();
        Self(Arc::new(Shared { registry, features, audit, events, settings: Arc::new(settings) }))
    }

    pub async fn run<A: Action>(&self, caller: &Caller, action: A) -> Result<A::Output> {
        self.run_parsed(caller, Ok(action)).await
    }

    pub async fn run_parsed<A: Action>(
        &self,
        caller: &Caller,
        action: Result<A>,
    ) -> Result<A::Output> {
        let action = action.map(|action| Box::new(action) as Box<dyn AnyAction>);
        downcast(self.perform(caller, TypeId::of::<A>(), action).await?)
    }

    pub async fn call<Info, Request, Response>(
        &self,
        caller: &Caller,
        endpoint: &Endpoint<Info, Request, Response>,
        request: Request,
    ) -> Result<Response> {
        (endpoint.write)(self.perform(caller, endpoint.action, (endpoint.read)(request)).await?)
    }

    /// An audited action runs to its end even if the caller stops waiting, so that its record is
    /// complete. A game command that is still queued by then is not sent.
    fn perform<'a>(
        &'a self,
        caller: &'a Caller,
        kind: TypeId,
        action: Result<Box<dyn AnyAction>>,
    ) -> BoxFuture<'a, Result<AnyOutput>> {
        Box::pin(async move {
            let entry = self.0.registry.find(kind)?;
            // A caller who may not do this learns that, and not what is wrong with the request.
            let action =
                action.map_err(|bad| caller.require(entry.permission).err().unwrap_or(bad))?;
            let waiting = Arc::new(());
            let call = Call::new(
                caller.clone(),
                action.permission(),
                Arc::downgrade(&waiting),
                self.0.settings.clone(),
            );
            let span = tracing::info_span!("action", name = entry.name, %caller, transport = %caller.transport);
            match action.audit() {
                Audit::None => self.0.handle(entry, &call, action).instrument(span).await,
                audit => {
                    let shared = self.0.clone();
                    let audited =
                        async move { shared.handle_audited(entry, &call, action, audit).await };
                    tokio::spawn(audited.instrument(span)).await.or_internal("finish an action")?
                }
            }
        })
    }
}

impl Shared {
    async fn handle(
        &self,
        entry: &Entry,
        call: &Call,
        action: Box<dyn AnyAction>,
    ) -> Result<AnyOutput> {
        let result = async {
            call.caller.require(action.permission())?;
            let feature =
                self.features.get(&entry.feature).ok_or("its feature has not been started");
            (entry.handler)(feature.or_internal("run an action")?, call, action).await
        };
        let result = catch_panic("finish an action", result).await;
        // Neither the arguments nor a message that may quote them are logged: they can be secrets.
        match &result {
            Ok(_) => tracing::debug!("The action succeeded."),
            Err(error) => tracing::debug!(code = ?error.code, "The action failed."),
        }
        result
    }

    async fn handle_audited(
        &self,
        entry: &Entry,
        call: &Call,
        action: Box<dyn AnyAction>,
        audit: Audit,
    ) -> Result<AnyOutput> {
        let permitted = call.caller.require(action.permission());
        let name = action.audit_name();
        let record = match self.audit.begin(&call.caller, &name, &audit, permitted.is_ok()).await {
            Ok(record) => Some(record),
            Err(unrecorded) => {
                permitted?;
                if !matches!(audit, Audit::Urgent(_)) {
                    return Err(unrecorded);
                }
                tracing::warn!("This action is urgent, so it runs although it cannot be audited.");
                None
            }
        };
        self.events.changed(Topic::Actions);
        let result = self.handle(entry, call, action).await;
        let (outcome, text) = match &result {
            Ok(output) => (entry.outcome)(output).unwrap_or((Outcome::Unknown, String::new())),
            Err(Error { code: ErrorCode::Forbidden, message, .. }) => {
                (Outcome::Denied, message.clone())
            }
            Err(Error { code: ErrorCode::OutcomeUnknown, message, .. }) => {
                (Outcome::Unknown, message.clone())
            }
            Err(Error { message, .. }) => (Outcome::Failed, message.clone()),
        };
        if let Some(record) = record {
            self.audit.finish(record, outcome, &text).await;
        }
        self.events.changed(Topic::Actions);
        result
    }
}

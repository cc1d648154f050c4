//! Every action with its handler. Types are erased here, so that all actions share one runner and
//! each transport needs one handler of its own, which also keeps the build short.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::marker::PhantomData;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use model::action::{
    self, Action, ApiRequest, ApiResponse, Audit, Content, Fields, FormInfo, RouteInfo, ToolInfo,
};
use model::{Error, Notice, Outcome, Permission, Result};
use serde_json::Value;

use super::call::Call;
use super::error::{OrInternal, internal};

/// The result of some action.
pub(super) type AnyOutput = Box<dyn Any + Send>;

/// The state of some feature.
pub type AnyFeature = Arc<dyn Any + Send + Sync>;

type AnyHandler = dyn for<'a> Fn(&'a AnyFeature, &'a Call, Box<dyn AnyAction>) -> BoxFuture<'a, Result<AnyOutput>>
    + Send
    + Sync;

/// What the runner needs to know of some action.
pub(super) trait AnyAction: Any + Send {
    fn permission(&self) -> Permission;
    fn audit(&self) -> Audit;
    fn audit_name(&self) -> String;
}

impl<A: Action> AnyAction for A {
    fn permission(&self) -> Permission {
        Action::permission(self)
    }

    fn audit(&self) -> Audit {
        Action::audit(self)
    }

    fn audit_name(&self) -> String {
        Action::audit_name(self)
    }
}

/// One action in the registry.
pub struct Entry {
    /// The name that it is declared with.
    pub name: &'static str,
    /// The least that a caller needs.
    pub permission: Permission,
    /// Its route in the JSON API.
    pub route: Option<RouteEndpoint>,
    /// Its form.
    pub form: Option<FormEndpoint>,
    /// Its MCP tool.
    pub tool: Option<ToolEndpoint>,
    pub(super) feature: TypeId,
    pub(super) handler: Box<AnyHandler>,
    pub(super) outcome: fn(&AnyOutput) -> Option<(Outcome, String)>,
}

/// One way to reach a registered action, for `Panel::call`.
pub struct Endpoint<Info, Request, Response> {
    /// What its declaration says.
    pub info: Info,
    pub(super) action: TypeId,
    pub(super) read: Box<dyn Fn(Request) -> Result<Box<dyn AnyAction>> + Send + Sync>,
    pub(super) write: Box<dyn Fn(AnyOutput) -> Result<Response> + Send + Sync>,
}

/// A route of the JSON API.
pub type RouteEndpoint = Endpoint<RouteInfo, ApiRequest, ApiResponse>;
/// A form.
pub type FormEndpoint = Endpoint<FormInfo, Fields, Notice>;
/// An MCP tool.
pub type ToolEndpoint = Endpoint<ToolInfo, Value, Vec<Content>>;

impl<Info, Request: 'static, Response: 'static> Endpoint<Info, Request, Response> {
    fn of<A: Action>(declared: action::Endpoint<A, Info, Request, Response>) -> Self {
        let action::Endpoint { info, read, write } = declared;
        Self {
            info,
            action: TypeId::of::<A>(),
            read: Box::new(move |request| Ok(Box::new(read(request)?))),
            write: Box::new(move |output| write(downcast(output)?)),
        }
    }
}

pub(super) fn downcast<T: 'static>(value: Box<dyn Any + Send>) -> Result<T> {
    value.downcast().map(|value| *value).map_err(|_| wrong_type())
}

fn wrong_type() -> Error {
    internal("run an action", &"the registry holds a value of another type")
}

#[derive(Default)]
pub struct Registry {
    entries: Vec<Entry>,
    places: HashMap<TypeId, usize>,
}

impl Registry {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub(super) fn find(&self, action: TypeId) -> Result<&Entry> {
        let place = self.places.get(&action).ok_or("no feature has registered its handler");
        Ok(&self.entries[*place.or_internal("run an action")?])
    }

    /// Lets the feature `F` add its handlers.
    pub fn feature<F>(mut self, register: fn(&mut Handlers<'_, F>)) -> Self {
        register(&mut Handlers { registry: &mut self, feature: PhantomData });
        self
    }

    fn insert(&mut self, action: TypeId, entry: Entry) {
        let earlier = self.places.insert(action, self.entries.len());
        assert!(earlier.is_none(), "{} has two handlers", entry.name);
        self.entries.push(entry);
    }
}

/// Takes the handlers of the feature `F`.
pub struct Handlers<'a, F> {
    registry: &'a mut Registry,
    feature: PhantomData<F>,
}

impl<F: Send + Sync + 'static> Handlers<'_, F> {
    /// Registers an `async fn(&self, &Call, A) -> Result<A::Output>` as the handler of `A`.
    pub fn add<A: Action>(&mut self, handler: impl for<'a> Handler<'a, F, A>) {
        let entry = Entry {
            name: A::NAME,
            permission: A::PERMISSION,
            route: A::ROUTE.map(Endpoint::of),
            form: A::FORM.map(Endpoint::of),
            tool: A::TOOL.map(Endpoint::of),
            feature: TypeId::of::<F>(),
            handler: Box::new(move |feature, call, action| {
                Box::pin(async move {
                    let feature = feature.downcast_ref().ok_or_else(wrong_type)?;
                    let output = handler.handle(feature, call, downcast(action)?).await?;
                    Ok(Box::new(output) as AnyOutput)
                })
            }),
            outcome: |output| output.downcast_ref().map(A::outcome),
        };
        self.registry.insert(TypeId::of::<A>(), entry);
    }
}

/// An async method that handles `A`. `AsyncFn` would do, if it could ask for a future that is `Send`.
pub trait Handler<'a, F: 'a, A: Action>: Copy + Send + Sync + 'static {
    type Future: Future<Output = Result<A::Output>> + Send + 'a;

    fn handle(self, feature: &'a F, call: &'a Call, action: A) -> Self::Future;
}

impl<'a, F: 'a, A: Action, H, Answer> Handler<'a, F, A> for H
where
    H: Fn(&'a F, &'a Call, A) -> Answer + Copy + Send + Sync + 'static,
    Answer: Future<Output = Result<A::Output>> + Send + 'a,
{
    type Future = Answer;

    fn handle(self, feature: &'a F, call: &'a Call, action: A) -> Answer {
        self(feature, call, action)
    }
}

//! Remote control of turtles.

use std::collections::HashMap;
use std::time::Duration;

use model::action::{Action, Route};
use model::{
    CommandTurtle, ComputerId, Error, ErrorCode, Permission, Result, TURTLE_SLOTS, TurtleOrder,
    TurtleReport, TurtleVerb,
};
use parking_lot::Mutex;
use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use super::Computers;
use crate::core::call::Call;
use crate::core::caller::Actor;
use crate::core::registry::Handlers;

const MAX_QUEUED_ORDERS: usize = 8;

/// A move takes 0.4 s, so this covers a full queue on a lagging server.
const REPORT_TIMEOUT: Duration = Duration::from_secs(10);

/// The turtles that take orders right now.
#[derive(Default)]
pub struct Turtles(Mutex<HashMap<ComputerId, mpsc::Sender<PendingOrder>>>);

impl Turtles {
    pub fn is_connected(&self, id: ComputerId) -> bool {
        self.0.lock().get(&id).is_some_and(|orders| !orders.is_closed())
    }
}

/// An order whose caller is waiting.
pub struct PendingOrder {
    /// What to tell the turtle.
    pub order: TurtleOrder,
    /// Where its answer goes.
    pub report: oneshot::Sender<TurtleReport>,
}

/// The orders for one turtle. It ends when the same turtle connects again.
pub struct TurtleLink(mpsc::Receiver<PendingOrder>);

impl TurtleLink {
    /// The next order that someone still waits for.
    pub async fn next(&mut self) -> Option<PendingOrder> {
        loop {
            match self.0.recv().await? {
                abandoned if abandoned.report.is_closed() => {}
                pending => return Some(pending),
            }
        }
    }
}

/// Offers the calling computer for remote control.
pub struct ServeAsTurtle;

impl Action for ServeAsTurtle {
    type Output = TurtleLink;
    const NAME: &str = "turtle.serve";
    const PERMISSION: Permission = Permission::ServeAsTurtle;
    const ROUTE: Option<Route<Self>> = Some(Route::socket("/api/turtle").for_computers());
}

pub(super) fn register(handlers: &mut Handlers<'_, Computers>) {
    handlers.add(Computers::serve_as_turtle);
    handlers.add(Computers::command_turtle);
}

impl Computers {
    async fn serve_as_turtle(&self, call: &Call, _: ServeAsTurtle) -> Result<TurtleLink> {
        let (orders, link) = mpsc::channel(MAX_QUEUED_ORDERS);
        if let Actor::Computer { id, .. } = call.caller.actor {
            let mut turtles = self.turtles.0.lock();
            turtles.retain(|_, orders| !orders.is_closed());
            turtles.insert(id, orders);
        }
        Ok(TurtleLink(link))
    }

    async fn command_turtle(
        &self,
        _: &Call,
        CommandTurtle { id, action, slot }: CommandTurtle,
    ) -> Result<TurtleReport> {
        let order = TurtleOrder { action, slot };
        let slot_fits = |slot| (1..=TURTLE_SLOTS).contains(&slot);
        if !order.slot.map_or(order.action != TurtleVerb::Select, slot_fits) {
            return Err(Error::invalid(format!("Give a slot from 1 to {TURTLE_SLOTS}.")));
        }
        let (report, answer) = oneshot::channel();
        let sent =
            self.turtles.0.lock().get(&id).map(|to| to.try_send(PendingOrder { order, report }));
        match sent {
            Some(Ok(())) => {}
            Some(Err(TrySendError::Full(_))) => {
                return Err(
                    ErrorCode::Busy.because("The turtle is still busy with earlier orders.")
                );
            }
            None | Some(Err(TrySendError::Closed(_))) => {
                return Err(ErrorCode::NotFound.because(
                    "That turtle is not connected. It must be switched on, in a loaded chunk, \
                     and running blockdeck.",
                ));
            }
        }
        timeout(REPORT_TIMEOUT, answer).await.ok().and_then(Result::ok).ok_or_else(|| {
            ErrorCode::OutcomeUnknown.because("The turtle did not report back. It may have acted.")
        })
    }
}

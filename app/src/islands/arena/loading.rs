//! Loads a run: new actions from its socket, and earlier ones from the API when they are needed.

use std::cell::Cell;
use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::action::fill_path;
use model::arena::{GetSteps, RunEvent, Steps};
use model::{RUN_SOCKET, SOCKET_HEARTBEAT};
use web_sys::js_sys::Date;

use super::playback::{Connection, Playback};
use crate::browser::{self, Socket, SocketEvent};

/// A fetch brings this many actions before the one shown, and this many in all.
const FETCH_BEFORE: u32 = 100;
const FETCH_LIMIT: u32 = 400;

/// A fetch is repeated after this long if it has not ended, or sooner if it has failed.
const FETCH_TIMEOUT_MS: f64 = 45_000.0;
const FETCH_RETRY_MS: f64 = 2000.0;

/// Passes the run's events on to `playback`, until the run is deleted.
pub fn subscribe_to_run(playback: StoredValue<Playback>) {
    let id = playback.read_value().run.run_id;
    Socket::open(
        move || fill_path(RUN_SOCKET, &[&id]),
        SOCKET_HEARTBEAT,
        move |socket, event| match event {
            SocketEvent::Opened => {}
            SocketEvent::Message(event) => playback.write_value().receive(event),
            SocketEvent::Closed { code: RunEvent::CLOSE_DELETED, .. } => {
                socket.stop();
                playback.write_value().connection = Connection::Deleted;
            }
            SocketEvent::Closed { .. } => playback.write_value().connection = Connection::Lost,
        },
    );
}

/// Fetches the actions around the position shown.
#[derive(Default)]
pub struct StepLoader {
    /// No fetch begins before this time, so that only one is under way.
    next_fetch_at: Rc<Cell<f64>>,
}

impl StepLoader {
    pub fn fetch_if_missing(&self, playback: StoredValue<Playback>) {
        let current = playback.read_value();
        let is_missing = current.world.is_some() && current.scene().is_none();
        let can_fetch =
            current.connection == Connection::Open && Date::now() > self.next_fetch_at.get();
        if !is_missing || !can_fetch {
            return;
        }
        let request = GetSteps {
            id: current.run.run_id,
            after: current.position.saturating_sub(FETCH_BEFORE),
            limit: Some(FETCH_LIMIT),
        };
        let next_fetch_at = Rc::clone(&self.next_fetch_at);
        next_fetch_at.set(Date::now() + FETCH_TIMEOUT_MS);
        spawn_local(async move {
            match browser::call_with_path::<GetSteps, 1>([&request.id], &request).await {
                Ok(Steps { actions }) if !actions.is_empty() => {
                    playback.write_value().replace_steps(actions);
                    next_fetch_at.set(0.0);
                }
                _ => next_fetch_at.set(Date::now() + FETCH_RETRY_MS),
            }
        });
    }
}

//! Decides when an island fetches its data again, and which responses it may show.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use leptos::prelude::*;
use model::Topic;
use web_sys::js_sys::Date;

use super::{PanelEvent, subscribe};

/// However many changes come, an island fetches no more often than this.
const MIN_INTERVAL: Duration = Duration::from_millis(400);

/// Some things change without an event, such as how long ago a call was.
const MAX_INTERVAL_MS: f64 = 10_000.0;

/// Calls `refresh` when one of `topics` changes, when the events socket connects, when the game
/// comes or goes, and otherwise now and then. A hidden page waits until it is shown again.
pub fn refresh_on(topics: &'static [Topic], refresh: Box<dyn Fn()>) {
    let due_at = Rc::new(Cell::new(Date::now() + MAX_INTERVAL_MS));
    subscribe({
        let (due_at, was_connected) = (Rc::clone(&due_at), Cell::new(false));
        move |event| match event {
            PanelEvent::Connected => due_at.set(0.0),
            PanelEvent::Changed(topic) if topics.contains(topic) => due_at.set(0.0),
            PanelEvent::Health(health) => {
                let is_connected = health.minecraft.connected;
                if was_connected.replace(is_connected) != is_connected {
                    due_at.set(0.0);
                }
            }
            _ => {}
        }
    });
    let refresh_if_due = move || {
        if Date::now() >= due_at.get() && !document().hidden() {
            due_at.set(Date::now() + MAX_INTERVAL_MS);
            refresh();
        }
    };
    set_interval(refresh_if_due, MIN_INTERVAL);
}

/// Numbers an island's requests, so that a slow response cannot overwrite a newer one.
#[derive(Clone, Copy, Default)]
pub struct ResponseOrder(StoredValue<Counters>);

#[derive(Default)]
struct Counters {
    last_sent: u32,
    last_accepted: u32,
}

impl ResponseOrder {
    /// The number of a request that is about to be sent.
    pub fn next_request(self) -> u32 {
        let mut counters = self.0.write_value();
        counters.last_sent += 1;
        counters.last_sent
    }

    /// Whether the response to this request is the newest so far.
    pub fn accept(self, request: u32) -> bool {
        let mut counters = self.0.write_value();
        counters.last_accepted = counters.last_accepted.max(request);
        counters.last_accepted == request
    }
}

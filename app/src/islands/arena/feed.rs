//! Keeps a reel supplied: with news from the socket, and with past actions as they are needed.

use std::cell::Cell;
use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::arena::{RunEvent, Steps};
use web_sys::WebSocket;
use web_sys::js_sys::Date;

use super::reel::{Link, Reel};
use crate::browser::{self, SocketEvent};

/// The panel sends something every 20 s. After a laptop's sleep, a socket can be dead and not know.
const SILENCE_MS: f64 = 45_000.0;
const RETRY_MS: f64 = 2000.0;

/// A fetch brings this many actions before the one shown, and this many in all.
const FETCH_BEFORE: u32 = 100;
const FETCH_LIMIT: u32 = 400;

pub struct Feed {
    reel: StoredValue<Reel>,
    socket: Cell<Option<WebSocket>>,
    /// When to connect anew, unless something comes first.
    reconnect_at: Cell<f64>,
    /// No fetch begins before this, so only one is ever under way.
    fetch_from: Cell<f64>,
}

impl Feed {
    pub fn new(reel: StoredValue<Reel>) -> Rc<Self> {
        Rc::new(Self {
            reel,
            socket: None.into(),
            reconnect_at: 0.0.into(),
            fetch_from: 0.0.into(),
        })
    }

    pub fn tend(self: &Rc<Self>) {
        let (reel, now) = (self.reel.read_value(), Date::now());
        let path = || format!("/api/arena/runs/{}", reel.run.run_id);
        if reel.link != Link::Deleted && now > self.reconnect_at.get() {
            self.connect(&format!("{}/socket", path()));
        }
        let is_missing = reel.world.is_some() && reel.scene().is_none();
        if reel.link == Link::Fine && is_missing && now > self.fetch_from.get() {
            let after = reel.position.saturating_sub(FETCH_BEFORE);
            self.fetch(format!("{}/actions?after={after}&limit={FETCH_LIMIT}", path()));
        }
    }

    fn connect(self: &Rc<Self>, path: &str) {
        if let Some(old) = self.socket.take() {
            old.set_onmessage(None);
            old.set_onclose(None);
            _ = old.close();
        }
        self.reconnect_at.set(Date::now() + SILENCE_MS);
        let feed = self.clone();
        self.socket.set(browser::connect(path, move |event: SocketEvent<Option<RunEvent>>| {
            let mut reel = feed.reel.write_value();
            let patience = match event {
                SocketEvent::Opened | SocketEvent::Message(None) => SILENCE_MS,
                SocketEvent::Message(Some(event)) => {
                    reel.receive(event);
                    SILENCE_MS
                }
                SocketEvent::Closed { code, .. } => {
                    let is_deleted = code == RunEvent::CLOSE_DELETED;
                    reel.link = if is_deleted { Link::Deleted } else { Link::Lost };
                    RETRY_MS
                }
            };
            feed.reconnect_at.set(Date::now() + patience);
        }));
    }

    fn fetch(self: &Rc<Self>, path: String) {
        self.fetch_from.set(Date::now() + SILENCE_MS);
        let feed = self.clone();
        spawn_local(async move {
            match browser::get::<Steps>(&path).await {
                Ok(Steps { actions }) if !actions.is_empty() => {
                    feed.reel.write_value().load(actions);
                    feed.fetch_from.set(0.0);
                }
                _ => feed.fetch_from.set(Date::now() + RETRY_MS),
            }
        });
    }
}

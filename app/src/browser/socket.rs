//! A WebSocket that reconnects when it closes or falls silent.

use std::cell::{Cell, OnceCell, RefCell};
use std::time::Duration;

use leptos::prelude::set_interval;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::js_sys::{Date, Function};
use web_sys::{CloseEvent, MessageEvent, WebSocket};

use super::absolute_url;

/// A connection can die without closing, so it is given up after two missed heartbeats.
const MAX_SILENT_HEARTBEATS: f64 = 2.25;

/// The wait before reconnecting doubles with each failure, between these two.
const MIN_RETRY_MS: f64 = 1000.0;
const MAX_RETRY_MS: f64 = 10_000.0;

/// Deadlines are compared with the clock, because a timeout does not run while a laptop sleeps.
const CHECK_INTERVAL: Duration = Duration::from_millis(250);

/// What the panel sends when it has nothing to say. A page cannot see pings.
const HEARTBEAT: &str = "null";

/// The standard code for a connection that ended without a closing handshake.
const CLOSE_ABNORMAL: u16 = 1006;

/// What happens on a socket. After `Closed` it reconnects, unless it is stopped.
pub enum SocketEvent<T> {
    Opened,
    Message(T),
    Closed { code: u16, reason: String },
}

/// A handle to a socket whose messages are JSON. The socket lives as long as the page.
#[derive(Clone, Copy)]
pub struct Socket(&'static State);

type Handler = Box<dyn Fn(Socket, SocketEvent<&str>)>;

struct State {
    path: Box<dyn Fn() -> String>,
    on_event: Handler,
    max_silence_ms: f64,
    /// Receives the browser's events for whichever connection is current.
    listener: OnceCell<Function>,
    connection: RefCell<Option<WebSocket>>,
    /// When to give up the connection or, if there is none, when to make the next.
    deadline: Cell<f64>,
    retry_ms: Cell<f64>,
}

impl Socket {
    /// Connects. `path` is called for each connection, so that it can say where to resume.
    pub fn open<T: DeserializeOwned>(
        path: impl Fn() -> String + 'static,
        heartbeat: Duration,
        on_event: impl Fn(Self, SocketEvent<T>) + 'static,
    ) -> Self {
        let parse = move |socket, event: SocketEvent<&str>| {
            let event = match event {
                SocketEvent::Opened => SocketEvent::Opened,
                SocketEvent::Closed { code, reason } => SocketEvent::Closed { code, reason },
                SocketEvent::Message(json) => match serde_json::from_str(json) {
                    Ok(message) => SocketEvent::Message(message),
                    Err(_) => return,
                },
            };
            on_event(socket, event);
        };
        Self::open_for_text(Box::new(path), heartbeat, Box::new(parse))
    }

    /// This is not generic, so that the wasm holds it only once.
    fn open_for_text(
        path: Box<dyn Fn() -> String>,
        heartbeat: Duration,
        on_event: Handler,
    ) -> Self {
        let socket = Self(Box::leak(Box::new(State {
            path,
            on_event,
            max_silence_ms: MAX_SILENT_HEARTBEATS * heartbeat.as_millis() as f64,
            listener: OnceCell::new(),
            connection: RefCell::new(None),
            deadline: Cell::new(0.0),
            retry_ms: Cell::new(MIN_RETRY_MS),
        })));
        socket.connect();
        set_interval(move || socket.check_deadline(), CHECK_INTERVAL);
        socket
    }

    pub fn is_open(self) -> bool {
        self.0.connection.borrow().as_ref().is_some_and(|it| it.ready_state() == WebSocket::OPEN)
    }

    /// Sends a message, or drops it if the socket is not open.
    pub fn send(self, message: &impl Serialize) {
        if let Some(connection) = self.0.connection.borrow().as_ref().filter(|_| self.is_open()) {
            _ = connection.send_with_str(&serde_json::to_string(message).unwrap_or_default());
        }
    }

    /// Closes the socket, and never reconnects.
    pub fn stop(self) {
        self.disconnect();
        self.0.deadline.set(f64::INFINITY);
    }

    fn check_deadline(self) {
        if Date::now() < self.0.deadline.get() {
            return;
        }
        let has_connection = self.0.connection.borrow().is_some();
        if has_connection { self.on_close(CLOSE_ABNORMAL, String::new()) } else { self.connect() }
    }

    fn set_deadline(self, delay_ms: f64) {
        self.0.deadline.set(Date::now() + delay_ms);
    }

    fn connect(self) {
        let url = absolute_url(&(self.0.path)()).replacen("http", "ws", 1);
        let Ok(connection) = WebSocket::new(&url) else {
            return self.on_close(CLOSE_ABNORMAL, String::new());
        };
        let listener = self.0.listener.get_or_init(|| {
            let listener = move |event| self.on_browser_event(event);
            Closure::<dyn Fn(web_sys::Event)>::new(listener).into_js_value().unchecked_into()
        });
        set_listener(&connection, Some(listener));
        self.0.connection.replace(Some(connection));
        self.set_deadline(self.0.max_silence_ms);
    }

    fn disconnect(self) {
        if let Some(connection) = self.0.connection.take() {
            set_listener(&connection, None);
            _ = connection.close();
        }
    }

    fn on_browser_event(self, event: web_sys::Event) {
        if let Some(close) = event.dyn_ref::<CloseEvent>() {
            return self.on_close(close.code(), close.reason());
        }
        self.set_deadline(self.0.max_silence_ms);
        let Some(message) = event.dyn_ref::<MessageEvent>() else {
            return (self.0.on_event)(self, SocketEvent::Opened);
        };
        // Opening does not count as a success, because the panel may close again at once.
        self.0.retry_ms.set(MIN_RETRY_MS);
        if let Some(json) = message.data().as_string().filter(|json| json != HEARTBEAT) {
            (self.0.on_event)(self, SocketEvent::Message(&json));
        }
    }

    fn on_close(self, code: u16, reason: String) {
        self.disconnect();
        let retry_ms = self.0.retry_ms.get();
        self.0.retry_ms.set(MAX_RETRY_MS.min(2.0 * retry_ms));
        // The deadline is set first, so that the handler can still stop the socket.
        self.set_deadline(retry_ms);
        (self.0.on_event)(self, SocketEvent::Closed { code, reason });
    }
}

fn set_listener(connection: &WebSocket, listener: Option<&Function>) {
    connection.set_onopen(listener);
    connection.set_onmessage(listener);
    connection.set_onclose(listener);
}

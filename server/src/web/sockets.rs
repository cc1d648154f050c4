//! WebSockets, and what they have in common: limits and close codes.

pub mod arena;
pub mod console;
pub mod events;
pub mod probe;
pub mod programs;
pub mod screen;
pub mod ttyd;
pub mod turtle;

use std::collections::HashMap;
use std::time::Duration;

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use axum::response::Response;
use futures_util::future::BoxFuture;
use futures_util::{Stream, StreamExt};
use model::action::invalid_input;
use model::{CLOSE_RIGHTS_CHANGED, Error, ErrorCode, Result};
use panel::OrInternal;
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::mpsc;
use tokio::time::{interval, timeout};

use super::auth::Session;

/// Sockets and event streams together, for each account or computer.
const MAX_OPEN_PER_CALLER: usize = 256;

/// This leaves room for a large paste.
const MAX_MESSAGE_BYTES: usize = 1024 * 1024;

/// A terminal's socket that has not said its size by then is closed.
const OPENING_TIMEOUT: Duration = Duration::from_secs(30);

/// Lua cannot see pings, so it gets an empty order to show that the panel is there.
const LUA_HEARTBEAT_INTERVAL: Duration = Duration::from_secs(5);

const CLOSE_ERROR: u16 = 4002;

/// How many each caller has open.
#[derive(Default)]
pub struct OpenSockets(Mutex<HashMap<String, usize>>);

/// One of the connections that a caller may keep open.
pub struct SocketSlot(Session);

impl Session {
    pub fn take_socket_slot(&self) -> Result<SocketSlot> {
        let mut open = self.app.sockets.0.lock();
        let count = open.entry(self.caller.to_string()).or_default();
        if *count == MAX_OPEN_PER_CALLER {
            let full = format!("You have {MAX_OPEN_PER_CALLER} connections open. Close one first.");
            return Err(ErrorCode::Busy.because(full));
        }
        *count += 1;
        Ok(SocketSlot(self.clone()))
    }
}

impl Drop for SocketSlot {
    fn drop(&mut self) {
        if let Some(count) = self.0.app.sockets.0.lock().get_mut(&self.0.caller.to_string()) {
            *count -= 1;
        }
    }
}

impl SocketSlot {
    /// Resolves when the connection has to close, with the code and the reason.
    pub async fn must_close(&self) -> (u16, &'static str) {
        let Session { app, caller } = &self.0;
        tokio::select! {
            () = app.panel.rights_changed(caller) => (CLOSE_RIGHTS_CHANGED, "Your access has changed."),
            () = app.stop.cancelled() => (close_code::RESTART, "The panel is stopping."),
        }
    }

    /// Accepts the socket, and runs `relay` on it until that gives a close code or an error.
    fn serve<S: Send + 'static>(
        self,
        upgrade: WebSocketUpgrade,
        state: S,
        relay: fn(&mut WebSocket, S) -> BoxFuture<'_, Result<u16>>,
    ) -> Response {
        // The default read buffer is 128 KiB for each socket, and most messages are one key.
        let upgrade = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
        upgrade.read_buffer_size(4096).on_upgrade(async move |mut socket| {
            let (code, mut reason) = tokio::select! {
                biased;
                (code, reason) = self.must_close() => (code, reason.to_owned()),
                ended = relay(&mut socket, state) => match ended {
                    Ok(code) => (code, String::new()),
                    Err(error) => (CLOSE_ERROR, error.message),
                },
            };
            // A close frame has room for 123 bytes of reason.
            reason.truncate(reason.floor_char_boundary(123));
            let close = Message::Close(Some(CloseFrame { code, reason: reason.into() }));
            _ = timeout(Duration::from_secs(1), socket.send(close)).await;
        })
    }
}

/// Sends a computer its orders, and passes on whatever it sends.
async fn relay_orders<Order>(
    socket: &mut WebSocket,
    mut orders: mpsc::Receiver<Order>,
    encode: fn(Order) -> Result<Vec<u8>>,
    pass_on: impl Fn(&[u8]) -> Result<()>,
) -> Result<u16> {
    let mut heartbeats = interval(LUA_HEARTBEAT_INTERVAL);
    loop {
        let outgoing = tokio::select! {
            order = orders.recv() => match order {
                Some(order) => encode(order)?,
                None => return Ok(close_code::NORMAL),
            },
            _ = heartbeats.tick() => b"{}".to_vec(),
            message = receive(socket) => {
                let Some(message) = message else { return Ok(close_code::NORMAL) };
                pass_on(&message)?;
                continue;
            }
        };
        _ = socket.send(Message::binary(outgoing)).await;
    }
}

/// The next text or binary message, or `None` once the peer has gone. Safe to cancel.
async fn receive(
    socket: &mut (impl Stream<Item = Result<Message, axum::Error>> + Unpin),
) -> Option<axum::body::Bytes> {
    loop {
        match socket.next().await?.ok()? {
            Message::Ping(_) | Message::Pong(_) => {}
            Message::Close(_) => return None,
            message => return Some(message.into_data()),
        }
    }
}

/// Proxies close a socket that is silent for a minute, and a page cannot see pings.
fn heartbeat() -> Message {
    Message::text("null")
}

fn json_message(value: &impl Serialize) -> Result<Message> {
    serde_json::to_string(value).map(Message::text).or_internal("encode a socket's message")
}

fn parse<T: DeserializeOwned>(message: &[u8]) -> Result<T> {
    serde_json::from_slice(message).map_err(|cause| invalid_input(&cause))
}

fn no_opening() -> Error {
    Error::invalid("The socket did not open with its size.")
}

//! The mod's HTTP requests and WebSockets, with its limits.

use std::sync::Arc;

use futures_util::{SinkExt, StreamExt};
use mlua::BString;
use reqwest::header::HeaderMap;
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::{Arg, Natives, text};
use crate::support::http;

const SOCKET_LIMIT: usize = 4;
const MESSAGE_LIMIT: usize = 128 * 1024;
const SEND_LIMIT: usize = 512;

impl Natives {
    /// The URL as it is sent, without any `user:password@`, if the rules allow it.
    fn permitted(&self, url: &str) -> Option<url::Url> {
        let mut url = url::Url::parse(url).ok()?;
        url.set_username("").and(url.set_password(None)).ok()?;
        (url.authority() == self.allowed).then_some(url)
    }

    pub(super) async fn request(&self, url: String, body: Option<BString>, headers: HeaderMap) {
        let failure = |why: &str| self.queue([text("http_failure"), text(&url), text(why)]);
        let Some(target) = self.permitted(&url) else { return failure("Domain not permitted") };
        let is_download = target.path() == "/api/setup";
        let request = match body {
            Some(body) => http::client().post(target).body(body.to_vec()),
            None => http::client().get(target),
        };
        let Ok(response) = request.headers(headers).send().await else {
            return failure("Could not connect");
        };
        let status = response.status();
        let mut body = response.bytes().await.unwrap_or_default().to_vec();
        body.truncate(
            self.state.lock().cut_downloads_at.filter(|_| is_download).unwrap_or(usize::MAX),
        );
        let reason = text(status.canonical_reason().unwrap_or_default());
        self.queue([
            text("http_response"),
            text(&url),
            reason,
            Arg::Number(status.as_u16().into()),
            Arg::Bytes(body),
        ]);
    }

    async fn connect(
        &self,
        id: u32,
        url: &str,
        headers: HeaderMap,
        mut outgoing: mpsc::Receiver<Message>,
    ) {
        let event = |name: &str, a, b| self.queue([text(name), text(url), a, b]);
        let failure = |why: String| event("websocket_failure", text(why), Arg::Nil);
        let Some(target) = self.permitted(url) else {
            return failure("Domain not permitted".into());
        };
        while self.state.lock().slow_sockets {
            tokio::task::yield_now().await;
        }
        let mut request = target.as_str().into_client_request().unwrap();
        request.headers_mut().extend(headers);
        let mut socket = match tokio_tungstenite::connect_async(request).await {
            Ok((socket, _)) => socket,
            Err(Error::Http(it)) => {
                return failure(format!("Invalid handshake response getStatus: {}", it.status()));
            }
            Err(_) => return failure("Could not connect".into()),
        };
        event("websocket_success", Arg::Number(id.into()), Arg::Nil);
        loop {
            let message = tokio::select! {
                incoming = socket.next() => incoming,
                next = outgoing.recv() => {
                    // `close()` drops the connection without a close frame.
                    let Some(next) = next else { return };
                    _ = socket.send(next).await;
                    continue;
                }
            };
            match message {
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                Some(Ok(Message::Close(Some(it)))) => {
                    self.state.lock().closed_by_panel += 1;
                    return event(
                        "websocket_closed",
                        text(it.reason),
                        Arg::Number(u16::from(it.code).into()),
                    );
                }
                Some(Ok(message)) if !message.is_close() && message.len() <= MESSAGE_LIMIT => {
                    if self.survives(message.len()) {
                        let is_binary = Arg::Bool(message.is_binary());
                        event(
                            "websocket_message",
                            Arg::Bytes(message.into_data().into()),
                            is_binary,
                        );
                    }
                }
                _ => return event("websocket_closed", Arg::Nil, Arg::Nil),
            }
        }
    }

    fn survives(&self, length: usize) -> bool {
        let mut state = self.state.lock();
        state.message_lengths.push(length);
        let survives = state.messages_to_lose == 0 || length < state.shortest_lost_message;
        state.messages_to_lose -= usize::from(!survives);
        survives
    }

    /// Gives the message that the mod would throw.
    pub(super) fn send(&self, id: u32, data: BString, is_binary: bool) -> Option<&'static str> {
        let Some(socket) = self.state.lock().sockets.get(&id).cloned() else {
            return Some("attempt to use a closed file");
        };
        if let mut state = self.state.lock()
            && state.sends_to_lose > 0
        {
            state.sends_to_lose -= 1;
            return None;
        }
        let message = match is_binary {
            _ if data.len() > MESSAGE_LIMIT => return Some("Message is too large"),
            true => Message::binary(data.to_vec()),
            false => Message::text(String::from_utf8_lossy(&data).into_owned()),
        };
        socket.try_send(message).err().map(|_| "Too many ongoing websocket messages")
    }

    /// Whether there was room for another socket.
    pub(super) fn open_socket(self: &Arc<Self>, url: String, headers: HeaderMap) -> bool {
        if self.state.lock().sockets.len() == SOCKET_LIMIT {
            return false;
        }
        let (sender, outgoing) = mpsc::channel(SEND_LIMIT);
        let id = self.spawn(async move |this, id| {
            this.connect(id, &url, headers, outgoing).await;
            this.state.lock().sockets.remove(&id);
        });
        let mut state = self.state.lock();
        state.sockets.insert(id, sender);
        state.sockets_opened += 1;
        true
    }
}

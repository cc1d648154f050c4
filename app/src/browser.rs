//! How islands reach the panel. These compile everywhere, and run only in a browser.

use gloo_net::http::{Request, Response};
use leptos::prelude::window;
use model::{ErrorBody, ErrorCode, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{CloseEvent, MessageEvent, WebSocket};

/// A relative URL would inherit any `user:password@` of the page's own, which `fetch` refuses.
fn url(path: &str) -> String {
    window().location().origin().unwrap_or_default() + path
}

pub async fn get<T: DeserializeOwned>(path: &str) -> Result<T> {
    read(Request::get(&url(path)).send().await).await
}

pub async fn post<T: DeserializeOwned>(path: &str, body: &impl Serialize) -> Result<T> {
    read(async { Request::post(&url(path)).json(body)?.send().await }.await).await
}

async fn read<T: DeserializeOwned>(response: Result<Response, gloo_net::Error>) -> Result<T> {
    let parsed = async {
        let response = response?;
        Ok::<_, gloo_net::Error>(match response.ok() {
            true => Ok(response.json().await?),
            false => Err(response.json::<ErrorBody>().await?.error),
        })
    };
    parsed.await.unwrap_or_else(|_| {
        Err(ErrorCode::OutcomeUnknown
            .because("The panel did not answer. Check that it is running."))
    })
}

/// What happens on a socket.
pub enum SocketEvent<T> {
    Opened,
    Message(T),
    Closed { code: u16, reason: String },
}

/// Opens a WebSocket whose messages are JSON.
pub fn connect<T: DeserializeOwned>(
    path: &str,
    on_event: impl Fn(SocketEvent<T>) + 'static,
) -> Option<WebSocket> {
    let socket = WebSocket::new(&url(path).replacen("http", "ws", 1)).ok()?;
    let listener = Closure::<dyn Fn(web_sys::Event)>::new(move |event: web_sys::Event| {
        if let Some(message) = event.dyn_ref::<MessageEvent>() {
            if let Ok(message) =
                serde_json::from_str(&message.data().as_string().unwrap_or_default())
            {
                on_event(SocketEvent::Message(message));
            }
        } else if let Some(close) = event.dyn_ref::<CloseEvent>() {
            on_event(SocketEvent::Closed { code: close.code(), reason: close.reason() });
        } else {
            on_event(SocketEvent::Opened);
        }
    });
    let listener = listener.into_js_value();
    socket.set_onopen(Some(listener.unchecked_ref()));
    socket.set_onmessage(Some(listener.unchecked_ref()));
    socket.set_onclose(Some(listener.unchecked_ref()));
    Some(socket)
}

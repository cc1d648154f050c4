//! Stand-ins for Discord, ntfy and a plain webhook, on loopback. They follow each service's documentation.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};
use tokio::task::JoinHandle;

use super::eventually;
use super::panel::Panel;

pub const SERVICES: [&str; 3] = ["discord", "ntfy", "webhook"];

/// The part of each address that must stay secret.
pub const SECRET: &str = "s3cret-of-the-hook";

#[derive(Default)]
pub struct Received {
    /// The text of each message that it has taken, with its title first and its link last.
    pub messages: Vec<String>,
    /// When each request came, taken or not.
    pub requests: Vec<Instant>,
    /// How many messages would have notified everyone on Discord.
    pub pings: usize,
    /// The next requests are refused with these statuses. A 429 asks for a wait of 2 s.
    pub refusals: VecDeque<u16>,
}

pub struct Service {
    pub url: String,
    received: Arc<Mutex<Received>>,
    server: JoinHandle<()>,
}

type Shared = State<Arc<Mutex<Received>>>;
type Parameters = Query<HashMap<String, String>>;

impl Service {
    /// Starts one of [`SERVICES`], and has `panel` send it these kinds of alert.
    pub async fn told_by(panel: &Panel, service: &str, kinds: &[&str]) -> Self {
        let (path, handler) = match service {
            "discord" => (format!("/api/webhooks/1/{SECRET}"), post(discord)),
            "ntfy" => (format!("/{SECRET}"), post(ntfy)),
            _ => (format!("/hooks/{SECRET}"), post(webhook)),
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (url, received) =
            (format!("http://{}{path}", listener.local_addr().unwrap()), Arc::default());
        let router = Router::new().route(&path, handler).with_state(Arc::clone(&received));
        let server = tokio::spawn(async { axum::serve(listener, router).await.unwrap() });
        let destination =
            json!({ "name": service, "service": service, "url": url, "kinds": kinds });
        panel.admin().post("/api/alerts", destination).await.json();
        Self { url, received, server }
    }

    pub fn received(&self) -> MutexGuard<'_, Received> {
        self.received.lock()
    }

    /// Waits until it has taken so many messages, and gives them.
    pub async fn messages(&self, count: usize) -> Vec<String> {
        eventually(async || self.received().messages.clone(), |it| it.len() >= count).await
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.server.abort();
    }
}

fn take(received: &Mutex<Received>, message: Result<String, StatusCode>) -> Response {
    let mut received = received.lock();
    received.requests.push(Instant::now());
    match (received.refusals.pop_front(), message) {
        (Some(429), _) => {
            let body = Json(
                json!({ "message": "You are being rate limited.", "retry_after": 6.6, "global": false }),
            );
            (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "7")], body).into_response()
        }
        (Some(status), _) => StatusCode::from_u16(status).unwrap().into_response(),
        (None, Err(status)) => status.into_response(),
        (None, Ok(message)) => {
            received.messages.push(message);
            Json(json!({ "id": "1" })).into_response()
        }
    }
}

async fn discord(
    State(received): Shared,
    headers: HeaderMap,
    Json(message): Json<Value>,
) -> Response {
    let content = message["content"].as_str().unwrap_or_default();
    // Without `allowed_mentions`, a mention in the text notifies, even after a backslash.
    let may_ping = message["allowed_mentions"]["parse"]
        .as_array()
        .is_none_or(|it| it.contains(&"everyone".into()));
    received.lock().pings += usize::from(may_ping && content.contains("@everyone"));
    let message = match content.chars().count() {
        _ if !headers.contains_key("user-agent") => Err(StatusCode::FORBIDDEN),
        1..=2000 => Ok(content.replace("**", "").replace('\\', "")),
        _ => Err(StatusCode::BAD_REQUEST),
    };
    take(&received, message)
}

/// A longer body would become an attachment.
async fn ntfy(State(received): Shared, Query(query): Parameters, body: String) -> Response {
    let fits = body.len() <= 4096
        && ["min", "low", "default", "high", "max"].contains(&&*query["priority"]);
    take(
        &received,
        fits.then(|| format!("{}\n{body}\n{}", query["title"], query["click"]))
            .ok_or(StatusCode::BAD_REQUEST),
    )
}

async fn webhook(State(received): Shared, Json(message): Json<Value>) -> Response {
    let lines = message["alerts"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| ["title", "text", "link"].map(|field| it[field].as_str().unwrap()));
    take(&received, Ok(lines.collect::<Vec<_>>().join("\n")))
}

//! Finds out the name of an agent's client.

use axum::Json;
use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use model::{ErrorBody, ErrorCode, Label};
use serde_json::Value;
use url::form_urlencoded;

use crate::MAX_BODY_BYTES;
use crate::mcp::server::Context;

const SESSION_HEADER: &str = "mcp-session-id";

/// Before 2026-07-28, a client names itself only in `initialize`, and the panel keeps no sessions.
/// So the name goes back as the session id, which the client sends along with every later request.
pub async fn echo_client_name(request: Request, next: Next) -> Response {
    let (parts, body) = request.into_parts();
    let Ok(body) = to_bytes(body, MAX_BODY_BYTES).await else {
        let refusal = format!("A call can be at most {MAX_BODY_BYTES} bytes long.");
        let error = ErrorBody { error: ErrorCode::TooLarge.because(refusal) };
        return (StatusCode::PAYLOAD_TOO_LARGE, Json(error)).into_response();
    };
    let message: Value = serde_json::from_slice(&body).unwrap_or_default();
    let mut response = next.run(Request::from_parts(parts, Body::from(body))).await;
    if message["method"] == "initialize" {
        let name = label(message["params"]["clientInfo"]["name"].as_str());
        let id = serde_urlencoded::to_string([("client", name.as_str())]).unwrap_or_default();
        if let Ok(id) = HeaderValue::try_from(id) {
            response.headers_mut().insert(SESSION_HEADER, id);
        }
    }
    response
}

pub fn over_http(context: &Context) -> Label {
    let header = |name: &str| context.extensions.get::<Parts>()?.headers.get(name)?.to_str().ok();
    let echoed = || {
        let (key, name) = form_urlencoded::parse(header(SESSION_HEADER)?.as_bytes()).next()?;
        (key == "client").then(|| name.into_owned())
    };
    let stated = context.meta.client_info().map(|client| client.name).or_else(echoed);
    label(stated.as_deref().or_else(|| header(header::USER_AGENT.as_str())?.split('/').next()))
}

pub fn over_stdio(context: &Context) -> Label {
    label(context.client_info().map(|client| client.name).as_deref())
}

/// An agent cannot mend its client's name, so any is made to fit.
fn label(name: Option<&str>) -> Label {
    let name = model::shortened(name.unwrap_or_default(), 60).replace(char::is_control, " ");
    name.parse().unwrap_or_else(|_| label(Some("unknown")))
}

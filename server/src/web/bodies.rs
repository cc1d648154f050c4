//! Reads each request's body whole, within its limits, before any handler sees it.

use std::time::Duration;

use axum::body::{HttpBody, to_bytes};
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use model::{Error, ErrorCode, Permission};
use panel::Caller;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::error::ApiResult;

/// The longest usual body is a sequence of 1,000 arena actions.
pub const MAX_BODY_BYTES: usize = 64 * 1024;

/// An edit lists its blocks, at about 50 bytes each.
pub const MAX_EDIT_BODY_BYTES: usize = 4 * 1024 * 1024;
const EDIT_PATHS: [&str; 2] = ["/mcp", "/api/blocks/set"];

/// Parsed, a body takes some twenty times its length.
static LONG_BODIES: Semaphore = Semaphore::const_new(2);

const BODY_TIMEOUT: Duration = Duration::from_secs(30);

pub async fn read_whole(request: Request, next: Next) -> ApiResult<Response> {
    if request.body().is_end_stream() {
        return Ok(next.run(request).await);
    }
    let (parts, body) = request.into_parts();
    let may_edit = parts
        .extensions
        .get::<Caller>()
        .is_some_and(|it| it.require(Permission::EditWorld).is_ok());
    let limit = if may_edit && EDIT_PATHS.contains(&parts.uri.path()) {
        MAX_EDIT_BODY_BYTES
    } else {
        MAX_BODY_BYTES
    };
    let too_long =
        || ErrorCode::TooLarge.because(format!("A body can be at most {limit} bytes long."));
    let length = body.size_hint().upper().unwrap_or(limit as u64);
    if length > limit as u64 {
        return Err(too_long().into());
    }
    let read = async {
        let turn =
            if length > MAX_BODY_BYTES as u64 { LONG_BODIES.acquire().await.ok() } else { None };
        to_bytes(body, limit).await.map(|bytes| (bytes, turn)).map_err(|_| too_long())
    };
    let slow = |_| Error::invalid("The body did not arrive, or get its turn, within 30 s.");
    let (bytes, _turn) = timeout(BODY_TIMEOUT, read).await.map_err(slow)??;
    Ok(next.run(Request::from_parts(parts, bytes.into())).await)
}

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
use crate::{MAX_BODY_BYTES, MAX_EDIT_BODY_BYTES};

/// The game passes on 512 KiB of dropped files at a time, unless its settings allow more.
const MAX_DROPPED_FILE_BYTES: usize = 2 * 1024 * 1024;

/// Parsed, a body takes some twenty times its length.
static LONG_BODIES: Semaphore = Semaphore::const_new(2);

const BODY_TIMEOUT: Duration = Duration::from_secs(30);

/// Only callers who have a use for a long body may send one.
fn limit(caller: &Caller, path: &str) -> usize {
    let (edits, programs) =
        (caller.may(Permission::EditWorld), caller.may(Permission::ProgramComputers));
    match path.split('/').skip(1).collect::<Vec<_>>()[..] {
        ["mcp"] if edits || programs => MAX_EDIT_BODY_BYTES,
        ["api", "blocks", "set" | "build"] | ["api" | "forms", "blueprints", "upload"] if edits => {
            MAX_EDIT_BODY_BYTES
        }
        ["api", "programs", "push"] if programs => MAX_EDIT_BODY_BYTES,
        ["api", "sessions", _, "files"] if caller.may(Permission::UseTerminals) => {
            MAX_DROPPED_FILE_BYTES
        }
        _ => MAX_BODY_BYTES,
    }
}

pub async fn read_whole(request: Request, next: Next) -> ApiResult<Response> {
    if request.body().is_end_stream() {
        return Ok(next.run(request).await);
    }
    let (parts, body) = request.into_parts();
    let limit =
        parts.extensions.get().map_or(MAX_BODY_BYTES, |caller| limit(caller, parts.uri.path()));
    let too_long =
        || ErrorCode::TooLarge.because(format!("A body can be at most {limit} bytes long."));
    let length = body.size_hint().upper().unwrap_or(limit as u64);
    if length > limit as u64 {
        return Err(too_long().into());
    }
    let read = async {
        let permit =
            if length > MAX_BODY_BYTES as u64 { LONG_BODIES.acquire().await.ok() } else { None };
        to_bytes(body, limit).await.map(|bytes| (bytes, permit)).map_err(|_| too_long())
    };
    let slow = |_| {
        Error::invalid(
            "The body did not arrive within 30 s, or had to wait that long for other large ones.",
        )
    };
    let (bytes, _permit) = timeout(BODY_TIMEOUT, read).await.map_err(slow)??;
    Ok(next.run(Request::from_parts(parts, bytes.into())).await)
}

//! `GET /api/console/stream`.

use std::convert::Infallible;

use axum::extract::Query;
use axum::http::HeaderMap;
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Response, Sse};
use futures_util::{StreamExt, stream};
use model::{ConsoleFilter, LineId};
use panel::{FollowConsole, StreamConsole};

use crate::web::auth::Session;
use crate::web::error::ApiResult;

pub async fn stream(
    session: Session,
    Query(filter): Query<ConsoleFilter>,
    headers: HeaderMap,
) -> ApiResult<Response> {
    let after =
        headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok()).map(LineId);
    let reader = session.run(StreamConsole(FollowConsole { after, filter })).await?;
    let slot = session.take_socket_slot()?;
    let events = stream::unfold(reader, |mut reader| async {
        let batch = reader.next(usize::MAX).await?;
        let event =
            Event::default().id(batch.lines.last()?.id.0.to_string()).json_data(&batch).ok()?;
        Some((Ok::<_, Infallible>(event), reader))
    });
    let events = Sse::new(events.take_until(async move { slot.must_close().await }));
    // nginx would otherwise hold events back until its buffer is full.
    Ok(([("x-accel-buffering", "no")], events.keep_alive(KeepAlive::default())).into_response())
}

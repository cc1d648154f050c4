//! The console for live pages. Six event streams would use up a browser's connections.

use axum::extract::ws::{Message, WebSocket, close_code};
use axum::extract::{Query, WebSocketUpgrade};
use axum::response::Response;
use futures_util::FutureExt;
use model::{ConsoleBatch, ConsoleFilter, LineId, Result};
use panel::{ConsoleReader, OrInternal, ReadConsole};
use serde::Deserialize;
use tokio::time::sleep;

use super::{PING_INTERVAL, receive};
use crate::web::auth::Session;
use crate::web::error::ApiResult;

/// A page shows no more than this, however many lines have come.
const MAX_BATCH_LINES: usize = 500;

#[derive(Deserialize)]
pub struct Resume {
    after: Option<LineId>,
}

pub async fn open(
    session: Session,
    Query(resume): Query<Resume>,
    Query(filter): Query<ConsoleFilter>,
    upgrade: WebSocketUpgrade,
) -> ApiResult<Response> {
    let reader = session.run(ReadConsole { after: resume.after, filter }).await?;
    Ok(session.take_seat()?.serve(upgrade, reader, |socket, reader| relay(socket, reader).boxed()))
}

async fn relay(socket: &mut WebSocket, mut reader: ConsoleReader) -> Result<u16> {
    loop {
        let batch = tokio::select! {
            Some(batch) = reader.next(MAX_BATCH_LINES) => batch,
            // A page cannot see pings.
            () = sleep(PING_INTERVAL) => ConsoleBatch::default(),
            _ = receive(socket) => return Ok(close_code::NORMAL),
        };
        let message = Message::text(serde_json::to_string(&batch).or_internal()?);
        if socket.send(message).await.is_err() {
            return Ok(close_code::AWAY);
        }
    }
}

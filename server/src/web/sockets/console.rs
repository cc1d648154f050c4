//! The console for live pages. Six event streams would use up a browser's connections.

use axum::extract::ws::{WebSocket, close_code};
use axum::extract::{Query, WebSocketUpgrade};
use axum::response::Response;
use futures_util::FutureExt;
use model::{ConsoleBatch, ConsoleFilter, LineId, Result, SOCKET_HEARTBEAT};
use panel::{ConsoleReader, FollowConsole};
use serde::Deserialize;
use tokio::time::sleep;

use super::{json_message, receive};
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
    let reader = session.run(FollowConsole { after: resume.after, filter }).await?;
    Ok(session
        .take_socket_slot()?
        .serve(upgrade, reader, |socket, reader| relay(socket, reader).boxed()))
}

async fn relay(socket: &mut WebSocket, mut reader: ConsoleReader) -> Result<u16> {
    loop {
        let batch = tokio::select! {
            Some(batch) = reader.next(MAX_BATCH_LINES) => batch,
            // A page cannot see pings.
            () = sleep(SOCKET_HEARTBEAT) => ConsoleBatch::default(),
            _ = receive(socket) => return Ok(close_code::NORMAL),
        };
        if socket.send(json_message(&batch)?).await.is_err() {
            return Ok(close_code::AWAY);
        }
    }
}

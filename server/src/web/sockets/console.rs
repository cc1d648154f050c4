//! The console for live pages. Six event streams would use up a browser's connections.

use axum::extract::ws::{Message, WebSocket, close_code};
use axum::extract::{Query, WebSocketUpgrade};
use axum::response::Response;
use futures_util::FutureExt;
use model::{LineId, Result};
use panel::{ConsoleReader, OrInternal, ReadConsole};
use serde::Deserialize;
use tokio::time::sleep;

use super::{PING_INTERVAL, receive};
use crate::web::auth::Session;
use crate::web::error::ApiResult;

#[derive(Deserialize)]
pub struct Resume {
    after: Option<LineId>,
}

pub async fn open(
    session: Session,
    Query(resume): Query<Resume>,
    upgrade: WebSocketUpgrade,
) -> ApiResult<Response> {
    let reader = session.run(ReadConsole { after: resume.after }).await?;
    Ok(session.take_seat()?.serve(upgrade, reader, |socket, reader| relay(socket, reader).boxed()))
}

async fn relay(socket: &mut WebSocket, mut reader: ConsoleReader) -> Result<u16> {
    loop {
        let message = tokio::select! {
            Some(batch) = reader.next() => Message::text(serde_json::to_string(&batch).or_internal()?),
            () = sleep(PING_INTERVAL) => Message::Ping(Default::default()),
            _ = receive(socket) => return Ok(close_code::NORMAL),
        };
        if socket.send(message).await.is_err() {
            return Ok(close_code::AWAY);
        }
    }
}

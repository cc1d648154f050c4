//! `/api/events`: the changes that every open page follows.

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{WebSocket, close_code};
use axum::response::Response;
use futures_util::FutureExt;
use model::{Result, SOCKET_HEARTBEAT};
use panel::{EventReader, FollowEvents};
use tokio::time::sleep;

use super::{heartbeat, json_message, receive};
use crate::web::auth::Session;
use crate::web::error::ApiResult;

pub async fn open(session: Session, upgrade: WebSocketUpgrade) -> ApiResult<Response> {
    let reader = session.run(FollowEvents).await?;
    Ok(session
        .take_socket_slot()?
        .serve(upgrade, reader, |socket, reader| relay(socket, reader).boxed()))
}

async fn relay(socket: &mut WebSocket, mut reader: EventReader) -> Result<u16> {
    loop {
        let message = tokio::select! {
            event = reader.next() => json_message(&event)?,
            () = sleep(SOCKET_HEARTBEAT) => heartbeat(),
            _ = receive(socket) => return Ok(close_code::NORMAL),
        };
        if socket.send(message).await.is_err() {
            return Ok(close_code::AWAY);
        }
    }
}

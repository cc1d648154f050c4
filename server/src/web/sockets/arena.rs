//! A run for its spectators.

use axum::extract::ws::{Message, WebSocket, close_code};
use axum::extract::{Path, WebSocketUpgrade};
use axum::response::Response;
use futures_util::FutureExt;
use model::arena::{RunEvent, RunId};
use model::{ErrorCode, Result, SOCKET_HEARTBEAT};
use panel::{Spectate, Spectator};
use tokio::time::sleep;

use super::{heartbeat, receive};
use crate::web::auth::Session;
use crate::web::error::ApiResult;

pub async fn open(
    session: Session,
    Path(run): Path<RunId>,
    upgrade: WebSocketUpgrade,
) -> ApiResult<Response> {
    let spectator = session.run(Spectate(run)).await?;
    Ok(session
        .take_socket_slot()?
        .serve(upgrade, spectator, |socket, it| relay(socket, it).boxed()))
}

async fn relay(socket: &mut WebSocket, spectator: Spectator) -> Result<u16> {
    match forward(socket, &spectator).await {
        Err(error) if error.code == ErrorCode::NotFound => Ok(RunEvent::CLOSE_DELETED),
        other => other,
    }
}

async fn forward(socket: &mut WebSocket, spectator: &Spectator) -> Result<u16> {
    loop {
        let message = tokio::select! {
            event = spectator.next() => Message::text(&*event?),
            () = sleep(SOCKET_HEARTBEAT) => heartbeat(),
            _ = receive(socket) => return Ok(close_code::NORMAL),
        };
        tokio::select! {
            sent = socket.send(message) => if sent.is_err() {
                return Ok(close_code::AWAY);
            },
            why = spectator.dropped() => return Err(why),
        }
    }
}

//! `/api/probe`: a command computer waits here for boxes to sample.

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{Message, WebSocket, close_code};
use axum::response::Response;
use futures_util::FutureExt;
use model::Result;
use panel::{OrInternal, ProbeLink, ServeAsProbe};
use tokio::time::interval;

use super::{LUA_HEARTBEAT_INTERVAL, parse, receive};
use crate::web::auth::Session;
use crate::web::error::ApiResult;

pub async fn open(session: Session, upgrade: WebSocketUpgrade) -> ApiResult<Response> {
    let link = session.run(ServeAsProbe).await?;
    Ok(session.take_socket_slot()?.serve(upgrade, link, |socket, link| relay(socket, link).boxed()))
}

async fn relay(socket: &mut WebSocket, mut link: ProbeLink) -> Result<u16> {
    let mut heartbeats = interval(LUA_HEARTBEAT_INTERVAL);
    loop {
        let outgoing = tokio::select! {
            order = link.orders.recv() => match order {
                Some(order) => serde_json::to_vec(&order).or_internal("encode an order")?,
                None => return Ok(close_code::NORMAL),
            },
            _ = heartbeats.tick() => b"{}".to_vec(),
            message = receive(socket) => {
                let Some(message) = message else { return Ok(close_code::NORMAL) };
                _ = link.reports.try_send(parse(&message)?);
                continue;
            }
        };
        _ = socket.send(Message::binary(outgoing)).await;
    }
}

//! `/api/turtle`: a turtle waits here for orders.

use std::time::Duration;

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{Message, WebSocket, close_code};
use axum::response::Response;
use futures_util::FutureExt;
use model::{Error, Result};
use panel::{OrInternal, PendingOrder, ServeAsTurtle, TurtleLink};
use tokio::time::{sleep, timeout};

use super::{LUA_HEARTBEAT_INTERVAL, parse, receive};
use crate::web::auth::Session;
use crate::web::error::ApiResult;

/// A late report would be taken for the next order's, so the socket is closed instead.
const REPORT_TIMEOUT: Duration = Duration::from_secs(10);

/// Sixteen stacks with long ids take 2 KiB.
const MAX_REPORT_BYTES: usize = 16 * 1024;

pub async fn open(session: Session, upgrade: WebSocketUpgrade) -> ApiResult<Response> {
    let link = session.run(ServeAsTurtle).await?;
    Ok(session.take_socket_slot()?.serve(upgrade, link, |socket, link| relay(socket, link).boxed()))
}

async fn relay(socket: &mut WebSocket, mut link: TurtleLink) -> Result<u16> {
    loop {
        let pending = tokio::select! {
            pending = link.next() => pending,
            () = sleep(LUA_HEARTBEAT_INTERVAL) => {
                _ = socket.send(Message::binary(&b"{}"[..])).await;
                continue;
            }
            _ = receive(socket) => None,
        };
        let Some(PendingOrder { order, report }) = pending else { return Ok(close_code::NORMAL) };
        _ = socket
            .send(Message::binary(serde_json::to_vec(&order).or_internal("encode an order")?))
            .await;
        let answer = timeout(REPORT_TIMEOUT, receive(socket)).await.ok().flatten();
        let answer = answer.filter(|answer| answer.len() <= MAX_REPORT_BYTES);
        _ = report.send(parse(&answer.ok_or_else(|| Error::invalid("No usable report came."))?)?);
    }
}

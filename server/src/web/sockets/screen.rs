//! `/screen/{name}`: a terminal as frames.

use axum::extract::ws::{Message, WebSocket, close_code};
use axum::extract::{Path, WebSocketUpgrade};
use axum::response::Response;
use futures_util::FutureExt;
use model::Result;
use model::screen::{CLOSE_ENDED, FromViewer};
use panel::{Frame, OpenTerminal, OrInternal, TerminalPass};
use tokio::time::timeout;

use super::{OPENING_TIMEOUT, no_opening, parse, receive};
use crate::web::api::in_path;
use crate::web::auth::Session;
use crate::web::error::ApiResult;

pub async fn open(
    session: Session,
    Path(name): Path<String>,
    upgrade: WebSocketUpgrade,
) -> ApiResult<Response> {
    let pass = session.run(OpenTerminal(in_path(&name)?)).await?;
    Ok(session.take_seat()?.serve(upgrade, pass, |socket, pass| relay(socket, pass).boxed()))
}

async fn relay(socket: &mut WebSocket, pass: TerminalPass) -> Result<u16> {
    let opening =
        timeout(OPENING_TIMEOUT, receive(socket)).await.ok().flatten().ok_or_else(no_opening)?;
    let FromViewer::View(view) = parse(&opening)? else { return Err(no_opening()) };
    let mut viewer = pass.view(view).await?;
    loop {
        tokio::select! {
            message = receive(socket) => match message {
                Some(message) => viewer.handle(parse(&message)?).await?,
                None => return Ok(close_code::NORMAL),
            },
            frame = viewer.next_frame() => {
                let message = match frame? {
                    Some(Frame::Blit(bytes)) => Message::binary(bytes),
                    Some(Frame::Text(frame)) => Message::text(serde_json::to_string(&frame).or_internal()?),
                    None => return Ok(CLOSE_ENDED),
                };
                if socket.send(message).await.is_err() {
                    return Ok(close_code::AWAY);
                }
            }
        }
    }
}

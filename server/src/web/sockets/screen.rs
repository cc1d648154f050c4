//! `/screen/{name}`: a terminal as frames.

use axum::extract::ws::{Message, WebSocket, close_code};
use axum::extract::{Path, WebSocketUpgrade};
use axum::response::Response;
use futures_util::FutureExt;
use model::Result;
use model::action::path_word;
use model::screen::{CLOSE_ENDED, FromViewer};
use panel::{Frame, OpenScreen, TerminalAccess};
use tokio::time::timeout;

use super::{OPENING_TIMEOUT, json_message, no_opening, parse, receive};
use crate::web::auth::Session;
use crate::web::error::ApiResult;

pub async fn open(
    session: Session,
    Path(name): Path<String>,
    upgrade: WebSocketUpgrade,
) -> ApiResult<Response> {
    let terminal = session.run(OpenScreen(path_word(&name)?)).await?;
    Ok(session
        .take_socket_slot()?
        .serve(upgrade, terminal, |socket, terminal| relay(socket, terminal).boxed()))
}

async fn relay(socket: &mut WebSocket, terminal: TerminalAccess) -> Result<u16> {
    let opening =
        timeout(OPENING_TIMEOUT, receive(socket)).await.ok().flatten().ok_or_else(no_opening)?;
    let FromViewer::View(view) = parse(&opening)? else { return Err(no_opening()) };
    let mut viewer = terminal.view(view).await?;
    loop {
        let message = tokio::select! {
            message = receive(socket) => {
                let Some(message) = message else { return Ok(close_code::NORMAL) };
                viewer.handle(parse(&message)?).await?;
                continue;
            }
            frame = viewer.next_frame() => match frame? {
                Some(Frame::Blit(bytes)) => Message::binary(bytes),
                Some(Frame::Text(frame)) => json_message(&frame)?,
                None => return Ok(CLOSE_ENDED),
            },
        };
        if socket.send(message).await.is_err() {
            return Ok(close_code::AWAY);
        }
    }
}

//! `/session/{name}`: a terminal as bytes, in ttyd's protocol.

use axum::extract::ws::{Message, WebSocket, close_code};
use axum::extract::{Path, WebSocketUpgrade};
use axum::response::Response;
use futures_util::{FutureExt, Sink, SinkExt, Stream, StreamExt};
use model::action::path_word;
use model::screen::Size;
use model::{Result, SOCKET_HEARTBEAT, TerminalName};
use panel::{Client, OpenSession, StreamInput, TerminalAccess};
use serde::Deserialize;
use tokio::sync::watch;
use tokio::time::{interval, timeout};

use super::{OPENING_TIMEOUT, no_opening, parse, receive};
use crate::web::auth::Session;
use crate::web::error::ApiResult;

// The first byte of a client's message.
const INPUT: u8 = b'0';
const RESIZE: u8 = b'1';
const PAUSE: u8 = b'2';
const RESUME: u8 = b'3';
const START: u8 = b'{';

// The first byte of the panel's.
const OUTPUT: u8 = b'0';
const TITLE: u8 = b'1';
const PREFERENCES: u8 = b'2';

pub async fn open(
    session: Session,
    Path(name): Path<String>,
    upgrade: WebSocketUpgrade,
) -> ApiResult<Response> {
    let terminal = session.run(OpenSession(path_word(&name)?)).await?;
    Ok(session.take_socket_slot()?.serve(
        upgrade.protocols(["tty"]),
        terminal,
        |socket, terminal| relay(socket, terminal).boxed(),
    ))
}

async fn relay(socket: &mut WebSocket, terminal: TerminalAccess) -> Result<u16> {
    let size = timeout(OPENING_TIMEOUT, opening(socket)).await.map_err(|_| no_opening())??;
    let (client, input) = terminal.attach(size).await?;
    let (to_peer, from_peer) = socket.split();
    let (pause, paused) = watch::channel(false);
    // These run side by side, so that Ctrl+C gets through while the peer is slow to read.
    tokio::select! {
        _ = send_output(terminal.name(), client, to_peer, paused) => Ok(close_code::NORMAL),
        taken = take_input(from_peer, input, pause) => taken.map(|()| close_code::NORMAL),
    }
}

/// ttyd's own client starts with bare JSON, and the original in-game one with a resize.
async fn opening(socket: &mut WebSocket) -> Result<Size> {
    loop {
        let message = receive(socket).await.ok_or_else(no_opening)?;
        match message.split_first() {
            Some((&START, _)) => return size_in(&message),
            Some((&RESIZE, json)) => return size_in(json),
            _ => {}
        }
    }
}

/// As in ttyd, a size that is missing or zero is 80 by 24.
fn size_in(json: &[u8]) -> Result<Size> {
    #[derive(Deserialize)]
    struct Requested {
        columns: Option<u16>,
        rows: Option<u16>,
    }

    let Requested { columns, rows } = parse(json)?;
    let or = |cells: Option<u16>, usual| cells.filter(|&cells| cells > 0).unwrap_or(usual);
    Ok(Size { columns: or(columns, 80), rows: or(rows, 24) })
}

/// A peer that is slow or paused holds nothing up: it skips ahead once it is far behind.
async fn send_output(
    name: TerminalName,
    mut client: Client,
    mut peer: impl Sink<Message> + Unpin,
    mut paused: watch::Receiver<bool>,
) -> Option<()> {
    let message = |kind: u8, body: &[u8]| Message::binary([&[kind], body].concat());
    peer.send(message(TITLE, name.as_str().as_bytes())).await.ok()?;
    peer.send(message(PREFERENCES, b"{}")).await.ok()?;
    let mut pings = interval(SOCKET_HEARTBEAT);
    pings.reset();
    loop {
        let is_paused = *paused.borrow_and_update();
        let output = async {
            match is_paused {
                true => match client.drain().await {},
                false => client.read().await,
            }
        };
        let next = tokio::select! {
            biased;
            _ = paused.changed() => continue,
            _ = pings.tick() => Message::Ping(Default::default()),
            output = output => message(OUTPUT, &output?),
        };
        tokio::select! {
            biased;
            sent = peer.send(next) => sent.ok()?,
            never = client.drain() => match never {},
        }
    }
}

async fn take_input(
    mut peer: impl Stream<Item = Result<Message, axum::Error>> + Unpin,
    mut input: StreamInput,
    pause: watch::Sender<bool>,
) -> Result<()> {
    while let Some(message) = receive(&mut peer).await {
        match message.split_first() {
            Some((&INPUT, bytes)) => input.write(bytes).await,
            Some((&RESIZE, json)) => input.resize(size_in(json)?).await?,
            Some((&PAUSE, _)) => _ = pause.send_replace(true),
            Some((&RESUME, _)) => _ = pause.send_replace(false),
            _ => {}
        }
    }
    Ok(())
}

//! `POST /api/blocks`.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use axum::body::Bytes;
use axum::http::{HeaderName, header};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use model::action::from_json;
use model::{BlockFormat, Source, note_header};
use panel::{BlockReading, StreamBlocks};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

use super::JsonBody;
use crate::web::auth::Session;
use crate::web::error::ApiResult;

const PIECE_BYTES: usize = 64 * 1024;

/// A caller who stops reading must not hold the panel's memory for blocks for ever.
const MAX_STALL: Duration = Duration::from_secs(30);

/// How often a download checks that its caller still has their rights.
const CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// The result can run to hundreds of megabytes, so it is written as it is sent.
pub async fn stream(session: Session, JsonBody(body): JsonBody) -> ApiResult<Response> {
    let reading =
        session.app.panel.run_parsed(&session.caller, from_json(body).map(StreamBlocks)).await?;
    let media_type = match reading.format {
        BlockFormat::Json => "application/json",
        BlockFormat::Grid | BlockFormat::Circuit => "text/plain; charset=utf-8",
    };
    let provenance = &reading.provenance;
    let source = if provenance.source == Source::Saved {
        "saved-regions"
    } else {
        provenance.source.as_str()
    };
    let headers = [
        ("x-blockdeck-source", source.to_owned()),
        ("x-blockdeck-flushed", provenance.is_flushed().to_string()),
        ("x-blockdeck-age", provenance.age_seconds().to_string()),
        ("x-blockdeck-unknown-chunks", provenance.unknown_chunks.to_string()),
        ("x-blockdeck-unknown-blocks", provenance.unknown_blocks().to_string()),
        ("x-blockdeck-unloaded-chunks", provenance.unloaded_chunks().to_string()),
        note_header(&provenance.note()),
    ];

    let (pieces, mut queue) = mpsc::channel(2);
    let writer = tokio::task::spawn_blocking(move || {
        let pieces = Pieces { queue: pieces, reading: &reading, next_check: Instant::now() };
        let mut out = BufWriter::with_capacity(PIECE_BYTES, pieces);
        reading.write(&mut out).and_then(|()| out.flush())
    });
    // An error at the end breaks the response, so that a cut result cannot pass for a whole one.
    let ending = async { writer.await?.map(|()| Bytes::new()) };
    let pieces = stream::poll_fn(move |cx| queue.poll_recv(cx).map(|piece| piece.map(Ok)));
    let body =
        axum::body::Body::from_stream(stream::StreamExt::chain(pieces, stream::once(ending)));
    let headers = headers.map(|(name, value)| (HeaderName::from_static(name), value));
    Ok(([(header::CONTENT_TYPE, media_type)], headers, body).into_response())
}

struct Pieces<'a> {
    queue: mpsc::Sender<Bytes>,
    reading: &'a BlockReading,
    next_check: Instant,
}

impl Pieces<'_> {
    async fn send(&mut self, piece: Bytes) -> io::Result<()> {
        let deadline = Instant::now() + MAX_STALL;
        while Instant::now() < deadline {
            if self.next_check <= Instant::now() {
                self.reading.check_allowed().await.map_err(io::Error::other)?;
                self.next_check = Instant::now() + CHECK_INTERVAL;
            }
            if let Ok(room) = timeout_at(self.next_check, self.queue.reserve()).await {
                return room.map(|room| room.send(piece)).map_err(io::Error::other);
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }
}

impl Write for Pieces<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Handle::current().block_on(self.send(Bytes::copy_from_slice(bytes))).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

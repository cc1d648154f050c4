//! Accepts connections, within limits that `axum::serve` has no setting for.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

/// For each listener. A WebSocket stops counting here once it is open.
const MAX_CONNECTIONS: u32 = 512;

const MAX_HEADER_BYTES: usize = 64 * 1024;

/// Also how long a connection may idle between requests.
const HEADER_TIMEOUT: Duration = Duration::from_secs(30);

const FULL: &str = "HTTP/1.1 429 Too Many Requests\r\nconnection: close\r\ncontent-type: application/json\r\n\r\n\
    {\"error\":{\"code\":\"busy\",\"message\":\"512 connections are open. Try again soon.\"}}";

/// Serves until `stop`, and then until the requests that are under way have been answered.
pub async fn serve(mut listener: TcpListener, router: Router, stop: CancellationToken) {
    let seats = Arc::new(Semaphore::new(MAX_CONNECTIONS as usize));
    // This `accept` waits out errors, such as having no descriptor left.
    while let Some((stream, _)) =
        stop.run_until_cancelled(axum::serve::Listener::accept(&mut listener)).await
    {
        let Ok(seat) = seats.clone().try_acquire_owned() else {
            _ = stream
                .into_std()
                .and_then(|mut stream| std::io::Write::write(&mut stream, FULL.as_bytes()));
            continue;
        };
        let conversation = converse(stream, router.clone(), stop.clone());
        tokio::spawn(async { (conversation.await, seat) });
    }
    drop(listener);
    _ = seats.acquire_many(MAX_CONNECTIONS).await;
}

async fn converse(stream: TcpStream, router: Router, stop: CancellationToken) {
    // Otherwise the echo of a key can wait 40 ms for company.
    _ = stream.set_nodelay(true);
    let mut connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router))
        .with_upgrades();
    if stop.run_until_cancelled(&mut connection).await.is_none() {
        std::pin::Pin::new(&mut connection).graceful_shutdown();
        _ = connection.await;
    }
}

//! Accepts connections, within limits that `axum::serve` has no setting for.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::connections::{Connection, Connections};

const MAX_HEADER_BYTES: usize = 64 * 1024;

/// This is also how long a connection may idle between requests.
const HEADER_TIMEOUT: Duration = Duration::from_secs(30);

/// Serves until `stop`, and then until the requests that are under way have been answered.
pub async fn serve(mut listener: TcpListener, router: Router, stop: CancellationToken) {
    let (connections, mut tasks) = (Arc::<Connections>::default(), JoinSet::new());
    // This `accept` waits out errors, such as having no descriptor left.
    while let Some((stream, _)) =
        stop.run_until_cancelled(axum::serve::Listener::accept(&mut listener)).await
    {
        // The panic hook has logged any task that failed.
        while tasks.try_join_next().is_some() {}
        tasks.spawn(serve_connection(stream, connections.add(), router.clone(), stop.clone()));
    }
    drop(listener);
    while tasks.join_next().await.is_some() {}
}

async fn serve_connection(
    stream: TcpStream,
    entry: Connection,
    router: Router,
    stop: CancellationToken,
) {
    // Otherwise the echo of a key can wait 40 ms for more data to send with it.
    _ = stream.set_nodelay(true);
    let (close, entry, router) =
        (entry.close.clone(), Arc::new(entry), TowerToHyperService::new(router));
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(Arc::downgrade(&entry));
        router.call(request)
    });
    let mut connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let served = async {
        if let Some(ended) = stop.run_until_cancelled(&mut connection).await {
            return ended;
        }
        Pin::new(&mut connection).graceful_shutdown();
        (&mut connection).await
    };
    if let Some(Err(cause)) = close.run_until_cancelled(served).await {
        tracing::debug!("A connection ended early: {cause}");
    }
    // This drops the handler before the socket. So a client that has seen the socket close can be
    // sure that a command which it had left in the queue will not be sent.
    drop(connection.into_parts());
}

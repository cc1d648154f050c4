//! HTTP: pages, forms, the JSON API and sockets.

mod addresses;
mod api;
mod assets;
mod auth;
mod bodies;
mod clock;
mod connections;
mod double_clicks;
mod error;
mod forms;
mod guard;
pub mod listener;
mod notices;
mod pages;
mod sockets;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::{from_fn, from_fn_with_state, map_response};
use panel::Panel;
use tokio_util::sync::CancellationToken;
use tower_http::auth::AsyncRequireAuthorizationLayer;

pub use self::addresses::Addresses;
#[cfg(test)]
pub use self::api::openapi::document as openapi_document;

/// What every handler can reach.
#[derive(Clone)]
pub struct App {
    panel: Panel,
    addresses: Arc<Addresses>,
    /// Cancelled when the panel is stopping.
    stop: CancellationToken,
    notices: Arc<notices::Notices>,
    double_clicks: Arc<double_clicks::DoubleClicks>,
    sockets: Arc<sockets::OpenSockets>,
}

impl App {
    pub fn new(panel: Panel, addresses: Addresses, stop: CancellationToken) -> Self {
        let (notices, double_clicks, sockets) = Default::default();
        Self { panel, addresses: Arc::new(addresses), stop, notices, double_clicks, sockets }
    }
}

/// Every route, and `others` behind the same checks.
pub fn router(app: &App, others: Router) -> Router {
    let routes = api::routes(|_| true)
        .merge(api::openapi::routes())
        .merge(pages::routes())
        .merge(forms::routes())
        .merge(assets::routes())
        .fallback(pages::not_found);
    protect(routes.with_state(app.clone()).merge(others), app)
}

/// Only what in-game computers need.
pub fn bridge_router(app: &App) -> Router {
    protect(api::routes(|route| route.is_for_computers).with_state(app.clone()), app)
}

/// Puts the routes behind the checks. They wrap the router as a whole, and not route by route, so
/// a request meets authentication first whether or not its path or method exists.
fn protect(routes: Router, app: &App) -> Router {
    let panel = app.panel.clone();
    Router::new()
        .fallback_service(routes)
        .layer(DefaultBodyLimit::disable())
        .layer(from_fn(bodies::read_whole))
        .layer(from_fn(error::rejections_as_json))
        .layer(from_fn_with_state(app.clone(), guard::refuse_other_sites))
        .layer(map_response(guard::add_security_headers))
        .layer(AsyncRequireAuthorizationLayer::new(move |request| {
            auth::authenticate(panel.clone(), request)
        }))
        .layer(from_fn(error::errors_as_pages))
}

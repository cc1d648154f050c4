//! The HTTP doors: pages, forms, the JSON API and sockets.

mod addresses;
pub mod api;
mod assets;
mod auth;
mod blocks;
mod clock;
mod error;
mod forms;
mod guard;
mod notices;
mod pages;
mod repeats;
mod sockets;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::{from_fn, from_fn_with_state, map_response};
use panel::Panel;
use tokio_util::sync::CancellationToken;
use tower_http::auth::AsyncRequireAuthorizationLayer;

pub use self::addresses::Addresses;
pub use self::auth::Session;

/// The longest real body is a command of 1,446 bytes, escaped.
pub const MAX_BODY_BYTES: usize = 64 * 1024;

/// An edit lists its blocks, at about 50 bytes each.
pub const MAX_EDIT_BODY_BYTES: usize = 4 * 1024 * 1024;

/// What every handler can reach.
#[derive(Clone)]
pub struct App {
    pub panel: Panel,
    pub addresses: Arc<Addresses>,
    pub max_tool_output: usize,
    /// Cancelled when the panel is stopping.
    pub stop: CancellationToken,
    notices: Arc<notices::Notices>,
    repeats: Arc<repeats::Repeats>,
    sockets: Arc<sockets::OpenSockets>,
}

impl App {
    pub fn new(
        panel: Panel,
        addresses: Addresses,
        max_tool_output: usize,
        stop: CancellationToken,
    ) -> Self {
        let (addresses, notices, sockets) = (Arc::new(addresses), Arc::default(), Arc::default());
        Self { panel, addresses, max_tool_output, stop, notices, repeats: Arc::default(), sockets }
    }
}

/// Every route.
pub fn router(app: &App) -> Router {
    let routes = api::routes()
        .merge(sockets::computer_routes())
        .merge(sockets::dashboard_routes())
        .merge(pages::routes())
        .merge(forms::routes())
        .merge(assets::routes())
        .merge(crate::mcp::routes(app))
        .fallback(pages::not_found);
    protect(routes, app)
}

/// Only what in-game computers need.
pub fn bridge_router(app: &App) -> Router {
    protect(api::computer_routes().merge(sockets::computer_routes()), app)
}

/// Puts the routes behind the checks. They wrap the router as a whole, and not route by route, so
/// a request meets authentication first whether or not its path or method exists.
fn protect(routes: Router<App>, app: &App) -> Router {
    let panel = app.panel.clone();
    Router::new()
        .fallback_service(routes.with_state(app.clone()))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn(error::rejections_as_json))
        .layer(from_fn_with_state(app.clone(), guard::refuse_other_sites))
        .layer(map_response(guard::add_security_headers))
        .layer(AsyncRequireAuthorizationLayer::new(move |request| {
            auth::authenticate(panel.clone(), request)
        }))
}

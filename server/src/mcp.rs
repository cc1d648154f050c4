//! The MCP servers, over streamable HTTP. [`adapter`] brings the world's tools to stdio.

pub mod adapter;
pub mod arena;
pub mod link;
mod schema;
mod server;
pub mod tools;

use axum::Router;
use panel::Panel;
use tokio_util::sync::CancellationToken;

use self::server::Server;

/// What the servers need in order to serve over HTTP.
pub struct HttpSettings {
    pub panel: Panel,
    /// The panel's own origins, each with its port.
    pub origins: Vec<String>,
    pub max_tool_output: usize,
    pub stop: CancellationToken,
}

/// The routes. They expect a [`panel::Caller`] among each request's extensions.
pub fn routes(settings: &HttpSettings) -> Router {
    let tools =
        tools::WorldTools { panel: settings.panel.clone(), max_chars: settings.max_tool_output };
    let world = Server { list: &tools::TOOL_LIST, handler: tools };
    Router::new().route_service("/mcp", world.over_http(settings)).merge(arena::routes(settings))
}

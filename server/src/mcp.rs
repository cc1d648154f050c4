//! The MCP doors, over streamable HTTP. [`adapter`] brings the world's tools to stdio.

pub mod adapter;
pub mod arena;
mod descriptions;
mod link;
mod schema;
mod server;
mod tools;

use axum::Router;

use self::server::Server;
use crate::web::App;

pub fn routes(app: &App) -> Router<App> {
    let world = Server { menu: &tools::MENU, calls: tools::Tools(app.clone()) };
    Router::new().route_service("/mcp", world.over_http(app)).merge(arena::routes(app))
}

use axum::Router;

use crate::web::App;

pub fn routes() -> Router<App> {
    Router::new()
}

use axum::Router;

use crate::web::App;

pub fn routes(_: &App) -> Router<App> {
    Router::new()
}

pub async fn run_adapter() -> anyhow::Result<()> {
    Ok(())
}

//! Gathers what the pages of blueprints show.

use app::pages::Page;
use axum::Router;
use axum::extract::Path;
use axum::response::Response;
use axum::routing::get;
use model::{BlueprintId, GetBlueprint, ListBlueprints};

use super::request::PageRequest;
use crate::web::App;

pub fn routes() -> Router<App> {
    Router::new().route("/blueprints", get(list)).route("/blueprints/{id}", get(one))
}

async fn list(request: PageRequest) -> Response {
    let request = request.with_dimensions().await;
    let page = request.run(ListBlueprints {}).await.map(Page::Blueprints);
    request.show(page)
}

async fn one(request: PageRequest, Path(id): Path<BlueprintId>) -> Response {
    let request = request.with_dimensions().await;
    let page = request.run(GetBlueprint { id }).await.map(Page::Blueprint);
    request.show(page)
}

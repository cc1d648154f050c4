//! The files that `build.rs` embeds. Their path holds their hash, so browsers keep them for ever.

use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use super::App;

struct Asset {
    name: &'static str,
    media_type: &'static str,
    plain: &'static [u8],
    gzip: &'static [u8],
}

include!(concat!(env!("OUT_DIR"), "/assets.rs"));

pub fn routes() -> Router<App> {
    let pictograms = Router::new().route("/pictograms/{kind}/{material}", get(pictogram));
    ASSETS.iter().fold(pictograms, |router, asset| {
        let serve = move |headers: HeaderMap| async move { asset.respond(&headers) };
        router.route(&format!("{PATH}/{}", asset.name), get(serve))
    })
}

async fn pictogram(Path((kind, material)): Path<(String, String)>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "image/svg+xml"),
        (header::CACHE_CONTROL, "private, max-age=86400"),
    ];
    app::pictograms::svg(&kind, &material)
        .map(|svg| (headers, svg))
        .ok_or(StatusCode::NOT_FOUND)
        .into_response()
}

impl Asset {
    fn respond(&self, request: &HeaderMap) -> Response {
        let headers = [
            (header::CONTENT_TYPE, self.media_type),
            (header::CACHE_CONTROL, "private, max-age=31536000, immutable"),
            (header::VARY, "accept-encoding"),
        ];
        let accepted = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
        if accepted.is_some_and(|codings| codings.split(',').any(|coding| coding.trim() == "gzip"))
        {
            (headers, [(header::CONTENT_ENCODING, "gzip")], self.gzip).into_response()
        } else {
            (headers, self.plain).into_response()
        }
    }
}

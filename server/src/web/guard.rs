//! Keeps other sites out. A browser sends the admin's login along wherever a page tells it to.

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, header};
use axum::middleware::Next;
use axum::response::Response;
use model::{ErrorCode, quoted};

use super::App;
use super::error::ApiResult;

/// No inline script or style, and nothing from anywhere else.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; \
    style-src 'self'; img-src 'self' data:; connect-src 'self'; frame-src 'self'; \
    frame-ancestors 'self'; form-action 'self'; base-uri 'none'";

pub fn host(headers: &HeaderMap) -> Option<Authority> {
    Authority::try_from(headers.get(header::HOST)?.as_bytes()).ok()
}

pub async fn refuse_other_sites(
    State(app): State<App>,
    request: Request,
    next: Next,
) -> ApiResult<Response> {
    let headers = request.headers();
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = host(headers);
    let refuse = |message: String| Err(ErrorCode::Forbidden.because(message).into());

    if let Some(name) = text("host")
        && !host.as_ref().is_some_and(|host| app.addresses.allows_host(host))
    {
        return refuse(format!(
            "The panel does not answer to the name {}. Give that address as --public-url, or as \
             --game-url if the game uses it.",
            quoted(name)
        ));
    }
    if let Some(origin) = text("origin")
        && !app.addresses.allows_origin(origin, host.as_ref())
    {
        return refuse(format!(
            "Requests from {} are refused. If that is the panel behind a proxy, give it as \
             --public-url.",
            quoted(origin)
        ));
    }
    // Images and scripts are fetched with no Origin. Only a link to one of the pages may lead here.
    let is_link = request.method() == Method::GET
        && text("sec-fetch-dest") == Some("document")
        && !request.uri().path().starts_with("/api/");
    if matches!(text("sec-fetch-site"), Some("cross-site" | "same-site")) && !is_link {
        return refuse("Requests made by other sites are refused.".to_owned());
    }
    Ok(next.run(request).await)
}

pub async fn add_security_headers(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

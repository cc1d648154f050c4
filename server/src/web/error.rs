//! Errors as HTTP responses.

use axum::Json;
use axum::body::to_bytes;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};
use model::{Error, ErrorBody, ErrorCode};

use crate::MAX_BODY_BYTES;

pub type ApiResult<T> = Result<T, ApiError>;

pub struct ApiError(pub Error);

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

pub fn status_of(code: ErrorCode) -> StatusCode {
    use ErrorCode::*;
    match code {
        Invalid | CommandTooLong => StatusCode::BAD_REQUEST,
        Unauthorized => StatusCode::UNAUTHORIZED,
        Forbidden => StatusCode::FORBIDDEN,
        NotFound => StatusCode::NOT_FOUND,
        MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        Conflict => StatusCode::CONFLICT,
        TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        UnsupportedMediaType => StatusCode::UNSUPPORTED_MEDIA_TYPE,
        UnknownChunks => StatusCode::UNPROCESSABLE_ENTITY,
        Busy => StatusCode::TOO_MANY_REQUESTS,
        Internal => StatusCode::INTERNAL_SERVER_ERROR,
        DiskFull => StatusCode::INSUFFICIENT_STORAGE,
        UnexpectedReply => StatusCode::BAD_GATEWAY,
        NoServer | BadServerProperties | RconDisabled | RconUnreachable | RconPassword
        | NotRcon | GameNotAnswering | OutcomeUnknown | TerminalUnavailable => {
            StatusCode::SERVICE_UNAVAILABLE
        }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let status = status_of(self.0.code);
        let mut response = (status, Json(ErrorBody { error: self.0.clone() })).into_response();
        response.extensions_mut().insert(self.0);
        if status == StatusCode::UNAUTHORIZED {
            let challenge =
                HeaderValue::from_static("Basic realm=\"Blockdeck\", charset=\"UTF-8\"");
            response.headers_mut().insert(header::WWW_AUTHENTICATE, challenge);
        }
        response
    }
}

/// Gives axum's own refusals, which are plain text, the shape of every other error.
pub async fn rejections_as_json(request: Request, next: Next) -> Response {
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let response = next.run(request).await;
    let media_type = response.headers().get(header::CONTENT_TYPE);
    let is_plain = media_type.is_none_or(|it| it.as_bytes().starts_with(b"text/plain"));
    // MCP clients read the transport's own statuses.
    let is_mcp = uri.path().starts_with("/mcp") && response.status() != StatusCode::NOT_FOUND;
    if !response.status().is_client_error() || !is_plain || is_mcp {
        return response;
    }
    let (parts, body) = response.into_parts();
    let path = model::quoted(uri.path());
    let error = match parts.status {
        StatusCode::NOT_FOUND => ErrorCode::NotFound.because(format!("There is no route {path}.")),
        StatusCode::METHOD_NOT_ALLOWED => {
            ErrorCode::MethodNotAllowed.because(format!("{path} takes no {method}."))
        }
        _ => Error::invalid(String::from_utf8_lossy(
            &to_bytes(body, MAX_BODY_BYTES).await.unwrap_or_default(),
        )),
    };
    let mut response = ApiError(error).into_response();
    response
        .headers_mut()
        .extend(parts.headers.get(header::ALLOW).map(|it| (header::ALLOW, it.clone())));
    response
}

/// Gives a browser that asks for a page, or sends a form, any error as a page.
pub async fn errors_as_pages(request: Request, next: Next) -> Response {
    let accepted = request.headers().get(header::ACCEPT).and_then(|it| it.to_str().ok());
    let is_for_programs =
        ["/api/", "/mcp"].iter().any(|start| request.uri().path().starts_with(start));
    let wants_page = accepted.is_some_and(|types| types.contains("text/html")) && !is_for_programs;
    let mut response = next.run(request).await;
    let Some(error) = response.extensions_mut().remove::<Error>().filter(|_| wants_page) else {
        return response;
    };
    let (mut parts, _) = response.into_parts();
    parts.headers.remove(header::CONTENT_TYPE);
    parts.headers.remove(header::CONTENT_LENGTH);
    (parts, Html(app::pages::render_refusal(error))).into_response()
}

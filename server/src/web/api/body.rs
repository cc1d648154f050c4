use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::header;
use model::action::invalid_input;
use model::{Error, ErrorCode};
use serde_json::{Value, json};

use crate::web::App;
use crate::web::error::{ApiError, ApiResult};

/// A JSON body. A form on another site cannot have its content type. An empty one counts as `{}`.
pub struct JsonBody(pub Value);

impl FromRequest<App> for JsonBody {
    type Rejection = ApiError;

    async fn from_request(request: Request, app: &App) -> ApiResult<Self> {
        let media_type =
            request.headers().get(header::CONTENT_TYPE).and_then(|it| it.to_str().ok());
        let essence = media_type.and_then(|it| it.split(';').next()).unwrap_or_default().trim();
        if !essence.eq_ignore_ascii_case("application/json") {
            let refusal = "Send Content-Type: application/json.";
            return Err(ErrorCode::UnsupportedMediaType.because(refusal).into());
        }
        let bytes =
            Bytes::from_request(request, app).await.map_err(|cause| invalid_input(&cause))?;
        if bytes.is_empty() {
            return Ok(Self(json!({})));
        }
        let not_json = |cause| Error::invalid(format!("The body is not JSON: {cause}."));
        Ok(Self(serde_json::from_slice(&bytes).map_err(not_json)?))
    }
}

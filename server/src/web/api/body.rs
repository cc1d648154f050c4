//! Reads what a request says, and names what is wrong with it.

use std::str::FromStr;

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use model::{Error, ErrorCode};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::web::App;
use crate::web::error::ApiError;

/// A JSON body. A form on another site cannot have its content type, and an empty one is `{}`.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned> FromRequest<App> for Body<T> {
    type Rejection = Response;

    async fn from_request(request: Request, app: &App) -> Result<Self, Response> {
        let media_type =
            request.headers().get(header::CONTENT_TYPE).and_then(|it| it.to_str().ok());
        let essence = media_type.and_then(|it| it.split(';').next()).unwrap_or_default().trim();
        if !essence.eq_ignore_ascii_case("application/json") {
            let error =
                ErrorCode::UnsupportedMediaType.because("Send Content-Type: application/json.");
            return Err(ApiError(error).into_response());
        }
        let bytes = Bytes::from_request(request, app).await.map_err(IntoResponse::into_response)?;
        let value = serde_json::from_slice(if bytes.is_empty() { b"{}" } else { &bytes })
            .map_err(|cause| Error::invalid(format!("The body is not JSON: {cause}.")));
        value.and_then(from_json).map(Self).map_err(|error| ApiError(error).into_response())
    }
}

/// Reads the fields of a request, and names the one that is wrong.
pub fn from_json<T: DeserializeOwned>(fields: Value) -> model::Result<T> {
    let Value::Object(mut fields) = fields else {
        return Err(Error::invalid("Send a JSON object."));
    };
    // Models write null for "the default", and JSON Schema counts 64.0 as an integer.
    fields.retain(|_, value| !value.is_null());
    fields.values_mut().for_each(make_integers);
    let fields = Value::Object(fields);
    serde_path_to_error::deserialize(fields).map_err(|cause| invalid(&cause))
}

fn make_integers(value: &mut Value) {
    let whole = value.as_f64().filter(|number| *number == f64::from(*number as i32));
    match (value, whole) {
        (Value::Array(items), _) => items.iter_mut().for_each(make_integers),
        (value, Some(whole)) => *value = (whole as i32).into(),
        _ => {}
    }
}

/// Reads one of a few words in a path, where any other is a route that does not exist.
pub fn in_path<T: FromStr<Err = Error>>(word: &str) -> model::Result<T> {
    word.parse().map_err(|error: Error| ErrorCode::NotFound.because(error.message))
}

/// serde quotes the value that it refuses, however long.
pub fn invalid(cause: &impl ToString) -> Error {
    Error::invalid(model::shortened(&cause.to_string(), 400))
}

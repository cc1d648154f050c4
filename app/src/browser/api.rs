//! Runs actions through the JSON API.
//!
//! Only the model's const helpers read a route here. Naming `Action::ROUTE` at run time would pull
//! every schema into the wasm.

use std::fmt::Display;

use gloo_net::http::{self, RequestBuilder};
use model::action::{Action, Method, route_method, route_path};
use model::{Error, ErrorBody, ErrorCode, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::absolute_url;
use crate::urls::with_query;

/// Runs an action. Its route must answer with the bare result, as `Route::json` declares.
pub async fn call<A>(action: &A) -> Result<A::Output>
where
    A: Action<Output: DeserializeOwned> + Serialize,
{
    call_with_path::<A, 0>([], action).await
}

/// Runs an action whose route takes `parameters` in its path, and `fields` beside them.
pub async fn call_with_path<A: Action<Output: DeserializeOwned>, const N: usize>(
    parameters: [&dyn Display; N],
    fields: &impl Serialize,
) -> Result<A::Output> {
    let path = route_path::<A, N>(parameters);
    // The condition is constant, so that each action brings only one serializer into the wasm.
    let (path, body) = if const { route_method::<A>().has_body() } {
        (path, serde_json::to_string(fields).ok())
    } else {
        (with_query(&path, fields), None)
    };
    let json = send(route_method::<A>(), path, body).await?;
    serde_json::from_str(&json).map_err(|_| no_answer())
}

/// Gives the body of a success. This is not generic, so that the wasm holds it only once.
async fn send(method: Method, path: String, body: Option<String>) -> Result<String> {
    let request = RequestBuilder::new(&absolute_url(&path)).method(match method {
        Method::Get => http::Method::GET,
        Method::Post => http::Method::POST,
        Method::Put => http::Method::PUT,
        Method::Delete => http::Method::DELETE,
    });
    let request = match body {
        Some(json) => request.header("content-type", "application/json").body(json),
        None => request.build(),
    };
    successful(request).await?.text().await.map_err(|_| no_answer())
}

/// For a route that does not answer with JSON.
pub async fn get(path: &str) -> Result<http::Response> {
    successful(RequestBuilder::new(&absolute_url(path)).build()).await
}

async fn successful(request: Result<http::Request, gloo_net::Error>) -> Result<http::Response> {
    let response = request.map_err(|_| no_answer())?.send().await.map_err(|_| no_answer())?;
    if response.ok() {
        return Ok(response);
    }
    let json = response.text().await.map_err(|_| no_answer())?;
    Err(serde_json::from_str::<ErrorBody>(&json).map_or_else(|_| no_answer(), |body| body.error))
}

pub(super) fn no_answer() -> Error {
    ErrorCode::OutcomeUnknown.because("The panel did not answer. Check that it is running.")
}

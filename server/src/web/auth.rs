//! The outermost layer: no request gets further without credentials.

use axum::extract::{FromRequestParts, Query, Request};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use headers::authorization::{Basic, Bearer};
use headers::{Authorization, HeaderMapExt};
use model::{Door, ErrorCode};
use panel::{Action, Caller, Credentials, OrInternal, Panel};
use serde::Deserialize;

use super::App;
use super::error::{ApiError, ApiResult};

pub async fn authenticate(panel: Panel, mut request: Request) -> Result<Request, Response> {
    let caller = match credentials(&request) {
        Some(credentials) => panel.authenticate(credentials).await,
        None => Err(ErrorCode::Unauthorized.because(
            "Sign in with a name and password, or send a token. Blockdeck printed the admin's \
             password at its first start; `blockdeck password` makes a new one.",
        )),
    };
    let caller = caller.map_err(|error| ApiError(error).into_response())?;
    request.extensions_mut().insert(caller);
    Ok(request)
}

fn credentials(request: &Request) -> Option<Credentials> {
    #[derive(Deserialize)]
    struct Setup {
        code: String,
    }

    let headers = request.headers();
    if let Some(Authorization::<Basic>(basic)) = headers.typed_get() {
        Some(Credentials::Basic {
            user: basic.username().to_owned(),
            password: basic.password().to_owned(),
        })
    } else if let Some(Authorization::<Bearer>(bearer)) = headers.typed_get() {
        Some(Credentials::Bearer(bearer.token().to_owned()))
    } else if request.uri().path() == "/api/setup" {
        // The game's `wget` cannot send a header.
        Some(Credentials::PairingCode(Query::<Setup>::try_from_uri(request.uri()).ok()?.0.code))
    } else {
        None
    }
}

/// A caller at the panel: all that a handler needs in order to run actions.
#[derive(Clone)]
pub struct Session {
    pub app: App,
    pub caller: Caller,
}

impl Session {
    pub async fn run<A: Action>(&self, action: A) -> model::Result<A::Output> {
        self.app.panel.run(&self.caller, action).await
    }

    pub fn through(self, door: Door) -> Self {
        Self { caller: self.caller.through(door), ..self }
    }
}

impl FromRequestParts<App> for Session {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        let caller = parts.extensions.get().cloned().ok_or("a route is outside authentication");
        Ok(Self { app: app.clone(), caller: caller.or_internal()? })
    }
}

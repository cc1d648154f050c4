//! The outermost layer: no request gets further without credentials.

use std::sync::Weak;

use axum::extract::{FromRequestParts, Query, Request};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use headers::authorization::{Basic, Bearer};
use headers::{Authorization, HeaderMapExt};
use model::action::Action;
use model::{ErrorCode, Role, Transport};
use panel::{Caller, Credentials, OrInternal, Panel};
use serde::Deserialize;

use super::App;
use super::connections::Connection;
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
    if let Some(connection) = request.extensions().get::<Weak<Connection>>().and_then(Weak::upgrade)
    {
        connection.signed_in(caller.to_string());
    }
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
}

impl FromRequestParts<App> for Session {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        let caller = parts.extensions.get().cloned().ok_or("the route is outside authentication");
        Ok(Self { app: app.clone(), caller: caller.or_internal("identify the caller")? })
    }
}

/// A person at the dashboard.
pub struct Person {
    pub session: Session,
    pub name: String,
    pub role: Role,
    pub form_token: String,
}

impl FromRequestParts<App> for Person {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        let session = Session::from_request_parts(parts, app).await?;
        let session = Session { caller: session.caller.over(Transport::Page), ..session };
        let account = session.caller.account().zip(session.caller.account_secret());
        let refusal =
            || ErrorCode::Forbidden.because("The dashboard takes an account, not a token.");
        let ((name, role), form_token) = account.ok_or_else(refusal)?;
        Ok(Self { name: name.to_owned(), role, form_token, session })
    }
}

//! The JSON API: every action in the registry that declares a route.

mod blocks;
mod body;
mod console_stream;
pub mod openapi;

use std::collections::BTreeMap;

use axum::body::Bytes;
use axum::extract::{FromRequest, Path, Query, Request};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::routing::{MethodFilter, MethodRouter, get, on, post};
use axum::{Json, Router};
use model::action::{
    Action, ApiRequest, ApiResponse, Fields, Method, ReadFields, Returns, RouteInfo, invalid_input,
};
use model::{BlueprintInfo, FetchSetup, SaveInHome, SavedFile, UploadBlueprint};
use panel::{
    FollowConsole, FollowEvents, OpenScreen, OpenSession, RouteEndpoint, ServeAsProbe,
    ServeAsTurtle, ServePrograms, Spectate, StreamBlocks, StreamConsole,
};

use self::body::JsonBody;
use super::auth::Session;
use super::error::ApiResult;
use super::{App, guard, sockets};

type PathParameters = Path<BTreeMap<String, String>>;

pub fn routes(is_served: fn(&RouteInfo) -> bool) -> Router<App> {
    let mut router = Router::new();
    for action in panel::actions() {
        let Some(route) = action.route.as_ref().filter(|route| is_served(&route.info)) else {
            continue;
        };
        let handler = match route.info.is_custom {
            true => custom_handler(action.name),
            false => on(method_filter(route.info.method), move |session, path, request| {
                handle(route, session, path, request)
            }),
        };
        router = router.route(route.info.path, handler);
    }
    router
}

/// The handlers of the routes that need more of HTTP than a request and a response.
fn custom_handler(action: &str) -> MethodRouter<App> {
    match action {
        FetchSetup::NAME => get(setup),
        UploadBlueprint::NAME => post(upload_blueprint),
        SaveInHome::NAME => post(save_in_home),
        StreamBlocks::NAME => post(blocks::stream),
        StreamConsole::NAME => get(console_stream::stream),
        FollowConsole::NAME => get(sockets::console::open),
        FollowEvents::NAME => get(sockets::events::open),
        OpenScreen::NAME => get(sockets::screen::open),
        OpenSession::NAME => get(sockets::ttyd::open),
        ServeAsProbe::NAME => get(sockets::probe::open),
        ServeAsTurtle::NAME => get(sockets::turtle::open),
        ServePrograms::NAME => get(sockets::programs::open),
        Spectate::NAME => get(sockets::arena::open),
        _ => panic!("{action} declares a custom route, and needs a handler here"),
    }
}

fn method_filter(method: Method) -> MethodFilter {
    match method {
        Method::Get => MethodFilter::GET,
        Method::Post => MethodFilter::POST,
        Method::Put => MethodFilter::PUT,
        Method::Delete => MethodFilter::DELETE,
    }
}

async fn handle(
    route: &RouteEndpoint,
    session: Session,
    Path(path): PathParameters,
    request: Request,
) -> ApiResult<Response> {
    let (mut fields, mut body) = (Fields::default(), None);
    if route.info.method.has_body() {
        body = Some(JsonBody::from_request(request, &session.app).await?.0);
    } else {
        Query(fields.0) =
            Query::try_from_uri(request.uri()).map_err(|cause| invalid_input(&cause))?;
    }
    fields.0.extend(path);
    let caller = session.caller.over(route.info.transport);
    let response = session.app.panel.call(&caller, route, ApiRequest { fields, body }).await?;
    Ok(respond(route.info.output, response))
}

fn respond(kind: Returns, ApiResponse { body, headers }: ApiResponse) -> Response {
    let (media_type, body) = match kind {
        Returns::Nothing | Returns::Socket => return StatusCode::NO_CONTENT.into_response(),
        Returns::Job => {
            let body = [br#"{"job_id":"#, &body[..], b"}"].concat();
            return (StatusCode::ACCEPTED, [(header::CONTENT_TYPE, "application/json")], body)
                .into_response();
        }
        Returns::Json(_) => ("application/json", body),
        Returns::List(key, _) => {
            ("application/json", [format!("{{\"{key}\":").as_bytes(), &body, b"}"].concat())
        }
        Returns::Media(media_type) => (media_type, body),
    };
    ([(header::CONTENT_TYPE, media_type)], AppendHeaders(headers), body).into_response()
}

async fn upload_blueprint(
    session: Session,
    uri: Uri,
    file: Bytes,
) -> ApiResult<Json<BlueprintInfo>> {
    let Query(upload) = Query::try_from_uri(&uri).map_err(|cause| invalid_input(&cause))?;
    Ok(Json(session.run(UploadBlueprint { file: file.into(), ..upload }).await?))
}

async fn save_in_home(
    session: Session,
    Path(path): PathParameters,
    uri: Uri,
    contents: Bytes,
) -> ApiResult<Json<SavedFile>> {
    let Query(query) = Query::try_from_uri(&uri).map_err(|cause| invalid_input(&cause))?;
    let mut fields = Fields(query);
    fields.0.extend(path);
    let upload = fields.read().map(|named| SaveInHome { contents: contents.into(), ..named });
    Ok(Json(session.app.panel.run_parsed(&session.caller, upload).await?))
}

async fn setup(session: Session, headers: HeaderMap) -> ApiResult<String> {
    let url = session.app.addresses.url_for_computer(guard::host(&headers).as_ref());
    Ok(session.run(FetchSetup { url }).await?)
}

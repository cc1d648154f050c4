//! The JSON API.

use std::convert::Infallible;
use std::str::FromStr;

use axum::body::Bytes;
use axum::extract::{FromRequest, Path, Query, Request};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Response, Sse};
use axum::routing::{delete, get, post, put};
use axum::{Json, Router};
use futures_util::{StreamExt, stream};
use model::{
    BanIp, CompleteCommand, ComputerId, ConsoleFilter, CreateAccount, CreateToken, Error,
    ErrorCode, GetHistory, Grants, LineId, ListAudit, ListPlayers, PairComputer, PardonIp,
    PlayerAction, PlayerList, ResourceId, RunCommand, SearchItems, ServerAction, ServerValue,
    TokenId, TurtleOrder,
};
use panel::{
    Action, CancelGift, CommandTurtle, CreatePairingCode, FetchSetup, GetIcon, GetProfile,
    GetStatus, ListAccounts, ListComputers, ListGifts, ListIpBans, ListTerminals, ListTokens,
    MakeDatapack, ReadConsole, RemoveAccount, RestartTerminal, RevokeComputer, RevokeToken,
    SearchConsole, SetGrants, SetPassword, SetRole,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::auth::Session;
use super::error::{ApiError, ApiResult};
use super::{App, blocks, guard};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/status", get(|session| answer(session, GetStatus)))
        .route("/api/command", post(from_body::<RunCommand>))
        .route("/api/console/stream", get(console_stream))
        .route("/api/console/search", get(search_console))
        .route(
            "/api/console/completions",
            get(|session, Query::<CompleteCommand>(line)| answer(session, line)),
        )
        .route(
            "/api/history",
            get(|session, Query::<GetHistory>(which)| list(session, "points", which)),
        )
        .route("/api/server/{action}", post(server_action))
        .route(
            "/api/accounts",
            get(|session| list(session, "accounts", ListAccounts)).post(from_body::<CreateAccount>),
        )
        .route(
            "/api/accounts/{id}",
            delete(|session, Path(id)| confirm(session, RemoveAccount(id))),
        )
        .route(
            "/api/accounts/{id}/role",
            put(|session, Path(id), Body(role)| confirm(session, SetRole(id, role))),
        )
        .route(
            "/api/accounts/{id}/password",
            post(|session, Path(id), Body(new)| answer(session, SetPassword(id, new))),
        )
        .route("/api/players", get(players))
        .route("/api/roster", get(|session, Query::<ListPlayers>(search)| answer(session, search)))
        .route("/api/players/{name}", get(|session, Path(name)| answer(session, GetProfile(name))))
        .route("/api/gifts", get(|session| list(session, "gifts", ListGifts)))
        .route("/api/gifts/{id}", delete(|session, Path(id)| confirm(session, CancelGift(id))))
        .route(
            "/api/ip-bans",
            get(|session| list(session, "bans", ListIpBans)).post(from_body::<BanIp>),
        )
        .route("/api/ip-bans/{ip}", delete(|session, Path(ip)| answer(session, PardonIp(ip))))
        .route("/api/players/{name}/{action}", post(player_action))
        .route("/api/items", get(|session, Query::<SearchItems>(search)| answer(session, search)))
        .route("/api/icons/{*id}", get(icon))
        .route("/api/blocks", post(blocks::get_blocks))
        .route(
            "/api/tokens",
            get(|session| list(session, "tokens", ListTokens)).post(from_body::<CreateToken>),
        )
        .route(
            "/api/tokens/{id}",
            delete(|session, Path::<TokenId>(id)| confirm(session, RevokeToken(id))),
        )
        .route(
            "/api/pairing-codes",
            post(|session, Body(grants)| answer(session, CreatePairingCode(grants))),
        )
        .route("/api/computers", get(|session| list(session, "computers", ListComputers)))
        .route(
            "/api/computers/{id}",
            delete(|session, Path(id)| confirm(session, RevokeComputer(id))),
        )
        .route("/api/computers/{id}/grants", put(set_grants))
        .route("/api/computers/{id}/turtle", post(command_turtle))
        .route("/api/sessions/{name}/restart", post(restart_terminal))
        .route("/api/datapack", get(datapack))
        .route(
            "/api/audit",
            get(|session, Query::<ListAudit>(page)| list(session, "entries", page)),
        )
}

pub fn computer_routes() -> Router<App> {
    Router::new()
        .route("/api/setup", get(setup))
        .route("/api/pair", post(from_body::<PairComputer>))
        .route("/api/sessions", get(|session| list(session, "sessions", ListTerminals)))
}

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

async fn answer<A: Action<Output: Serialize>>(
    session: Session,
    action: A,
) -> ApiResult<Json<A::Output>> {
    Ok(Json(session.run(action).await?))
}

async fn from_body<A: Action<Output: Serialize>>(
    session: Session,
    Body(action): Body<A>,
) -> ApiResult<Json<A::Output>> {
    answer(session, action).await
}

/// A list goes inside an object, so that fields can be added beside it.
async fn list<A: Action<Output: Serialize>>(
    session: Session,
    key: &str,
    action: A,
) -> ApiResult<Json<Value>> {
    Ok(Json(json!({ key: session.run(action).await? })))
}

async fn confirm(session: Session, action: impl Action) -> ApiResult<StatusCode> {
    session.run(action).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// To a program, `online: false` for everyone would be a wrong answer while the game cannot say.
async fn players(
    session: Session,
    Query(search): Query<ListPlayers>,
) -> ApiResult<Json<PlayerList>> {
    let list = session.run(search).await?;
    list.problem.clone().map_or(Ok(Json(list)), |problem| Err(problem.into()))
}

async fn player_action(
    session: Session,
    Path((name, verb)): Path<(String, String)>,
    Body(fields): Body<Value>,
) -> ApiResult<impl IntoResponse> {
    let verb = in_path(&verb)?;
    answer(
        session,
        PlayerAction::read(name.parse()?, verb, fields).map_err(|cause| invalid(&cause))?,
    )
    .await
}

async fn server_action(
    session: Session,
    Path(verb): Path<String>,
    Body(value): Body<ServerValue>,
) -> ApiResult<impl IntoResponse> {
    answer(session, ServerAction::new(in_path(&verb)?, value)?).await
}

async fn search_console(
    session: Session,
    Query(filter): Query<ConsoleFilter>,
) -> ApiResult<Json<Value>> {
    let (lines, seen) = session.run(SearchConsole(filter)).await?;
    Ok(Json(json!({ "lines": lines, "seen": seen })))
}

async fn set_grants(
    session: Session,
    Path(id): Path<ComputerId>,
    Body(grants): Body<Grants>,
) -> ApiResult<StatusCode> {
    confirm(session, SetGrants(id, grants)).await
}

async fn command_turtle(
    session: Session,
    Path(id): Path<ComputerId>,
    Body(order): Body<TurtleOrder>,
) -> ApiResult<impl IntoResponse> {
    answer(session, CommandTurtle(id, order)).await
}

async fn restart_terminal(
    session: Session,
    Path(name): Path<String>,
    _: Body<Value>,
) -> ApiResult<StatusCode> {
    confirm(session, RestartTerminal(in_path(&name)?)).await
}

async fn setup(session: Session, headers: HeaderMap) -> ApiResult<String> {
    let url = session.app.addresses.url_for_computer(guard::host(&headers).as_ref());
    Ok(session.run(FetchSetup { url }).await?)
}

async fn icon(session: Session, Path(id): Path<ResourceId>) -> ApiResult<impl IntoResponse> {
    let headers =
        [(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "private, max-age=3600")];
    Ok((headers, session.run(GetIcon(id)).await?))
}

async fn datapack(session: Session) -> ApiResult<impl IntoResponse> {
    let zip = session.run(MakeDatapack { url: session.app.addresses.game().url }).await?;
    let headers = [
        (header::CONTENT_TYPE, "application/zip"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"blockdeck.zip\""),
    ];
    Ok((headers, zip))
}

async fn console_stream(
    session: Session,
    Query(filter): Query<ConsoleFilter>,
    headers: HeaderMap,
) -> ApiResult<impl IntoResponse> {
    let after =
        headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok()).map(LineId);
    let reader = session.run(ReadConsole { after, filter }).await?;
    let seat = session.take_seat()?;
    let events = stream::unfold(reader, |mut reader| async {
        let batch = reader.next(usize::MAX).await?;
        let event =
            Event::default().id(batch.lines.last()?.id.0.to_string()).json_data(&batch).ok()?;
        Some((Ok::<_, Infallible>(event), reader))
    });
    let events = Sse::new(events.take_until(async move { seat.evicted().await }));
    // nginx would otherwise hold events back until its buffer is full.
    Ok(([("x-accel-buffering", "no")], events.keep_alive(KeepAlive::default())))
}

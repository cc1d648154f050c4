//! The handlers that are more than one line of the route table.

use std::borrow::Cow;
use std::convert::Infallible;

use axum::Json;
use axum::extract::{Path, Query};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Response, Sse};
use futures_util::{StreamExt, stream};
use model::{
    ConsoleFilter, ConsoleLine, LineId, ListPlayers, PlayerAction, PlayerList, PlayerVerb, Reply,
    ResourceId, ServerAction, ServerValue,
};
use panel::{
    Action, FetchSetup, GetIcon, MakeDatapack, ReadConsole, RestartTerminal, SearchConsole,
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::body::{Body, in_path, invalid};
use crate::web::auth::Session;
use crate::web::error::ApiResult;
use crate::web::guard;

pub async fn answer<A: Action>(session: Session, action: A) -> ApiResult<Json<A::Output>> {
    Ok(Json(session.run(action).await?))
}

pub async fn from_body<A: Action>(
    session: Session,
    Body(action): Body<A>,
) -> ApiResult<Json<A::Output>> {
    answer(session, action).await
}

pub async fn from_query<A: Action>(
    session: Session,
    Query(action): Query<A>,
) -> ApiResult<Json<A::Output>> {
    answer(session, action).await
}

pub async fn confirm(session: Session, action: impl Action) -> ApiResult<StatusCode> {
    session.run(action).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// A list goes inside an object, so that fields can be added beside it.
pub async fn list<L: From<A::Output>, A: Action>(
    session: Session,
    action: A,
) -> ApiResult<Json<L>> {
    Ok(Json(session.run(action).await?.into()))
}

macro_rules! lists {
    ($($name:ident { $key:ident: $item:ty })+) => {$(
        #[derive(Serialize, JsonSchema)]
        pub struct $name {
            $key: Vec<$item>,
        }

        impl From<Vec<$item>> for $name {
            fn from($key: Vec<$item>) -> Self {
                Self { $key }
            }
        }
    )+};
}

lists! {
    Accounts { accounts: model::Account }
    AuditPage { entries: model::AuditEntry }
    Computers { computers: model::Computer }
    Edits { edits: model::EditInfo }
    Gifts { gifts: model::Gift }
    History { points: model::HistoryPoint }
    IpBans { bans: model::IpBan }
    Sessions { sessions: model::RosterEntry }
    Tokens { tokens: model::TokenInfo }
}

/// To a program, `online: false` for everyone would be a wrong answer while the game cannot say.
pub async fn players(
    session: Session,
    Query(search): Query<ListPlayers>,
) -> ApiResult<Json<PlayerList>> {
    let list = session.run(search).await?;
    list.problem.clone().map_or(Ok(Json(list)), |problem| Err(problem.into()))
}

/// The fields of a player action, which depend on the path.
#[derive(Deserialize)]
pub struct PlayerFields(Value);

impl JsonSchema for PlayerFields {
    fn schema_name() -> Cow<'static, str> {
        "PlayerFields".into()
    }

    fn json_schema(schemas: &mut SchemaGenerator) -> Schema {
        let titled = |verb: &PlayerVerb| json_schema!({ "title": verb, "allOf": [verb.fields_schema(schemas)] });
        let choices: Vec<_> = PlayerVerb::ALL.iter().map(titled).collect();
        json_schema!({ "description": "The choice whose title is the action in the path.", "anyOf": choices })
    }
}

pub async fn player_action(
    session: Session,
    Path((name, verb)): Path<(String, String)>,
    Body(PlayerFields(fields)): Body<PlayerFields>,
) -> ApiResult<Json<Reply>> {
    let verb = in_path(&verb)?;
    let action =
        PlayerAction::read(name.parse()?, verb, fields).map_err(|cause| invalid(&cause))?;
    answer(session, action).await
}

pub async fn server_action(
    session: Session,
    Path(verb): Path<String>,
    Body(value): Body<ServerValue>,
) -> ApiResult<Json<Reply>> {
    answer(session, ServerAction::new(in_path(&verb)?, value)?).await
}

#[derive(Serialize, JsonSchema)]
pub struct FoundLines {
    lines: Vec<ConsoleLine>,
    /// The id to follow the console from.
    seen: LineId,
}

pub async fn search_console(
    session: Session,
    Query(filter): Query<ConsoleFilter>,
) -> ApiResult<Json<FoundLines>> {
    let (lines, seen) = session.run(SearchConsole(filter)).await?;
    Ok(Json(FoundLines { lines, seen }))
}

/// It takes a body only so that its content type is checked.
pub async fn restart_terminal(
    session: Session,
    Path(name): Path<String>,
    _: Body<Value>,
) -> ApiResult<StatusCode> {
    confirm(session, RestartTerminal(in_path(&name)?)).await
}

pub async fn setup(session: Session, headers: HeaderMap) -> ApiResult<String> {
    let url = session.app.addresses.url_for_computer(guard::host(&headers).as_ref());
    Ok(session.run(FetchSetup { url }).await?)
}

pub async fn icon(session: Session, Path(id): Path<ResourceId>) -> ApiResult<Response> {
    let headers =
        [(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "private, max-age=3600")];
    Ok((headers, session.run(GetIcon(id)).await?).into_response())
}

pub async fn datapack(session: Session) -> ApiResult<Response> {
    let zip = session.run(MakeDatapack { url: session.app.addresses.game().url }).await?;
    let headers = [
        (header::CONTENT_TYPE, "application/zip"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"blockdeck.zip\""),
    ];
    Ok((headers, zip).into_response())
}

pub async fn console_stream(
    session: Session,
    Query(filter): Query<ConsoleFilter>,
    headers: HeaderMap,
) -> ApiResult<Response> {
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
    Ok(([("x-accel-buffering", "no")], events.keep_alive(KeepAlive::default())).into_response())
}

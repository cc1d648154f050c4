//! The arena's part of the route table.

use axum::Json;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use model::Door;
use model::arena::{CreateRuns, GroupId, ListRuns, ResumeId, ResumeRequest, RunId};
use panel::arena::{
    Approve, Cancel, Delete, Deny, GetGroup, GetLeaderboard, GetRun, GetSteps, Heartbeat,
    ListRequests, MirrorRun, Target,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::handlers::{answer, confirm, from_body, from_query, list};
use super::openapi::Table;
use super::{Body, DELETE, GET, POST};
use crate::mcp::arena::tools::{Beat, ToolCall};
use crate::web::auth::Session;
use crate::web::error::ApiResult;

#[rustfmt::skip]
pub fn routes(table: Table) -> Table {
    table
        .route("/api/arena/runs", POST, "Create a run, or a group of them", from_body::<CreateRuns>)
        .route("/api/arena/runs", GET, "The newest runs", from_query::<ListRuns>)
        .route("/api/arena/runs/{id}", GET, "One run",
            |session, Path(id)| answer(session, GetRun(id)))
        .route("/api/arena/runs/{id}", DELETE, "Delete a single run with its history",
            |session, Path(id)| confirm(session, Delete(Target::Run(id))))
        .route("/api/arena/runs/{id}/actions", GET, "A stretch of a run's actions",
            |session, Path(id), Query(range)| answer(session, GetSteps(id, range)))
        .route("/api/arena/runs/{id}/cancel", POST, "End a run, and keep its history",
            |session, Path::<RunId>(id), body| cancel(session, Target::Run(id), body))
        .route("/api/arena/runs/{id}/mirror", POST, "Mirror a run's room into Minecraft",
            |session, Path(id), Body(spot)| answer(session, MirrorRun(id, spot)))
        .route("/api/arena/groups/{id}", GET, "A group, with its ranking once it is settled",
            |session, Path(id)| answer(session, GetGroup(id)))
        .route("/api/arena/groups/{id}", DELETE, "Delete a group with its history",
            |session, Path(id)| confirm(session, Delete(Target::Group(id))))
        .route("/api/arena/groups/{id}/cancel", POST, "End a group's runs, and keep their history",
            |session, Path::<GroupId>(id), body| cancel(session, Target::Group(id), body))
        .route("/api/arena/leaderboard", GET, "The best results for each world and budget",
            |session| answer(session, GetLeaderboard))

        .route("/api/arena/requests", GET, "The requests to resume a run",
            |session| list::<ResumeRequests, _>(session, ListRequests))
        .route("/api/arena/requests/{id}/approve", POST, "Give a run to whoever asked", approve)
        .route("/api/arena/requests/{id}/deny", POST, "Refuse a request", deny)

        .route("/api/arena/calls", POST, "Call an arena tool, as the stdio adapter does", call)
        .route("/api/arena/heartbeats", POST, "Renew a stdio adapter's lease",
            |session, Body(Beat { controller })| answer(session, Heartbeat(controller)))
}

#[derive(Serialize, JsonSchema)]
struct ResumeRequests {
    requests: Vec<ResumeRequest>,
}

impl From<Vec<ResumeRequest>> for ResumeRequests {
    fn from(requests: Vec<ResumeRequest>) -> Self {
        Self { requests }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Approval {
    /// Cut off the run's controller even if that is alive.
    #[serde(default)]
    take_over: bool,
}

async fn approve(
    session: Session,
    Path(request): Path<ResumeId>,
    Body(Approval { take_over }): Body<Approval>,
) -> ApiResult<StatusCode> {
    confirm(session, Approve { request, take_over }).await
}

/// This and `cancel` take a body only so that its content type is checked.
async fn deny(session: Session, Path(id): Path<ResumeId>, _: Body<Value>) -> ApiResult<StatusCode> {
    confirm(session, Deny(id)).await
}

async fn cancel(session: Session, target: Target, _: Body<Value>) -> ApiResult<StatusCode> {
    confirm(session, Cancel(target)).await
}

async fn call(session: Session, Body(call): Body<ToolCall>) -> ApiResult<Json<Value>> {
    Ok(Json(call.run(&session.app, &session.caller.through(Door::Mcp)).await?))
}

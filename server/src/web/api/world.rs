//! The routes of the world, its edits and its agents.

use axum::Json;
use axum::extract::{Path, Query};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use model::{
    Corner, CreateToken, EditId, EditReport, FillBlocks, FindBlocks, GetBlockData, RenderBlocks,
    SetBlocks, SnapshotId, StopAgents, UndoEdit, WatchBlocks,
};
use panel::{
    ApproveRequest, DenyRequest, DrawSnapshot, GetAgentActivity, ListEdits, ListTokens,
    RevokeToken, SetLeave, WatchWithin,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::handlers::{Edits, Tokens, answer, confirm, from_body, list};
use super::openapi::Table;
use super::{Body, DELETE, GET, POST, PUT};
use crate::web::error::ApiResult;
use crate::web::{MAX_EDIT_BODY_BYTES, Session, blocks};

/// A watch over the API ends early where its changes would pass this.
const MAX_WATCH_CHARS: usize = 16 * 1024 * 1024;

#[rustfmt::skip]
pub fn routes(table: Table) -> Table {
    table
        .route("/api/blocks", POST, "The result of get_blocks, with its source and age in headers",
            blocks::get_blocks)
        .route("/api/blocks/watch", POST, "What changes in a box, tick by tick",
            |session, Body::<WatchBlocks>(request)| answer(session, WatchWithin { request, max_chars: MAX_WATCH_CHARS }))
        .route("/api/blocks/find", POST, "The blocks that match a pattern", from_body::<FindBlocks>)
        .route("/api/blocks/data", POST, "One block, with its contents", from_body::<GetBlockData>)
        .route("/api/blocks/render", POST, "A box, as a PNG", render)
        .route("/api/blocks/fill", POST, "Fill a box", from_body::<FillBlocks>)
        .with_body_limit(MAX_EDIT_BODY_BYTES, |table| {
            table.route("/api/blocks/set", POST, "Place a list of blocks", from_body::<SetBlocks>)
        })
        .route("/api/snapshots/{id}", GET, "A reading of the World page, as a PNG", draw_snapshot)
        .route("/api/edits", GET, "The latest edits that the caller may undo",
            |session| list::<Edits, _>(session, ListEdits))
        .route("/api/edits/{id}/undo", POST, "Undo an edit", undo)

        .route("/api/tokens", GET, "The agents' tokens",
            |session| list::<Tokens, _>(session, ListTokens))
        .route("/api/tokens", POST, "Make an agent's token", from_body::<CreateToken>)
        .route("/api/tokens/{id}", DELETE, "Revoke a token",
            |session, Path(id)| confirm(session, RevokeToken(id)))
        .route("/api/tokens/{id}/leave", PUT, "Replace a token's bounds and its leave to step",
            |session, Path(id), Body(leave)| confirm(session, SetLeave(id, leave)))
        .route("/api/agents", GET, "The waiting requests, and the latest edits and calls",
            |session| answer(session, GetAgentActivity))
        .route("/api/agents", PUT, "Stop all agents, or let them go on",
            |session, Body::<StopAgents>(change)| confirm(session, change))
        // These take a body only so that its content type is checked.
        .route("/api/requests/{id}/approve", POST, "Run the command that an agent asks for",
            |session, Path(id), _: Body<Value>| answer(session, ApproveRequest(id)))
        .route("/api/requests/{id}/deny", POST, "Turn it down",
            |session, Path(id), _: Body<Value>| confirm(session, DenyRequest(id)))
}

fn png(bytes: Vec<u8>) -> Response {
    ([(header::CONTENT_TYPE, "image/png")], bytes).into_response()
}

async fn render(session: Session, Body(request): Body<RenderBlocks>) -> ApiResult<Response> {
    let picture = session.run(request).await?;
    Ok(([blocks::note_header(&picture.note)], png(picture.png)).into_response())
}

#[derive(Deserialize, JsonSchema)]
struct Angle {
    /// The highest layer to draw.
    y: i32,
    #[serde(default)]
    from: Corner,
}

async fn draw_snapshot(
    session: Session,
    Path(id): Path<SnapshotId>,
    Query(Angle { y, from }): Query<Angle>,
) -> ApiResult<Response> {
    Ok(png(session.run(DrawSnapshot { id, y, from }).await?))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct UndoOptions {
    #[serde(default)]
    dry_run: bool,
}

async fn undo(
    session: Session,
    Path(edit_id): Path<EditId>,
    Body(UndoOptions { dry_run }): Body<UndoOptions>,
) -> ApiResult<Json<EditReport>> {
    answer(session, UndoEdit { edit_id, dry_run }).await
}

//! Gathers what the arena's pages show.

use app::pages::{Page, RunView};
use axum::Router;
use axum::extract::{Path, Query};
use axum::response::Response;
use axum::routing::get;
use model::ErrorCode;
use model::action::path_word;
use model::arena::{
    DrawRoom, FindMirror, GetGroup, GetLeaderboard, GetRun, ListResumeRequests, ListRuns, Run,
};
use serde::Deserialize;

use super::PageRequest;
use crate::web::App;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/arena", get(lobby))
        .route("/arena/runs/{id}", get(run))
        .route("/arena/groups/{id}", get(group))
        .route("/arena/requests/{id}", get(resume_request))
}

async fn lobby(request: PageRequest, Query(which): Query<ListRuns>) -> Response {
    let page = async {
        Ok(Page::Arena {
            runs: request.run(which).await?.runs,
            leaderboard: request.run(GetLeaderboard {}).await?,
            url: request.session.app.addresses.outside_url(),
        })
    };
    request.show(page.await)
}

/// After how many actions a page without scripts shows the room.
#[derive(Deserialize)]
struct Position {
    at: Option<u32>,
}

async fn view(request: &PageRequest, run: Run, at: Option<u32>) -> RunView {
    let at = at.unwrap_or(u32::MAX).min(run.actions);
    // A damaged run still needs its page, on which it can be deleted.
    let picture = request.run(DrawRoom { id: run.run_id, actions: at }).await;
    RunView { run, at, picture }
}

async fn run(
    request: PageRequest,
    Path(id): Path<String>,
    Query(position): Query<Position>,
) -> Response {
    let request = request.with_dimensions().await;
    let page = async {
        let run = request.run(GetRun { id: path_word(&id)? }).await?;
        let mirror = request.run_if_allowed(FindMirror { id: run.run_id }).await?.flatten();
        Ok(Page::ArenaRun { run: view(&request, run, position.at).await, mirror })
    };
    request.show(page.await)
}

async fn group(request: PageRequest, Path(id): Path<String>) -> Response {
    let page = async {
        let group = request.run(GetGroup { id: path_word(&id)? }).await?;
        let (mut runs, mut has_mirror) = (Vec::new(), false);
        for run in &group.runs {
            has_mirror |=
                request.run_if_allowed(FindMirror { id: run.run_id }).await?.flatten().is_some();
            runs.push(view(&request, run.clone(), None).await);
        }
        Ok(Page::ArenaGroup { group, runs, has_mirror })
    };
    request.show(page.await)
}

async fn resume_request(request: PageRequest, Path(id): Path<String>) -> Response {
    let page = async {
        let (id, waiting) = (path_word(&id)?, request.run(ListResumeRequests {}).await?);
        waiting.into_iter().find(|it| it.request_id == id).map(Page::ArenaRequest).ok_or_else(|| {
            ErrorCode::NotFound.because("That request has been answered, or has expired. The agent can call resume again.")
        })
    };
    request.show(page.await)
}

//! Gathers what the arena's pages show.

use app::pages::arena::{self, Lobby, Seat};
use axum::Router;
use axum::extract::{Path, Query};
use axum::response::Response;
use axum::routing::get;
use model::arena::{GroupId, ListRuns, Run, RunId};
use model::{ErrorCode, Permission};
use panel::arena::{FindMirror, GetGroup, GetLeaderboard, GetMoment, GetRun, ListRequests};
use serde::Deserialize;

use super::Page;
use crate::web::App;
use crate::web::api::in_path;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/arena", get(lobby))
        .route("/arena/runs/{id}", get(run))
        .route("/arena/groups/{id}", get(group))
        .route("/arena/requests/{id}", get(request))
}

async fn lobby(page: Page, Query(which): Query<ListRuns>) -> Response {
    let html = async {
        let is_admin = page.session.caller.require(Permission::Administer).is_ok();
        let lobby = Lobby {
            runs: page.session.run(which).await?.runs,
            leaderboard: page.session.run(GetLeaderboard).await?,
            requests: if is_admin { page.session.run(ListRequests).await? } else { Vec::new() },
            url: page.session.app.addresses.outside_url(),
        };
        Ok(arena::lobby(&page.visit, &lobby))
    };
    page.show(html.await)
}

/// Where a page without scripts stands in the replay.
#[derive(Deserialize)]
struct Moment {
    at: Option<u32>,
}

async fn seat(page: &Page, run: Run, at: Option<u32>) -> Seat {
    let at = at.unwrap_or(u32::MAX).min(run.actions);
    // A damaged run still needs its page, on which it can be deleted.
    let picture = page.session.run(GetMoment(run.run_id, at)).await;
    Seat { run, at, picture }
}

async fn run(page: Page, Path(id): Path<String>, Query(moment): Query<Moment>) -> Response {
    let html = async {
        let run = page.session.run(GetRun(in_path::<RunId>(&id)?)).await?;
        // Only an admin is told.
        let mirror = page.session.run(FindMirror(run.run_id)).await.ok().flatten();
        Ok(arena::run(&page.visit, &seat(&page, run, moment.at).await, mirror))
    };
    page.show(html.await)
}

async fn group(page: Page, Path(id): Path<String>) -> Response {
    let html = async {
        let group = page.session.run(GetGroup(in_path::<GroupId>(&id)?)).await?;
        let mut seats = Vec::new();
        for run in &group.runs {
            seats.push(seat(&page, run.clone(), None).await);
        }
        Ok(arena::group(&page.visit, &group, &seats))
    };
    page.show(html.await)
}

async fn request(page: Page, Path(id): Path<String>) -> Response {
    let html = async {
        let (id, requests) = (in_path(&id)?, page.session.run(ListRequests).await?);
        let request = requests.iter().find(|it| it.request_id == id).ok_or_else(|| {
            ErrorCode::NotFound.because(
                "That request has been answered, or has expired. The agent can call resume again.",
            )
        })?;
        Ok(arena::request(&page.visit, request))
    };
    page.show(html.await)
}

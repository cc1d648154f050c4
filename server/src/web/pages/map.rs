//! Gathers what the map and the page of backups show.

use std::collections::BTreeMap;

use app::pages::{MapQuery, MapView, Page};
use app::urls::MAP_PATH;
use axum::Router;
use axum::extract::Query;
use axum::response::Response;
use axum::routing::get;
use model::action::Action;
use model::{
    AgentRole, GetBackupStatus, GetJob, GetMapColumn, GetMapMarkers, Job, ListBackups, ListEdits,
    ListRestores, ListTokens, RestoreInfo, RestoreState, Result,
};

use super::request::PageRequest;
use crate::web::App;

const RESTORES_SHOWN: usize = 20;

pub fn routes() -> Router<App> {
    Router::new().route(MAP_PATH, get(map)).route("/backups", get(backups))
}

async fn map(request: PageRequest, Query(fields): Query<BTreeMap<String, String>>) -> Response {
    let (request, query) = (request.with_dimensions().await, MapQuery::new(fields));
    let page = async {
        request.session.caller.require(GetMapMarkers::PERMISSION)?;
        let (dimension, mut builders) =
            (query.dimension(), request.run_if_allowed(ListTokens {}).await?.unwrap_or_default());
        builders.retain(|token| token.role == AgentRole::Builder);
        let ground = match query.middle() {
            Some(pos) => Some(
                request
                    .run(GetMapColumn {
                        dimension: dimension.clone(),
                        x: pos.x,
                        z: pos.z,
                        backup: query.backup,
                    })
                    .await,
            ),
            None => None,
        };
        let edits = if query.shows("edits") {
            request.run_if_allowed(ListEdits::default()).await?
        } else {
            None
        };
        let search = match query.search {
            Some(id) => Some(request.run(GetJob { id }).await),
            None => None,
        };
        let is_of_interest = |it: &RestoreInfo| {
            matches!(it.state, RestoreState::Running | RestoreState::Interrupted)
                || it.job_id.is_some() && it.job_id == query.restore
        };
        Ok(Page::Map(MapView {
            markers: request
                .run(GetMapMarkers { dimension, offline: query.shows("offline") })
                .await,
            backups: request.run(ListBackups::default()).await,
            restores: restores(&request, is_of_interest).await?,
            edits: edits.unwrap_or_default(),
            query: query.clone(),
            ground,
            builders,
            search,
        }))
    };
    request.show(page.await)
}

async fn backups(request: PageRequest) -> Response {
    let page = async {
        Ok(Page::Backups {
            status: request.run(GetBackupStatus {}).await?,
            backups: request.run(ListBackups { all_worlds: true }).await,
            // The list above says why there are none.
            own: request
                .run(ListBackups::default())
                .await
                .into_iter()
                .flatten()
                .map(|it| it.id)
                .collect(),
            restores: restores(&request, |_| true).await?,
        })
    };
    request.show(page.await)
}

/// The latest of the wanted restores, each with its job for as long as that is kept.
async fn restores(
    request: &PageRequest,
    is_wanted: impl Fn(&RestoreInfo) -> bool,
) -> Result<Vec<(RestoreInfo, Option<Job>)>> {
    let mut all = request.run_if_allowed(ListRestores {}).await?.unwrap_or_default();
    all.retain(is_wanted);
    let mut shown = Vec::new();
    for restore in all.into_iter().take(RESTORES_SHOWN) {
        let job = match restore.job_id {
            Some(id) => request.run(GetJob { id }).await.ok(),
            None => None,
        };
        shown.push((restore, job));
    }
    Ok(shown)
}

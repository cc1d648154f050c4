//! The Console page, and the pages under it.

use app::pages::Page;
use axum::Router;
use axum::extract::Query;
use axum::response::Response;
use axum::routing::get;
use model::action::Action;
use model::{
    ConsoleFilter, ListCrashReports, ListTypedCommands, ReadCrashReport, SearchConsole, SearchLogs,
};

use super::PageRequest;
use crate::web::App;

/// The Console page shows this many matches from the rotated logs, and links to the rest.
const EARLIER_MATCHES: usize = 50;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/console", get(console))
        .route("/console/frame", get(frame))
        .route("/console/logs", get(log_search))
        .route("/console/crashes", get(crash_list))
        .route("/console/crashes/report", get(crash_report))
}

async fn console(request: PageRequest, Query(filter): Query<ConsoleFilter>) -> Response {
    let page = async {
        let found = request.run(SearchConsole(filter.clone())).await?;
        let search = SearchLogs {
            q: filter.q.clone(),
            show: filter.show,
            limit: Some(EARLIER_MATCHES),
            skip_latest: true,
            ..SearchLogs::default()
        };
        let earlier = if filter.searches_log() { Some(request.run(search).await) } else { None };
        let history = request.run_if_allowed(ListTypedCommands).await?.unwrap_or_default();
        Ok(Page::Console { filter, found, earlier, history })
    };
    request.show(page.await)
}

async fn frame(request: PageRequest, Query(filter): Query<ConsoleFilter>) -> Response {
    let found = request.run(SearchConsole(filter.clone())).await;
    request.show(found.map(|found| Page::ConsoleFrame { filter, found }))
}

/// A search that fails keeps its form, so that a mistyped date can be corrected.
async fn log_search(request: PageRequest, Query(search): Query<SearchLogs>) -> Response {
    let page = async {
        request.session.caller.require(SearchLogs::PERMISSION)?;
        Ok(Page::LogSearch { found: request.run(search.clone()).await, search })
    };
    request.show(page.await)
}

async fn crash_list(request: PageRequest, Query(which): Query<ListCrashReports>) -> Response {
    request.show(request.run(which).await.map(|list| Page::CrashList { which, list }))
}

async fn crash_report(request: PageRequest, Query(which): Query<ReadCrashReport>) -> Response {
    request.show(request.run(which).await.map(Page::CrashReport))
}

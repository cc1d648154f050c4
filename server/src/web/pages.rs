//! Gathers what each page shows. No page waits for the game.

mod arena;
mod blueprints;
mod console;
mod map;
mod request;

use std::sync::LazyLock;
use std::time::Duration;

use app::pages::{AuditQuery, Overview, Page, WorldQuery};
use app::urls::JUMP_PATH;
use axum::Router;
use axum::extract::{FromRequestParts, Path, Query, Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use model::action::{Action, path_word};
use model::{
    AgentActivity, CommandTurtle, ComputerId, DownloadIcons, ErrorCode, GetAgentActivity,
    GetAlerts, GetGearHistory, GetHistory, GetProfile, GetSkins, GetVitals, ListAccounts,
    ListAudit, ListComputers, ListEdits, ListGifts, ListIpBans, ListJobs, ListLogEvents,
    ListOnline, ListPlayers, ListSchedules, ListTerminals, ListTokens, Notice, Period, Result,
    SearchItems, TurtleReport, TurtleVerb, ViewSnapshot,
};
use panel::OpenScreen;
use serde::Deserialize;
use tokio::time::timeout;

pub use self::request::THEME_COOKIE;
use self::request::{PROGRAM, PageRequest};
use super::{App, clock};

const PLAYERS_SHOWN: usize = 50;

/// How many players, and how many items, Ctrl+K offers.
const JUMP_RESULTS: usize = 6;

/// An idle turtle reports within a few ticks.
const TURTLE_TIMEOUT: Duration = Duration::from_millis(800);

pub fn routes() -> Router<App> {
    LazyLock::force(&PROGRAM);
    Router::new()
        .route("/", get(overview))
        .route("/frame", get(async |request: PageRequest| request.show(Ok(Page::Frame))))
        .route(JUMP_PATH, get(jump))
        .route("/players", get(players))
        .route("/players/{name}", get(profile))
        .route("/items", get(items))
        .route("/terminals", get(terminals))
        .route("/terminals/{name}", get(terminal))
        .route("/turtles/{id}", get(turtle))
        .route("/world", get(world))
        .route("/agents", get(agents))
        .route("/automation", get(automation))
        .route("/audit", get(audit))
        .route("/settings", get(settings))
        .merge(arena::routes())
        .merge(blueprints::routes())
        .merge(console::routes())
        .merge(map::routes())
}

/// A page for a person, and a bare 404 for a program.
pub async fn not_found(State(app): State<App>, request: Request) -> Response {
    let (mut parts, _) = request.into_parts();
    match PageRequest::from_request_parts(&mut parts, &app).await {
        Ok(request) if !parts.uri.path().starts_with("/api/") => {
            request.show(Err(ErrorCode::NotFound.because("There is no such page.")))
        }
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn overview(request: PageRequest, Query(which): Query<GetHistory>) -> Response {
    let page = async {
        Ok(Page::Overview(Overview {
            players: request.run(ListOnline {}).await?,
            vitals: request.run(GetVitals).await?,
            today: request.run(GetHistory { period: Period::Day }).await?,
            period: which.period,
            history: request.run(which).await?,
            events: request.run_if_allowed(ListLogEvents).await?,
        }))
    };
    request.show(page.await)
}

#[derive(Deserialize)]
struct Words {
    #[serde(default)]
    q: String,
}

async fn jump(request: PageRequest, Query(Words { q }): Query<Words>) -> Response {
    let page = async {
        let limit = Some(if q.trim().is_empty() { 0 } else { JUMP_RESULTS });
        let players = request
            .run_if_allowed(ListPlayers { q: q.clone(), limit, ..ListPlayers::default() })
            .await?;
        let items =
            request.run(SearchItems { q: q.clone(), limit, ..SearchItems::default() }).await?.items;
        Ok(Page::Jump { q, players: players.unwrap_or_default().players, items })
    };
    request.show(page.await)
}

async fn players(request: PageRequest, Query(search): Query<ListPlayers>) -> Response {
    let search = ListPlayers { limit: Some(PLAYERS_SHOWN), ..search };
    let page = async {
        Ok(Page::Players {
            list: request.run(search.clone()).await?,
            gifts: request.run(ListGifts {}).await?,
            ip_bans: request.run(ListIpBans {}).await,
            search,
        })
    };
    request.show(page.await)
}

#[derive(Deserialize)]
struct ProfileQuery {
    #[serde(default)]
    moment: String,
}

async fn profile(
    request: PageRequest,
    Path(name): Path<String>,
    Query(query): Query<ProfileQuery>,
) -> Response {
    let request = request.with_dimensions().await;
    let page = async {
        let profile = request.run(GetProfile { name: name.clone() }).await?;
        let mut gear = request
            .run(GetGearHistory { name: name.clone(), moment: query.moment.parse().ok() })
            .await;
        // A backup from before they first joined has no file of them, and the timeline must stay.
        let problem = gear.as_ref().err().cloned();
        if problem.is_some() {
            gear = request.run(GetGearHistory { name, moment: None }).await;
        }
        Ok(Page::Profile { profile, gear: gear.unwrap_or_default(), problem })
    };
    request.show(page.await)
}

async fn items(request: PageRequest, Query(search): Query<SearchItems>) -> Response {
    let search = SearchItems { limit: None, ..search };
    let page = async {
        let found = request.run(search.clone()).await?;
        let jobs =
            if found.has_game_icons { None } else { request.run_if_allowed(ListJobs {}).await? };
        let download = jobs.into_iter().flatten().find(|job| job.kind == DownloadIcons::NAME);
        Ok(Page::Items { search, found, online: request.online_names().await, download })
    };
    request.show(page.await)
}

async fn terminals(request: PageRequest) -> Response {
    let page = async {
        Ok(Page::Terminals {
            computers: request.run(ListComputers {}).await?,
            terminals: request.run(ListTerminals {}).await.map(|list| list.sessions),
            address: request.session.app.addresses.game(),
        })
    };
    request.show(page.await)
}

#[derive(Deserialize)]
struct TerminalView {
    #[serde(default)]
    game: bool,
}

async fn terminal(
    request: PageRequest,
    Path(name): Path<String>,
    Query(view): Query<TerminalView>,
) -> Response {
    let name =
        request.session.caller.require(OpenScreen::PERMISSION).and_then(|()| path_word(&name));
    request.show(name.map(|name| Page::Terminal { name, as_in_game: view.game }))
}

async fn turtle(request: PageRequest, Path(id): Path<ComputerId>) -> Response {
    let page = async {
        let turtle = request.run(ListComputers {}).await?.into_iter().find(|it| it.id == id);
        let turtle =
            turtle.ok_or_else(|| ErrorCode::NotFound.because("That turtle is not paired."))?;
        Ok(Page::Turtle { turtle, report: turtle_report(&request, id).await })
    };
    request.show(page.await)
}

async fn turtle_report(request: &PageRequest, id: ComputerId) -> Result<TurtleReport> {
    if let Some(Notice::Turtle(report)) = &request.context.notice {
        return Ok(report.clone());
    }
    let report = request.run(CommandTurtle { id, action: TurtleVerb::Status, slot: None });
    let late = "The turtle has not reported yet. It may be busy, or the game may be lagging. Reload the page to ask again.";
    timeout(TURTLE_TIMEOUT, report).await.unwrap_or_else(|_| Err(ErrorCode::Busy.because(late)))
}

async fn world(request: PageRequest, Query(query): Query<WorldQuery>) -> Response {
    let request = request.with_dimensions().await;
    let chosen = query.at.as_deref().and_then(|at| at.parse().ok());
    let view = match query.view {
        Some(id) => Some(request.run(ViewSnapshot { id, y: query.y, chosen }).await),
        None => None,
    };
    let (allowed, online) =
        (request.session.caller.require(ViewSnapshot::PERMISSION), request.online_names().await);
    request.show(allowed.map(|()| Page::World { query, view, online }))
}

async fn agents(request: PageRequest, Query(which): Query<ListEdits>) -> Response {
    let request = request.with_dimensions().await;
    let page = async {
        let activity = request.run(GetAgentActivity {}).await?;
        Ok(Page::Agents {
            activity: AgentActivity { edits: request.run(which).await?, ..activity },
            tokens: request.run(ListTokens {}).await?,
            url: request.session.app.addresses.outside_url(),
        })
    };
    request.show(page.await)
}

async fn automation(request: PageRequest) -> Response {
    let page = async {
        Ok(Page::Automation {
            schedules: request.run(ListSchedules {}).await?,
            alerts: request.run(GetAlerts {}).await?,
            url: request.session.app.addresses.outside_url(),
        })
    };
    request.show(page.await)
}

async fn audit(request: PageRequest, Query(query): Query<AuditQuery>) -> Response {
    let page = async {
        let AuditQuery { q, actor, action, from, to, before } = query.clone();
        let which = ListAudit {
            q,
            actor,
            action,
            since: clock::read(&from, &request.context.zone)?,
            until: clock::read(&to, &request.context.zone)?,
            before,
        };
        Ok(Page::Audit { entries: request.run(which).await?, query })
    };
    request.show(page.await)
}

async fn settings(request: PageRequest) -> Response {
    let page = async {
        let has_skins = request.run_if_allowed(GetSkins).await?.map(|skins| skins.enabled);
        Ok(Page::Settings { accounts: request.run(ListAccounts {}).await?, has_skins })
    };
    request.show(page.await)
}

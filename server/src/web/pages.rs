//! Gathers what each page shows. No page waits for the game.

mod arena;
mod console;

use std::sync::LazyLock;
use std::time::Duration;

use app::pages::{self, AuditQuery, Page, PageContext, Theme, WorldQuery};
use axum::Router;
use axum::extract::{FromRequestParts, Path, Query, Request, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use headers::{Cookie, HeaderMapExt};
use model::action::{Action, path_word};
use model::{
    CommandTurtle, ComputerId, ErrorCode, GetAgentActivity, GetHistory, GetProfile, GetStatus,
    ListAccounts, ListAudit, ListComputers, ListDimensions, ListGifts, ListIpBans, ListOnline,
    ListPlayers, ListTerminals, ListTokens, Notice, Result, SearchItems, TurtleReport, TurtleVerb,
    ViewSnapshot,
};
use panel::OpenScreen;
use serde::Deserialize;
use tokio::time::timeout;

use super::auth::{Person, Session};
use super::error::{ApiError, ApiResult, status_of};
use super::{App, assets, clock};

pub const THEME_COOKIE: &str = "blockdeck-theme";

/// Desktop clients start programs with a `PATH` of their own.
static PROGRAM: LazyLock<String> = LazyLock::new(|| {
    std::env::current_exe().map_or("blockdeck".into(), |path| path.display().to_string())
});

/// A search finds the rest.
const PLAYERS_SHOWN: usize = 200;

/// An idle turtle reports within a few ticks.
const TURTLE_TIMEOUT: Duration = Duration::from_millis(800);

pub fn routes() -> Router<App> {
    LazyLock::force(&PROGRAM);
    Router::new()
        .route("/", get(overview))
        .route("/players", get(players))
        .route("/players/{name}", get(profile))
        .route("/items", get(items))
        .route("/terminals", get(terminals))
        .route("/terminals/{name}", get(terminal))
        .route("/turtles/{id}", get(turtle))
        .route("/world", get(world))
        .route("/agents", get(agents))
        .route("/audit", get(audit))
        .route("/settings", get(settings))
        .merge(arena::routes())
        .merge(console::routes())
}

/// A request for a page.
struct PageRequest {
    session: Session,
    context: PageContext,
    /// The `player` in the query: the one who was last given something.
    player: Option<String>,
}

impl FromRequestParts<App> for PageRequest {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        #[derive(Default, Deserialize)]
        struct Common {
            notice: Option<u64>,
            player: Option<String>,
        }

        let Person { session, name, role, form_token } =
            Person::from_request_parts(parts, app).await?;
        let Common { notice, player } =
            Query::try_from_uri(&parts.uri).map(|it| it.0).unwrap_or_default();
        let cookies = parts.headers.typed_get::<Cookie>();
        let chosen = cookies.as_ref().and_then(|cookies| cookies.get(THEME_COOKIE));
        let context = PageContext {
            notice: notice.and_then(|id| app.notices.take(&name, id)),
            user: name,
            role,
            form_token,
            location: parts.uri.path_and_query().map_or("/", |it| it.as_str()).to_owned(),
            theme: Theme::ALL
                .into_iter()
                .find(|it| Some(it.as_str()) == chosen)
                .unwrap_or_default(),
            status: session.run(GetStatus {}).await?,
            dimensions: Vec::new(),
            now: panel::now(),
            local_time: clock::show,
            assets: assets::PATH,
            program: &PROGRAM,
            has_islands: cfg!(has_islands),
        };
        Ok(Self { session, context, player })
    }
}

impl PageRequest {
    async fn run<A: Action>(&self, action: A) -> Result<A::Output> {
        self.session.run(action).await
    }

    /// The page, or one that says why there is none.
    fn show(&self, page: Result<Page>) -> Response {
        let status = page.as_ref().map_or_else(|error| status_of(error.code), |_| StatusCode::OK);
        (status, Html(pages::render(self.context.clone(), page.unwrap_or_else(Page::Error))))
            .into_response()
    }

    /// For a page that has a field for a dimension.
    async fn with_dimensions(mut self) -> Self {
        self.context.dimensions = self.run(ListDimensions {}).await.unwrap_or_default();
        self
    }

    async fn online_names(&self) -> Vec<String> {
        let online = self.run(ListOnline {}).await.unwrap_or_default();
        online.players.into_iter().map(|it| it.name).collect()
    }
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
    let (players, history) = (request.run(ListOnline {}).await.ok(), request.run(which).await);
    request.show(history.map(|history| Page::Overview { players, period: which.period, history }))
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

async fn profile(request: PageRequest, Path(name): Path<String>) -> Response {
    let request = request.with_dimensions().await;
    request.show(request.run(GetProfile { name }).await.map(Page::Profile))
}

async fn items(request: PageRequest, Query(search): Query<SearchItems>) -> Response {
    let search = SearchItems { limit: None, ..search };
    let (player, online) = (request.player.clone(), request.online_names().await);
    let found = request.run(search.clone()).await;
    request.show(found.map(|found| Page::Items { search, found, player, online }))
}

async fn terminals(request: PageRequest) -> Response {
    let page = async {
        Ok(Page::Terminals {
            computers: request.run(ListComputers {}).await?,
            terminals: request.run(ListTerminals {}).await,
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
    request.show(Ok(Page::World { query, view, online: request.online_names().await }))
}

async fn agents(request: PageRequest) -> Response {
    let request = request.with_dimensions().await;
    let page = async {
        Ok(Page::Agents {
            activity: request.run(GetAgentActivity {}).await?,
            tokens: request.run(ListTokens {}).await?,
            url: request.session.app.addresses.outside_url(),
        })
    };
    request.show(page.await)
}

async fn audit(request: PageRequest, Query(query): Query<AuditQuery>) -> Response {
    let page = async {
        let AuditQuery { actor, action, from, to, before } = query.clone();
        let which = ListAudit {
            actor,
            action,
            since: clock::read(&from)?,
            until: clock::read(&to)?,
            before,
        };
        Ok(Page::Audit { entries: request.run(which).await?, query })
    };
    request.show(page.await)
}

async fn settings(request: PageRequest) -> Response {
    request.show(request.run(ListAccounts {}).await.map(|accounts| Page::Settings { accounts }))
}

//! Gathers what each page shows.

mod arena;

use std::sync::LazyLock;

use app::pages::{self, AuditQuery, Notice, Theme, Visit, WorldQuery};
use axum::Router;
use axum::extract::{FromRequestParts, Path, Query, Request, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use headers::{Cookie, HeaderMapExt};
use model::{
    ComputerId, ConsoleFilter, ConsoleLine, Door, ErrorCode, GetHistory, LineId, ListAudit,
    ListPlayers, Permission, PlayerList, Result, Role, SearchItems, TurtleOrder, TurtleVerb,
};
use panel::{
    CommandTurtle, GetAgentActivity, GetProfile, GetStatus, ListAccounts, ListComputers, ListGifts,
    ListIpBans, ListOnline, ListTerminals, ListTokens, SearchConsole, ViewSnapshot,
};
use serde::Deserialize;

use super::api::in_path;
use super::auth::Session;
use super::error::{ApiError, ApiResult, status_of};
use super::{App, assets, clock};

pub const THEME_COOKIE: &str = "blockdeck-theme";

/// Desktop clients start programs with a `PATH` of their own.
static PROGRAM: LazyLock<String> = LazyLock::new(|| {
    std::env::current_exe().map_or("blockdeck".into(), |path| path.display().to_string())
});

/// A search finds the rest.
const PLAYERS_SHOWN: usize = 200;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/", get(overview))
        .route("/console", get(|page, filter| console(page, filter, pages::console)))
        .route("/console/frame", get(|page, filter| console(page, filter, pages::console_frame)))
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
}

/// A person at the dashboard.
pub struct Person {
    pub session: Session,
    pub name: String,
    pub role: Role,
    pub form_token: String,
}

impl FromRequestParts<App> for Person {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        let session = Session::from_request_parts(parts, app).await?.through(Door::Page);
        let account = session.caller.account().zip(session.caller.account_secret());
        let refusal =
            || ErrorCode::Forbidden.because("The dashboard takes an account, not a token.");
        let ((name, role), form_token) = account.ok_or_else(refusal)?;
        Ok(Self { name: name.to_owned(), role, form_token, session })
    }
}

/// A request for a page.
struct Page {
    session: Session,
    visit: Visit,
    /// The `player` in the query: the one who was last given something.
    player: Option<String>,
}

impl FromRequestParts<App> for Page {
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
        let visit = Visit {
            notice: notice.and_then(|id| app.notices.take(&name, id)),
            user: name,
            role,
            form_token,
            location: parts.uri.path_and_query().map_or("/", |it| it.as_str()).to_owned(),
            theme: Theme::ALL
                .into_iter()
                .find(|it| Some(it.as_str()) == chosen)
                .unwrap_or_default(),
            status: session.run(GetStatus).await?,
            now: panel::now(),
            local_time: clock::show,
            assets: assets::PATH,
            program: &PROGRAM,
            has_islands: cfg!(has_islands),
        };
        Ok(Self { session, visit, player })
    }
}

impl Page {
    /// The page, or one that says why there is none.
    fn show(&self, html: Result<String>) -> Response {
        match html {
            Ok(html) => Html(html).into_response(),
            Err(error) => {
                (status_of(error.code), Html(pages::error(&self.visit, &error))).into_response()
            }
        }
    }

    /// Who is online, if the game can say.
    async fn online(&self) -> Option<PlayerList> {
        self.session.run(ListOnline).await.ok()
    }

    async fn online_names(&self) -> Vec<String> {
        self.online().await.unwrap_or_default().players.into_iter().map(|it| it.name).collect()
    }
}

/// A page for a person, and a bare 404 for a program.
pub async fn not_found(State(app): State<App>, request: Request) -> Response {
    let (mut parts, _) = request.into_parts();
    match Page::from_request_parts(&mut parts, &app).await {
        Ok(page) if !parts.uri.path().starts_with("/api/") => {
            page.show(Err(ErrorCode::NotFound.because("There is no such page.")))
        }
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn overview(page: Page, Query(which): Query<GetHistory>) -> Response {
    let (players, history) = (page.online().await, page.session.run(which).await);
    page.show(
        history
            .map(|history| pages::overview(&page.visit, players.as_ref(), which.period, &history)),
    )
}

async fn console(
    page: Page,
    Query(filter): Query<ConsoleFilter>,
    render: fn(&Visit, ConsoleFilter, Vec<ConsoleLine>, LineId) -> String,
) -> Response {
    let found = page.session.run(SearchConsole(filter.clone())).await;
    page.show(found.map(|(lines, seen)| render(&page.visit, filter, lines, seen)))
}

async fn players(page: Page, Query(search): Query<ListPlayers>) -> Response {
    let search = ListPlayers { limit: Some(PLAYERS_SHOWN), ..search };
    let html = async {
        let (list, gifts) =
            (page.session.run(search.clone()).await?, page.session.run(ListGifts).await?);
        Ok(pages::players(&page.visit, search, list, &gifts, &page.session.run(ListIpBans).await))
    };
    page.show(html.await)
}

async fn profile(page: Page, Path(name): Path<String>) -> Response {
    page.show(
        page.session
            .run(GetProfile(name))
            .await
            .map(|profile| pages::profile(&page.visit, &profile)),
    )
}

async fn items(page: Page, Query(search): Query<SearchItems>) -> Response {
    let search = SearchItems { limit: None, ..search };
    let online = page.online_names().await;
    let found = page.session.run(search.clone()).await;
    page.show(
        found.map(|found| pages::items(&page.visit, search, found, page.player.clone(), online)),
    )
}

async fn terminals(page: Page) -> Response {
    let html = async {
        let computers = page.session.run(ListComputers).await?;
        let roster = page.session.run(ListTerminals).await;
        Ok(pages::terminals(&page.visit, &roster, &computers, &page.session.app.addresses.game()))
    };
    page.show(html.await)
}

#[derive(Deserialize)]
struct TerminalView {
    #[serde(default)]
    game: bool,
}

async fn terminal(
    page: Page,
    Path(name): Path<String>,
    Query(view): Query<TerminalView>,
) -> Response {
    let name = page.session.caller.require(Permission::UseTerminals).and_then(|()| in_path(&name));
    page.show(name.map(|name| pages::terminal(&page.visit, name, view.game)))
}

async fn turtle(page: Page, Path(id): Path<ComputerId>) -> Response {
    let html = async {
        let turtle = page.session.run(ListComputers).await?.into_iter().find(|it| it.id == id);
        let turtle =
            turtle.ok_or_else(|| ErrorCode::NotFound.because("That turtle is not paired."))?;
        let report = match &page.visit.notice {
            Some(Notice::Turtle(report)) => Ok(report.clone()),
            _ => {
                page.session
                    .run(CommandTurtle(id, TurtleOrder { action: TurtleVerb::Status, slot: None }))
                    .await
            }
        };
        Ok(pages::turtle(&page.visit, &turtle, &report))
    };
    page.show(html.await)
}

async fn world(page: Page, Query(query): Query<WorldQuery>) -> Response {
    let chosen = query.at.as_deref().and_then(|at| at.parse().ok());
    let view = match query.view {
        Some(id) => Some(page.session.run(ViewSnapshot { id, y: query.y, chosen }).await),
        None => None,
    };
    page.show(Ok(pages::world(&page.visit, query, view, page.online_names().await)))
}

async fn agents(page: Page) -> Response {
    let html = async {
        let (activity, tokens) =
            (page.session.run(GetAgentActivity).await?, page.session.run(ListTokens).await?);
        Ok(pages::agents(&page.visit, activity, &tokens, &page.session.app.addresses.outside_url()))
    };
    page.show(html.await)
}

async fn audit(page: Page, Query(query): Query<AuditQuery>) -> Response {
    let html = async {
        let AuditQuery { actor, action, from, to, before } = query.clone();
        let which = ListAudit {
            actor,
            action,
            since: clock::read(&from)?,
            until: clock::read(&to)?,
            before,
        };
        Ok(pages::audit(&page.visit, &query, &page.session.run(which).await?))
    };
    page.show(html.await)
}

async fn settings(page: Page) -> Response {
    page.show(
        page.session
            .run(ListAccounts)
            .await
            .map(|accounts| pages::settings(&page.visit, &accounts)),
    )
}

//! What every page is told about its request.

use std::sync::LazyLock;

use app::pages::{self, Page, PageContext, Theme};
use app::urls::ZONE_COOKIE;
use axum::extract::{FromRequestParts, Query};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Response};
use headers::{Cookie, HeaderMapExt};
use model::action::Action;
use model::arena::ListResumeRequests;
use model::{CountRequests, GetStatus, ListDimensions, ListOnline, Result, counted};
use serde::Deserialize;

use crate::web::auth::{Person, Session};
use crate::web::error::{ApiError, ApiResult, status_of};
use crate::web::{App, assets, clock};

pub const THEME_COOKIE: &str = "blockdeck-theme";

/// Desktop clients start programs with a `PATH` of their own.
pub static PROGRAM: LazyLock<String> = LazyLock::new(|| {
    std::env::current_exe().map_or("blockdeck".into(), |path| path.display().to_string())
});

/// A request for a page.
pub struct PageRequest {
    pub session: Session,
    pub context: PageContext,
}

impl FromRequestParts<App> for PageRequest {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        #[derive(Default, Deserialize)]
        struct Common {
            notice: Option<u64>,
        }

        let Person { session, name, role, form_token } =
            Person::from_request_parts(parts, app).await?;
        let Common { notice } = Query::try_from_uri(&parts.uri).map(|it| it.0).unwrap_or_default();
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
            zone: clock::zone(cookies.as_ref().and_then(|cookies| cookies.get(ZONE_COOKIE))),
            approvals: approvals(&session).await?,
            assets: assets::PATH,
            program: &PROGRAM,
            has_islands: cfg!(has_islands),
        };
        Ok(Self { session, context })
    }
}

/// What waits for the user's approval, each with the page on which to answer it.
async fn approvals(session: &Session) -> Result<Vec<(String, String)>> {
    if !session.caller.may(CountRequests::PERMISSION) {
        return Ok(Vec::new());
    }
    let commands = Some(session.run(CountRequests).await?).filter(|&count| count > 0);
    let commands = commands.map(|count| {
        (format!("Agents ask you to approve {}.", counted(count, "command")), "/agents".to_owned())
    });
    // On a full disk the arena cannot be asked, and that is logged. The page must still show.
    let resumes =
        session.run(ListResumeRequests {}).await.unwrap_or_default().into_iter().map(|it| {
            (
                format!("{} asks to resume {}.", it.caller, it.run.run_id),
                format!("/arena/requests/{}", it.request_id),
            )
        });
    Ok(commands.into_iter().chain(resumes).collect())
}

impl PageRequest {
    pub async fn run<A: Action>(&self, action: A) -> Result<A::Output> {
        self.session.run(action).await
    }

    /// For a part of a page that not every role sees.
    pub async fn run_if_allowed<A: Action>(&self, action: A) -> Result<Option<A::Output>> {
        match self.session.caller.may(A::PERMISSION) {
            true => self.run(action).await.map(Some),
            false => Ok(None),
        }
    }

    /// The page, or one that says why there is none.
    pub fn show(&self, page: Result<Page>) -> Response {
        let status = page.as_ref().map_or_else(|error| status_of(error.code), |_| StatusCode::OK);
        (status, Html(pages::render(self.context.clone(), page.unwrap_or_else(Page::Error))))
            .into_response()
    }

    /// For a page that has a field for a dimension.
    pub async fn with_dimensions(mut self) -> Self {
        self.context.dimensions = self.run(ListDimensions {}).await.unwrap_or_default();
        self
    }

    pub async fn online_names(&self) -> Vec<String> {
        let online = self.run(ListOnline {}).await.unwrap_or_default();
        online.players.into_iter().map(|it| it.name).collect()
    }
}

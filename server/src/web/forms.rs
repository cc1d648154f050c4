//! The forms in the registry. Each runs its action, and returns to its page with the result.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use app::pages::Theme;
use axum::extract::{FromRequest, FromRequestParts, Multipart, Path, Request};
use axum::http::uri::PathAndQuery;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::post;
use axum::{Form, Router};
use model::action::{Fields, FormTarget, ReadFields, SCRIPT_HEADER, form_key};
use model::{ErrorCode, Notice, RefusedForm};
use panel::FormEndpoint;
use serde::Deserialize;
use subtle::ConstantTimeEq;
use url::form_urlencoded;

use super::App;
use super::auth::Person;
use super::error::ApiError;
use super::pages::THEME_COOKIE;

pub fn routes() -> Router<App> {
    let forms = panel::actions().iter().filter_map(|action| action.form.as_ref());
    forms
        .fold(Router::new(), |router, form| {
            router
                .route(form.info.path, post(move |path, submission| submit(form, path, submission)))
        })
        .route(FormTarget::THEME_PATH, post(set_theme))
}

/// A form that came from one of the panel's own pages.
struct Submission {
    person: Person,
    /// Who sent what to where, which a double click repeats.
    identity: String,
    /// The fields that were filled in.
    fields: Fields,
    back: Location,
    /// Tells the form from the others of its page.
    key: String,
    is_from_script: bool,
}

/// A page of the dashboard.
struct Location {
    path: String,
    query: Fields,
}

impl Location {
    /// The page that a form names. Browsers read `//host` and `/\host` as another site.
    fn of(named: &str) -> Self {
        let is_local = named.strip_prefix('/').is_some_and(|rest| !rest.starts_with(['/', '\\']));
        let page =
            named.parse().ok().filter(|_| is_local).unwrap_or(PathAndQuery::from_static("/"));
        let query = form_urlencoded::parse(page.query().unwrap_or_default().as_bytes());
        let query = query.into_owned().filter(|(name, _)| name != "notice");
        Self { path: page.path().to_owned(), query: Fields(query.collect()) }
    }

    fn url(&self) -> String {
        format!("{}?{}", self.path, self.query.encoded()).trim_end_matches('?').to_owned()
    }
}

impl FromRequest<App> for Submission {
    type Rejection = Response;

    async fn from_request(request: Request, app: &App) -> Result<Self, Response> {
        let (mut parts, body) = request.into_parts();
        let person = Person::from_request_parts(&mut parts, app)
            .await
            .map_err(IntoResponse::into_response)?;
        let (target, is_from_script) =
            (parts.uri.clone(), parts.headers.contains_key(SCRIPT_HEADER));
        let mut fields = read_fields(Request::from_parts(parts, body), app).await?;
        let identity = format!(
            "{} {target} {:x}",
            person.name,
            BuildHasherDefault::<DefaultHasher>::default().hash_one(&fields.0)
        );
        fields.0.retain(|_, value| !value.is_empty());

        // lynx and old browsers send nothing that tells where a form came from, so it must prove it.
        if !bool::from(fields.take("csrf").as_bytes().ct_eq(person.form_token.as_bytes())) {
            let stale = "This form is not from a current page of the panel. Reload the page, and try again.";
            return Err(ApiError(ErrorCode::Forbidden.because(stale)).into_response());
        }
        let (back, key) =
            (Location::of(&fields.take("back")), form_key(target.path(), &fields.take("variant")));
        Ok(Self { person, identity, back, key, is_from_script, fields })
    }
}

async fn read_fields(request: Request, app: &App) -> Result<Fields, Response> {
    if !request
        .headers()
        .get(header::CONTENT_TYPE)
        .is_some_and(|it| it.as_bytes().starts_with(b"multipart/"))
    {
        return Form::from_request(request, app)
            .await
            .map(|Form(fields)| Fields(fields))
            .map_err(IntoResponse::into_response);
    }
    let (mut parts, mut fields) = (
        Multipart::from_request(request, app).await.map_err(IntoResponse::into_response)?,
        Fields::default(),
    );
    while let Some(part) = parts.next_field().await.map_err(IntoResponse::into_response)? {
        let (name, file_name) =
            (part.name().unwrap_or_default().to_owned(), part.file_name().map(str::to_owned));
        let bytes = part.bytes().await.map_err(IntoResponse::into_response)?;
        match file_name {
            Some(file_name) => fields.put_file(&file_name, &bytes),
            None => drop(fields.0.insert(name, String::from_utf8_lossy(&bytes).into_owned())),
        }
    }
    Ok(fields)
}

async fn submit(
    form: &'static FormEndpoint,
    Path(path): Path<BTreeMap<String, String>>,
    submission: Submission,
) -> Response {
    let Submission { person, identity, mut fields, mut back, key, is_from_script } = submission;
    let mut typed = fields.clone();
    typed.0.retain(|name, _| !name.starts_with("password") && name != Fields::FILE);
    fields.0.extend(path);

    let app = person.session.app.clone();
    let work = async move {
        let (app, caller) = (&person.session.app, &person.session.caller);
        let notice = match app.panel.call(caller, form, fields).await {
            Ok(Notice::Redirect(path)) => return (path, None),
            Ok(notice) => {
                back = form.info.next_page.map_or(back, Location::of);
                for &name in form.info.remembered {
                    back.query.take(name);
                    back.query.0.extend(typed.0.remove_entry(name));
                }
                notice
            }
            Err(error) => Notice::Refused(RefusedForm { key, fields: typed, error }),
        };
        if let Notice::Started(field, job) = &notice {
            back.query.0.insert((*field).to_owned(), job.to_string());
        }
        let id = app.notices.put(&person.name, notice);
        back.query.0.insert("notice".to_owned(), id.to_string());
        (back.url(), Some(id))
    };
    // A script holds back a second click itself, and can tell it from one that is meant.
    let outcome = if is_from_script {
        Some(work.await)
    } else {
        app.double_clicks.once(identity, work).await
    };
    let (next, notice) = outcome.unwrap_or(("/".to_owned(), None));
    // The second click of a double click may have cut off the page that showed it.
    notice.into_iter().for_each(|id| app.notices.show_again(id));
    go_to(&next, is_from_script)
}

fn go_to(page: &str, is_from_script: bool) -> Response {
    let mut response = Redirect::to(page).into_response();
    if is_from_script {
        *response.status_mut() = StatusCode::NO_CONTENT;
    }
    response
}

async fn set_theme(form: Submission) -> impl IntoResponse {
    #[derive(Default, Deserialize)]
    struct Choice {
        theme: Theme,
    }

    let theme = form.fields.read::<Choice>().unwrap_or_default().theme.as_str();
    let cookie =
        format!("{THEME_COOKIE}={theme}; Path=/; Max-Age=31536000; SameSite=Lax; HttpOnly");
    ([(header::SET_COOKIE, cookie)], go_to(&form.back.url(), form.is_from_script))
}

//! The forms of the pages. Each runs one action, and returns to its page with the result.

mod arena;
mod world;

use std::collections::BTreeMap;

use app::pages::{Notice, Theme};
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::header;
use axum::http::uri::PathAndQuery;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::post;
use axum::{Form, Router};
use model::{
    Access, AccountId, BanIp, ComputerId, CreateAccount, ErrorCode, GiftId, Grants, PardonIp,
    PlayerAction, PlayerVerb, Result, RunCommand, ServerAction, ServerVerb, TerminalName,
};
use panel::{
    Action, CancelGift, CommandTurtle, CreatePairingCode, RemoveAccount, RestartTerminal,
    RevokeComputer, SetGrants, SetPassword, SetRole,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use subtle::ConstantTimeEq;
use url::form_urlencoded;

use super::App;
use super::api::invalid;
use super::error::ApiError;
use super::pages::{Person, THEME_COOKIE};

/// A page repeats this much of a reply. The console has more.
const MAX_REPLY_CHARS: usize = 1000;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/forms/command", post(command))
        .route("/forms/players/{verb}", post(player_action))
        .route("/forms/gifts/{id}/cancel", post(cancel_gift))
        .route("/forms/ip-bans", post(ban_ip))
        .route("/forms/ip-bans/pardon", post(pardon_ip))
        .route("/forms/server/{verb}", post(server_action))
        .route("/forms/accounts", post(create_account))
        .route("/forms/accounts/{id}/role", post(set_role))
        .route("/forms/accounts/{id}/password", post(set_password))
        .route("/forms/accounts/{id}/remove", post(remove_account))
        .route("/forms/pairing-codes", post(create_pairing_code))
        .route("/forms/computers/{id}/grants", post(set_grants))
        .route("/forms/computers/{id}/revoke", post(revoke_computer))
        .route("/forms/terminals/{name}/restart", post(restart_terminal))
        .route("/forms/turtles/{id}", post(command_turtle))
        .route("/forms/theme", post(set_theme))
        .merge(arena::routes())
        .merge(world::routes())
}

/// A form that came from one of the panel's own pages.
struct Submission {
    person: Person,
    /// Who sent what to where, which a double click repeats.
    identity: String,
    /// The page to return to.
    path: String,
    query: BTreeMap<String, String>,
    /// The fields that were filled in.
    fields: BTreeMap<String, String>,
}

impl FromRequest<App> for Submission {
    type Rejection = Response;

    async fn from_request(request: Request, app: &App) -> Result<Self, Response> {
        let (mut parts, body) = request.into_parts();
        let person = Person::from_request_parts(&mut parts, app)
            .await
            .map_err(IntoResponse::into_response)?;
        let target = parts.uri.clone();
        let form =
            Form::<BTreeMap<String, String>>::from_request(Request::from_parts(parts, body), app);
        let Form(mut fields) = form.await.map_err(IntoResponse::into_response)?;
        let identity = format!("{} {target} {fields:?}", person.name);
        fields.retain(|_, value| !value.is_empty());

        // lynx and old browsers send nothing that tells where a form came from, so it must prove it.
        let token = fields.remove("csrf").unwrap_or_default();
        if !bool::from(token.as_bytes().ct_eq(person.form_token.as_bytes())) {
            let stale = "This form is not from a current page of the panel. Reload the page, and try again.";
            return Err(ApiError(ErrorCode::Forbidden.because(stale)).into_response());
        }

        // Browsers read `//host` and `/\host` as another site.
        let is_local = |back: &String| {
            back.strip_prefix('/').is_some_and(|rest| !rest.starts_with(['/', '\\']))
        };
        let back = fields.remove("back").filter(is_local).and_then(|back| back.parse().ok());
        let back = back.unwrap_or(PathAndQuery::from_static("/"));
        let mut query: BTreeMap<_, _> =
            form_urlencoded::parse(back.query().unwrap_or_default().as_bytes())
                .into_owned()
                .collect();
        query.remove("notice");
        Ok(Self { person, identity, path: back.path().to_owned(), query, fields })
    }
}

impl Submission {
    fn encoded(&self) -> String {
        form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.fields).finish()
    }

    fn read<T: DeserializeOwned>(&self) -> Result<T> {
        serde_urlencoded::from_str(&self.encoded()).map_err(|cause| invalid(&cause))
    }

    fn grants(&mut self) -> Result<Grants> {
        let probe = self.fields.remove("probe").is_some();
        Ok(Grants { probe, ..self.read::<BTreeMap<TerminalName, Access>>()?.into_iter().collect() })
    }

    /// Runs `action`, and returns to the page with what `describe` makes of its result.
    async fn run<A: Action>(
        mut self,
        action: Result<A>,
        describe: impl FnOnce(A::Output) -> Notice + Send + 'static,
    ) -> Redirect {
        let (repeats, identity) = (self.person.session.app.repeats.clone(), self.identity.clone());
        let work = async move {
            let session = &self.person.session;
            let result = async { session.run(action?).await }.await;
            let notice = result.map_or_else(|error| Notice::Answer(Err(error)), describe);
            if let Notice::Elsewhere(path) = notice {
                return path;
            }
            let id = session.app.notices.leave(&self.person.name, notice);
            self.query.insert("notice".to_owned(), id.to_string());
            self.way_back()
        };
        Redirect::to(repeats.once(identity, work).await.as_deref().unwrap_or("/"))
    }

    async fn confirm(
        self,
        action: Result<impl Action<Output = ()>>,
        done: &'static str,
    ) -> Redirect {
        self.run(action, |()| Notice::Done(done.to_owned())).await
    }

    fn way_back(&self) -> String {
        let query =
            form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.query).finish();
        format!("{}?{query}", self.path).trim_end_matches('?').to_owned()
    }
}

fn reply_notice(reply: model::Reply) -> Notice {
    Notice::Answer(Ok(model::Reply {
        reply: model::shortened(&reply.reply, MAX_REPLY_CHARS),
        ..reply
    }))
}

async fn command(form: Submission) -> Redirect {
    let command = form.read::<RunCommand>();
    form.run(command, reply_notice).await
}

async fn player_action(Path(verb): Path<PlayerVerb>, mut form: Submission) -> Redirect {
    let name = form.fields.remove("player").unwrap_or_default();
    let action = name.parse().and_then(|player| {
        let fields = form.encoded();
        let fields = serde_urlencoded::Deserializer::new(form_urlencoded::parse(fields.as_bytes()));
        PlayerAction::read(player, verb, fields).map_err(|cause| invalid(&cause))
    });
    form.query.insert("player".to_owned(), name);
    form.run(action, reply_notice).await
}

async fn cancel_gift(Path(id): Path<GiftId>, form: Submission) -> Redirect {
    form.confirm(Ok(CancelGift(id)), "The give is dropped.").await
}

async fn ban_ip(form: Submission) -> Redirect {
    let ban = form.read::<BanIp>();
    form.run(ban, reply_notice).await
}

async fn pardon_ip(form: Submission) -> Redirect {
    let pardon = form.read().map(|BanIp { ip, .. }| PardonIp(ip));
    form.run(pardon, reply_notice).await
}

async fn server_action(Path(verb): Path<ServerVerb>, form: Submission) -> Redirect {
    let action = form.read().and_then(|value| ServerAction::new(verb, value));
    form.run(action, reply_notice).await
}

async fn create_account(form: Submission) -> Redirect {
    let create = form.read::<CreateAccount>();
    form.run(create, Notice::Login).await
}

async fn set_role(Path(id): Path<AccountId>, form: Submission) -> Redirect {
    let change = form.read().map(|role| SetRole(id, role));
    form.run(change, |name| Notice::Done(format!("The new role of {name} is in force."))).await
}

async fn set_password(Path(id): Path<AccountId>, form: Submission) -> Redirect {
    let change = form.read().map(|password| SetPassword(id, password));
    form.run(change, Notice::Login).await
}

async fn remove_account(Path(id): Path<AccountId>, form: Submission) -> Redirect {
    form.run(Ok(RemoveAccount(id)), |name| Notice::Done(format!("{name} is removed."))).await
}

async fn create_pairing_code(mut form: Submission) -> Redirect {
    let create = form.grants().map(CreatePairingCode);
    form.run(create, |made| Notice::PairingCode(made.code)).await
}

async fn set_grants(Path(id): Path<ComputerId>, mut form: Submission) -> Redirect {
    let change = form.grants().map(|grants| SetGrants(id, grants));
    form.confirm(change, "The new grants are in force.").await
}

async fn revoke_computer(Path(id): Path<ComputerId>, form: Submission) -> Redirect {
    form.confirm(Ok(RevokeComputer(id)), "The computer is revoked.").await
}

async fn restart_terminal(Path(name): Path<TerminalName>, form: Submission) -> Redirect {
    form.confirm(Ok(RestartTerminal(name)), "The terminal has started anew.").await
}

async fn command_turtle(Path(id): Path<ComputerId>, form: Submission) -> Redirect {
    let command = form.read().map(|order| CommandTurtle(id, order));
    form.run(command, Notice::Turtle).await
}

async fn set_theme(form: Submission) -> impl IntoResponse {
    #[derive(Default, Deserialize)]
    struct Choice {
        theme: Theme,
    }

    let theme = form.read::<Choice>().unwrap_or_default().theme.as_str();
    let cookie =
        format!("{THEME_COOKIE}={theme}; Path=/; Max-Age=31536000; SameSite=Lax; HttpOnly");
    ([(header::SET_COOKIE, cookie)], Redirect::to(&form.way_back()))
}

//! The JSON API, as one table that gives both the routes and their description.

mod arena;
mod body;
mod handlers;
mod openapi;
mod world;

use std::sync::Arc;

use axum::extract::{Path, Query};
use axum::http::Method;
use axum::{Json, Router, routing};
use model::{
    BanIp, CompleteCommand, CreateAccount, GetHistory, ListAudit, ListPlayers, PairComputer,
    PardonIp, Permission, RunCommand, SearchItems,
};
use panel::{
    CancelGift, CommandTurtle, CreatePairingCode, GetProfile, GetStatus, ListAccounts,
    ListComputers, ListGifts, ListIpBans, ListTerminals, RemoveAccount, RevokeComputer, SetGrants,
    SetPassword, SetRole,
};

pub use self::body::{Body, from_json, in_path, invalid};
use self::handlers::*;
use self::openapi::Table;
use super::App;
use super::auth::Session;
use super::error::ApiResult;

const GET: Method = Method::GET;
const POST: Method = Method::POST;
const PUT: Method = Method::PUT;
const DELETE: Method = Method::DELETE;

pub fn routes() -> Router<App> {
    let table = Arc::new(arena::routes(world::routes(for_people(for_computers()))));
    let router = table.router.clone();
    let describe = async move |session: Session| -> ApiResult<_> {
        session.caller.require(Permission::View)?;
        Ok(Json(table.document()))
    };
    router.route("/api/openapi.json", routing::get(describe))
}

pub fn computer_routes() -> Router<App> {
    for_computers().router
}

#[rustfmt::skip]
fn for_computers() -> Table {
    Table::default()
        .route("/api/setup", GET, "The Lua program; `?code=` can stand in for a login", setup)
        .route("/api/pair", POST, "Trade the pairing code that is the password for a token",
            from_body::<PairComputer>)
        .route("/api/sessions", GET, "The terminals that the caller may open",
            |session| list::<Sessions, _>(session, ListTerminals))
}

#[rustfmt::skip]
fn for_people(table: Table) -> Table {
    table
        .route("/api/status", GET, "What the panel is attached to",
            |session| answer(session, GetStatus))
        .route("/api/history", GET, "Tick time and player count",
            |session, Query::<GetHistory>(which)| list::<History, _>(session, which))
        .route("/api/server/{action}", POST, "save, time, weather, difficulty or broadcast",
            server_action)
        .route("/api/command", POST, "Run a console command", from_body::<RunCommand>)
        .route("/api/console/stream", GET, "The console, as server-sent events", console_stream)
        .route("/api/console/search", GET, "The last lines that pass a filter", search_console)
        .route("/api/console/completions", GET, "Complete a command", from_query::<CompleteCommand>)

        .route("/api/players", GET, "Everyone whom the server knows", players)
        .route("/api/roster", GET, "The same, also while the game is down",
            from_query::<ListPlayers>)
        .route("/api/players/{name}", GET, "One player, by name or UUID",
            |session, Path(name)| answer(session, GetProfile(name)))
        .route("/api/players/{name}/{action}", POST, "Act on a player", player_action)
        .route("/api/gifts", GET, "The gives that wait for their player",
            |session| list::<Gifts, _>(session, ListGifts))
        .route("/api/gifts/{id}", DELETE, "Cancel a stored give",
            |session, Path(id)| confirm(session, CancelGift(id)))
        .route("/api/ip-bans", GET, "The banned addresses",
            |session| list::<IpBans, _>(session, ListIpBans))
        .route("/api/ip-bans", POST, "Ban an address", from_body::<BanIp>)
        .route("/api/ip-bans/{ip}", DELETE, "Pardon an address",
            |session, Path(ip)| answer(session, PardonIp(ip)))

        .route("/api/items", GET, "Search the catalog", from_query::<SearchItems>)
        .route("/api/icons/{*id}", GET, "An item's icon, as a PNG", icon)

        .route("/api/accounts", GET, "The accounts that the caller may manage",
            |session| list::<Accounts, _>(session, ListAccounts))
        .route("/api/accounts", POST, "Add an account", from_body::<CreateAccount>)
        .route("/api/accounts/{id}", DELETE, "Remove an account",
            |session, Path(id)| confirm(session, RemoveAccount(id)))
        .route("/api/accounts/{id}/role", PUT, "Change an account's role",
            |session, Path(id), Body(role)| confirm(session, SetRole(id, role)))
        .route("/api/accounts/{id}/password", POST, "Change an account's password",
            |session, Path(id), Body(new)| answer(session, SetPassword(id, new)))
        .route("/api/audit", GET, "A page of the audit log",
            |session, Query::<ListAudit>(page)| list::<AuditPage, _>(session, page))

        .route("/api/pairing-codes", POST, "Make a pairing code with these grants",
            |session, Body(grants)| answer(session, CreatePairingCode(grants)))
        .route("/api/computers", GET, "The paired computers",
            |session| list::<Computers, _>(session, ListComputers))
        .route("/api/computers/{id}", DELETE, "Revoke a computer",
            |session, Path(id)| confirm(session, RevokeComputer(id)))
        .route("/api/computers/{id}/grants", PUT, "Replace a computer's grants",
            |session, Path(id), Body(grants)| confirm(session, SetGrants(id, grants)))
        .route("/api/computers/{id}/turtle", POST, "Give a turtle an order",
            |session, Path(id), Body(order)| answer(session, CommandTurtle(id, order)))
        .route("/api/sessions/{name}/restart", POST, "Restart a terminal", restart_terminal)
        .route("/api/datapack", GET, "The datapack, as a zip file", datapack)
}

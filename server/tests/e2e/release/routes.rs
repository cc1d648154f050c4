//! The released routes: those in the OpenAPI document, and the pages, forms and sockets.

use reqwest::Method;
use serde_json::{Value, json};

use super::schema::{Comparison, Direction, elements, entries};
use super::{account, released_json, upgraded_panel};
use crate::access::form_token;
use crate::support::game::Game;
use crate::support::http::{Answer, Client};
use crate::support::panel::{Launch, Panel, after};

const PAGES: &str = "/ /console /console/frame /players /players/Alex /items /terminals \
    /terminals/dev1 /world /agents /audit /settings /arena /arena/runs/run-1 /arena/groups/group-1";

/// The released database has no turtle and no request to resume a run.
const PAGES_WITHOUT_DATA: &str = "/turtles/1 /arena/requests/1";

/// Each is under `/forms/`. No row has the id 99.
const FORMS: &str = "command gifts/99/cancel ip-bans ip-bans/pardon accounts accounts/99/role \
    accounts/99/password accounts/99/remove pairing-codes computers/99/grants computers/99/revoke \
    terminals/dev1/restart turtles/99 theme arena/runs arena/runs/run-99/cancel \
    arena/runs/run-99/delete arena/runs/run-99/mirror arena/groups/group-99/cancel \
    arena/groups/group-99/delete arena/requests/99/approve arena/requests/99/deny world tokens \
    tokens/99/leave tokens/99/revoke agents requests/99/approve requests/99/deny edits/99/undo \
    edits/99/force-undo";

const PLAYER_ACTIONS: &str =
    "kick ban ban-ip pardon op deop whitelist unwhitelist gamemode teleport give clear message";
const SERVER_ACTIONS: &str = "save time weather difficulty broadcast";

/// Asks the router which methods a path has, with one that no route takes, so that nothing runs.
async fn is_routed(client: &Client, method: &str, path: &str) -> bool {
    let answer = Answer::to(client.request(Method::TRACE, path)).await;
    answer.header("allow").split(',').any(|allowed| allowed.trim().eq_ignore_ascii_case(method))
}

/// A path template with `value` for every parameter. Clients never see the names of those.
fn with_parameters(template: &str, value: &str) -> String {
    let segments = template.split('/').map(|it| if it.starts_with('{') { value } else { it });
    segments.collect::<Vec<_>>().join("/")
}

/// An operation's parameters as the schema of an object. Those in the path go by their position.
fn parameters(template: &str, operation: &Value) -> Value {
    let (mut properties, mut required) = (json!({}), Vec::new());
    for parameter in elements(&operation["parameters"]) {
        let [place, name] = ["in", "name"].map(|key| parameter[key].as_str().unwrap());
        let key = match template.split('/').position(|it| it == format!("{{{name}}}")) {
            Some(position) if place == "path" => format!("path {position}"),
            _ => format!("{place} {name}"),
        };
        properties[&key] = parameter["schema"].clone();
        required.extend((parameter["required"] == true).then_some(key));
    }
    json!({ "properties": properties, "required": required })
}

fn content_breaks(comparison: &Comparison, at: &str, old: &Value, new: &Value) -> Vec<String> {
    let compare = |(media_type, old): (&String, &Value)| match new["content"].get(media_type) {
        Some(new) => comparison.breaks(at, &old["schema"], &new["schema"]),
        None if media_type == "*/*" && new["content"].is_object() => Vec::new(),
        None => vec![format!("{at} is no longer {media_type}")],
    };
    entries(&old["content"]).flat_map(compare).collect()
}

/// Lists what a client of the `released` OpenAPI document would trip over in `today`'s.
fn api_breaks(released: &Value, today: &Value) -> Vec<String> {
    let [request, response] = [Direction::Request, Direction::Response]
        .map(|direction| Comparison { released, today, direction });
    let mut breaks = Vec::new();
    for (path, operations) in entries(&released["paths"]) {
        for (method, old) in entries(operations) {
            let at = format!("{method} {path}");
            let found = entries(&today["paths"])
                .filter(|(other, _)| with_parameters(other, "{}") == with_parameters(path, "{}"))
                .find_map(|(path, operations)| Some((path, operations.get(method)?)));
            let Some((new_path, new)) = found else {
                breaks.push(format!("{at} is gone"));
                continue;
            };
            breaks.extend(request.breaks(&at, &parameters(path, old), &parameters(new_path, new)));

            let (old_body, new_body) = (&old["requestBody"], &new["requestBody"]);
            breaks.extend(content_breaks(&request, &format!("{at} body"), old_body, new_body));
            if old_body.is_null() && new_body["required"] == true {
                breaks.push(format!("{at} now requires a body"));
            }
            for (status, old) in entries(&old["responses"]) {
                let at = format!("{at} {status}");
                match new["responses"].get(status) {
                    Some(new) => breaks.extend(content_breaks(&response, &at, old, new)),
                    None => breaks.push(format!("{at} is gone")),
                }
            }
        }
    }
    breaks
}

#[tokio::test]
async fn the_openapi_document_keeps_every_route_parameter_and_field() {
    let panel = Panel::alone().await;
    let today = panel.admin().get("/api/openapi.json").await.json();
    let breaks = api_breaks(&released_json("openapi.json"), &today);
    assert!(breaks.is_empty(), "{breaks:#?}");
}

#[test]
fn a_part_that_is_taken_out_of_the_document_is_noticed() {
    let released = released_json("openapi.json");
    for (parent, key, expected) in [
        ("/paths/~1api~1tokens", "post", "post /api/tokens is gone"),
        ("/paths/~1api~1history/get", "parameters", "get /api/history.query period is gone"),
        ("/paths/~1api~1gifts~1{id}/delete/responses", "204", "delete /api/gifts/{id} 204 is gone"),
        (
            "/components/schemas/BanFields/properties",
            "reason",
            "post /api/players/{name}/{action} body.reason is gone",
        ),
        (
            "/components/schemas/Profile/properties",
            "ban_ends_at",
            "get /api/players/{name} 200.ban_ends_at is gone",
        ),
    ] {
        let mut today = released.clone();
        today.pointer_mut(parent).unwrap().as_object_mut().unwrap().remove(key).unwrap();
        assert_eq!(api_breaks(&released, &today), [expected]);
    }
}

#[tokio::test]
async fn every_documented_route_is_still_served() {
    let panel = Panel::alone().await;
    let admin = panel.admin();
    assert!(!is_routed(&admin, "get", "/api/unknown").await);
    assert!(!is_routed(&admin, "put", "/api/status").await);
    for (template, operations) in entries(&released_json("openapi.json")["paths"]) {
        // The routes that end in an action have a test of their own.
        for (method, _) in entries(operations).filter(|_| !template.ends_with("{action}")) {
            let path = with_parameters(template, "1");
            assert!(is_routed(&admin, method, &path).await, "{method} {template}");
        }
    }
}

#[tokio::test]
async fn every_player_and_server_action_is_still_served() {
    let panel = Panel::alone().await;
    for (route, actions) in [("/api/players/Alex", PLAYER_ACTIONS), ("/api/server", SERVER_ACTIONS)]
    {
        let post = async |action| panel.admin().post(&format!("{route}/{action}"), json!({})).await;
        assert_eq!(post("unknown").await.status, 404);
        for action in actions.split(' ') {
            let answer = post(action).await;
            assert!(![404, 405].contains(&answer.status), "{route}/{action}: {}", answer.text);
        }
    }
}

#[tokio::test]
async fn a_route_that_took_any_body_still_does() {
    let panel = Panel::alone().await;
    for body in [json!(null), json!({ "reason": "no" })] {
        panel.admin().post("/api/arena/runs/run-99/cancel", body).await.error(404, "not_found");
    }
}

#[tokio::test]
async fn every_page_is_still_served() {
    let game = Game::on_flat_world().await;
    let panel = upgraded_panel(&game).await;
    let admin = account(&panel, "admin");
    assert_eq!(admin.get("/unknown").await.status, 404);
    for path in PAGES.split(' ') {
        assert_eq!(admin.get(path).await.status, 200, "{path}");
    }
    for path in PAGES_WITHOUT_DATA.split(' ') {
        assert!(is_routed(&admin, "get", path).await, "{path}");
    }
}

#[tokio::test]
async fn every_form_is_still_taken() {
    let panel = Panel::alone().await;
    let admin = panel.admin();
    let csrf = form_token(&admin).await;
    let post =
        async |form: &str| admin.post_form(&format!("/forms/{form}"), &[("csrf", &csrf)]).await;
    assert_eq!(post("unknown").await.status, 404);

    let players = PLAYER_ACTIONS.split(' ').map(|action| format!("players/{action}"));
    let server = SERVER_ACTIONS.split(' ').map(|action| format!("server/{action}"));
    for form in FORMS.split(' ').map(String::from).chain(players).chain(server) {
        // A form redirects also when its fields are wrong, to a page that says so.
        let answer = post(&form).await;
        assert_eq!(answer.status, 303, "{form}: {}", answer.text);
    }
}

#[tokio::test]
async fn every_dashboard_socket_still_opens() {
    let game = Game::on_flat_world().await;
    let panel = upgraded_panel(&game).await;
    for path in
        ["/api/console/socket", "/api/arena/runs/run-1/socket", "/session/dev1", "/screen/dev1"]
    {
        assert_eq!(account(&panel, "admin").socket(path).await.err(), None, "{path}");
    }
}

#[tokio::test]
async fn every_route_for_computers_is_still_on_both_listeners() {
    let panel = Launch::new().flag("--bridge-bind", "127.0.0.1:0").start().await;
    for url in [&*panel.url, after(&panel.banner, "Bridge ").unwrap()] {
        let (_, paired) = panel.pair(json!({ "sessions": ["dev1"], "probe": true })).await;
        let computer = Client { url: url.to_owned(), ..paired };
        for (method, path) in
            [("get", "/api/setup"), ("post", "/api/pair"), ("get", "/api/sessions")]
        {
            assert!(is_routed(&computer, method, path).await, "{method} {url}{path}");
        }
        for path in ["/session/dev1", "/screen/dev1", "/api/turtle", "/api/probe"] {
            assert_eq!(computer.socket(path).await.err(), None, "{url}{path}");
        }
    }
}

#[tokio::test]
async fn both_mcp_routes_still_answer() {
    let panel = Panel::alone().await;
    let params = json!({
        "protocolVersion": "2025-06-18", "capabilities": {},
        "clientInfo": { "name": "test", "version": "1" },
    });
    let message = json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params });
    for (path, role) in [("/mcp", "observer"), ("/mcp/arena", "contestant")] {
        let agent = panel.anonymous().bearer(&panel.token(role).await);
        let agent = agent.header("accept", "application/json, text/event-stream");
        let answer = agent.post(path, message.clone()).await;
        assert!(answer.text.contains("\"serverInfo\""), "{path}: {}", answer.text);
    }
}

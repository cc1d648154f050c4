//! Who gets in, and what they may do there.

mod registry;

use std::fs;
use std::path::Path;

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;

use crate::support::assert_contains;
use crate::support::game::Game;
use crate::support::http::{Answer, Client};
use crate::support::panel::{Launch, Panel, after};

/// The paths that the server's source routes by hand, such as the pages.
fn routes(dir: &Path) -> Vec<String> {
    let mut found = Vec::new();
    for path in fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(routes(&path));
            continue;
        }
        for call in fs::read_to_string(path).unwrap().split(".route").skip(1) {
            let arguments = call.split_once('(').unwrap_or_default().1.trim_start();
            let literal = arguments.strip_prefix('"').and_then(|rest| rest.split('"').next());
            found.extend(
                literal.map(|route| route.replace("{name}", "dev1").replace(['{', '}'], "")),
            );
        }
    }
    found
}

pub async fn form_token(person: &Client) -> String {
    let page = person.get("/").await.text;
    after(&page, "name=\"csrf\" value=\"").unwrap().split('"').next().unwrap().to_owned()
}

async fn every_kind_of_caller(panel: &Panel) -> [(&'static str, Client); 10] {
    [
        ("admin", panel.admin()),
        ("moderator", panel.account("moderator").await),
        ("viewer", panel.account("viewer").await),
        ("guest", panel.account("guest").await),
        ("observer", panel.anonymous().basic("any", &panel.token("observer").await)),
        ("builder", panel.anonymous().bearer(&panel.token("builder").await)),
        ("contestant", panel.anonymous().bearer(&panel.token("contestant").await)),
        ("metrics", panel.anonymous().bearer(&panel.token("metrics").await)),
        (
            "computer",
            panel.pair(json!({ "watch": ["dev1"], "probe": true, "programs": true })).await.1,
        ),
        ("code", panel.anonymous().basic("admin", &panel.pairing_code(json!({})).await)),
    ]
}

#[tokio::test]
async fn every_route_and_an_unknown_one_refuses_a_caller_without_credentials() {
    let panel = Launch::new().flag("--bridge-bind", "127.0.0.1:0").start().await;
    let page = panel.admin().get("/").await.text;
    let style = page.split('"').find(|part| part.ends_with("/style.css")).unwrap();
    assert_eq!(panel.admin().get(style).await.status, 200);

    let mut paths = routes(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    for action in panel::actions() {
        let (route, form) = (action.route.as_ref(), action.form.as_ref());
        let declared = route.map(|it| it.info.path).into_iter().chain(form.map(|it| it.info.path));
        paths.extend(declared.map(|path| registry::example(path, "kick")));
    }
    assert!(
        ["/", "/mcp", "/session/dev1", "/api/setup"]
            .iter()
            .all(|it| paths.contains(&it.to_string()))
    );
    paths.extend(
        [style, "/no/such/page", "/api/setup?code=", "/api/status?code=abcdefgh"].map(String::from),
    );

    for url in [&*panel.url, after(&panel.banner, "Bridge ").unwrap()] {
        let stranger = Client::anonymous(url);
        for path in &paths {
            for method in [Method::GET, Method::POST, Method::DELETE, Method::OPTIONS] {
                let answer = Answer::to(stranger.request(method, path)).await;
                answer.error(401, "unauthorized");
                assert!(answer.header("www-authenticate").starts_with("Basic realm="), "{path}");
            }
            assert_eq!(stranger.socket(path).await.unwrap_err(), 401, "{path}");
        }
    }
}

#[tokio::test]
async fn each_kind_of_caller_reaches_exactly_its_own_routes() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let callers = every_kind_of_caller(&panel).await;
    let (people, staff) = ("admin moderator viewer", "admin moderator");
    let anyone = "admin moderator viewer guest";
    let corner = json!([0, 0, 0]);
    for (request, body, allowed) in [
        ("GET /", json!({}), anyone),
        ("GET /items", json!({}), anyone),
        ("GET /console", json!({}), staff),
        ("GET /terminals", json!({}), "admin"),
        ("GET /terminals/dev1", json!({}), "admin"),
        ("GET /agents", json!({}), "admin"),
        ("GET /backups", json!({}), "admin"),
        ("GET /map", json!({}), people),
        ("GET /audit", json!({}), "admin"),
        ("GET /api/status", json!({}), anyone),
        ("GET /api/players", json!({}), people),
        ("GET /settings", json!({}), anyone),
        ("GET /players", json!({}), people),
        ("GET /players/Alex", json!({}), people),
        ("GET /api/roster", json!({}), people),
        ("GET /api/players/Alex", json!({}), people),
        ("GET /api/gifts", json!({}), people),
        ("GET /api/openapi.json", json!({}), anyone),
        ("GET /api/icons/item99", json!({}), anyone),
        ("DELETE /api/gifts/99", json!({}), "admin"),
        ("GET /api/ip-bans", json!({}), staff),
        ("POST /api/ip-bans", json!({ "ip": "203.0.113.7" }), staff),
        ("DELETE /api/ip-bans/203.0.113.7", json!({}), staff),
        ("POST /api/players/Alex/ban", json!({}), staff),
        ("POST /api/players/Alex/ban-ip", json!({}), staff),
        ("POST /api/players/Alex/pardon", json!({}), staff),
        ("POST /api/players/Alex/unwhitelist", json!({}), staff),
        ("POST /api/players/Alex/message", json!({ "text": "hi" }), staff),
        ("POST /api/players/Alex/deop", json!({}), "admin"),
        ("POST /api/players/Alex/clear", json!({}), "admin"),
        ("POST /api/players/Alex/gamemode", json!({ "mode": "creative" }), "admin"),
        ("POST /api/players/Alex/teleport", json!({ "target": "Bo" }), "admin"),
        ("GET /api/history", json!({}), anyone),
        ("GET /api/accounts", json!({}), anyone),
        ("GET /api/console/search", json!({}), staff),
        ("GET /api/console/completions?line=a", json!({}), "admin"),
        ("POST /api/server/broadcast", json!({ "value": "hi" }), staff),
        ("POST /api/server/save", json!({}), "admin"),
        ("POST /api/accounts", json!({ "name": "x", "role": "admin" }), "admin"),
        ("POST /api/accounts/99/password", json!({}), "admin"),
        ("PUT /api/accounts/99/role", json!({ "role": "admin" }), "admin"),
        ("DELETE /api/accounts/99", json!({}), "admin"),
        ("GET /api/items", json!({}), anyone),
        ("GET /api/audit", json!({}), "admin"),
        ("GET /api/tokens", json!({}), "admin"),
        ("PUT /api/tokens/99/leave", json!({}), "admin"),
        ("GET /world", json!({}), people),
        ("GET /api/agents", json!({}), "admin"),
        ("PUT /api/agents", json!({ "stopped": false }), "admin"),
        ("POST /api/requests/99/approve", json!({}), "admin"),
        ("POST /api/requests/99/deny", json!({}), "admin"),
        ("GET /api/edits", json!({}), "admin builder"),
        ("POST /api/edits/99/undo", json!({}), "admin builder"),
        (
            "POST /api/blocks/fill",
            json!({ "pos1": corner, "pos2": corner, "block": "air" }),
            "admin",
        ),
        ("POST /api/blocks/set", json!({ "blocks": [["air", corner]] }), "admin"),
        (
            "POST /api/blocks/data",
            json!({ "pos": corner }),
            "admin moderator viewer observer builder",
        ),
        ("GET /api/computers", json!({}), "admin"),
        ("GET /api/datapack", json!({}), "admin"),
        ("GET /api/sessions", json!({}), "admin computer"),
        ("GET /api/setup", json!({}), "admin computer code"),
        ("POST /api/command", json!({ "command": "list" }), "admin"),
        ("POST /api/players/Alex/kick", json!({}), staff),
        ("POST /api/players/Alex/whitelist", json!({}), staff),
        ("POST /api/players/Alex/op", json!({}), "admin"),
        ("POST /api/players/Alex/give", json!({ "item": "stone" }), "admin"),
        (
            "POST /api/blocks",
            json!({ "pos1": corner, "pos2": corner }),
            "admin moderator viewer observer builder",
        ),
        ("POST /api/tokens", json!({ "name": "x", "role": "observer" }), "admin"),
        ("POST /api/pairing-codes", json!({}), "admin"),
        ("POST /api/sessions/dev5/restart", json!({}), "admin"),
        ("POST /api/computers/99/turtle", json!({ "action": "dig" }), "admin"),
        ("PUT /api/computers/99/grants", json!({}), "admin"),
        ("DELETE /api/computers/99", json!({}), "admin"),
        ("DELETE /api/tokens/99", json!({}), "admin"),
        ("POST /api/pair", json!({ "computer_id": 1 }), "code"),
    ] {
        let (method, path) = request.split_once(' ').unwrap();
        let mut admitted = Vec::new();
        for (name, caller) in &callers {
            match Answer::to(caller.request(method.parse().unwrap(), path).json(&body)).await.status
            {
                403 => {}
                200 | 204 => admitted.push(*name),
                404 | 409 if path.contains("99") => admitted.push(*name),
                other => panic!("{request} as {name}: {other}"),
            }
        }
        assert_eq!(admitted.join(" "), allowed, "{request}");
    }
    assert_eq!(game.commands().iter().filter(|command| command.starts_with("op ")).count(), 1);
    let denied = panel.admin().get("/api/audit?actor=viewer&action=player.op").await.json();
    let entry = &denied["entries"][0];
    assert_eq!((&entry["detail"], &entry["outcome"]), (&json!("op Alex"), &json!("denied")));
}

#[tokio::test]
async fn other_sites_are_refused_even_with_the_admins_login() {
    let game = Game::start().await;
    let launch = Launch::new().flag("--server-dir", game.dir());
    let panel = launch.flag("--public-url", "https://mc.example.org").start().await;
    let body = json!({ "command": "say hi" });
    for (name, value) in [
        ("origin", "https://other.example.org"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
        ("host", "rebound.example.org"),
    ] {
        let foreign = panel.admin().header(name, value);
        foreign.post("/api/command", body.clone()).await.error(403, "forbidden");
        foreign.post("/mcp", json!({})).await.error(403, "forbidden");
        for socket in ["/session/dev1", "/screen/dev1", "/api/console/socket"] {
            assert_eq!(foreign.socket(socket).await.unwrap_err(), 403, "{name}: {value}");
        }
    }
    let as_text = panel.admin().request(Method::POST, "/api/command").body(body.to_string());
    Answer::to(as_text.header("content-type", "text/plain"))
        .await
        .error(415, "unsupported_media_type");
    for token in ["", "0123"] {
        let forged = [("command", "say hi"), ("csrf", token)];
        panel.admin().post_form("/forms/command", &forged).await.error(403, "forbidden");
    }
    assert_eq!(game.commands(), [""; 0]);

    for origin in [&*panel.url, "https://mc.example.org"] {
        assert!(panel.admin().header("origin", origin).socket("/api/console/socket").await.is_ok());
    }
    let link =
        panel.admin().header("sec-fetch-site", "cross-site").header("sec-fetch-dest", "document");
    assert_eq!(link.get("/players").await.status, 200);
}

#[tokio::test]
async fn a_form_only_ever_returns_to_the_panel() {
    let panel = Panel::alone().await;
    let token = form_token(&panel.admin()).await;
    for (back, location) in
        [("/items?q=a+b", "/items?q=a+b"), ("//example.org", "/"), ("/\\example.org", "/")]
    {
        let fields = [("csrf", &*token), ("back", back), ("theme", "dark")];
        assert_eq!(
            panel.admin().post_form("/forms/theme", &fields).await.header("location"),
            location
        );
    }
}

#[tokio::test]
async fn pages_carry_a_strict_csp() {
    let page = Panel::alone().await.admin().get("/console").await;
    let policy = page.header("content-security-policy");
    assert!(policy.starts_with("default-src 'none'") && !policy.contains("'unsafe-"), "{policy}");
}

#[tokio::test]
async fn guesses_are_throttled_and_whoever_is_signed_in_stays_in() {
    let panel = Panel::alone().await;
    let first_visit =
        join_all((0..20).map(async |_| panel.admin().get("/api/status").await.status));
    assert_eq!(first_visit.await, [200; 20]);

    for (user, guess) in [("admin", "wrong password "), ("", "abcdefghj")] {
        let guess = async |n: u32| {
            let ending = format!("{}", 222 + n / 8 * 10 + n % 8);
            panel
                .anonymous()
                .basic(user, &format!("{guess}{ending}"))
                .get("/api/status")
                .await
                .status
        };
        let statuses = join_all((0..60).map(guess)).await;
        assert!(statuses.contains(&401) && statuses.contains(&429) && !statuses.contains(&200));
    }
    assert_eq!(panel.admin().get("/api/status").await.status, 200);
    panel.pair(json!({})).await;
}

#[tokio::test]
async fn a_pairing_code_is_traded_once_however_many_try() {
    let panel = Panel::alone().await;
    let code = panel.pairing_code(json!({ "sessions": ["dev1"] })).await;
    let typed = format!("/api/setup?code={}-{}", code[..4].to_uppercase(), &code[4..]);
    assert_contains(panel.anonymous().get(&typed).await.text, &code);

    let holder = panel.anonymous().basic("", &code);
    let attempts =
        join_all((0..6).map(|_| holder.post("/api/pair", json!({ "computer_id": 1 })))).await;
    assert_eq!(attempts.iter().filter(|answer| answer.status == 200).count(), 1);
    assert_contains(panel.anonymous().get(&typed).await.error(401, "unauthorized"), "wrong, used");
}

#[tokio::test]
async fn every_refusal_of_the_api_has_the_same_shape() {
    let panel = Panel::alone().await;
    let admin = panel.admin();
    admin.get("/api/nothing").await.error(404, "not_found");
    admin.get("/api/command").await.error(405, "method_not_allowed");
    admin.delete("/api/tokens/abc").await.error(400, "invalid");
    panel.command(&"x".repeat(70_000)).await.error(413, "too_large");
    let unknown_role = admin.post("/api/tokens", json!({ "name": "x", "role": "admin" })).await;
    assert_contains(unknown_role.error(400, "invalid"), "role: unknown variant `admin`");
}

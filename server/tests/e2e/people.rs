//! Accounts, and the audit log.

use serde_json::json;

use crate::support::assert_contains;
use crate::support::game::Game;
use crate::support::panel::Panel;

#[tokio::test]
async fn a_change_of_role_or_a_removal_takes_effect_on_open_sockets() {
    let panel = Panel::alone().await;
    let (admin, moderator) = (panel.admin(), panel.account("moderator").await);
    let mut console = moderator.socket("/api/console/socket").await.unwrap();
    assert_eq!(admin.put("/api/accounts/2/role", json!({ "role": "viewer" })).await.status, 204);
    assert_eq!(console.closing().await.0, 4001);
    assert_eq!(moderator.socket("/api/console/socket").await.unwrap_err(), 403);

    assert_eq!(admin.delete("/api/accounts/2").await.status, 204);
    moderator.get("/api/status").await.error(401, "unauthorized");
}

#[tokio::test]
async fn the_last_admin_stays_and_a_name_is_taken_in_any_letter_case() {
    let panel = Panel::alone().await;
    let admin = panel.admin();
    assert_contains(admin.delete("/api/accounts/1").await.error(400, "invalid"), "only admin");
    admin.put("/api/accounts/1/role", json!({ "role": "viewer" })).await.error(400, "invalid");
    for (name, words) in [("ADMIN", "already an account"), ("command line", "no colon or space")] {
        let made = admin.post("/api/accounts", json!({ "name": name, "role": "viewer" })).await;
        assert_contains(made.error(400, "invalid"), words);
    }
    assert_eq!(admin.get("/api/accounts").await.json()["accounts"][0]["role"], "admin");
}

#[tokio::test]
async fn anyone_may_change_their_own_password_and_see_their_own_account() {
    let panel = Panel::alone().await;
    let viewer = panel.account("viewer").await;
    assert_eq!(viewer.get("/api/accounts").await.json()["accounts"].as_array().unwrap().len(), 1);
    viewer.post("/api/accounts/1/password", json!({})).await.error(403, "forbidden");

    let password = viewer.post("/api/accounts/2/password", json!({})).await.field("password");
    assert_eq!(viewer.get("/").await.status, 401);
    assert_eq!(panel.anonymous().basic("viewer", &password).get("/").await.status, 200);
    assert!(!panel.admin().get("/api/audit").await.text.contains(&password));
}

#[tokio::test]
async fn the_audit_log_is_filtered_by_actor_action_and_time() {
    let game = Game::start().await;
    let panel = Panel::beside(&game).await;
    let moderator = panel.account("moderator").await;
    for (who, route) in
        [(&moderator, "Alex/kick"), (&moderator, "Bo/ban"), (&panel.admin(), "Cy/ban")]
    {
        who.post(&format!("/api/players/{route}"), json!({})).await.json();
    }
    let later = panel::now().0 + 60;
    for (query, expected) in [
        ("actor=MODER", "ban Bo, kick Alex"),
        ("action=ban", "ban Cy, ban Bo"),
        (&format!("actor=admin&action=player&until={later}"), "ban Cy"),
        (&format!("since={later}"), ""),
        ("actor=%25", ""),
    ] {
        let log = panel.admin().get(&format!("/api/audit?{query}")).await.json();
        let details: Vec<_> = log["entries"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["detail"].as_str().unwrap())
            .collect();
        assert_eq!(details.join(", "), expected, "{query}");
    }
    assert_contains(
        panel.admin().get("/audit?actor=&from=2000-01-01T00:00&to=").await.text,
        ">kicked<",
    );
    assert_contains(panel.admin().get("/audit?to=2000-01-01").await.text, "No entry matches");
    assert_contains(panel.admin().get("/audit?from=01/02/2024").await.text, "is not a time");
}

//! Creating, ending, ranking and deleting runs, and who may.

use reqwest::Method;
use serde_json::{Value, json};

use super::{SOLUTION, TURN, call_as, create, panel_with, run};
use crate::support::http::Answer;
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually};

/// Takes the next seat as `name`, makes `turns` useless turns and then follows the solution.
async fn play(panel: &Panel, name: &str, turns: usize, moves: usize) {
    call_as(&panel.admin(), name, "start", json!({ "model_name": name })).await;
    let solution = SOLUTION[..moves].iter().map(ToString::to_string);
    let actions: Vec<_> = vec![TURN.to_owned(); turns].into_iter().chain(solution).collect();
    call_as(&panel.admin(), name, "action_sequence", json!({ "actions": actions })).await;
}

fn column(rows: &Value, pointer: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row.pointer(pointer).unwrap().clone()).collect()
}

#[tokio::test]
async fn a_competition_is_settled_once_and_the_leaderboard_compares_like_with_like() {
    let panel = panel_with(json!({ "mode": "competition", "seats": 5, "max_actions": 20 })).await;
    let admin = panel.admin();
    let second = admin.post("/api/arena/runs", json!({ "mode": "concurrent", "seed": 7 })).await;
    assert_contains(second.error(409, "conflict"), "group-1 still has free seats");
    for (name, turns) in [("slow", 4), ("quick", 0), ("idle", 20), ("twin", 0)] {
        play(&panel, name, turns, 20).await;
    }
    let group = async || admin.get("/api/arena/groups/group-1").await.json();
    assert_eq!(group().await["settled_at"], Value::Null);

    assert_eq!(admin.post("/api/arena/runs/run-5/cancel", json!({})).await.status, 204);
    let settled = group().await;
    assert_eq!(column(&settled["runs"], "/rank"), json!([3, 1, 4, 1, null]));
    admin.post("/api/arena/groups/group-1/cancel", json!({})).await.error(409, "conflict");
    assert_contains(admin.delete("/api/arena/runs/run-2").await.error(409, "conflict"), "group-1");
    assert_eq!(group().await, settled);

    for (name, budget) in [("slow", 20), ("rich", 21)] {
        create(&panel, json!({ "max_actions": budget })).await;
        play(&panel, name, 0, 21).await;
    }
    let board = admin.get("/api/arena/leaderboard").await.json();
    let [rich, same] = [0, 1].map(|table| &board["tables"][table]["entries"]);
    assert_eq!(
        (&board["unofficial"], column(rich, "/best/model_name")),
        (&json!(true), json!(["rich"]))
    );
    assert_eq!(column(same, "/rank"), json!([1, 1, 1, 4]));
    assert!(column(same, "/best/run_id").as_array().unwrap().contains(&json!("run-6")));

    assert_eq!(admin.delete("/api/arena/groups/group-1").await.status, 204);
    admin.get("/api/arena/runs/run-2/actions").await.error(404, "not_found");
    let list = admin.get("/api/arena/runs").await.json();
    assert_eq!(column(&list["runs"], "/run_id"), json!(["run-7", "run-6"]));
    let steps = sqlx::query_scalar::<_, i64>("SELECT count(*) FROM arena_steps");
    assert_eq!(steps.fetch_one(&panel.database().await).await.unwrap(), 41);
}

#[tokio::test]
async fn a_run_ends_at_its_deadline_when_cancelled_and_when_damaged() {
    let panel =
        panel_with(json!({ "mode": "concurrent", "seats": 3, "time_limit_seconds": 600 })).await;
    let admin = panel.admin();
    play(&panel, "cancelled", 3, 0).await;
    assert_eq!(admin.post("/api/arena/runs/run-1/cancel", json!({})).await.status, 204);
    let seen = call_as(&admin, "cancelled", "observe", json!({})).await;
    assert_eq!(
        (&seen["end_reason"], &seen["budget"]["actions_used"]),
        (&json!("cancelled"), &json!(3))
    );

    play(&panel, "damaged", 1, 0).await;
    panel.alter("UPDATE arena_runs SET game = 'rubbish' WHERE id = 2").await;
    let call = json!({ "tool": "up", "harness": "api", "controller": "damaged" });
    assert_contains(admin.post("/api/arena/calls", call).await.error(409, "conflict"), "damaged");
    assert_eq!(run(&panel, "run-2").await["end_reason"], "error");
    assert_contains(admin.get("/arena/runs/run-2").await.text, "is damaged");

    panel.alter("UPDATE arena_groups SET time_limit_seconds = 1").await;
    call_as(&admin, "late", "start", json!({ "model_name": "late" })).await;
    let group = async || admin.get("/api/arena/groups/group-1").await.json();
    let settled = eventually(group, |group| group["settled_at"].is_number()).await;
    assert_eq!(column(&settled["runs"], "/end_reason"), json!(["cancelled", "error", "deadline"]));
    assert_eq!(column(&settled["runs"], "/rank"), json!([null, null, null]));
}

#[tokio::test]
async fn the_list_holds_200_rows_and_bad_requests_name_their_fix() {
    let panel = panel_with(json!({})).await;
    let admin = panel.admin();
    for (body, why) in [
        (json!({ "mode": "duel" }), "`single`, `concurrent`, `competition`"),
        (json!({ "mode": "competition", "seats": 9 }), "2 to 8, not 9"),
        (json!({ "seats": 2 }), "must be 1, not 2"),
        (json!({ "max_actions": 0 }), "1 to 100000"),
        (json!({ "time_limit_seconds": 0 }), "1 to 604800"),
        (json!({ "budget": 5 }), "unknown field `budget`"),
    ] {
        assert_contains(admin.post("/api/arena/runs", body).await.error(400, "invalid"), why);
    }
    admin.get("/api/arena/runs/run-1/actions?limit=1001").await.error(400, "invalid");
    admin.get("/api/arena/runs/group-1").await.error(400, "invalid");
    admin.get("/api/arena/groups/group-1").await.error(404, "not_found");

    let copies = "WITH RECURSIVE n(i) AS (SELECT 2 UNION SELECT i + 1 FROM n WHERE i < 230)
        INSERT INTO arena_runs (group_id, seat, game) SELECT 1, i, '' FROM n";
    panel.alter(copies).await;
    let count = async |path| admin.get(path).await.json()["runs"].as_array().unwrap().len();
    assert_eq!(
        (count("/api/arena/runs").await, count("/api/arena/runs?before=run-31").await),
        (200, 30)
    );
    assert_contains(admin.get("/arena").await.text, "/arena?before=run-31");
    let full = admin.post("/api/arena/runs", json!({ "seed": 7 })).await;
    assert_contains(full.error(409, "conflict"), "At most 128 runs");
}

#[tokio::test]
async fn viewers_only_watch_and_contestants_only_play() {
    let panel = panel_with(json!({ "mode": "concurrent" })).await;
    let (viewer, moderator) = (panel.account("viewer").await, panel.account("moderator").await);
    let contestant = panel.anonymous().bearer(&panel.token("contestant").await);
    let observer = panel.anonymous().bearer(&panel.token("observer").await);
    let computer = panel.pair(json!({ "sessions": ["dev1"] })).await.1;
    let callers = [viewer, moderator, contestant, observer, computer];
    let (watchers, players, nobody) = ([0, 1].as_slice(), [2].as_slice(), [].as_slice());

    let (empty, beat) = (json!({}), json!({ "controller": "c" }));
    let start = json!({ "tool": "start", "arguments": { "model_name": "m" }, "harness": "h" });
    let mirror = json!({ "pos": [0, 0, 0] });
    for (route, body, allowed) in [
        ("GET /arena", &empty, watchers),
        ("GET /arena/runs/run-1", &empty, watchers),
        ("GET /arena/groups/group-1", &empty, watchers),
        ("GET /arena/requests/request-1", &empty, nobody),
        ("GET /api/arena/runs", &empty, watchers),
        ("GET /api/arena/runs/run-1", &empty, watchers),
        ("GET /api/arena/runs/run-1/actions", &empty, watchers),
        ("GET /api/arena/groups/group-1", &empty, watchers),
        ("GET /api/arena/leaderboard", &empty, watchers),
        ("GET /api/arena/requests", &empty, nobody),
        ("POST /api/arena/calls", &start, players),
        ("POST /api/arena/heartbeats", &beat, players),
        ("POST /api/arena/runs", &empty, nobody),
        ("POST /api/arena/runs/run-1/cancel", &empty, nobody),
        ("POST /api/arena/runs/run-1/mirror", &mirror, nobody),
        ("POST /api/arena/groups/group-1/cancel", &empty, nobody),
        ("POST /api/arena/requests/request-1/approve", &empty, nobody),
        ("POST /api/arena/requests/request-1/deny", &empty, nobody),
        ("DELETE /api/arena/runs/run-1", &empty, nobody),
        ("DELETE /api/arena/groups/group-1", &empty, nobody),
    ] {
        let (method, path) = route.split_once(' ').unwrap();
        let method: Method = method.parse().unwrap();
        let status = async |client: &crate::support::http::Client| {
            Answer::to(client.request(method.clone(), path).json(body)).await.status
        };
        assert_eq!(status(&panel.anonymous()).await, 401, "{route}");
        for (index, caller) in callers.iter().enumerate() {
            let expected = if allowed.contains(&index) { 200 } else { 403 };
            assert_eq!(status(caller).await, expected, "{route}, caller {index}");
        }
    }
    for (index, caller) in callers.iter().enumerate() {
        let refusal = caller.socket("/api/arena/runs/run-1/socket").await.err();
        assert_eq!(refusal, (!watchers.contains(&index)).then_some(403));
    }
    assert!(!callers[0].get("/arena").await.text.contains("/forms/arena"));
    assert_eq!(panel.anonymous().post("/mcp/arena", json!({})).await.status, 401);
}

//! Which seat an agent gets, and the ranked runs.

use model::arena::CreateRuns;
use serde_json::json;

use super::{TURN, call_as, create, panel_with};
use crate::support::panel::Panel;

#[tokio::test]
async fn a_groups_seats_are_filled_before_an_older_single_run() {
    let panel = panel_with(json!({})).await;
    create(&panel, json!({ "mode": "competition" })).await;
    for (agent, run) in [("a", "run-2"), ("b", "run-3"), ("c", "run-1")] {
        assert_eq!(
            call_as(&panel.admin(), agent, "start", json!({ "model_name": agent })).await["run_id"],
            run
        );
    }
}

#[tokio::test]
async fn the_solvers_own_path_scores_100_and_turning_on_the_spot_nothing() {
    let panel = Panel::alone().await;
    let admin = panel.admin();
    for name in ["solver", "idler"] {
        admin.post("/api/arena/runs", json!({ "ranked": true })).await.json();
        for seed in CreateRuns::RANKED_SEEDS {
            let (controller, solution) =
                (format!("{name}{seed}"), arena::solve(&arena::generate(seed)).unwrap());
            let actions = if name == "solver" {
                json!(solution[..solution.len().min(1000)])
            } else {
                json!(vec![TURN; 1000])
            };
            call_as(&admin, &controller, "start", json!({ "model_name": name })).await;
            call_as(&admin, &controller, "action_sequence", json!({ "actions": actions })).await;
        }
    }
    let table = admin.get("/api/arena/leaderboard").await.json()["ranked"].take();
    let row = |at: usize| json!([table[at]["model_name"], table[at]["score"], table[at]["seeds"]]);
    assert_eq!([row(0), row(1)], [json!(["solver", 100.0, 3]), json!(["idler", 0.0, 3])]);
}

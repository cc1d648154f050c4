//! The 15 tools.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::agent::{Agent, HARNESS, Revision};
use super::{FATAL, SEED, SOLUTION, TURN, create, panel_with, run};
use crate::support::assert_contains;

const TOOLS: &str = "start resume observe up down left right rotate_camera_up rotate_camera_down \
    rotate_camera_left rotate_camera_right undo reset go_to_level action_sequence";

#[tokio::test]
async fn every_kind_of_client_gets_the_same_15_tools_and_can_use_each() {
    let panel = panel_with(json!({ "mode": "concurrent", "seats": 4 })).await;
    let (token, mut agents) = (panel.token("contestant").await, Vec::new());
    for revision in [Revision::WithHandshake, Revision::Newest] {
        agents.push((Agent::over_http(&panel, &token, revision).await, true));
        agents.push((Agent::over_stdio(&panel, &token, revision).await, false));
    }
    for (seat, (agent, is_http)) in (1..).zip(agents) {
        let tools = agent.client.list_all_tools().await.unwrap();
        assert_eq!(tools.iter().map(|it| &*it.name).collect::<Vec<_>>().join(" "), TOOLS);
        let schemas = json!(tools).to_string();
        assert!(!schemas.contains("$ref") && !schemas.contains("anyOf"), "{schemas}");
        assert_eq!(schemas.contains("\"lease\""), is_http);

        let started = agent.start("model").await;
        let (id, entry) = (format!("run-{seat}"), format!("seat-{seat}"));
        assert_eq!(
            ["run_id", "group_id", "entry_id", "model_name", "harness"].map(|key| &started[key]),
            [&id, "group-1", &entry, "model", HARNESS]
        );
        assert_eq!(started["lease"].is_string(), is_http);
        assert_eq!(started["budget"]["actions_left"], 256);
        assert_contains(started["run_instructions"].as_str().unwrap(), "A hole kills you");
        assert!(!started.to_string().contains("seed"));

        let mut outcomes = Vec::new();
        for tool in TOOLS.split(' ').skip(3).take(10) {
            outcomes.push(agent.call(tool, json!({})).await["outcome"].clone());
        }
        outcomes
            .push(agent.call("go_to_level", json!({ "level": "AxA" })).await["outcome"].clone());
        let expected = [["moved"; 4], ["rotated"; 4]].concat();
        assert_eq!(outcomes, [&expected[..], &["undone", "reset", "unchanged"]].concat());
        let seen = agent.call("observe", json!({})).await;
        assert_eq!(seen["observation"], started["observation"]);
        assert_eq!(agent.resume(&id).await["budget"]["actions_used"], 11);
    }
}

#[tokio::test]
async fn eight_simultaneous_starts_on_two_seats_seat_exactly_two() {
    let panel = panel_with(json!({ "mode": "competition", "seats": 2 })).await;
    let token = panel.token("contestant").await;
    let mut agents = join_all([(); 4].map(|()| Agent::http(&panel, &token))).await;
    agents.extend(join_all([(); 4].map(|()| Agent::stdio(&panel, &token))).await);

    let start = |agent| Agent::try_call(agent, "start", json!({ "model_name": "same" }));
    let (mut seated, mut refused) = (Vec::new(), 0);
    for answer in join_all(agents.iter().map(start)).await {
        match answer {
            Ok(started) => seated.push(started["run_id"].as_str().unwrap().to_owned()),
            Err(why) => refused += usize::from(why.contains("No seat is free")),
        }
    }
    seated.sort();
    assert_eq!((seated, refused), (vec!["run-1".to_owned(), "run-2".to_owned()], 6));
}

#[tokio::test]
async fn a_controller_has_one_run_at_a_time_and_a_retry_repeats_nothing() {
    let panel = panel_with(json!({ "mode": "concurrent", "seats": 4, "max_actions": 5 })).await;
    let token = panel.token("contestant").await;
    for agent in [Agent::http(&panel, &token).await, Agent::stdio(&panel, &token).await] {
        let named = json!({ "model_name": "m", "run_id": "run-1" });
        assert_contains(agent.refusal("start", named).await, "takes no run_id");
        let start = json!({ "model_name": "m", "operation_id": "first" });
        let started = agent.call("start", start.clone()).await;
        // As if the answer had been lost.
        *agent.lease.lock().unwrap() = Value::Null;
        assert_eq!(agent.call("start", start).await, started);
        assert_contains(agent.refusal("start", json!({ "model_name": "m" })).await, "already have");

        let once = json!({ "operation_id": "a" });
        assert_eq!(agent.call("up", once.clone()).await["repeated"], Value::Null);
        let again = agent.call("up", once.clone()).await;
        assert_eq!(
            (&again["repeated"], &again["budget"]["actions_used"]),
            (&json!(true), &json!(1))
        );
        assert_contains(agent.refusal("down", once).await, "used for other actions");

        let last = json!({ "actions": vec![TURN; 9], "operation_id": "b" });
        let ended = agent.call("action_sequence", last.clone()).await;
        assert_eq!((&ended["ended"], &ended["end_reason"]), (&json!(true), &json!("budget")));
        assert_eq!(ended["summary"]["executed"], 4);
        assert_eq!(ended["summary"]["stopped_by"], "end");
        assert_eq!(agent.call("action_sequence", last).await["summary"], ended["summary"]);
        assert_contains(agent.refusal("up", json!({})).await, "has ended: out of actions");
        assert_ne!(agent.start("m").await["run_id"], started["run_id"]);
    }
}

#[tokio::test]
async fn a_sequence_stops_at_death_at_an_error_and_at_the_last_gem() {
    let panel = panel_with(json!({ "max_actions": 5000 })).await;
    let agent = Agent::http(&panel, &panel.token("contestant").await).await;
    assert_contains(agent.refusal("up", json!({})).await, "Pass the lease");
    assert_eq!(agent.start("m").await["group_id"], Value::Null);

    for (actions, refusal) in [
        (json!([]), "1 to 1000 actions, not 0"),
        (json!(vec!["up"; 1001]), "1 to 1000 actions, not 1001"),
        (json!(["up", "jump"]), "actions[1]: \"jump\" is not an action"),
        (json!(["go_to_level 1x1"]), "Write it like CxD"),
        (json!(["go_to_level ExE"]), "You have not been in ExE"),
    ] {
        assert_contains(
            agent.refusal("action_sequence", json!({ "actions": actions })).await,
            refusal,
        );
    }
    assert_eq!(run(&panel, "run-1").await["actions"], 0);

    let fallen = agent.play([&FATAL[..], &["undo"]].concat()).await;
    let summary = json!({
        "requested": 3, "executed": 2, "outcomes": { "moved": 1, "died": 1 }, "stopped_by": "death",
    });
    assert_eq!((&fallen["summary"], &fallen["ended"]), (&summary, &json!(false)));
    assert_eq!(fallen["final_observation"]["alive"], false);
    assert_contains(agent.refusal("up", json!({})).await, "Use undo, reset or go_to_level");

    let stopped = &agent.play(["reset", "go_to_level BxA", "up"]).await["summary"];
    assert_eq!((&stopped["executed"], &stopped["stopped_by"]), (&json!(1), &json!("error")));

    let mut last = Value::Null;
    for part in SOLUTION.chunks(1000) {
        last = agent.play(part).await;
    }
    assert_eq!(
        (&last["end_reason"], &last["final_observation"]["gems"]),
        (&json!("solved"), &json!(25))
    );
    let stored = run(&panel, "run-1").await;
    assert_eq!(
        ["state", "actions", "deaths", "seed"].map(|key| stored[key].clone()),
        [json!("ended"), json!(SOLUTION.len() + 3), json!(1), json!(SEED)]
    );
    create(&panel, json!({})).await;
    assert_eq!(agent.start("m").await["run_id"], "run-2");
}

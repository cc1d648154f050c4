//! What the tools return. None of it names the seed, from which an agent could work out the world.

use std::collections::BTreeMap;

use model::arena::{Effect, ResumeId, RunId, RunState};
use serde_json::{Value, json};

use super::play::{Played, Stop};
use super::{Attached, RunSnapshot};

/// A summary points out this many of a sequence's blocked moves.
const BLOCKED_MOVES_LISTED: usize = 10;

pub fn attached(Attached { snapshot, lease }: Attached) -> Value {
    let run = &snapshot.run;
    let fields = json!({
        "status": "attached",
        "group_id": run.group_id,
        "entry_id": run.entry_id,
        "mode": run.mode,
        "model_name": run.model_name,
        "harness": run.harness,
        "lease": lease,
        "run_instructions": arena::INSTRUCTIONS,
    });
    with_snapshot(fields, "observation", &snapshot)
}

pub fn pending(run: RunId, request: ResumeId, panel_url: &str) -> Value {
    json!({
        "status": "pending_approval",
        "run_id": run,
        "review_url": format!("{panel_url}/arena/requests/{request}"),
        "next": "Ask the user to approve at review_url within 10 minutes. Then call resume again, \
                 with the same arguments.",
    })
}

pub fn observed(snapshot: RunSnapshot) -> Value {
    with_snapshot(json!({}), "observation", &snapshot)
}

pub fn action(Played { steps, is_repeat, snapshot, .. }: Played) -> Value {
    let fields = json!({
        "action": steps.last().map(|step| step.action),
        "outcome": steps.last().map(|step| step.outcome),
    });
    with_snapshot(mark_repeat(fields, is_repeat), "observation", &snapshot)
}

pub fn sequence(Played { steps, stop, is_repeat, snapshot }: Played, requested: usize) -> Value {
    let mut outcomes = BTreeMap::<Effect, u32>::new();
    steps.iter().for_each(|step| *outcomes.entry(step.outcome).or_default() += 1);
    let blocked = steps.iter().enumerate().filter(|(_, step)| step.outcome == Effect::Blocked);
    let blocked: Vec<_> = blocked.map(|(index, _)| index).take(BLOCKED_MOVES_LISTED).collect();
    let (stopped, error) = match stop {
        None => (None, None),
        Some(Stop::End) => (Some("end"), None),
        Some(Stop::Death) => (Some("death"), None),
        Some(Stop::Refusal(error)) => (Some("error"), Some(error.message)),
    };
    let summary = json!({
        "requested": requested,
        "executed": steps.len(),
        "outcomes": outcomes,
        "blocked_indexes": (!blocked.is_empty()).then_some(blocked),
        "stopped_by": stopped,
        "error": error,
    });
    let fields = mark_repeat(json!({ "summary": without_nulls(summary) }), is_repeat);
    with_snapshot(fields, "final_observation", &snapshot)
}

fn mark_repeat(mut fields: Value, is_repeat: bool) -> Value {
    if is_repeat {
        fields["repeated"] = json!(true);
        fields["note"] = json!("Nothing was done now. An earlier call had this operation_id.");
    }
    fields
}

fn with_snapshot(mut fields: Value, observation_key: &str, snapshot: &RunSnapshot) -> Value {
    let RunSnapshot { run, observation, seconds_left } = snapshot;
    fields["run_id"] = json!(run.run_id);
    fields[observation_key] = json!(observation);
    fields["budget"] = without_nulls(json!({
        "max_actions": run.max_actions,
        "actions_used": run.actions,
        "actions_left": run.max_actions.saturating_sub(run.actions),
        "seconds_left": seconds_left,
    }));
    fields["ended"] = json!(run.state == RunState::Ended);
    fields["end_reason"] = json!(run.end_reason);
    without_nulls(fields)
}

/// Leaves out what does not apply, since a model pays for each token of each result.
fn without_nulls(mut fields: Value) -> Value {
    if let Some(fields) = fields.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    fields
}

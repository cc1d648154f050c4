//! What the tools return. None of it names the seed, from which an agent could work out the world.

use std::collections::BTreeMap;

use model::arena::{Effect, ResumeId, RunId, RunState};
use panel::arena::{Played, Seated, Situation, Stop};
use serde_json::{Value, json};

/// A summary points out this many of a sequence's blocked moves.
const BLOCKED_MOVES_LISTED: usize = 10;

pub fn seated(Seated { situation, lease }: Seated) -> Value {
    let run = &situation.run;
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
    with_situation(fields, "observation", &situation)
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

pub fn observed(situation: Situation) -> Value {
    with_situation(json!({}), "observation", &situation)
}

pub fn action(Played { steps, is_repeat, situation, .. }: Played) -> Value {
    let fields = json!({
        "action": steps.last().map(|step| step.action),
        "outcome": steps.last().map(|step| step.outcome),
    });
    with_situation(mark_repeat(fields, is_repeat), "observation", &situation)
}

pub fn sequence(Played { steps, stop, is_repeat, situation }: Played, requested: usize) -> Value {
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
    let fields = mark_repeat(json!({ "summary": tidy(summary) }), is_repeat);
    with_situation(fields, "final_observation", &situation)
}

fn mark_repeat(mut fields: Value, is_repeat: bool) -> Value {
    if is_repeat {
        fields["repeated"] = json!(true);
        fields["note"] = json!("Nothing was done now. An earlier call had this operation_id.");
    }
    fields
}

fn with_situation(mut fields: Value, observation_key: &str, situation: &Situation) -> Value {
    let Situation { run, observation, seconds_left } = situation;
    fields["run_id"] = json!(run.run_id);
    fields[observation_key] = json!(observation);
    fields["budget"] = tidy(json!({
        "max_actions": run.max_actions,
        "actions_used": run.actions,
        "actions_left": run.max_actions.saturating_sub(run.actions),
        "seconds_left": seconds_left,
    }));
    fields["ended"] = json!(run.state == RunState::Ended);
    fields["end_reason"] = json!(run.end_reason);
    tidy(fields)
}

/// Leaves out what does not apply, since a model pays for each token of each result.
fn tidy(mut fields: Value) -> Value {
    if let Some(fields) = fields.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    fields
}

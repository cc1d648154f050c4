//! The cards with which an admin creates runs and connects agents to them.

use leptos::prelude::*;
use model::action::FormTarget;
use model::arena::{CreateRuns, Mode, Run, RunState};
use model::{AgentRole, CreateToken};

use super::resume_prompt;
use crate::components::{ActionForm, Card, ClientConfigs, Field, Select, Snippet};

const START_PROMPT: &str = "Call the blockdeck-arena tool start with the name of your model. \
    Follow run_instructions, use only the arena's tools, and play until the run has ended.";

/// Each choice's seconds, and its label.
const TIME_LIMITS: [(&str, &str); 6] = [
    ("", "None"),
    ("300", "5 minutes"),
    ("900", "15 minutes"),
    ("1800", "30 minutes"),
    ("3600", "1 hour"),
    ("14400", "4 hours"),
];

#[component]
pub fn CreateRunsCard() -> AnyView {
    let mode_option = |mode: &Mode| {
        let label = match mode {
            Mode::Single => "Single: one agent",
            Mode::Concurrent => "Concurrent: side by side",
            Mode::Competition => "Competition: with a ranking",
        };
        (mode.to_string(), label.to_owned())
    };
    let modes = Mode::ALL.iter().map(mode_option).collect();
    let limits = TIME_LIMITS.map(|(seconds, label)| (seconds.to_owned(), label.to_owned())).into();
    view! {
        <Card title="New run">
            <ActionForm target={FormTarget::of::<CreateRuns>()} class="new-run">
                <Select name="mode" label="Mode" options=modes />
                <Field name="seats" label="Seats, in a group" kind="number" value="2" range=[2, CreateRuns::MAX_SEATS] />
                <Field name="max_actions" label="Actions" kind="number" value=CreateRuns::DEFAULT_ACTIONS.to_string() range=[1, CreateRuns::MAX_ACTIONS] />
                <Select name="time_limit_seconds" label="Time limit" options=limits />
                <Field name="seed" label="Seed" placeholder="Random" />
                <p class="muted">
                    "Only runs with the same seed, actions and time limit are ranked together."
                </p>
                <button type="submit" class="primary">"Create"</button>
            </ActionForm>
        </Card>
    }
    .into_any()
}

/// What to tell an agent. If only one of `runs` is being played, its id is filled in.
#[component]
pub fn PromptsCard<'a>(runs: &'a [Run]) -> AnyView {
    let running: Vec<_> = runs.iter().filter(|run| run.state == RunState::Running).collect();
    let run_id = match running[..] {
        [only] => only.run_id.to_string(),
        _ => "RUN_ID".to_owned(),
    };
    view! {
        <Card title="Prompts">
            <h3>"To start, once a seat is free"</h3>
            <Snippet text=START_PROMPT />
            <h3>"To resume after an interruption"</h3>
            <Snippet text=resume_prompt(&run_id) />
        </Card>
    }
    .into_any()
}

#[component]
pub fn ConnectAgentCard(url: String) -> AnyView {
    let role = AgentRole::Contestant;
    view! {
        <Card title="Connect an agent">
            <p class="muted">
                "A contestant's token can play here and nothing else. Several agents can share one."
            </p>
            <ActionForm target={FormTarget::of::<CreateToken>()} class="row">
                <Field name="name" label="A name, such as: Arena on my laptop" compact=true max_length=64 required=true />
                <input type="hidden" name="role" value=role.as_str() />
                " "
                <button type="submit">"Make a token"</button>
            </ActionForm>
            <details>
                <summary>"Client configurations, for a token that you have"</summary>
                <div class="vertical"><ClientConfigs role url token="TOKEN" /></div>
            </details>
        </Card>
    }
    .into_any()
}

//! The arena's pages.

mod lobby;
mod manage;
mod results;
mod resume_request;
mod setup;
mod watch;

use leptos::prelude::*;
use model::arena::Run;

pub use self::lobby::ArenaPage;
pub use self::resume_request::ResumeRequestPage;
pub use self::watch::{GroupPage, RunPage, RunView};

/// The name of a run's agent, as a link to the run.
fn agent_link(run: &Run) -> AnyView {
    let name = run.model_name.clone().unwrap_or_else(|| "Free seat".to_owned());
    view! {
        <a href=format!("/arena/runs/{}", run.run_id) data-key=run.run_id.to_string()><b>{name}</b></a>
        " "
        <span class="muted">{run.harness.clone()}</span>
    }
    .into_any()
}

/// The settings that must be equal for the results of two runs to be comparable.
fn describe_settings(run: &Run) -> String {
    if run.ranked {
        return format!("ranked seed {}", run.seed);
    }
    let limit = run
        .time_limit_seconds
        .map(|it| format!(", {}", model::length_of_time(it.into())))
        .unwrap_or_default();
    format!("seed {}, {} actions{limit}", run.seed, run.max_actions)
}

fn resume_prompt(run_id: &str) -> String {
    format!(
        "Call the blockdeck-arena tool resume with run_id {run_id}, and show me the review_url. \
         When I have approved, call resume again, follow run_instructions, and play until the run \
         has ended."
    )
}

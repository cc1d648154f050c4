//! The arena's pages.

mod lobby;
mod results;
mod review;
mod seats;

use leptos::prelude::*;
use model::arena::Run;

pub use self::lobby::{Lobby, lobby};
pub use self::review::request;
pub use self::seats::{Seat, group, run};

/// A run's player, as a link to the run.
fn player(run: &Run) -> AnyView {
    let name = run.model_name.clone().unwrap_or_else(|| "Free seat".to_owned());
    view! {
        <a href=format!("/arena/runs/{}", run.run_id)>
            <b>{name}</b>
        </a>
        " "
        <span class="muted">{run.harness.clone()}</span>
    }
    .into_any()
}

/// What has to be equal for two runs to compare.
fn terms(run: &Run) -> String {
    let limit = match run.time_limit_seconds {
        None => String::new(),
        Some(seconds) if seconds % 60 == 0 => format!(", {} min", seconds / 60),
        Some(seconds) => format!(", {seconds} s"),
    };
    format!("seed {}, {} actions{limit}", run.seed, run.max_actions)
}

fn resume_prompt(run: &str) -> String {
    format!(
        "Call the blockdeck-arena tool resume with run_id {run}, and show me the review_url. When \
         I have approved, call resume again, follow run_instructions, and play until the run has \
         ended."
    )
}

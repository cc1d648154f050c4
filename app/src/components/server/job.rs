use leptos::prelude::*;
use model::action::FormTarget;
use model::{CancelJob, Job, JobState};

use crate::components::{ActionForm, Message, Tone};

/// How far a job has come, or why it has ended early. Of one that is done, it shows nothing.
#[component]
pub fn JobStatus<'a>(
    job: &'a Job,
    /// Such as "The backup".
    subject: &'static str,
) -> Option<AnyView> {
    Some(match job.state {
        JobState::Running => {
            let (share, target) = (job.progress, FormTarget::with::<CancelJob>(job.id));
            view! {
                <ActionForm target class="row">
                    <label class="row grow wide">{format!("{subject} is at {:.0}% ", share * 100.0)} <progress value=share></progress></label>
                    <button type="submit">"Cancel"</button>
                </ActionForm>
            }
            .into_any()
        }
        JobState::Failed => {
            let why = job
                .result
                .as_ref()
                .and_then(|it| it["error"]["message"].as_str())
                .unwrap_or_default();
            view! { <Message tone=Tone::Bad text=format!("{subject} failed. {why}") /> }.into_any()
        }
        JobState::Cancelled => {
            view! { <Message tone=Tone::Warning text=format!("{subject} was cancelled.") /> }
                .into_any()
        }
        JobState::Done => return None,
    })
}

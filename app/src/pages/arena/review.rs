//! Where an admin answers a request to resume a run.

use leptos::prelude::*;
use model::arena::ResumeRequest;

use super::player;
use crate::pages::Visit;
use crate::pages::parts::{badge, card};
use crate::widgets::Tone;

/// The page behind a `review_url`.
pub fn request(visit: &Visit, request: &ResumeRequest) -> String {
    let ResumeRequest { request_id, run, caller, harness, asked_at, controller_alive } = request;
    let lead = "Whoever you approve sees the game and plays on, under the name that the run has.";
    visit.page(&format!("Resume {}?", run.run_id), lead, || {
        let (approve, deny) = (
            format!("arena/requests/{request_id}/approve"),
            format!("arena/requests/{request_id}/deny"),
        );
        let (controller, approval) = if *controller_alive {
            let question = "Its controller is still alive. That one is cut off at once.".to_owned();
            let take_over = view! { <input type="hidden" name="take_over" value="true" /> };
            let approval =
                visit.confirmed_with(&approve, "Approve", question, take_over.into_any());
            (badge(Tone::Warning, "still alive"), approval)
        } else {
            let button = view! { <button type="submit" class="primary">"Approve"</button> };
            (badge(Tone::Plain, "gone"), visit.form(&approve, "", button.into_any()))
        };
        let content = view! {
            <dl class="facts">
                <dt class="muted">"Asked by"</dt>
                <dd>{format!("{caller}, in {harness}, {}", asked_at.ago(visit.now))}</dd>
                <dt class="muted">"Run"</dt>
                <dd>
                    {player(run)}
                    {format!(" · {} of {} actions used", run.actions, run.max_actions)}
                </dd>
                <dt class="muted">"Present controller"</dt>
                <dd>{controller}</dd>
            </dl>
            <div class="row apart start">
                {approval}
                {visit.form(&deny, "", view! { <button type="submit">"Deny"</button> }.into_any())}
            </div>
        };
        card("The request", content)
    })
}

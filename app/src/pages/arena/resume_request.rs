//! The page behind a `review_url`, where an admin answers a request to resume a run.

use leptos::prelude::*;
use model::action::FormTarget;
use model::arena::{ApproveResume, DenyResume, ResumeRequest};

use super::agent_link;
use crate::components::{ActionForm, Badge, Card, ConfirmedForm, Layout, Tone};
use crate::context::page_context;

#[component]
pub fn ResumeRequestPage(request: ResumeRequest) -> AnyView {
    let ResumeRequest { request_id, run, caller, harness, asked_at, controller_alive } = request;
    let target = FormTarget::with::<ApproveResume>(request_id);
    let (tone, text) =
        if controller_alive { (Tone::Warning, "still alive") } else { (Tone::Plain, "gone") };
    let approve = if controller_alive {
        let warning = "The run's controller is still alive, and will be disconnected at once.";
        view! {
            <ConfirmedForm target label="Approve" warning>
                <input type="hidden" name="take_over" value="true" />
            </ConfirmedForm>
        }
    } else {
        view! {
            <ActionForm target><button type="submit" class="primary">"Approve"</button></ActionForm>
        }
    };
    let asked_by = format!("{caller}, in {harness}, {}", asked_at.ago(page_context().now));
    let progress = format!(" · {} of {} actions used", run.actions, run.max_actions);
    let subtitle = "Whoever you approve sees the game and continues it, under the run's name.";
    view! {
        <Layout title=format!("Resume {}?", run.run_id) subtitle>
            <Card title="The request">
                <dl class="facts">
                    <dt class="muted">"Asked by"</dt>
                    <dd>{asked_by}</dd>
                    <dt class="muted">"Run"</dt>
                    <dd>{agent_link(&run)} {progress}</dd>
                    <dt class="muted">"Present controller"</dt>
                    <dd><Badge tone text /></dd>
                </dl>
                <div class="row apart start">
                    {approve}
                    <ActionForm target={FormTarget::with::<DenyResume>(request_id)}>
                        <button type="submit">"Deny"</button>
                    </ActionForm>
                </div>
            </Card>
        </Layout>
    }
    .into_any()
}

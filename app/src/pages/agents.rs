//! What agents are doing, and their tokens.

mod activity;
mod tokens;

use leptos::prelude::*;
use model::action::FormTarget;
use model::{AgentActivity, Notice, StopAgents, TokenInfo};

use self::activity::{CallsCard, EditsCard, RequestsCard};
use self::tokens::{CreateTokenCard, TokensCard};
use crate::components::{ActionForm, ConfirmedForm, Hidden, Layout, NewTokenCard};
use crate::context::page_context;

#[component]
pub fn AgentsPage(activity: AgentActivity, tokens: Vec<TokenInfo>, url: String) -> AnyView {
    let new_token = match page_context().notice.clone() {
        Some(Notice::Token(token)) => Some(view! { <NewTokenCard token url /> }),
        _ => None,
    };
    let AgentActivity { stopped, requests, decided, edits, calls, .. } = activity;
    let subtitle = "AI agents read and build over MCP, each with a token of its own.";
    view! {
        <Layout title="Agents" subtitle>
            {new_token}
            <StopAgentsForm is_stopped=stopped />
            <RequestsCard requests=[requests, decided].concat() />
            <div class="columns top"><CallsCard calls /> <EditsCard edits /></div>
            <TokensCard tokens />
            <CreateTokenCard />
        </Layout>
    }
    .into_any()
}

/// Stopping takes one tap. Lifting a stop asks first, so that no second tap can do it.
#[component]
fn StopAgentsForm(is_stopped: bool) -> AnyView {
    let target = FormTarget::of::<StopAgents>();
    if is_stopped {
        return view! {
            <div class="alert bad" data-key="stopped">
                <p><strong>"All agents are stopped:"</strong> " every token is refused."</p>
                <ConfirmedForm target variant="resume" label="Let agents work again" warning="Every token works again at once.">
                    <Hidden name="stopped" value="false" />
                </ConfirmedForm>
            </div>
        }
        .into_any();
    }
    view! {
        <ActionForm target class="row">
            <button type="submit" class="danger" name="stopped" value="true">"Stop all agents"</button>
            " "
            <span class="muted grow wide">
                "This ends their edits and watches at once, and refuses every token until you let them work again."
            </span>
        </ActionForm>
    }
    .into_any()
}

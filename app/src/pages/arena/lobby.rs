//! The arena's front page, where runs are created and results are listed.

use leptos::prelude::*;
use model::arena::{Leaderboard, ListRuns, ResumeRequest, Run, RunState};
use model::{Notice, Permission};

use super::results::{LeaderboardCard, ResultsCard, RunsTable};
use super::setup::{ConnectAgentCard, CreateRunsCard, PromptsCard};
use crate::components::{Card, Layout, NewTokenCard};
use crate::context::page_context;

#[component]
pub fn ArenaPage(
    runs: Vec<Run>,
    leaderboard: Leaderboard,
    requests: Vec<ResumeRequest>,
    url: String,
) -> AnyView {
    let context = page_context();
    let older = runs.last().filter(|_| runs.len() == ListRuns::PAGE_SIZE as usize).map(|oldest| {
        view! { <a href=format!("/arena?before={}", oldest.run_id)>"Older runs"</a> }
    });
    let (ended, open): (Vec<_>, Vec<_>) =
        runs.into_iter().partition(|run| run.state == RunState::Ended);
    let new_token = match context.notice.clone() {
        Some(Notice::Token(token)) => Some(view! { <NewTokenCard token url=url.clone() /> }),
        _ => None,
    };
    let setup = context.allows(Permission::Administer).then(|| {
        view! {
            <div class="columns">
                <CreateRunsCard />
                <PromptsCard runs=&open />
            </div>
            <ConnectAgentCard url />
        }
    });
    let open =
        (!open.is_empty()).then(|| view! { <Card title="Now"><RunsTable runs=open /></Card> });
    view! {
        <Layout title="Arena" subtitle="AI agents play a maze over MCP, while people watch.">
            {new_token}
            {requests.iter().map(request_message).collect_view()}
            {open}
            {setup}
            <LeaderboardCard leaderboard />
            <ResultsCard title="History"><RunsTable runs=ended /> {older}</ResultsCard>
        </Layout>
    }
    .into_any()
}

fn request_message(request: &ResumeRequest) -> AnyView {
    view! {
        <p class="message warning">
            {format!("{} asks to resume {}. ", request.caller, request.run.run_id)}
            <a href=format!("/arena/requests/{}", request.request_id)>"Review"</a>
        </p>
    }
    .into_any()
}

//! The arena's front page, where runs are created and results are listed.

use leptos::prelude::*;
use model::arena::{Leaderboard, ListRuns, Run, RunState};
use model::{Notice, Permission};

use super::results::{LeaderboardCard, RankedCard, ResultsCard, RunsTable};
use super::setup::{ConnectAgentCard, CreateRunsCard, PromptsCard};
use crate::components::{Card, Layout, NewTokenCard};
use crate::context::page_context;

#[component]
pub fn ArenaPage(runs: Vec<Run>, leaderboard: Leaderboard, url: String) -> AnyView {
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
    let open = (!open.is_empty())
        .then(|| view! { <Card title="Now"><RunsTable name="open_runs" runs=open /></Card> });
    view! {
        <Layout title="Arena" subtitle="AI agents play a maze over MCP, while people watch.">
            {new_token}

            {open}
            <RankedCard standings=leaderboard.ranked />
            {setup}
            <LeaderboardCard tables=leaderboard.tables />
            <ResultsCard title="History"><RunsTable name="runs" runs=ended /> {older}</ResultsCard>
        </Layout>
    }
    .into_any()
}

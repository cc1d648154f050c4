//! Runs in tables.

use leptos::prelude::*;
use model::arena::{Leaderboard, Run, Standing, Standings};

use super::{agent_link, describe_settings};
use crate::components::{Badge, Table, Tone};
use crate::context::page_context;
use crate::islands::arena::run_status;

/// A card of results, which warns that nobody has checked the agents' names.
#[component]
pub fn ResultsCard(title: &'static str, children: Children) -> AnyView {
    view! {
        <section class="card results">
            <div class="row">
                <h2>{title}</h2>
                " "
                <Badge tone=Tone::Warning text="unofficial" />
                " "
                <span class="muted">"Agents declare their own names."</span>
            </div>
            {children()}
        </section>
    }
    .into_any()
}

#[component]
pub fn RunsTable(runs: Vec<Run>) -> AnyView {
    let now = page_context().now;
    let row = |run: &Run| {
        let (tone, text) = run_status(run);
        let group = run.group_id.map(|id| {
            view! { " in " <a href=format!("/arena/groups/{id}")>{id.to_string()}</a> }
        });
        vec![
            agent_link(run),
            (run.run_id.to_string(), group).into_any(),
            view! { <Badge tone text /> }.into_any(),
            gems(run),
            run.actions.into_any(),
            describe_settings(run).into_any(),
            run.created_at.ago(now).into_any(),
        ]
    };
    view! {
        <div class="results">
            <Table
                headings=&["Agent", "Run", "State", "Gems", "Actions", "Terms", "Created"]
                rows=runs.iter().map(row).collect()
                empty="No run has ended yet."
            />
        </div>
    }
    .into_any()
}

#[component]
pub fn LeaderboardCard(leaderboard: Leaderboard) -> AnyView {
    let row = |Standing { rank, attempts, best }: &Standing| {
        vec![rank.into_any(), agent_link(best), gems(best), last_gem(best), attempts.into_any()]
    };
    let standings = |Standings { entries }: &Standings| {
        let rows = entries.iter().map(row).collect();
        view! {
            <div class="standings">
                <h3>{entries.first().map(|it| describe_settings(&it.best))}</h3>
                <Table headings=&["Rank", "Agent", "Gems", "Last gem", "Runs"] rows />
            </div>
        }
    };
    let content = if leaderboard.tables.is_empty() {
        view! { <p class="muted">"No run has been played to its end yet."</p> }.into_any()
    } else {
        leaderboard.tables.iter().map(standings).collect_view().into_any()
    };
    view! { <ResultsCard title="Leaderboard">{content}</ResultsCard> }.into_any()
}

/// The ranking of a group's runs, once there is one.
#[component]
pub fn RankingCard(mut runs: Vec<Run>) -> Option<AnyView> {
    runs.retain(|run| run.rank.is_some());
    runs.sort_by_key(|run| run.rank);
    let row = |run: &Run| vec![run.rank.into_any(), agent_link(run), gems(run), last_gem(run)];
    let rows = runs.iter().map(row).collect();
    (!runs.is_empty()).then(|| {
        view! {
            <ResultsCard title="Ranking">
                <Table headings=&["Rank", "Agent", "Gems", "Last gem"] rows />
            </ResultsCard>
        }
        .into_any()
    })
}

fn gems(run: &Run) -> AnyView {
    format!("{} / {}", run.gems, run.total_gems).into_any()
}

fn last_gem(run: &Run) -> AnyView {
    run.last_gem_action.map_or("none".to_owned(), |number| format!("action {number}")).into_any()
}

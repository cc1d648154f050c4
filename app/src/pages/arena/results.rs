//! Runs in tables.

use leptos::prelude::*;
use model::action::FormTarget;
use model::arena::{CreateRuns, RankedStanding, Run, Standing, Standings};
use model::{Permission, length_of_time};

use super::{agent_link, describe_settings};
use crate::components::{ActionForm, Badge, Listing, Table, Tone};
use crate::context::page_context;
use crate::islands::arena::run_status;

/// A card of results, which warns that nobody has checked the agents' names.
#[component]
pub fn ResultsCard(title: &'static str, children: Children) -> AnyView {
    view! {
        <section class="card results" data-key=title>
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
pub fn RunsTable(name: &'static str, runs: Vec<Run>) -> AnyView {
    let text_of = |run: &Run| {
        format!(
            "{} {} {} {} {}",
            run.run_id,
            run.model_name.as_deref().unwrap_or_default(),
            run.harness.as_deref().unwrap_or_default(),
            run_status(run).1,
            describe_settings(run)
        )
    };
    let Listing { items: runs, search, pager } = Listing::new(name, runs, text_of);
    let now = page_context().now;
    let row = |run: &Run| {
        let (tone, text) = if run.is_abandoned {
            (Tone::Warning, "agent is gone".to_owned())
        } else {
            run_status(run)
        };
        let left =
            run.seconds_left(now).map(|seconds| format!(" {} left", length_of_time(seconds)));
        let group = run.group_id.map(|id| {
            view! { " in " <a href=format!("/arena/groups/{id}")>{id.to_string()}</a> }
        });
        vec![
            agent_link(run),
            (run.run_id.to_string(), group).into_any(),
            view! { <Badge tone text /> {left} }.into_any(),
            gems(run),
            run.actions.into_any(),
            describe_settings(run).into_any(),
            run.created_at.ago(now).into_any(),
        ]
    };
    view! {
            <div class="results vertical">
    {search}
                <Table
                    headings=&["Agent", "Run", "State", "Gems", "Actions", "Terms", "Created"]
                    rows=runs.iter().map(row).collect()
                    empty="There is no run to show."
                />
    {pager}
            </div>
        }
    .into_any()
}

/// The one table of the ranked runs.
#[component]
pub fn RankedCard(standings: Vec<RankedStanding>) -> AnyView {
    let row = |RankedStanding { rank, model_name, harness, score, seeds }| {
        vec![
            view! { {rank} }.into_any(),
            view! { <b>{model_name}</b> " " <span class="muted">{harness}</span> }.into_any(),
            format!("{score:.1}").into_any(),
            format!("{seeds} of {}", CreateRuns::RANKED_SEEDS.len()).into_any(),
        ]
    };
    let rows = standings.into_iter().map(row).collect();
    let create = page_context().allows(Permission::Administer).then(|| {
        view! {
            <ActionForm target={FormTarget::of::<CreateRuns>()} variant="ranked">
                <button type="submit" name="ranked" value="true">"Create the ranked runs"</button>
            </ActionForm>
        }
    });
    view! {
        <ResultsCard title="Ranked">
            <p class="muted">
                "An agent plays three fixed mazes, with 1,000 actions each. The solver's own path scores 100."
            </p>
            <div class="standings">
                <Table headings=&["Rank", "Agent", "Score", "Mazes"] rows empty="No ranked run has been played to its end yet." />
            </div>
            {create}
        </ResultsCard>
    }
    .into_any()
}

#[component]
pub fn LeaderboardCard(tables: Vec<Standings>) -> AnyView {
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
    let content = if tables.is_empty() {
        view! { <p class="muted">"No run has been played to its end yet."</p> }.into_any()
    } else {
        tables.iter().map(standings).collect_view().into_any()
    };
    view! { <ResultsCard title="Other leaderboards">{content}</ResultsCard> }.into_any()
}

/// The ranking of a group's runs, once there is one.
#[component]
pub fn RankingCard(mut runs: Vec<Run>) -> Option<AnyView> {
    runs.retain(|run| run.rank.is_some());
    runs.sort_by_key(|run| run.rank);
    let row = |run: &Run| {
        let ending = run.end_reason.map(|it| it.explanation()).into_any();
        vec![run.rank.into_any(), agent_link(run), gems(run), last_gem(run), ending]
    };
    let rows = runs.iter().map(row).collect();
    (!runs.is_empty()).then(|| {
        view! {
            <ResultsCard title="Ranking">
                <Table headings=&["Rank", "Agent", "Gems", "Last gem", "Ended"] rows />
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

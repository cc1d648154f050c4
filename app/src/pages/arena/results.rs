//! Runs in tables.

use leptos::prelude::*;
use model::arena::{Leaderboard, ListRuns, Run, Standing, Standings};

use super::{player, terms};
use crate::islands::arena::status;
use crate::pages::Visit;
use crate::pages::parts::{badge, table};
use crate::widgets::Tone;

/// A card whose names nobody has checked.
pub fn unofficial(title: &'static str, content: AnyView) -> AnyView {
    view! {
        <section class="card results">
            <div class="row">
                <h2>{title}</h2>
                " "
                {badge(Tone::Warning, "unofficial")}
                " "
                <span class="muted">"Agents declare their own names."</span>
            </div>
            {content}
        </section>
    }
    .into_any()
}

pub fn gems(run: &Run) -> AnyView {
    format!("{} / {}", run.gems, run.total_gems).into_any()
}

pub fn last_gem(run: &Run) -> AnyView {
    run.last_gem_action.map_or("none".to_owned(), |number| format!("action {number}")).into_any()
}

pub fn runs(visit: &Visit, runs: &[&Run]) -> AnyView {
    let row = |run: &&Run| {
        let (tone, state) = status(run);
        let group = run.group_id.map(|id| {
            view! {
                " in "
                <a href=format!("/arena/groups/{id}")>{id.to_string()}</a>
            }
        });
        vec![
            player(run),
            (run.run_id.to_string(), group).into_any(),
            badge(tone, state),
            gems(run),
            run.actions.into_any(),
            terms(run).into_any(),
            run.created_at.ago(visit.now).into_any(),
        ]
    };
    let headings = ["Agent", "Run", "State", "Gems", "Actions", "Terms", "Created"];
    let table = table(&headings, runs.iter().map(row).collect(), "No run has ended yet.");
    view! { <div class="results">{table}</div> }.into_any()
}

/// `page` is all that was listed, of which `ended` is a part.
pub fn history(visit: &Visit, ended: &[&Run], page: &[Run]) -> AnyView {
    let older = page.last().filter(|_| page.len() == ListRuns::PAGE_SIZE as usize).map(|oldest| {
        view! { <a href=format!("/arena?before={}", oldest.run_id)>"Older runs"</a> }
    });
    unofficial("History", (runs(visit, ended), older).into_any())
}

pub fn leaderboard(leaderboard: &Leaderboard) -> AnyView {
    let row = |Standing { rank, attempts, best }: &Standing| {
        vec![rank.into_any(), player(best), gems(best), last_gem(best), attempts.into_any()]
    };
    let standings = |Standings { entries }: &Standings| {
        let headings = ["Rank", "Agent", "Gems", "Last gem", "Runs"];
        view! {
            <div class="standings">
                <h3>{entries.first().map(|it| terms(&it.best))}</h3>
                {table(&headings, entries.iter().map(row).collect(), "")}
            </div>
        }
    };
    let content = match leaderboard.tables.is_empty() {
        true => view! { <p class="muted">"No run has been played to its end yet."</p> }.into_any(),
        false => leaderboard.tables.iter().map(standings).collect_view().into_any(),
    };
    unofficial("Leaderboard", content)
}

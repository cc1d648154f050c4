//! Runs to watch: one by itself, or a group's side by side.

use leptos::prelude::*;
use model::arena::{Group, Mirror, Picture, Run};
use model::{ErrorCode, Permission, Result};

use super::describe_settings;
use super::manage::{ManageGroupCard, ManageRunCard, MirrorCard};
use super::results::RankingCard;
use crate::components::{IslandsHelp, Layout, Problem};
use crate::context::page_context;
use crate::islands::arena::RunViewer;
use crate::pages::error::ErrorPage;

/// A run, and one moment of it for a page without scripts.
pub struct RunView {
    /// The run.
    pub run: Run,
    /// How many actions are done in that moment.
    pub at: u32,
    /// The room in that moment.
    pub picture: Result<Picture>,
}

#[component]
pub fn RunPage(view: RunView, mirror: Option<Mirror>) -> AnyView {
    let run = &view.run;
    let title = format!("Run {}", run.run_id.0);
    let subtitle = format!("Played on {}.", describe_settings(run));
    let group_link = run.group_id.map(|id| {
        view! { <a href=format!("/arena/groups/{id}")>"Watch all seats of its group"</a> }
    });
    let management = page_context().allows(Permission::Administer).then(|| {
        view! {
            <div class="columns">
                <ManageRunCard run=run.clone() has_mirror=mirror.is_some() />
                <MirrorCard run_id=run.run_id state=run.state mirror />
            </div>
        }
    });
    view! {
        <Layout title subtitle>
            <IslandsHelp />
            {group_link}
            <RunCard view />
            {management}
        </Layout>
    }
    .into_any()
}

#[component]
pub fn GroupPage(group: Group, views: Vec<RunView>, has_mirror: bool) -> AnyView {
    let Some(first_run) = group.runs.first().cloned() else {
        let error = ErrorCode::NotFound.because("This group has no runs.");
        return view! { <ErrorPage error /> }.into_any();
    };
    let id = group.group_id;
    let settings = describe_settings(&first_run);
    let subtitle = format!("{} seats, {}, on {settings}.", views.len(), group.mode);
    let management = page_context()
        .allows(Permission::Administer)
        .then(|| view! { <ManageGroupCard id first_run seats=views.len() has_mirror is_open=group.settled_at.is_none() /> });
    let seat = |view: RunView| {
        let id = view.run.run_id;
        view! {
            <div class="seat" data-key=id.to_string()>
                <RunCard view />
                <a href=format!("/arena/runs/{id}")>{format!("Open {id}")}</a>
            </div>
        }
    };
    view! {
        <Layout title=format!("Group {}", id.0) subtitle>
            <IslandsHelp />
            <RankingCard runs=group.runs />
            <div class="seats" data-key="seats">{views.into_iter().map(seat).collect_view()}</div>
            {management}
        </Layout>
    }
    .into_any()
}

/// The live view and, for a browser without scripts, the same room as text.
#[component]
fn RunCard(view: RunView) -> AnyView {
    let RunView { run, at, picture } = view;
    let picture = match picture {
        Ok(picture) => picture.rows().join("\n"),
        Err(error) => return view! { <Problem error /> }.into_any(),
    };
    let as_text = view! {
        <pre class="room-text">{picture}</pre>
        <p class="muted">"@ player, G gem, C crate, # wall, ~ ice, O hole, = filled hole"</p>
        <form class="row" action=format!("/arena/runs/{}", run.run_id)>
            <label>"After action " <input type="number" name="at" value=at min="0" /></label>
            " "
            <button type="submit">"Show"</button>
        </form>
    };
    let as_text = match page_context().has_islands {
        true => view! { <noscript>{as_text}</noscript> }.into_any(),
        false => as_text.into_any(),
    };
    view! {
        <section class="card run-card" data-key="viewer">
            <RunViewer run now=page_context().now />
            {as_text}
        </section>
    }
    .into_any()
}

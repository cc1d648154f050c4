use leptos::prelude::*;
use model::action::FormTarget;
use model::{ContinueRestore, Job, RestoreInfo, RestoreState, UndoRestore, counted};

use crate::components::{
    ActionForm, Badge, BlockList, Card, ConfirmedForm, Foldout, JobStatus, Tone, map_link,
};
use crate::context::page_context;

/// Restores, each with the job that last worked on it, and with what can be done about it.
#[component]
pub fn RestoresCard(restores: Vec<(RestoreInfo, Option<Job>)>) -> Option<AnyView> {
    let rows: Vec<_> = restores.into_iter().map(row).collect();
    (!rows.is_empty()).then(|| view! { <Card title="Restores"><ul class="activity requests restores">{rows}</ul></Card> }.into_any())
}

fn row((restore, job): (RestoreInfo, Option<Job>)) -> AnyView {
    let RestoreInfo { id, at, actor, bounds, backup, state, report, .. } = restore;
    let is_whole = report.as_ref().is_some_and(|it| it.failed.is_empty());
    let (tone, text) = match state {
        RestoreState::Running => (Tone::Plain, "under way"),
        RestoreState::Interrupted => (Tone::Warning, "cut short"),
        RestoreState::Done if is_whole => (Tone::Good, "done"),
        RestoreState::Done => (Tone::Warning, "done in part"),
        RestoreState::PartlyUndone => (Tone::Warning, "undone in part"),
        RestoreState::Undone => (Tone::Plain, "undone"),
    };
    let is_undo = matches!(state, RestoreState::PartlyUndone | RestoreState::Undone);
    let report = report.map(|report| {
        let entities = format!("{} {}", report.entities, if report.entities == 1 { "entity" } else { "entities" });
        let warnings = (!report.warnings.is_empty()).then(|| view! {
            <Foldout label="Warnings"><ul>{report.warnings.into_iter().map(|it| view! { <li>{it}</li> }).collect_view()}</ul></Foldout>
        });
        view! {
            <p>{format!("{} {} and {entities}. The map shows that after the game's next save.", if is_undo { "The undo took back" } else { "It put back" }, counted(report.blocks, "block"))}</p>
            <BlockList heading="Failed" blocks=report.failed dimension=bounds.dimension.clone() />
            <BlockList heading="Changed by someone since, and left alone" blocks=report.left_alone dimension=bounds.dimension.clone() />
            {warnings}
        }
    });
    let resume = (state == RestoreState::Interrupted).then(|| {
        view! { <ActionForm target={FormTarget::with::<ContinueRestore>(id)}><button type="submit" class="primary">"Continue"</button></ActionForm> }
    });
    let undo = (!matches!(state, RestoreState::Running | RestoreState::Undone)).then(|| {
        let warning = format!("Restore {id} of {bounds} is taken back, and the entities that it brought back are removed. Blocks that someone has changed since stay.");
        view! { <ConfirmedForm target={FormTarget::with::<UndoRestore>(id)} label="Undo" warning /> }
    });
    view! {
        <li data-key=id.to_string()>
            <p><b>{format!("{id}. From backup {backup}")}</b> " " <Badge tone text /></p>
            <p class="muted">{map_link(bounds.area(), &bounds.dimension)} {format!(", by {actor} {}", at.ago(page_context().now))}</p>
            {job.map(|job| view! { <JobStatus job=&job subject="The job" /> })}
            {report}
            <div class="row top">{resume} {undo}</div>
        </li>
    }
    .into_any()
}

//! What placing a blueprint has done, or would do.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{BuildReport, EditState, Replaced, UndoEdit, counted};

use crate::components::{BlockList, ConfirmedForm, Message, NoticeCard, Tone};

#[component]
pub fn BuildReportCard(report: BuildReport) -> AnyView {
    let BuildReport { edit, area, picture } = report;
    let placed = counted(edit.blocks.saturating_sub(edit.failed.count), "block");
    let (tone, heading, text) = match edit.state {
        EditState::Planned => (
            Tone::Plain,
            "Nothing was changed:",
            format!("{} would change, in {area}.", counted(edit.blocks, "block")),
        ),
        EditState::Done if edit.failed.is_empty() => {
            (Tone::Good, "Placed:", format!("{placed} changed, in {area}."))
        }
        _ => (Tone::Warning, "Placed in part:", format!("{placed} changed, in {area}.")),
    };
    let failed = if edit.state == EditState::Planned { "Would not stay" } else { "Not placed" };
    let undo = edit.edit_id.map(|id| {
        view! { <ConfirmedForm target={FormTarget::with::<UndoEdit>(id)} label="Undo" warning="What was there is put back. You can also do this later, on the Agents page." /> }
    });
    view! {
        <NoticeCard title="The result">
            <Message tone heading text />
            {edit.warnings.into_iter().map(|text| view! { <Message tone=Tone::Warning text /> }).collect_view()}
            {edit.replaces.map(replaced)}
            <BlockList heading=failed blocks=edit.failed />
            <BlockList heading="Neighbours that lose their support" blocks=edit.dropped />
            {picture.map(|png| view! { <img class="isometric" src=png.data_url() alt="The result in its surroundings" /> })}
            {undo}
        </NoticeCard>
    }
    .into_any()
}

fn replaced(Replaced { counts, containers, built }: Replaced) -> AnyView {
    let counts: Vec<_> = counts
        .iter()
        .map(|(id, count)| format!("{count} {}", id.trim_start_matches("minecraft:")))
        .collect();
    view! {
        <p>{format!("It would replace {}.", counts.join(", "))}</p>
        <BlockList heading="Containers that would go, with what they hold" blocks=containers />
        <BlockList heading="Blocks that would go, and look built" blocks=built />
    }
    .into_any()
}

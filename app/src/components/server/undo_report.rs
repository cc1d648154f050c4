use leptos::prelude::*;
use model::action::FormTarget;
use model::{EditReport, EditState, ForceUndoEdit, counted};

use crate::components::{BlockList, ConfirmedForm, Message, NoticeCard, Tone};

/// What an undo has done or would do. Overwriting is only offered here, below the list of what it hits.
#[component]
pub fn UndoReport(report: EditReport) -> Option<AnyView> {
    let id = report.edit_id?;
    let restored = report.blocks.saturating_sub(report.failed.count);
    let is_whole = report.state == EditState::Undone && report.failed.is_empty();
    let (tone, heading) = match report.state {
        EditState::Planned => (Tone::Plain, "Nothing was changed:"),
        _ if restored == 0 => (Tone::Warning, "Nothing was restored:"),
        _ if is_whole => (Tone::Good, "Undone:"),
        _ => (Tone::Warning, "Undone in part:"),
    };
    let verb = if report.state == EditState::Planned { "can be restored" } else { "restored" };
    let text = match report.also_undone.len() {
        0 => format!("{} {verb}.", counted(restored, "block")),
        later => {
            format!("{} {verb}, with {}.", counted(restored, "block"), counted(later, "later edit"))
        }
    };
    let overwrite = (!report.left_alone.is_empty()).then(|| {
        let warning = format!(
            "The {} above will be replaced, with whatever is inside.",
            counted(report.left_alone.count, "block")
        );
        view! { <ConfirmedForm target={FormTarget::with::<ForceUndoEdit>(id)} label="Overwrite those too" warning /> }
    });
    let remark = |text: String| view! { <Message tone=Tone::Warning text /> };
    let card = view! {
        <NoticeCard title=format!("The undo of edit {id}")>
            <Message tone heading text />
            {report.warnings.into_iter().map(remark).collect_view()}
            <BlockList heading="Not restored" blocks=report.failed />
            <BlockList heading="Placed on the edit's blocks since, and dropped" blocks=report.dropped />
            <BlockList heading="Changed by someone since, and left alone" blocks=report.left_alone />
            {overwrite}
        </NoticeCard>
    };
    Some(card.into_any())
}

//! What has changed in a box, and the preview of its restore.

use std::collections::BTreeMap;

use leptos::prelude::*;
use model::action::FormTarget;
use model::{
    BackupId, BlockProblems, Bounds, ChangeKind, Comparison, ContainerDiff, NearbyPlayer,
    RestoreBlocks, RestorePlan, counted, length_of_time, title_case,
};

use super::toolbar::option_of;
use crate::components::{
    BlockList, BoundsFields, ConfirmedForm, Hidden, Message, NoticeCard, Tone,
};
use crate::context::page_context;

fn warnings(texts: Vec<String>) -> impl IntoView {
    texts.into_iter().map(|text| view! { <Message tone=Tone::Warning text /> }).collect_view()
}

#[component]
pub fn ComparisonCard(comparison: Comparison) -> AnyView {
    let (
        context,
        Comparison { bounds, from, to, blocks, entities_gone, players, restore, warnings: remarks },
    ) = (page_context(), comparison);
    let end = to.map_or("now".to_owned(), |(_, at)| context.local_time(at));
    let span = format!("In {bounds}, from {} to {end}.", context.local_time(from.1));
    let folded = |name: &str, blocks: BlockProblems| {
        let summary = format!("{name}: {}", blocks.count);
        (!blocks.is_empty()).then(|| view! { <details><summary>{summary}</summary><BlockList heading="" blocks dimension=bounds.dimension.clone() /></details> })
    };
    let kinds = |is_natural: bool| {
        let chosen =
            blocks.changes.iter().filter(|(kind, _)| ChangeKind::is_natural(**kind) == is_natural);
        chosen
            .filter_map(|(kind, blocks)| folded(&title_case(kind.as_str()), blocks.clone()))
            .collect::<Vec<_>>()
    };
    let (by_people, natural) = (
        kinds(false),
        Some(kinds(true)).filter(|it| !it.is_empty()).map(|it| view! { <h3>"By itself"</h3> {it} }),
    );
    let unchanged =
        by_people.is_empty().then(|| view! { <p>"No block was removed, placed or swapped."</p> });
    let (gone, unknown) = (
        folded("Entities gone", entities_gone),
        folded("Chunks that could not be compared", blocks.unknown_chunks),
    );
    let containers = (blocks.container_count > 0).then(|| {
        view! { <h3>{counted(blocks.container_count, "container")}</h3> <ul class="activity" tabindex="0">{blocks.containers.iter().map(container).collect_view()}</ul> }
    });
    let players = players.map(|players| {
        let remark = if players.is_empty() { "The panel saw nobody online." } else { "This does not say who did it." };
        view! { <h3>"Online meanwhile"</h3> <ul class="blocks" tabindex="0">{players.into_iter().map(player).collect_view()} <li class="muted">{remark}</li></ul> }
    });
    let preview = restore.map(|plan| preview(plan, bounds.clone(), from.0, to.map(|it| it.0)));
    view! {
        <NoticeCard title="What has changed">
            <p class="muted">{span}</p>
            {warnings(remarks)}
            <div class="changes">{unchanged} {by_people} {gone} {unknown}</div>
            {containers}
            <div class="changes">{natural}</div>
            {players}
            {preview}
        </NoticeCard>
    }
    .into_any()
}

fn container(ContainerDiff { pos, block, left, entered }: &ContainerDiff) -> AnyView {
    let listed = |verb: &str, items: &BTreeMap<String, i64>| {
        let items: Vec<_> =
            items.iter().map(|(id, count)| format!("{count} × {}", title_case(id))).collect();
        (!items.is_empty()).then(|| format!(" {verb} {}.", items.join(", ")))
    };
    view! { <li><code>{pos.to_string()}</code> " " <b>{title_case(block)}</b> {listed("Lost", left)} {listed("Gained", entered)}</li> }.into_any()
}

fn player(NearbyPlayer { name, nearest }: NearbyPlayer) -> AnyView {
    let seen = match nearest {
        Some((0, at)) => format!(" was in the box at {}.", page_context().local_time(at)),
        Some((blocks, at)) => format!(
            " came within {} at {}.",
            counted(blocks as usize, "block"),
            page_context().local_time(at)
        ),
        None => " has no recorded position in this dimension.".to_owned(),
    };
    view! { <li><b>{name}</b> {seen}</li> }.into_any()
}

fn preview(plan: RestorePlan, bounds: Bounds, backup: BackupId, bad: Option<BackupId>) -> AnyView {
    let RestorePlan {
        blocks,
        containers,
        entities,
        seconds,
        left_alone,
        impossible,
        warnings: remarks,
        ..
    } = plan;
    let dimension = bounds.dimension.clone();
    let what = format!(
        "{}, {containers} of them with items, and {entities} {}",
        counted(blocks, "block"),
        if entities == 1 { "entity" } else { "entities" }
    );
    let (text, form) = match blocks + entities {
        0 => ("There is nothing to put back.".to_owned(), None),
        _ => {
            let later_work = if bad.is_some() {
                "What was changed after the bad moment stays."
            } else {
                "What was built there since is removed."
            };
            let warning = format!(
                "{bounds} is put back as backup {backup} has it. {later_work} You can undo this."
            );
            let form = view! {
                <ConfirmedForm target={FormTarget::of::<RestoreBlocks>()} label="Restore" warning>
                    <BoundsFields bounds /> <Hidden name="backup" value=backup.to_string() /> <Hidden name="bad" value=option_of(bad) />
                </ConfirmedForm>
            };
            (
                format!("It puts back {what}, in about {}.", length_of_time(seconds.max(1))),
                Some(form),
            )
        }
    };
    view! {
        <h3>"A restore"</h3>
        <p>{text}</p>
        <BlockList heading="Changed since the bad moment, and left alone" blocks=left_alone dimension=dimension.clone() />
        <BlockList heading="Cannot be restored" blocks=impossible dimension />
        {warnings(remarks)}
        {form}
    }
    .into_any()
}

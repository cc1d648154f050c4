//! Signal levels over time, as a logic analyser shows them.

use leptos::prelude::*;
use model::{BlockChange, BlockState, PropertyText, Timeline, Trace};

use super::WorldQuery;

#[component]
pub fn TimelineChart<'a>(query: &'a WorldQuery, timeline: &'a Timeline) -> AnyView {
    let Timeline { ticks, traces, omitted, .. } = timeline;
    if traces.is_empty() {
        return view! { <p class="muted">"There are no redstone parts in this box."</p> }
            .into_any();
    }
    let end = ticks.last().map_or(1, |last| last + 1);
    let samples: String = ticks.iter().map(|tick| format!("M{tick} 0V15")).collect();
    let row = |Trace { pos, name, levels }: &Trace| {
        let steps = ticks
            .iter()
            .zip(levels)
            .map(|(tick, level)| format!("H{tick}V{}", 15 - level.min(&15)));
        let line = format!("M0 15{}H{end}", steps.collect::<String>());
        view! {
            <a href=query.link_to_block(*pos)>
                {name.clone()} " " <span class="muted">{pos.to_string()}</span>
            </a>
            <svg
                viewBox=format!("0 0 {end} 15")
                preserveAspectRatio="none"
                role="img"
                aria-label=in_words(ticks, levels)
            >
                <title>{in_words(ticks, levels)}</title>
                <path class="samples" d=samples.clone() />
                <path class="level" d=format!("{line}V15Z") />
            </svg>
        }
    };
    let every = end.div_ceil(10).next_multiple_of(2);
    let label = |tick: u64| {
        view! {
            <text x=format!("{:.2}%", tick as f64 * 100.0 / end as f64) y="12">
                {tick}
            </text>
        }
    };
    let rest = (*omitted > 0).then(|| format!(" {omitted} more parts are not shown."));
    view! {
        <div class="timeline">
            <span class="muted">"Game tick"</span>
            <svg class="axis" aria-hidden="true">
                {(0..end).step_by(every as usize).map(label).collect_view()}
            </svg>
            {traces.iter().map(row).collect_view()}
        </div>
        <p class="muted">
            "Each row goes from 0 to 15. Each thin line is a sample, and the level between two \
             samples is not known."
            {rest}
        </p>
    }
    .into_any()
}

/// Describes a signal for screen readers, such as `0 at tick 0, 15 at tick 2`.
fn in_words(ticks: &[u64], levels: &[u8]) -> String {
    let mut points: Vec<_> = ticks.iter().zip(levels).collect();
    points.dedup_by_key(|(_, level)| *level);
    points
        .iter()
        .map(|(tick, level)| format!("{level} at tick {tick}"))
        .collect::<Vec<_>>()
        .join(", ")
}

/// Every change of a block. Each leads to its block, at its tick.
#[component]
pub fn ChangeList<'a>(query: &'a WorldQuery, timeline: &'a Timeline) -> AnyView {
    let row = |BlockChange { tick, pos, from, to }: &BlockChange| {
        let differing = |(name, new): (&PropertyText, &PropertyText)| {
            from.get(name).filter(|old| old != new).map(|old| format!("{name} from {old} to {new}"))
        };
        let what = match from.id == to.id {
            true => format!(
                "{}: {}",
                to.name(),
                to.properties.iter().filter_map(differing).collect::<Vec<_>>().join(", ")
            ),
            false => format!("{} became {}", BlockState::name(from), to.name()),
        };
        let link = WorldQuery { tick: Some(*tick), ..query.clone() }.link_to_block(*pos);
        view! { <li><a href=link>{format!("Tick {tick}")}</a> " " <code>{pos.to_string()}</code> " " {what}</li> }
    };
    match &timeline.changes[..] {
        [] => view! { <p>"No change was seen."</p> }.into_any(),
        changes => view! { <ul class="blocks change-list" tabindex="0">{changes.iter().map(row).collect_view()}</ul> }.into_any(),
    }
}

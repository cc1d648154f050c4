//! A chart as SVG, drawn on the server so that it needs no script.

use std::fmt::Write;

use leptos::prelude::*;
use model::{Period, UnixTime};

use crate::context::{PageContext, page_context};

/// The drawing's own units. It is stretched to fit its card.
const WIDTH: f64 = 1000.0;
const HEIGHT: f64 = 100.0;

/// The values at their times, over the `period` up to now.
#[component]
pub fn Chart(
    values: Vec<(UnixTime, f64)>,
    unit: &'static str,
    /// The top of the scale is a multiple of this.
    scale_step: f64,
    /// A value past which things go wrong, which is drawn as a line.
    #[prop(optional)]
    limit: Option<f64>,
    period: Period,
) -> AnyView {
    let Some(highest) = values.iter().map(|&(_, value)| value).max_by(f64::total_cmp) else {
        let text = "Nothing has been recorded in this time.";
        return view! { <p class="chart empty muted">{text}</p> }.into_any();
    };
    let context = page_context();
    let top = (highest.max(limit.unwrap_or(0.0)) / scale_step).ceil().max(1.0) * scale_step;
    let (length, step) = period.seconds();
    let start = (context.now.0 - length) / step * step + step;
    let x = |at: i64| WIDTH * (at - start) as f64 / length as f64;
    let y = |value: f64| HEIGHT * (1.0 - value / top);
    let (mut line, mut area) = (String::new(), String::new());
    // A stretch in which the game did not answer stays empty.
    for run in values.chunk_by(|(before, _), (after, _)| after.0 - before.0 <= step) {
        let mut steps = String::new();
        for &(UnixTime(at), value) in run {
            _ = write!(steps, " {:.1},{y:.1} {:.1},{y:.1}", x(at), x(at + step), y = y(value));
        }
        let (left, right) = (x(run[0].0.0), x(run[run.len() - 1].0.0 + step));
        _ = write!(line, "M{steps}");
        _ = write!(area, "M{left:.1},{HEIGHT}{steps} {right:.1},{HEIGHT}z");
    }

    let rounded = |value: f64| format!("{}{unit}", (value * 10.0).round() / 10.0);
    // The texts are attributes, so that lynx does not print them all.
    let column = |at: UnixTime| {
        let value = values.iter().find(|(time, _)| *time == at);
        let tip = value.map(|&(_, value)| {
            format!("{} at {}", rounded(value), context.format_time(at, "%a %H:%M %Z"))
        });
        view! { <span tabindex=tip.is_some().then_some("-1") data-tip=tip data-label=axis_label(&context, at, period)></span> }
    };
    let columns =
        (start..start + length).step_by(step as usize).map(UnixTime).map(column).collect_view();
    let limit_line =
        limit.map(|limit| view! { <path class="limit" d=format!("M0,{:.1}H{WIDTH}", y(limit)) /> });
    let summary = format!("At most {} in the last {period}", rounded(highest));
    let legend = limit.map(
        |limit| view! { <span class="legend">{format!("Lag begins at {}", rounded(limit))}</span> },
    );
    view! {
        <div class="chart" data-top=rounded(top)>
            <svg viewBox=format!("0 0 {WIDTH} {HEIGHT}") preserveAspectRatio="none" role="img" aria-label=summary.clone()>
                <path class="area" d=area />
                <path d=line />
                {limit_line}
            </svg>
            <div class="points" aria-hidden="true">{columns}</div>
        </div>
        <p class="row apart muted"><span>{summary}</span> " " {legend}</p>
    }
    .into_any()
}

/// The label of a point that begins at a round time in the user's zone.
fn axis_label(context: &PageContext, at: UnixTime, period: Period) -> Option<String> {
    let time = context.format_time(at, "%H:%M");
    match period {
        Period::Hour => {
            [":00", ":15", ":30", ":45"].iter().any(|it| time.ends_with(it)).then_some(time)
        }
        Period::Day => ["00:00", "06:00", "12:00", "18:00"].contains(&&*time).then_some(time),
        Period::Week => time.starts_with("00:").then(|| context.format_time(at, "%a")),
    }
}

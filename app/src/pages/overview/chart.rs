//! A chart as SVG, drawn on the server so that it needs no script.

use std::fmt::Write;

use leptos::prelude::*;
use model::{Period, UnixTime};

use crate::context::page_context;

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
    period: Period,
) -> AnyView {
    let Some(highest) = values.iter().map(|&(_, value)| value).max_by(f64::total_cmp) else {
        let text = "Nothing has been recorded in this time.";
        return view! { <p class="chart empty muted">{text}</p> }.into_any();
    };
    let now = page_context().now;
    let top = (highest / scale_step).ceil().max(1.0) * scale_step;
    let (length, step) = period.seconds();
    let x = |at: i64| (WIDTH * (at - now.0 + length) as f64 / length as f64).min(WIDTH);
    let (mut line, mut area) = (String::new(), String::new());
    // A stretch in which the game did not answer stays empty.
    for run in values.chunk_by(|(before, _), (after, _)| after.0 - before.0 <= step) {
        let mut steps = String::new();
        for &(UnixTime(at), value) in run {
            let y = HEIGHT * (1.0 - value / top);
            // The newest stretch has only just begun, and must still be wide enough to see.
            _ = write!(steps, " {:.1},{y:.1} {:.1},{y:.1}", x(at).min(WIDTH - 5.0), x(at + step));
        }
        let (left, right) = (x(run[0].0.0).min(WIDTH - 5.0), x(run[run.len() - 1].0.0 + step));
        _ = write!(line, "M{steps}");
        _ = write!(area, "M{left:.1},{HEIGHT}{steps} {right:.1},{HEIGHT}z");
    }
    let summary = format!("At most {}{unit} in the last {period}", (highest * 10.0).round() / 10.0);
    view! {
        <div class="chart">
            <span class="muted">{format!("{top}{unit}")}</span>
            <svg
                viewBox=format!("0 0 {WIDTH} {HEIGHT}")
                preserveAspectRatio="none"
                role="img"
                aria-label=summary.clone()
            >
                <path class="area" d=area />
                <path d=line />
            </svg>
        </div>
        <p class="row apart muted"><span>{summary}</span> " " <span>"now"</span></p>
    }
    .into_any()
}

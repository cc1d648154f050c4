//! Draws frames. Colours are set as properties, since the CSP allows no `style` attribute.

use leptos::prelude::*;
use model::screen::{Run, TextFrame};

#[derive(Clone, Copy)]
pub struct Rows {
    rows: RwSignal<Vec<ArcRwSignal<Vec<Run>>>>,
    cursor: RwSignal<Option<(u16, u16)>>,
}

impl Rows {
    pub fn new() -> Self {
        Self { rows: RwSignal::default(), cursor: RwSignal::default() }
    }

    pub fn apply(self, frame: TextFrame) {
        let height = usize::from(frame.size.rows);
        if self.rows.read_untracked().len() != height {
            self.rows.write().resize_with(height, ArcRwSignal::default);
        }
        for (y, runs) in frame.lines {
            if let Some(row) = self.rows.read_untracked().get(usize::from(y)) {
                row.set(runs);
            }
        }
        self.cursor.set(frame.cursor);
    }

    pub fn view(self) -> impl IntoView {
        let row = |runs: ArcRwSignal<Vec<Run>>| {
            view! { <div>{move || runs.read().iter().map(run).collect_view()} <br /></div> }
        };
        let cursor = |(x, y): (u16, u16)| {
            view! { <i class="cursor" style:left=format!("{x}ch") style:top=format!("{y}lh")></i> }
        };
        (
            move || self.rows.get().into_iter().map(row).collect_view(),
            move || self.cursor.get().map(cursor),
        )
    }
}

fn run(run: &Run) -> impl IntoView + use<> {
    let effects = [('b', " bold"), ('i', " italic"), ('u', " underlined"), ('s', " struck")];
    let mut class = String::from(if run.text.is_ascii() { "" } else { "cell" });
    class.extend(
        effects.iter().filter(|(letter, _)| run.style.contains(*letter)).map(|&(_, it)| it),
    );
    // Each row of dots reaches past the cell, or rounding would leave hairlines between cells.
    let row_of_dots = |(row, dots): (u8, u8)| {
        let [left, right] = [0, 1].map(|side| match dots >> (2 * row + side) & 1 {
            1 => "currentcolor",
            _ => "transparent",
        });
        let place = format!("-1px {}% / calc(100% + 2px) 35% no-repeat", 50 * row);
        format!("linear-gradient(90deg, {left} 50%, {right} 0) {place},")
    };
    let dots = run.mosaic.into_iter().flat_map(|dots| [0, 1, 2].map(|row| (row, dots)));
    let background = dots.map(row_of_dots).chain([format!("#{:06x}", run.bg)]).collect::<String>();
    let text = if run.mosaic.is_some() { " ".to_owned() } else { run.text.clone() };
    view! {
        <span
            class=class
            style:color=format!("#{:06x}", run.fg)
            style:background=background
            style:width=format!("{}ch", run.width)
        >
            {text}
        </span>
    }
}

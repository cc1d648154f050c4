//! Draws frames. Colours are set as properties, since the CSP allows no `style` attribute.

use leptos::prelude::*;
use model::screen::{Run, TextFrame};

use super::links::{LinkedRun, with_links};

#[derive(Clone, Copy)]
pub struct Rows {
    latest: StoredValue<Screen>,
    rows: RwSignal<Vec<ArcRwSignal<Vec<LinkedRun>>>>,
    cursor: RwSignal<Option<(u16, u16)>>,
    /// Text is selected. Drawing would destroy the selection, so the page stays as it is meanwhile.
    is_held: RwSignal<bool>,
}

#[derive(Default)]
struct Screen {
    rows: Vec<Vec<Run>>,
    cursor: Option<(u16, u16)>,
    /// The mouse button is down, so a selection may be about to begin.
    is_dragging: bool,
    is_drawn: bool,
}

impl Rows {
    pub fn new() -> Self {
        let (latest, rows, cursor, is_held) = Default::default();
        Self { latest, rows, cursor, is_held }
    }

    pub fn apply(self, frame: TextFrame) {
        self.latest.update_value(|screen| {
            screen.rows.resize_with(frame.size.rows.into(), Vec::new);
            for (y, runs) in frame.lines {
                if let Some(row) = screen.rows.get_mut(usize::from(y)) {
                    *row = runs;
                }
            }
            (screen.cursor, screen.is_drawn) = (frame.cursor, false);
        });
        self.follow_selection(super::input::has_selection());
    }

    pub fn is_held(self) -> bool {
        self.is_held.get()
    }

    pub fn set_dragging(self, is_dragging: bool) {
        self.latest.write_value().is_dragging = is_dragging;
    }

    /// Draws what is new, unless text is selected.
    pub fn follow_selection(self, has_selection: bool) {
        if self.is_held.get_untracked() != has_selection {
            self.is_held.set(has_selection);
        }
        let mut screen = self.latest.write_value();
        if has_selection || screen.is_dragging || std::mem::replace(&mut screen.is_drawn, true) {
            return;
        }
        if self.rows.read_untracked().len() != screen.rows.len() {
            self.rows.write().resize_with(screen.rows.len(), ArcRwSignal::default);
        }
        for (row, runs) in self.rows.read_untracked().iter().zip(with_links(&screen.rows)) {
            if *row.read_untracked() != runs {
                row.set(runs);
            }
        }
        self.cursor.set(screen.cursor);
    }

    pub fn view(self) -> impl IntoView {
        // Rows are inline, and only those that end a line have a break, so a long line is copied whole.
        let row = |runs: ArcRwSignal<Vec<LinkedRun>>| {
            move || {
                let runs = runs.read();
                let wraps = runs.last().is_some_and(|(run, _)| run.wraps);
                view! { <span class="cells">{runs.iter().map(run).collect_view()}</span> {(!wraps).then(|| view! { <br /> })} }
            }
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

fn run((run, address): &LinkedRun) -> impl IntoView + use<> {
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
           <a
    href=address.clone()
    target="_blank"
    rel="noopener noreferrer"
    draggable="false"
    tabindex="-1"
               class=class
               style:color=format!("#{:06x}", run.fg)
               style:background=background
               style:width=format!("{}ch", run.width)
           >
               {text}
           </a>
       }
}

//! The log on the Console page.

use std::time::Duration;

use leptos::html;
use leptos::prelude::*;
use model::{
    CONSOLE_SOCKET, ConsoleBatch, ConsoleFilter, ConsoleLine, LineId, LineKind, SOCKET_HEARTBEAT,
};

use crate::browser::{Socket, SocketEvent};
use crate::components::console_line;
use crate::urls::with_query;

/// Older lines leave the page, so that it stays quick.
const MAX_LINES: usize = 600;

/// However fast lines come, the page is changed no more often than this.
const PAINT_INTERVAL: Duration = Duration::from_millis(150);

/// Scrolling up by more than this pauses the log.
const PAUSE_PIXELS: i32 = 20;

const GAP_NOTICE: &str =
    "Some lines may be missing or repeated here. A search reads the log itself.";

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Starting,
    Live,
    Paused,
    Reconnecting,
}

/// The lines that have arrived and that the page does not show yet.
struct LineBuffer {
    lines: Vec<ConsoleLine>,
    /// The newest line that has arrived, after which a new connection resumes.
    last_id: LineId,
}

/// The console's lines, followed live from `seen` on.
#[island]
pub fn LiveLog(lines: Vec<ConsoleLine>, filter: ConsoleFilter, seen: LineId) -> impl IntoView {
    let lines = RwSignal::new(lines);
    let state = RwSignal::new(State::Starting);
    let log = NodeRef::<html::Div>::new();
    Effect::new(move || {
        let buffer = StoredValue::new(LineBuffer { lines: Vec::new(), last_id: seen });
        let socket = open_socket(&filter, buffer);
        let paint = move || {
            // The column is reversed, so the newest line is at zero and older ones below that.
            let is_paused = log.get_untracked().is_some_and(|log| log.scroll_top() < -PAUSE_PIXELS);
            let next_state = match (socket.is_open(), state.get_untracked()) {
                (true, _) if is_paused => State::Paused,
                (true, _) => State::Live,
                (false, State::Starting) => State::Starting,
                (false, _) => State::Reconnecting,
            };
            if state.get_untracked() != next_state {
                state.set(next_state);
            }
            let mut buffer = buffer.write_value();
            if !is_paused && !buffer.lines.is_empty() {
                lines.update(|lines| {
                    lines.append(&mut buffer.lines);
                    keep_newest(lines);
                });
            }
        };
        set_interval(paint, PAINT_INTERVAL);
    });

    let resume = move |_| _ = log.get().map(|log| log.set_scroll_top(0));
    let state_label = move || match state.get() {
        State::Starting => ().into_any(),
        State::Live => view! { <p class="log-state good">"Live"</p> }.into_any(),
        State::Reconnecting => {
            view! { <p class="log-state warning">"Reconnecting to the panel…"</p> }.into_any()
        }
        State::Paused => view! {
            <button type="button" class="log-state warning" on:click=resume>
                "Paused. Resume"
            </button>
        }
        .into_any(),
    };
    view! {
        <div class="log" role="log" aria-label="Console" tabindex="0" node_ref=log>
            <div><For each=move || lines.get() key=|line| line.id children=console_line /></div>
        </div>
        {state_label}
    }
}

fn open_socket(filter: &ConsoleFilter, buffer: StoredValue<LineBuffer>) -> Socket {
    // A filter always has fields, so this path always has a query to add to.
    let path = with_query(CONSOLE_SOCKET, filter);
    Socket::open(
        move || format!("{path}&after={}", buffer.read_value().last_id.0),
        SOCKET_HEARTBEAT,
        move |_, event| {
            if let SocketEvent::Message(batch) = event {
                buffer.write_value().push(batch);
            }
        },
    )
}

fn keep_newest(lines: &mut Vec<ConsoleLine>) {
    lines.drain(..lines.len().saturating_sub(MAX_LINES));
}

impl LineBuffer {
    fn push(&mut self, ConsoleBatch { gap, lines }: ConsoleBatch) {
        let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return };
        // Lines on both sides of a gap would read as if nothing were missing.
        if gap {
            self.lines.push(ConsoleLine {
                id: LineId(first.id.0 - 1),
                kind: LineKind::Debug,
                time: String::new(),
                source: String::new(),
                text: GAP_NOTICE.to_owned(),
            });
        }
        self.last_id = last.id;
        self.lines.extend(lines);
        keep_newest(&mut self.lines);
    }
}

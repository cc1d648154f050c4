use std::time::Duration;

use leptos::html;
use leptos::prelude::*;
use model::{ConsoleBatch, ConsoleFilter, ConsoleLine, LineId, LineKind};
use web_sys::WebSocket;
use web_sys::js_sys::Date;

use crate::browser::{self, SocketEvent};
use crate::widgets;

/// Older lines leave the page, so that it stays quick.
const MAX_LINES: usize = 600;

/// However fast lines come, the page is changed no more often than this.
const PAINT_INTERVAL: Duration = Duration::from_millis(150);

/// The panel sends something every 20 s. After a laptop's sleep, a socket can be dead and not know.
const SILENCE_MS: f64 = 45_000.0;
const RECONNECT_MS: f64 = 2000.0;

/// Scrolling up by more than this pauses the log.
const PAUSE_PIXELS: i32 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Starting,
    Live,
    Paused,
    Lost,
}

/// The socket, and the lines that it has brought and the page does not show yet.
struct Feed {
    filter: ConsoleFilter,
    socket: Option<WebSocket>,
    /// When to connect anew, unless something comes first.
    give_up_at: f64,
    seen: LineId,
    waiting: Vec<ConsoleLine>,
}

/// The console's lines, followed live.
#[island]
pub fn LiveLog(lines: Vec<ConsoleLine>, filter: ConsoleFilter, seen: LineId) -> impl IntoView {
    let lines = RwSignal::new(lines);
    let state = RwSignal::new(State::Starting);
    let log = NodeRef::<html::Div>::new();
    Effect::new(move || {
        let feed = Feed {
            filter: filter.clone(),
            socket: None,
            give_up_at: 0.0,
            seen,
            waiting: Vec::new(),
        };
        let feed = StoredValue::new_local(feed);
        let paint = move || {
            if Date::now() > feed.read_value().give_up_at {
                connect(feed);
            }
            // The column is reversed, so the newest line is at zero and older ones below that.
            let is_paused = log.get_untracked().is_some_and(|log| log.scroll_top() < -PAUSE_PIXELS);
            let mut feed = feed.write_value();
            let is_open =
                feed.socket.as_ref().is_some_and(|it| it.ready_state() == WebSocket::OPEN);
            let now = match (is_open, state.get_untracked()) {
                (true, _) if is_paused => State::Paused,
                (true, _) => State::Live,
                (false, State::Starting) => State::Starting,
                (false, _) => State::Lost,
            };
            if state.get_untracked() != now {
                state.set(now);
            }
            if !is_paused && !feed.waiting.is_empty() {
                lines.update(|lines| {
                    lines.append(&mut feed.waiting);
                    keep_newest(lines);
                });
            }
        };
        set_interval(paint, PAINT_INTERVAL);
    });

    let resume = move |_| _ = log.get().map(|log| log.set_scroll_top(0));
    view! {
        <div class="log" role="log" aria-label="Console" tabindex="0" node_ref=log>
            <div>
                <For each=move || lines.get() key=|line| line.id children=widgets::console_line />
            </div>
        </div>
        {move || match state.get() {
            State::Starting => ().into_any(),
            State::Live => view! { <p class="log-state good">"Live"</p> }.into_any(),
            State::Lost => {
                view! { <p class="log-state warning">"Reconnecting to the panel…"</p> }.into_any()
            }
            State::Paused => {
                view! {
                    <button type="button" class="log-state warning" on:click=resume>
                        "Paused. Resume"
                    </button>
                }
                    .into_any()
            }
        }}
    }
}

fn keep_newest(lines: &mut Vec<ConsoleLine>) {
    lines.drain(..lines.len().saturating_sub(MAX_LINES));
}

fn connect(feed: StoredValue<Feed, LocalStorage>) {
    let mut own = feed.write_value();
    if let Some(old) = own.socket.take() {
        old.set_onmessage(None);
        old.set_onclose(None);
        _ = old.close();
    }
    let filter = serde_urlencoded::to_string(&own.filter).unwrap_or_default();
    own.give_up_at = Date::now() + SILENCE_MS;
    own.socket = browser::connect(
        &format!("/api/console/socket?after={}&{filter}", own.seen.0),
        move |event| {
            let mut feed = feed.write_value();
            match event {
                SocketEvent::Opened => {}
                SocketEvent::Message(batch) => feed.receive(batch),
                SocketEvent::Closed { .. } => feed.give_up_at = Date::now() + RECONNECT_MS,
            }
        },
    );
}

impl Feed {
    fn receive(&mut self, ConsoleBatch { gap, lines }: ConsoleBatch) {
        self.give_up_at = Date::now() + SILENCE_MS;
        let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return };
        // Lines on both sides of a gap would read as if nothing were missing.
        if gap {
            let text = "Some lines may be missing or repeated here. A search reads the log itself."
                .to_owned();
            let (time, source) = (String::new(), String::new());
            self.waiting.push(ConsoleLine {
                id: LineId(first.id.0 - 1),
                kind: LineKind::Debug,
                time,
                source,
                text,
            });
        }
        self.seen = last.id;
        self.waiting.extend(lines);
        keep_newest(&mut self.waiting);
    }
}

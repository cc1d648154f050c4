use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::{ev, html};
use model::{ConsoleBatch, ConsoleLine, Reply, RunCommand};

use crate::browser::{self, SocketEvent};
use crate::widgets::{self, FormPass};

/// Older lines leave the page, so that it stays quick.
const MAX_LINES: usize = 1000;
const MAX_HISTORY: usize = 100;
const RECONNECT_DELAY: Duration = Duration::from_secs(2);

/// The console's lines, followed live.
#[island]
pub fn LiveLog(lines: Vec<ConsoleLine>) -> impl IntoView {
    let lines = RwSignal::new(lines);
    let live = RwSignal::new(None);
    Effect::new(move || follow(lines, live));
    view! {
        <div class="log" role="log" aria-label="Console" tabindex="0">
            <div>
                <For each=move || lines.get() key=|line| line.id children=widgets::console_line />
            </div>
        </div>
        <p class="log-state" class:live=move || live.get() == Some(true) class:lost=move || live.get() == Some(false)>
            {move || match live.get() {
                None => "",
                Some(true) => "Live",
                Some(false) => "Reconnecting to the panel…",
            }}
        </p>
    }
}

fn follow(lines: RwSignal<Vec<ConsoleLine>>, live: RwSignal<Option<bool>>) {
    let after = lines.with_untracked(|lines| lines.last().map_or(0, |line| line.id.0));
    browser::connect(&format!("/api/console/socket?after={after}"), move |event| match event {
        SocketEvent::Opened => live.set(Some(true)),
        SocketEvent::Message(ConsoleBatch { gap, lines: new }) => lines.update(|lines| {
            // Lines on both sides of a gap would read as if nothing were missing.
            if gap {
                lines.clear();
            }
            lines.extend(new);
            lines.drain(..lines.len().saturating_sub(MAX_LINES));
        }),
        SocketEvent::Closed { .. } => {
            live.set(Some(false));
            set_timeout(move || follow(lines, live), RECONNECT_DELAY);
        }
    });
}

/// The command line. The reply arrives in the log, like everyone else's.
#[island]
pub fn CommandLine(pass: FormPass, autofocus: bool) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let failure = RwSignal::new(None);
    let history = StoredValue::new(History::default());

    let send = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let Some(input) = input.get() else { return };
        let request = RunCommand { command: input.value() };
        input.set_value("");
        history.update_value(|history| history.push(&request.command));
        spawn_local(async move {
            let error = browser::post::<Reply>("/api/command", &request).await.err();
            if error.is_some() && input.value().is_empty() {
                input.set_value(&request.command);
            }
            failure.set(error);
        });
    };
    let recall = move |event: ev::KeyboardEvent| {
        let older = match event.key().as_str() {
            "ArrowUp" => true,
            "ArrowDown" => false,
            _ => return,
        };
        event.prevent_default();
        if let Some(input) = input.get() {
            input.set_value(&history.write_value().step(older, input.value()));
        }
    };

    view! {
        <form class="row" method="post" action="/forms/command" on:submit=send>
            {pass.fields()}
            <input
                node_ref=input
                on:keydown=recall
                class="grow mono"
                name="command"
                aria-label="Command"
                placeholder="Type a command, such as: say Hello"
                autocomplete="off"
                autocapitalize="none"
                spellcheck="false"
                autofocus=autofocus
                required
            />
            " "
            <button type="submit" class="primary">"Run"</button>
        </form>
        {move || failure.get().map(|error| widgets::answer(&Err(error)))}
    }
}

/// The commands typed on this page, oldest first, and then the line being typed.
struct History {
    entries: Vec<String>,
    shown: usize,
}

impl Default for History {
    fn default() -> Self {
        Self { entries: vec![String::new()], shown: 0 }
    }
}

impl History {
    fn push(&mut self, command: &str) {
        self.entries.pop();
        self.entries.extend([command.to_owned(), String::new()]);
        self.entries.dedup();
        self.entries.drain(..self.entries.len().saturating_sub(MAX_HISTORY));
        self.shown = self.entries.len() - 1;
    }

    fn step(&mut self, older: bool, typed: String) -> String {
        let newest = self.entries.len() - 1;
        if self.shown == newest {
            self.entries[newest] = typed;
        }
        self.shown = if older { self.shown.saturating_sub(1) } else { newest.min(self.shown + 1) };
        self.entries[self.shown].clone()
    }
}

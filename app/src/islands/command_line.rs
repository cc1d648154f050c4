//! The command line on the Console page.

use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::{ev, html};
use model::action::FormTarget;
use model::{CompleteCommand, RunCommand};
use web_sys::HtmlInputElement;

use crate::browser;
use crate::components::{ErrorMessage, HiddenFields, ReplyMessage};

const MAX_HISTORY: usize = 100;

/// Keeps what is half typed across a search or a reload.
const DRAFT_KEY: &str = "console-draft";

/// The command line. The reply arrives in the log, like everyone else's. It is also shown here, where
/// the style sheet hides it unless the log is filtered or scrolled up.
#[island]
pub fn CommandLine(hidden: HiddenFields, history: Vec<String>, autofocus: bool) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let answer = RwSignal::new(None);
    let candidates = RwSignal::new(Vec::new());
    let history = StoredValue::new(History::new(history));

    let storage = || window().session_storage().ok().flatten();
    Effect::new(move || {
        let Some((input, storage)) = input.get().zip(storage()) else { return };
        if input.value().is_empty() {
            input.set_value(&storage.get_item(DRAFT_KEY).ok().flatten().unwrap_or_default());
        }
        window_event_listener(ev::pagehide, move |_| {
            _ = storage.set_item(DRAFT_KEY, &input.value())
        });
    });

    let send = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let Some(input) = input.get() else { return };
        let request = RunCommand { command: input.value() };
        input.set_value("");
        candidates.set(Vec::new());
        history.update_value(|history| history.push(&request.command));
        spawn_local(async move {
            let reply = browser::call(&request).await;
            if reply.is_err() && input.value().is_empty() {
                input.set_value(&request.command);
            }
            answer.set(Some(reply));
        });
    };
    let on_key = move |event: ev::KeyboardEvent| {
        let Some(input) = input.get() else { return };
        match event.key().as_str() {
            key @ ("ArrowUp" | "ArrowDown") => {
                input.set_value(&history.write_value().step(key == "ArrowUp", input.value()));
            }
            // On an empty line, and with Shift, Tab moves the focus as usual.
            "Tab" if !event.shift_key() && !input.value().is_empty() => {
                spawn_local(complete(input, candidates));
            }
            _ => return,
        }
        event.prevent_default();
    };

    let target = FormTarget::of::<RunCommand>();
    view! {
        <div
            class="candidates mono muted"
            class:shown=move || !candidates.read().is_empty()
            aria-live="polite"
        >
            {move || candidates.read().join("  ")}
        </div>
        <form class="row" method="post" action=target.into_path() on:submit=send>
            {hidden.inputs()}
            <input
                node_ref=input
                on:keydown=on_key
                class="grow mono"
                name="command"
                aria-label="Command"
                placeholder="Type a command. Tab completes, ↑ recalls"
                autocomplete="off"
                autocapitalize="none"
                spellcheck="false"
                autofocus=autofocus
                required
            />
            " "
            <button type="submit" class="primary">"Run"</button>
        </form>
        {move || {
            answer.get().map(|answer| match answer {
                Ok(reply) => view! { <div class="last-reply"><ReplyMessage reply /></div> }.into_any(),
                Err(error) => view! { <ErrorMessage error /> }.into_any(),
            })
        }}
    }
}

async fn complete(input: HtmlInputElement, candidates: RwSignal<Vec<String>>) {
    let request = CompleteCommand { line: input.value() };
    let found = browser::call(&request).await;
    // Whatever has been typed meanwhile is not overwritten.
    if let Some(found) = found.ok().filter(|_| input.value() == request.line) {
        input.set_value(&found.line);
        candidates.set(found.candidates);
    }
}

/// The user's recent commands, oldest first, and then the line being typed.
struct History {
    entries: Vec<String>,
    shown: usize,
}

impl History {
    fn new(mut entries: Vec<String>) -> Self {
        entries.push(String::new());
        entries.dedup();
        Self { shown: entries.len() - 1, entries }
    }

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

//! The state of the game and the panel, which every page shows and keeps up to date.

use leptos::prelude::*;
use model::{LinkStatus, ServerHealth};

use crate::browser::{self, PanelEvent};
use crate::components::{Badge, Message, Tone};

/// Says whether the game is connected, or that the panel itself cannot be reached.
#[island]
pub fn ConnectionBadge(is_connected: bool, is_unanswered: bool) -> impl IntoView {
    let state = RwSignal::new(game_state(is_connected, is_unanswered));
    Effect::new(move || {
        browser::subscribe(move |event| match event {
            PanelEvent::Health(ServerHealth { minecraft, .. }) => {
                state.set(game_state(minecraft.connected, minecraft.unanswered_seconds.is_some()));
            }
            PanelEvent::Lost => state.set((Tone::Bad, "Panel not reachable")),
            PanelEvent::Connected | PanelEvent::Changed(_) => {}
        });
    });
    move || {
        let (tone, text) = state.get();
        view! { <Badge tone text /> }
    }
}

fn game_state(is_connected: bool, is_unanswered: bool) -> (Tone, &'static str) {
    match (is_unanswered, is_connected) {
        (true, _) => (Tone::Warning, "Game not answering"),
        (false, true) => (Tone::Good, "Game connected"),
        (false, false) => (Tone::Bad, "Game not connected"),
    }
}

/// Says for how long the game has not answered, and what is going wrong in the background.
/// `warnings` is `None` for a user who is not to see any.
#[island]
pub fn HealthMessages(unanswered: Option<String>, warnings: Option<Vec<String>>) -> impl IntoView {
    let shows_warnings = warnings.is_some();
    let unanswered = RwSignal::new(unanswered);
    let warnings = RwSignal::new(warnings.unwrap_or_default());
    Effect::new(move || {
        browser::subscribe(move |event| match event {
            PanelEvent::Health(health) => {
                unanswered.set(unanswered_message(&health.minecraft));
                if shows_warnings && *warnings.read_untracked() != health.warnings {
                    warnings.set(health.warnings.clone());
                }
            }
            // The count of seconds would stand still.
            PanelEvent::Lost => unanswered.set(None),
            PanelEvent::Connected | PanelEvent::Changed(_) => {}
        });
    });
    // This text changes every second, so it is no live region. The badge announces the change.
    let unanswered =
        move || unanswered.get().map(|text| view! { <p class="message warning">{text}</p> });
    let warning = |text: String| view! { <Message tone=Tone::Warning text /> };
    (unanswered, move || warnings.get().into_iter().map(warning).collect_view())
}

/// What to say while the game does not answer.
pub fn unanswered_message(link: &LinkStatus) -> Option<String> {
    link.unanswered_seconds.and(link.problem.as_ref()).map(|problem| problem.message.clone())
}

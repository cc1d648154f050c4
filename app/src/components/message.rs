use leptos::prelude::*;
use model::{Error, Outcome, Reply};

use super::{Tone, formatted};

/// A coloured paragraph, which screen readers announce when it changes.
#[component]
pub fn Message(
    tone: Tone,
    #[prop(optional)] heading: &'static str,
    #[prop(into)] text: String,
) -> AnyView {
    view! {
        <p class=format!("message {}", tone.class()) role="status">
            <strong>{heading}</strong> " " {formatted(&text)}
        </p>
    }
    .into_any()
}

/// Says why something that the user asked for has failed.
#[component]
pub fn ErrorMessage(error: Error) -> AnyView {
    view! { <Message tone=Tone::Bad heading="Error:" text=error.message /> }.into_any()
}

/// The game's reply to a command.
#[component]
pub fn ReplyMessage(reply: Reply) -> AnyView {
    let Reply { reply, outcome } = reply;
    let (heading, text) = match outcome {
        Outcome::Done if reply.is_empty() => ("Done.", ""),
        Outcome::Stored => (
            "Stored:",
            "No such player is online. They get it when they join, unless you cancel it under \
             Players.",
        ),
        _ => ("Server:", Reply::or_silence(&reply)),
    };
    view! { <Message tone=Tone::of(outcome) heading text /> }.into_any()
}

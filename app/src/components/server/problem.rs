use leptos::prelude::*;
use model::Error;

use crate::components::{Message, Tone};

/// Says why a part of the page is missing. Without an error it shows nothing.
#[component]
pub fn Problem(#[prop(into)] error: Option<Error>) -> AnyView {
    match error {
        Some(error) => view! { <Message tone=Tone::Warning text=error.message /> }.into_any(),
        None => ().into_any(),
    }
}

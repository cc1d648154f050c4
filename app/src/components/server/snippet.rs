use leptos::prelude::*;

/// Text to copy. One click selects all of it.
#[component]
pub fn Snippet(#[prop(into)] text: String) -> AnyView {
    view! { <pre class="snippet">{text}</pre> }.into_any()
}

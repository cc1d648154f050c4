use leptos::prelude::*;

/// Text to copy. The button has its label from the style sheet, so that lynx shows nothing of it.
#[component]
pub fn Snippet(#[prop(into)] text: String) -> AnyView {
    view! {
        <div class="copyable">
            <pre class="snippet">{text}</pre>
            <button type="button" class="copy" aria-label="Copy"></button>
        </div>
    }
    .into_any()
}

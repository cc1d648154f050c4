use leptos::prelude::*;

/// A section of a page, with a heading.
#[component]
pub fn Card(#[prop(into)] title: String, children: Children) -> AnyView {
    view! {
        <section class="card">
            <h2>{title}</h2>
            {children()}
        </section>
    }
    .into_any()
}

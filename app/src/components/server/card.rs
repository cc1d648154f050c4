use leptos::prelude::*;

/// A section of a page, with a heading.
#[component]
pub fn Card(#[prop(into)] title: String, children: Children) -> AnyView {
    view! {
        <section class="card" data-key=title.clone()>
            <h2>{title.clone()}</h2>
            {children()}
        </section>
    }
    .into_any()
}

/// The result of a form. It is rendered once, and stays while the page refreshes around it.
#[component]
pub fn NoticeCard(#[prop(into)] title: String, children: Children) -> AnyView {
    view! {
        <section class="card result" data-notice>
            <h2>{title}</h2>
            {children()}
        </section>
    }
    .into_any()
}

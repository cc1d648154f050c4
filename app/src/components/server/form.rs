use leptos::prelude::*;
use model::action::FormTarget;

use crate::context::page_context;

/// A form that runs an action and comes back to this page.
#[component]
pub fn ActionForm(
    target: FormTarget,
    #[prop(optional)] class: &'static str,
    children: Children,
) -> AnyView {
    view! {
        <form method="post" action=target.into_path() class=class>
            {page_context().hidden_fields().inputs()}
            {children()}
        </form>
    }
    .into_any()
}

/// A button that asks before it runs an action, with or without scripts.
#[component]
pub fn ConfirmedForm(
    target: FormTarget,
    label: &'static str,
    /// What will happen if the user goes ahead.
    #[prop(into)]
    warning: String,
    /// The fields to fill in first.
    #[prop(optional)]
    children: Option<Children>,
) -> AnyView {
    view! {
        <details class="confirm">
            <summary class="button">{label}</summary>
            <ActionForm target>
                <p>{warning}</p>
                {children.map(|children| children())}
                <button type="submit" class="danger">
                    {format!("Yes, {}", label.to_lowercase())}
                </button>
            </ActionForm>
        </details>
    }
    .into_any()
}

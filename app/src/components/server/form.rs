use std::sync::atomic::Ordering::Relaxed;

use leptos::prelude::*;
use model::action::FormTarget;

use super::fields::{Hidden, unshown_error};
use crate::context::{page_context, refusal_state};

/// A form that runs an action and comes back to this page. If it is refused, it comes back filled in.
#[component]
pub fn ActionForm(
    target: FormTarget,
    /// Tells it from other forms of the page with the same target.
    #[prop(optional, into)]
    variant: String,
    #[prop(optional)] class: &'static str,
    #[prop(optional)] has_file: bool,
    children: Children,
) -> AnyView {
    let (context, state, key) = (page_context(), refusal_state(), target.key(&variant));
    state.is_inside.store(context.refused_form().is_some_and(|form| form.key == key), Relaxed);
    let (fields, error) = (children(), unshown_error(None));
    state.is_inside.store(false, Relaxed);
    let variant = (!variant.is_empty()).then(|| view! { <Hidden name="variant" value=variant /> });
    view! {
        <form method="post" action=target.into_path() class=class data-key=key enctype=has_file.then_some("multipart/form-data")>
            {context.hidden_fields().inputs()}
            {variant}
            {fields}
            {error}
        </form>
    }
    .into_any()
}

/// A button that asks before it runs an action, with or without scripts.
#[component]
pub fn ConfirmedForm(
    target: FormTarget,
    #[prop(optional, into)] variant: String,
    label: &'static str,
    /// What will happen if the user goes ahead. It names what that happens to.
    #[prop(into)]
    warning: String,
    /// The fields to fill in first.
    #[prop(optional)]
    children: Option<Children>,
) -> AnyView {
    let key = target.key(&variant);
    let is_open = page_context().refused_form().is_some_and(|form| form.key == key);
    view! {
        <details class="confirm" open=is_open data-key=key>
            <summary class="button">{label}</summary>
            <ActionForm target variant>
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

/// Keeps a form out of sight until it is wanted, or has been refused.
#[component]
pub fn Foldout(label: &'static str, children: Children) -> AnyView {
    let is_shown = || refusal_state().is_shown.load(Relaxed);
    let (was_shown, form) = (is_shown(), children());
    view! {
        <details open=!was_shown && is_shown()>
            <summary>{label}</summary>
            {form}
        </details>
    }
    .into_any()
}

//! The fields of forms. In a form that was refused, each has what was typed, and its own error.

use std::sync::atomic::Ordering::Relaxed;

use leptos::prelude::*;
use model::RefusedForm;

use crate::components::formatted;
use crate::context::{page_context, refusal_state};

fn with_refused<T>(read: impl FnOnce(&RefusedForm) -> T) -> Option<T> {
    page_context().refused_form().filter(|_| refusal_state().is_inside.load(Relaxed)).map(read)
}

/// What was sent in the field `name`, if this form was refused.
fn typed(name: &str) -> Option<String> {
    with_refused(|form| form.fields.0.get(name).cloned().unwrap_or_default())
}

/// The error of this form, unless it has been shown. With a `name`, only an error about that field.
pub(super) fn unshown_error(name: Option<&str>) -> Option<AnyView> {
    let error = with_refused(|form| form.error.clone())?;
    if name.is_some_and(|name| error.field.as_deref() != Some(name))
        || refusal_state().is_shown.swap(true, Relaxed)
    {
        return None;
    }
    let about =
        error.field.as_ref().and_then(|field| error.message.strip_prefix(&format!("{field}: ")));
    let text = formatted(about.unwrap_or(&error.message));
    Some(view! { <span class="message bad field-error" role="alert" data-notice data-refused>{text}</span> }.into_any())
}

fn labelled(
    label: &'static str,
    is_compact: bool,
    control: AnyView,
    error: Option<AnyView>,
) -> AnyView {
    match is_compact {
        true => view! { {control} " " {error} }.into_any(),
        false => view! { <label>{label} " " {control}</label> " " {error} }.into_any(),
    }
}

#[component]
pub fn Field(
    name: &'static str,
    label: &'static str,
    /// Shows the label inside the field, and not beside it.
    #[prop(optional)]
    compact: bool,
    #[prop(default = "text")] kind: &'static str,
    #[prop(optional, into)] value: String,
    #[prop(optional)] placeholder: Option<&'static str>,
    #[prop(optional)] required: bool,
    #[prop(optional)] max_length: Option<usize>,
    /// The least and the greatest of a number.
    #[prop(optional)]
    range: Option<[u32; 2]>,
    /// The id of a list of suggestions.
    #[prop(optional)]
    list: Option<&'static str>,
) -> AnyView {
    let (error, is_password) = (unshown_error(Some(name)), kind == "password");
    let input = view! {
        <input
            class=compact.then_some("grow")
            name=name
            type=kind
            value=typed(name).unwrap_or(value)
            aria-label=compact.then_some(label)
            aria-invalid=error.is_some().then_some("true")
            autofocus=error.is_some()
            placeholder=placeholder.or(compact.then_some(label))
            required=required
            minlength=is_password.then_some(8)
            maxlength=max_length
            min=range.map(|[least, _]| least)
            max=range.map(|[_, most]| most)
            list=list
            autocomplete=if is_password { "new-password" } else { "off" }
        />
    };
    labelled(label, compact, input.into_any(), error)
}

/// A field for several lines.
#[component]
pub fn TextArea(
    name: &'static str,
    label: &'static str,
    value: String,
    placeholder: &'static str,
) -> AnyView {
    let error = unshown_error(Some(name));
    let area = view! {
        <textarea name=name rows="3" placeholder=placeholder spellcheck="false" aria-invalid=error.is_some().then_some("true")>
            {typed(name).unwrap_or(value)}
        </textarea>
    };
    labelled(label, false, area.into_any(), error)
}

/// A choice among `options`, each a value and its label.
#[component]
pub fn Select(
    name: &'static str,
    label: &'static str,
    #[prop(optional)] compact: bool,
    options: Vec<(String, String)>,
    #[prop(optional, into)] chosen: String,
) -> AnyView {
    let chosen = typed(name).unwrap_or(chosen);
    let option = |(value, label): (String, String)| {
        let is_chosen = value == chosen;
        view! { <option value=value selected=is_chosen>{label}</option> }
    };
    let options = options.into_iter().map(option).collect_view();
    let select = view! { <select name=name aria-label=compact.then_some(label)>{options}</select> };
    labelled(label, compact, select.into_any(), unshown_error(Some(name)))
}

#[component]
pub fn Checkbox(
    name: &'static str,
    label: &'static str,
    #[prop(optional)] checked: bool,
) -> AnyView {
    let checked = typed(name).map_or(checked, |value| !value.is_empty());
    view! {
        <label class="check"><input type="checkbox" name=name value="true" checked=checked /> " " {label}</label>
        {unshown_error(Some(name))}
    }
    .into_any()
}

/// A box to tick in order to go ahead anyway. It only appears once the field `about` has been refused.
#[component]
pub fn Confirmation(
    name: &'static str,
    about: &'static str,
    label: &'static str,
) -> Option<AnyView> {
    with_refused(|form| form.error.field.as_deref() == Some(about)).filter(|&is_due| is_due)?;
    Some(
        view! {
            {unshown_error(Some(about))}
            <label class="check confirmation" data-notice>
                <input type="checkbox" name=name value="true" /> " " {label}
            </label>
        }
        .into_any(),
    )
}

#[component]
pub fn Hidden(name: &'static str, #[prop(into)] value: String) -> AnyView {
    view! { <input type="hidden" name=name value=value /> }.into_any()
}

/// The place for an error that is about no field, in a form whose end is out of sight.
#[component]
pub fn FormError() -> Option<AnyView> {
    unshown_error(None)
}

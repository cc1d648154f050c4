//! The everyday commands, each one click away.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{
    Difficulty, MAX_REASON_LENGTH, Permission, ServerAction, ServerVerb, TimeOfDay, Weather,
};

use crate::components::{ActionForm, Card, Field};
use crate::context::page_context;

#[component]
pub fn QuickActions() -> Option<AnyView> {
    let context = page_context();
    if !context.allows(Permission::Moderate) {
        return None;
    }
    let admin_forms = context.allows(Permission::Administer).then(|| {
        view! {
            <ServerForm verb=ServerVerb::Time title="Time">
                {value_buttons(TimeOfDay::ALL.iter().map(|it| it.as_str()).collect())}
            </ServerForm>
            <ServerForm verb=ServerVerb::Weather title="Weather">
                {value_buttons(Weather::ALL.iter().map(|it| it.as_str()).collect())}
            </ServerForm>
            <ServerForm verb=ServerVerb::Difficulty title="Difficulty">
                {value_buttons(Difficulty::ALL.iter().map(|it| it.as_str()).collect())}
            </ServerForm>
            <ServerForm verb=ServerVerb::Save title="World">
                <button type="submit">"Save now"</button>
            </ServerForm>
        }
    });
    Some(
        view! {
            <Card title="Quick actions">
                <div class="quick">
                    <ServerForm verb=ServerVerb::Broadcast title="Message">
                        <Field name="value" label="Message to everyone" compact=true max_length=MAX_REASON_LENGTH required=true />
                        <button type="submit">"Broadcast"</button>
                    </ServerForm>
                    {admin_forms}
                </div>
            </Card>
        }
        .into_any(),
    )
}

#[component]
fn ServerForm(verb: ServerVerb, title: &'static str, children: Children) -> AnyView {
    view! {
        <ActionForm target={FormTarget::with::<ServerAction>(verb)} class="row controls">
            <b>{title}</b> " " {children()}
        </ActionForm>
    }
    .into_any()
}

fn value_buttons(values: Vec<&'static str>) -> AnyView {
    let button =
        |value| view! { <button type="submit" name="value" value=value>{value}</button> " " };
    values.into_iter().map(button).collect_view().into_any()
}

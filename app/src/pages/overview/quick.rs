//! The everyday commands, each one click away.

use leptos::prelude::*;
use model::{Difficulty, MAX_REASON_LENGTH, Permission, ServerVerb, TimeOfDay, Weather};

use crate::pages::Visit;
use crate::pages::parts::card;

pub fn quick_actions(visit: &Visit) -> Option<AnyView> {
    if !visit.status.minecraft.connected || !visit.may(Permission::Moderate) {
        return None;
    }
    let form = |verb: ServerVerb, title: &'static str, fields: AnyView| {
        visit.form(
            &format!("server/{verb}"),
            "row controls",
            view! {
                <b>{title}</b>
                " "
                {fields}
            }
            .into_any(),
        )
    };
    let choices = |words: Vec<&'static str>| {
        let button = |word| {
            view! {
                <button type="submit" name="value" value=word>
                    {word}
                </button>
                " "
            }
        };
        words.into_iter().map(button).collect_view().into_any()
    };
    let message = view! {
        <input
            class="grow"
            name="value"
            aria-label="Message to everyone"
            placeholder="To everyone in the game"
            maxlength=MAX_REASON_LENGTH
            required
        />
        " "
        <button type="submit">"Broadcast"</button>
    };
    let world = visit.may(Permission::Administer).then(|| {
        [
            form(
                ServerVerb::Time,
                "Time",
                choices(TimeOfDay::ALL.iter().map(|it| it.as_str()).collect()),
            ),
            form(
                ServerVerb::Weather,
                "Weather",
                choices(Weather::ALL.iter().map(|it| it.as_str()).collect()),
            ),
            form(
                ServerVerb::Difficulty,
                "Difficulty",
                choices(Difficulty::ALL.iter().map(|it| it.as_str()).collect()),
            ),
            form(
                ServerVerb::Save,
                "World",
                view! { <button type="submit">"Save now"</button> }.into_any(),
            ),
        ]
    });
    let forms = view! {
        <div class="quick">
            {form(ServerVerb::Broadcast, "Message", message.into_any())} {world}
        </div>
    };
    Some(card("Quick actions", forms))
}

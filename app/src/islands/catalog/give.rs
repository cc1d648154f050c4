//! The form around the catalog's results, in which each item's button gives that item.

use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::{ev, html};
use model::action::FormTarget;
use model::{MAX_GIVE_COUNT, PlayerAction, PlayerName, PlayerVerb, Reply, Result};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::HtmlButtonElement;

use crate::browser;
use crate::components::HiddenFields;

/// What the catalog needs in order to give items.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GiveOptions {
    pub hidden: HiddenFields,
    /// The name to start with.
    pub player: String,
    /// The names to suggest.
    pub online: Vec<String>,
}

/// A `model::Stack` as it was typed. The panel checks it, which keeps that code out of the wasm.
#[derive(Serialize)]
struct TypedStack {
    item: String,
    count: u32,
    enchantments: String,
    name: Option<String>,
}

pub fn give_form(
    options: GiveOptions,
    reply: RwSignal<Option<Result<Reply>>>,
    results: impl IntoView,
) -> impl IntoView {
    let [player, count, enchantments, name] =
        std::array::from_fn(|_| NodeRef::<html::Input>::new());
    let give = move |event: ev::SubmitEvent| {
        let button = event.submitter().and_then(|it| it.dyn_into::<HtmlButtonElement>().ok());
        let (Some(button), Some(player), Some(count)) = (button, player.get(), count.get()) else {
            return;
        };
        event.prevent_default();
        let typed = |field: NodeRef<html::Input>| {
            field.get().map(|it| it.value()).filter(|it| !it.trim().is_empty())
        };
        let (enchantments, name) = (typed(enchantments).unwrap_or_default(), typed(name));
        let stack = TypedStack {
            item: button.value(),
            count: count.value_as_number() as u32,
            enchantments,
            name,
        };
        reply.set(None);
        spawn_local(async move {
            let send = async {
                let player: PlayerName = player.value().parse()?;
                browser::call_with_path::<PlayerAction, 2>([&player, &PlayerVerb::Give], &stack)
                    .await
            };
            reply.set(Some(send.await));
        });
    };
    // The second click of a double click must not give again.
    let ignore_double_click = |event: ev::MouseEvent| {
        if event.detail() > 1 && event.target().is_some_and(|it| it.has_type::<HtmlButtonElement>())
        {
            event.prevent_default();
        }
    };
    let target = FormTarget::with::<PlayerAction>(PlayerVerb::Give);
    let suggestion = |name: String| view! { <option value=name></option> };
    view! {
        <form method="post" action=target.into_path() on:submit=give on:click=ignore_double_click>
            {options.hidden.inputs()}
            // Enter in a field presses a form's first button, which would give the first item.
            <input type="submit" value="Pick an item below." disabled hidden />
            <div class="row give-bar">
                <label>
                    "Give to "
                    <input
                        node_ref=player
                        name="player"
                        value=options.player
                        list="online"
                        placeholder="Player"
                        size="16"
                        autocomplete="off"
                        required
                    />
                </label>
                " "
                <label>
                    "Count "
                    <input
                        node_ref=count
                        name="count"
                        type="number"
                        value="1"
                        min="1"
                        max=MAX_GIVE_COUNT
                        size="4"
                        required
                    />
                </label>
                <datalist id="online">
                    {options.online.into_iter().map(suggestion).collect_view()}
                </datalist>
                <details class="extras">
                    <summary>"Enchant or name it"</summary>
                    <input
                        node_ref=enchantments
                        name="enchantments"
                        aria-label="Enchantments"
                        placeholder="sharpness 5, mending"
                    />
                    " "
                    <input
                        node_ref=name
                        name="name"
                        aria-label="Its name"
                        placeholder="Its name"
                        maxlength="64"
                    />
                </details>
            </div>
            {results}
        </form>
    }
}

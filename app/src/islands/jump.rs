//! The box that Ctrl+K opens. It shows the results of the page `/jump`.

use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::{ev, html};
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlElement};

use crate::browser::{dom, page};
use crate::urls::{JUMP_PATH, with_query};

#[island]
pub fn JumpBox() -> impl IntoView {
    // Only a browser with scripts gets the box, so lynx shows no dead field.
    let is_running = RwSignal::new(false);
    Effect::new(move || {
        is_running.set(true);
        dom::listen(&document(), "keydown", |event| {
            let key: &ev::KeyboardEvent = event.dyn_ref()?;
            // In a terminal, Ctrl+K belongs to the program.
            let is_asked = key.key() == "k"
                && (key.ctrl_key() || key.meta_key())
                && !event.default_prevented();
            is_asked.then(|| open(&event))?
        });
        dom::listen(&document(), "click", |event| {
            dom::around_target(&event, "a.jump").and_then(|_| open(&event))
        });
    });
    move || is_running.get().then(dialog)
}

fn open(event: &ev::Event) -> Option<()> {
    event.prevent_default();
    dom::find("#jump")?.unchecked_into::<HtmlDialogElement>().show_modal().ok()
}

fn dialog() -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let (results, wants_first) = (RwSignal::new(String::new()), StoredValue::new(false));
    let shown_for = StoredValue::new(None);
    let follow_first =
        move || _ = dom::find("#jump a").map(|it| it.unchecked_into::<HtmlElement>().click());
    let search = move || {
        let Some(input) = input.get_untracked() else { return };
        spawn_local(async move {
            let typed = input.value();
            let page = page::fetch(&with_query(JUMP_PATH, &[("q", &typed)])).await;
            let found = page.ok().and_then(|page| page.query_selector(".jump-results").ok()?);
            if input.value() == typed {
                results.set(
                    found.map_or("The panel did not answer.".to_owned(), |it| it.inner_html()),
                );
                shown_for.set_value(Some(typed));
                if std::mem::take(&mut *wants_first.write_value()) {
                    request_animation_frame(follow_first);
                }
            }
        });
    };
    let on_key = move |event: ev::KeyboardEvent| {
        let stops = dom::find_all("#jump :is(input, a)");
        let place = stops
            .iter()
            .position(|it| Some(it) == document().active_element().as_ref())
            .unwrap_or(0);
        let next = match event.key().as_str() {
            "ArrowDown" => place + 1,
            "ArrowUp" => place.saturating_sub(1),
            // Enter can come before the results of the last key.
            "Enter" if place == 0 && shown_for.get_value() == input.get().map(|it| it.value()) => {
                return follow_first();
            }
            "Enter" if place == 0 => return wants_first.set_value(true),
            _ => return,
        };
        event.prevent_default();
        _ = stops.get(next).map(|it| it.unchecked_ref::<HtmlElement>().focus());
    };
    let close_from_outside = |event: ev::MouseEvent| {
        _ = event
            .target()
            .and_then(|it| it.dyn_into::<HtmlDialogElement>().ok())
            .map(|it| it.close());
    };
    view! {
        <dialog id="jump" aria-label="Jump to" on:keydown=on_key on:click=close_from_outside>
            <input
                node_ref=input
                aria-label="A page, a player or an item"
                placeholder="A page, a player or an item"
                autocomplete="off"
                on:focus=move |_| search()
                on:input=move |_| search()
            />
            <div class="jump-results" inner_html=results></div>
        </dialog>
    }
}

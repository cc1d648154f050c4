//! Short ways to find elements and to hear of their events.

use leptos::prelude::document;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, EventTarget, NodeList};

pub fn find(selector: &str) -> Option<Element> {
    document().query_selector(selector).ok()?
}

pub fn find_all(selector: &str) -> Vec<Element> {
    elements(document().query_selector_all(selector))
}

pub fn elements(list: Result<NodeList, JsValue>) -> Vec<Element> {
    let all =
        |list: NodeList| (0..list.length()).filter_map(move |at| list.get(at)?.dyn_into().ok());
    list.into_iter().flat_map(all).collect()
}

/// The element around an event's target that matches `selector`.
pub fn around_target(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// Calls `handler` for each such event, for as long as the page lives. What it gives is ignored, so
/// that it can use `?`.
pub fn listen(target: &EventTarget, name: &str, handler: impl Fn(Event) -> Option<()> + 'static) {
    let listener = Closure::<dyn Fn(Event)>::new(move |event| _ = handler(event)).into_js_value();
    _ = target.add_event_listener_with_callback(name, listener.unchecked_ref());
}

/// Whether a media query holds.
pub fn is_media(query: &str) -> bool {
    leptos::prelude::window().match_media(query).ok().flatten().is_some_and(|it| it.matches())
}

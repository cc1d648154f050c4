//! Browser events as messages for the terminal.

use leptos::ev;
use leptos::prelude::*;
use model::screen::{FromViewer, KeyPress};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, HtmlElement, HtmlTextAreaElement, InputEvent, Selection};

use crate::browser::dom;

const NAMED_KEYS: &str = "Enter Tab Backspace Escape Insert Delete Home End PageUp PageDown \
    ArrowUp ArrowDown ArrowLeft ArrowRight";

/// The selection, if some of the terminal's text is visibly selected.
fn selection() -> Option<Selection> {
    let selection = window().get_selection().ok()??;
    let is_inside = dom::find(".screen")?.contains(selection.anchor_node().as_ref());
    (is_inside && !String::from(selection.to_string()).trim().is_empty()).then_some(selection)
}

pub fn has_selection() -> bool {
    selection().is_some()
}

pub fn clear_selection() {
    _ = selection().map(|selection| selection.remove_all_ranges());
}

/// A phone's keyboard names no key for these, and only tells what would happen to the text field.
pub fn editing_key(event: &InputEvent) -> Option<FromViewer> {
    let key = match &*event.input_type() {
        "deleteContentBackward" if !event.is_composing() => "Backspace",
        "insertLineBreak" => "Enter",
        _ => return None,
    };
    event.prevent_default();
    Some(FromViewer::Key(KeyPress { key: key.to_owned(), ..KeyPress::default() }))
}

/// The message for a key, unless the browser should handle that key.
pub fn key(event: &ev::KeyboardEvent) -> Option<FromViewer> {
    let key = event.key();
    // AltGr types a character, although Windows reports it as Ctrl and Alt.
    let modifies = !event.get_modifier_state("AltGraph");
    let (ctrl, alt) = (modifies && event.ctrl_key(), modifies && event.alt_key());
    let is_character = key.chars().count() == 1;
    let is_function_key = key.strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok());
    match key.to_lowercase().as_str() {
        _ if event.meta_key() || event.is_composing() => return None,
        "c" if ctrl && has_selection() => return None,
        "v" if ctrl => return None,
        "insert" if event.shift_key() => return None,
        // Tab belongs to the terminal, so the keyboard needs another way out.
        "escape" if event.shift_key() => {
            _ = document().active_element()?.dyn_into::<HtmlElement>().ok()?.blur();
            return None;
        }
        _ if is_character || is_function_key || NAMED_KEYS.split(' ').any(|name| name == key) => {
            event.prevent_default();
        }
        // Dead keys and input methods go on to the text field.
        _ => return None,
    }
    Some(if is_character && !ctrl && !alt {
        FromViewer::Text { text: key, paste: false }
    } else {
        FromViewer::Key(KeyPress { key, ctrl, alt, shift: event.shift_key() })
    })
}

pub fn paste(event: &ClipboardEvent) -> Option<FromViewer> {
    event.prevent_default();
    Some(FromViewer::Text {
        text: event.clipboard_data()?.get_data("text/plain").ok()?,
        paste: true,
    })
}

/// Text from dead keys, an input method or a phone's keyboard, once it is complete.
pub fn composed(event: &ev::Event) -> Option<FromViewer> {
    if event.dyn_ref::<InputEvent>().is_some_and(InputEvent::is_composing) {
        return None;
    }
    let field = event_target::<HtmlTextAreaElement>(event);
    let text = field.value();
    field.set_value("");
    (!text.is_empty()).then_some(FromViewer::Text { text, paste: false })
}

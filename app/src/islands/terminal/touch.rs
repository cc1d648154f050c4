//! What a terminal needs on a phone: the keys that its keyboard lacks, swipes, and room above that keyboard.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::screen::{FromViewer, KeyPress, MouseAction};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlElement;

use super::Terminal;
use crate::browser::dom;

/// Each key's label, and its name.
const KEYS: [(&str, &str); 9] = [
    ("Esc", "Escape"),
    ("Ctrl", "Control"),
    ("Tab", "Tab"),
    ("←", "ArrowLeft"),
    ("↓", "ArrowDown"),
    ("↑", "ArrowUp"),
    ("→", "ArrowRight"),
    ("Paste", "Paste"),
    ("Done", "Done"),
];

/// How far a finger moves for one step of the wheel.
const SWIPE_PIXELS: f64 = 30.0;

#[component]
pub fn KeyBar(terminal: Terminal) -> impl IntoView {
    let button = move |(label, key): (&'static str, &'static str)| {
        let press = move |_| match key {
            "Control" => terminal.holds_ctrl.update(|is_held| *is_held = !*is_held),
            "Paste" => spawn_local(paste(terminal)),
            "Done" => {
                _ = document().active_element().map(|it| it.unchecked_into::<HtmlElement>().blur())
            }
            _ => terminal.send_input(FromViewer::Key(KeyPress {
                key: key.to_owned(),
                ..KeyPress::default()
            })),
        };
        let is_pressed = move || {
            (key == "Control").then(|| if terminal.holds_ctrl.get() { "true" } else { "false" })
        };
        view! { <button type="button" data-name=key aria-pressed=is_pressed on:click=press>{label}</button> }
    };
    // A button that took the focus would send the phone's keyboard away.
    view! { <div class="keys" on:mousedown=|event| event.prevent_default()>{KEYS.map(button)}</div> }
}

async fn paste(terminal: Terminal) {
    // Only a page over HTTPS may read the clipboard. Any other can ask.
    let read = match window().is_secure_context() {
        true => JsFuture::from(window().navigator().clipboard().read_text()).await.ok(),
        false => None,
    };
    let asked = || window().prompt_with_message("Paste the text here.").ok().flatten();
    if let Some(text) = read.and_then(|it| it.as_string()).or_else(asked) {
        terminal.send_input(FromViewer::Text { text, paste: true });
    }
}

/// Tells the style sheet which part of the window the keyboard leaves, since Safari does not shrink it.
pub fn follow_keyboard() {
    let measure = |_| {
        let (view, style) = (
            window().visual_viewport()?,
            dom::find("html")?.unchecked_into::<HtmlElement>().style(),
        );
        style.set_property("--visible-top", &format!("{}px", view.offset_top())).ok()?;
        style.set_property("--visible-height", &format!("{}px", view.height())).ok()?;
        window().dispatch_event(&ev::Event::new("resize").ok()?).ok().map(drop)
    };
    if let Some(view) = window().visual_viewport() {
        ["resize", "scroll"].into_iter().for_each(|name| dom::listen(&view, name, measure));
    }
}

/// Turns the moves of one finger into steps of the wheel.
#[derive(Default)]
pub struct Swipe {
    last_step_y: f64,
}

impl Swipe {
    /// The step that is due, and where. Touch events would end with the row under the finger, which
    /// the first step replaces.
    pub fn step(&mut self, event: &ev::PointerEvent) -> Option<(MouseAction, f64, f64)> {
        let finger = Some(event).filter(|it| it.pointer_type() == "touch" && it.is_primary())?;
        let (x, y) = (f64::from(finger.client_x()), f64::from(finger.client_y()));
        let moved = y - self.last_step_y;
        if event.type_() == "pointerdown" {
            self.last_step_y = y;
            return None;
        }
        (moved.abs() >= SWIPE_PIXELS).then(|| {
            self.last_step_y = y;
            (if moved > 0.0 { MouseAction::WheelUp } else { MouseAction::WheelDown }, x, y)
        })
    }
}

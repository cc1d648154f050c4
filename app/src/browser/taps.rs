//! Keeps a tap from landing on a button that has just moved under the finger.
//!
//! The style sheet makes a button ignore taps for a moment when it appears, with or without scripts.
//! This starts that animation again for one that has moved.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::dom;

/// A smaller move leaves the same button under the finger.
const TOLERANCE_PIXELS: f64 = 8.0;

/// Where each button was before a change of the page.
pub struct Places(Vec<(Element, [f64; 2])>);

fn place(button: &Element) -> [f64; 2] {
    let bounds = button.get_bounding_client_rect();
    [bounds.left(), bounds.top()]
}

impl Places {
    pub fn now() -> Self {
        let buttons = dom::find_all("form[method=post] button").into_iter();
        Self(buttons.map(|button| (button.clone(), place(&button))).collect())
    }

    pub fn guard_those_that_moved(mut self) {
        self.0.retain(|(button, [x, y])| {
            let [left, top] = place(button);
            (left - x).abs().max((top - y).abs()) > TOLERANCE_PIXELS
        });
        for animation in ["none", ""] {
            for (button, _) in &self.0 {
                _ = button
                    .unchecked_ref::<HtmlElement>()
                    .style()
                    .set_property("animation", animation);
            }
            // The browser only notices the change if it has to lay the page out in between.
            _ = self.0.first().map(|(button, _)| place(button));
        }
    }
}

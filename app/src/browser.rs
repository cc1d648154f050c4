//! How islands reach the panel and the page. This compiles everywhere, and runs only in a browser.

mod api;
pub mod controls;
pub mod dom;
pub mod forms;
pub mod gestures;
mod morph;
pub mod page;
mod socket;
mod taps;

pub use self::api::{call, call_with_path, get};
pub use self::socket::{Socket, SocketEvent};

/// A relative URL would inherit any `user:password@` of the page's own, which `fetch` refuses.
fn absolute_url(path: &str) -> String {
    leptos::prelude::window().location().origin().unwrap_or_default() + path
}

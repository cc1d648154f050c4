//! How islands reach the panel. This compiles everywhere, and runs only in a browser.

mod api;
mod events;
mod refresh;
mod socket;

pub use self::api::{call, call_with_path};
pub use self::events::{PanelEvent, subscribe};
pub use self::refresh::{ResponseOrder, refresh_on};
pub use self::socket::{Socket, SocketEvent};

/// A relative URL would inherit any `user:password@` of the page's own, which `fetch` refuses.
fn absolute_url(path: &str) -> String {
    leptos::prelude::window().location().origin().unwrap_or_default() + path
}

//! The views that pages and islands share.
//!
//! Components return `AnyView`, because deeply nested view types are what makes Leptos slow to
//! compile. What is drawn hundreds of times on a page is a plain function, which needs no box.

mod console_line;
mod formatted;
mod hidden_fields;
mod message;
#[cfg(not(target_arch = "wasm32"))]
mod server;
mod tone;

pub use self::console_line::console_line;
pub use self::formatted::formatted;
pub use self::hidden_fields::HiddenFields;
#[cfg(not(target_arch = "wasm32"))]
pub use self::message::Message;
pub use self::message::{ErrorMessage, ReplyMessage};
#[cfg(not(target_arch = "wasm32"))]
pub use self::server::*;
pub use self::tone::Tone;

//! Plain data that the browser and the server share: ids, actions, replies and errors.
//!
//! Invariant: no I/O, and everything here builds for wasm.
//! Invariant: a value that reaches a game command is checked when it is built, deserialization
//! included.

mod access;
mod account;
pub mod arena;
mod audit;
mod blocks;
mod console;
mod error;
pub mod formatting;
mod ip_ban;
mod item;
mod player;
mod player_action;
mod profile;
pub mod screen;
mod server;
mod stack;
mod status;
mod terminal;
mod text;
mod turtle;

pub use access::*;
pub use account::*;
pub use audit::*;
pub use blocks::*;
pub use console::*;
pub use error::*;
pub use ip_ban::*;
pub use item::*;
pub use player::*;
pub use player_action::*;
pub use profile::*;
pub use server::*;
pub use stack::*;
pub use status::*;
pub use terminal::*;
pub use text::*;
pub use turtle::*;

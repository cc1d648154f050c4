//! Plain data that the browser and the server share: ids, actions, replies and errors.
//!
//! Invariant: no I/O, and everything here builds for wasm.
//! Invariant: a value that reaches a game command is checked when it is built, deserialization
//! included.

mod access;
mod account;
pub mod action;
mod actions;
mod agent;
pub mod arena;
mod audit;
mod ban;
mod block_state;
mod blocks;
mod chat;
mod console;
mod dimension;
mod edit;
mod error;
mod event;
pub mod formatting;
mod id;

mod item;
mod job;
mod notice;
mod place;
mod player;
mod player_action;
mod probe;
mod profile;
pub mod screen;
mod server;
mod space;
mod stack;
mod status;
mod terminal;
mod text;
mod time;
mod turtle;
mod world_view;

pub use access::*;
pub use account::*;
pub use actions::*;
pub use agent::*;
pub use audit::*;
pub use ban::*;
pub use block_state::*;
pub use blocks::*;
pub use console::*;
pub use dimension::*;
pub use edit::*;
pub use error::*;
pub use event::*;
pub use id::*;
pub use item::*;
pub use job::*;
pub use notice::*;
pub use place::*;
pub use player::*;
pub use player_action::*;
pub use probe::*;
pub use profile::*;
pub use server::*;
pub use space::*;
pub use stack::*;
pub use status::*;
pub use terminal::*;
pub use text::*;
pub use time::*;
pub use turtle::*;
pub use world_view::*;

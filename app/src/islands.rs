//! The parts of pages that also run in the browser.

// The `island` macro exports a function for each, with no documentation of its own.
#![allow(missing_docs)]

pub mod arena;
pub mod command_line;
pub mod inspector;
pub mod jump;
pub mod live_page;
pub mod log;
pub mod map;
pub mod terminal;

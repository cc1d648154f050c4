//! The parts of pages that also run in the browser.

// The `island` macro exports a function for each, with no documentation of its own.
#![allow(missing_docs)]

pub mod activity;
pub mod arena;
pub mod catalog;
pub mod command_line;
pub mod health;
pub mod log;
pub mod roster;
pub mod summary;
pub mod terminal;

//! Runs the built demo as a newcomer does.
//!
//! It needs the `blockdeck` binary too, which `cargo test --workspace` builds.

#![allow(clippy::unwrap_used, reason = "in a test's helpers too, a panic is the report")]

mod demo_contents;
mod demo_isolation;
mod support;

//! Blockdeck's dashboard: pages that render on the server, and islands that keep them live.
//!
//! Invariant: a page is a function of plain data. It knows no SQL, RCON or file.
//! Invariant: forms, routes and sockets are named by their declaration in the model, not by path.
//! Invariant: every button says `type="submit"`, without which lynx will not press it.
//! Invariant: every page and form works without scripts. Those only spare the user a reload.

#![recursion_limit = "256"]

mod browser;
mod components;
#[cfg(not(target_arch = "wasm32"))]
mod context;
mod islands;
#[cfg(not(target_arch = "wasm32"))]
pub mod pages;
#[cfg(not(target_arch = "wasm32"))]
pub mod pictograms;
pub mod urls;

/// Prepares Leptos for the islands. `boot.js` calls it first.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    leptos::mount::hydrate_islands();
}

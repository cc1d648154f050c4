//! Builds the parts of URLs that need encoding.

use serde::Serialize;

/// `path` with the fields of `query` as its query string.
pub fn with_query(path: &str, query: &impl Serialize) -> String {
    let query = serde_urlencoded::to_string(query).unwrap_or_default();
    if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
}

/// The page of a player. In offline mode a name can hold any printable character.
#[cfg(not(target_arch = "wasm32"))]
pub fn player_path(name: &str) -> String {
    format!("/players/{}", model::action::path_segment(name))
}

/// The page that finds pages, players and items.
pub const JUMP_PATH: &str = "/jump";

/// Holds the name of the browser's time zone.
pub const ZONE_COOKIE: &str = "blockdeck-zone";

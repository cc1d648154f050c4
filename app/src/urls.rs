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

/// The map.
pub const MAP_PATH: &str = "/map";

/// The map, with a place or a box marked on it.
#[cfg(not(target_arch = "wasm32"))]
pub fn map_path(area: model::BlockBox, dimension: &model::DimensionId) -> String {
    let (min, max, dimension) =
        (area.min.spaced(), area.max.spaced(), ("dimension", dimension.to_string()));
    match min == max {
        true => with_query(MAP_PATH, &[("at", min), dimension]),
        false => with_query(MAP_PATH, &[("pos1", min), ("pos2", max), dimension]),
    }
}

/// The inspector, which reads the surroundings of a small box, and the middle of a large one.
#[cfg(not(target_arch = "wasm32"))]
pub fn inspector_path(area: model::BlockBox, dimension: &model::DimensionId) -> String {
    use model::TakeSnapshot;

    let margins = std::array::from_fn(|axis| {
        let (length, around) = (area.size()[axis] as i32, TakeSnapshot::SURROUNDINGS[axis]);
        (length.clamp(2 * around + 1, TakeSnapshot::MAX_SIDE as i32) - length).div_euclid(2)
    });
    let model::BlockBox { min, max } = area.grown(margins);
    with_query(
        "/world",
        &[("pos1", min.spaced()), ("pos2", max.spaced()), ("dimension", dimension.to_string())],
    )
}

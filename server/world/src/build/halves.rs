//! Gives doors, beds and tall plants their other halves.

use std::sync::Arc;

use model::BlockState;

use super::Drawing;
use crate::edit::support::{is_one_of, other_half};
use crate::table;

/// The property that tells a block's halves apart, and its two values.
fn halves_of(state: &BlockState) -> Option<(&'static str, [&'static str; 2])> {
    let half = table::properties(&state.id).and_then(|it| it.default_of("half"));
    if half == Some("lower") || is_one_of(state, "door") {
        Some(("half", ["lower", "upper"]))
    } else {
        is_one_of(state, "bed").then_some(("part", ["foot", "head"]))
    }
}

/// The other half takes the place of whatever else was drawn there, such as the wall above a door.
pub(super) fn complete(drawing: &mut Drawing) {
    let mut positions: Vec<_> = drawing
        .iter()
        .filter(|(_, it)| halves_of(&it.state).is_some())
        .map(|(&pos, _)| pos)
        .collect();
    // Of two blocks of a bed that are drawn alike, the one behind is the foot. For a door it is the lower one.
    positions.sort_by_key(|pos| match drawing[pos].state.get("facing") {
        Some("east") => (pos.y, pos.x),
        Some("west") => (pos.y, -pos.x),
        Some("south") => (pos.y, pos.z),
        _ => (pos.y, -pos.z),
    });
    for pos in positions {
        let mut state = BlockState::clone(&drawing[&pos].state);
        let Some((property, [first, second])) = halves_of(&state) else { continue };
        if property == "part" {
            state.properties.entry("facing".into()).or_insert_with(|| "north".into());
        }
        let is_first =
            state.properties.entry(property.into()).or_insert_with(|| first.into()) == first;
        let Some(offset) = other_half(&state) else { continue };
        let mut other = state.clone();
        other.properties.insert(property.into(), if is_first { second } else { first }.into());
        drawing.extend([(pos, Arc::new(state).into()), (pos.plus(offset), Arc::new(other).into())]);
    }
}

//! A picture of what an edit would make of a place.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use model::{BlockPos, BlockState, Corner, Facing, View};

use crate::edit::Changes;
use crate::edit::support::is_one_of;
use crate::{Sample, table};

/// A picture of this size costs a model about 600 tokens.
const PIXELS: f32 = 720.0;

/// Draws `sample` as it would be after `changes`, as a PNG.
pub fn preview(mut sample: Sample, changes: &Changes, from: Corner) -> io::Result<Vec<u8>> {
    let (area, mut cells) = (sample.area(), HashMap::new());
    for (&pos, change) in changes.iter().filter(|(pos, _)| area.holds(**pos)) {
        let is_solid = |pos: BlockPos| {
            let state = changes.get(&pos).map(|it| &it.after.state).or_else(|| sample.block(pos));
            state.is_some_and(|it| !it.is_air() && !table::is_passable(it))
        };
        let state = connected(&change.after.state, |side| is_solid(pos.plus(side.offset())));
        let cell = *cells.entry(state).or_insert_with_key(|state| sample.add_state(state));
        sample.set(pos, cell);
    }
    super::draw(&sample, area, (View::Isometric, from), PIXELS)
}

/// The game joins panes and fences to their neighbours as it places them.
fn connected(state: &Arc<BlockState>, is_solid: impl Fn(Facing) -> bool) -> Arc<BlockState> {
    let mut state = state.clone();
    if is_one_of(&state, "pane bars fence wall") {
        let joined = if is_one_of(&state, "wall") { "low" } else { "true" };
        for side in Facing::ALL.iter().filter(|&&side| is_solid(side)) {
            Arc::make_mut(&mut state)
                .properties
                .entry(side.to_string().into())
                .or_insert_with(|| joined.into());
        }
    }
    state
}

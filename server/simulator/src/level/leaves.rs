//! Leaves know how far they are from a log, and decay when that is too far.

use rand::RngExt;

use super::ticking::Priority;
use super::{Flags, Level};
use crate::blocks::{Kind, State};
use crate::geometry::{Direction, Pos, Step};

const DECAY_DISTANCE: u8 = 7;

/// The distance that leaves have by way of this neighbour.
fn distance_through(neighbor: State) -> u8 {
    match neighbor.kind() {
        Kind::Log => 1,
        Kind::Leaves => neighbor.number("distance") + 1,
        _ => DECAY_DISTANCE + 1,
    }
}

fn decays(state: State) -> bool {
    state.kind() == Kind::Leaves
        && !state.is("persistent")
        && state.number("distance") == DECAY_DISTANCE
}

impl Level {
    pub(super) fn check_leaves(&mut self, pos: Pos, leaves: State, neighbor: State) {
        if distance_through(neighbor) != 1 || leaves.number("distance") != 1 {
            self.schedule_tick(pos, leaves, 1, Priority::Normal);
        }
    }

    pub(super) fn tick_leaves(&mut self, pos: Pos, leaves: State) {
        let distances = Direction::ALL.map(|side| distance_through(self.at(pos.step(side))));
        let distance = distances.into_iter().fold(DECAY_DISTANCE, u8::min);
        self.set_block(pos, leaves.with("distance", distance), Flags::NEIGHBORS);
    }

    /// Picks `speed` blocks of each section, as random ticks do.
    pub(super) fn decay_leaves(&mut self, speed: i32) {
        let mut corners = Vec::new();
        for &(x, z) in &self.ticking {
            let sections = self.chunks.get(&(x, z)).into_iter().flat_map(|it| &it.sections);
            for (section, y) in sections.zip(self.heights.clone().step_by(16)) {
                if section.palette.iter().copied().any(decays) {
                    corners.push([x * 16, y, z * 16]);
                }
            }
        }
        for corner in corners {
            for _ in 0..speed {
                let pos = corner.map(|it| it + self.random.random_range(0..16));
                if decays(self.at(pos)) {
                    self.destroy(pos);
                }
            }
        }
    }
}

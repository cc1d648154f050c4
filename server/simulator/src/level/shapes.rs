//! How a block fits its state to its neighbours.

use super::Level;
use super::updates::SHAPE_UPDATE_ORDER;
use crate::blocks::{Kind, State};
use crate::geometry::Direction::{self, Down, East, South, Up};
use crate::geometry::{Pos, Step};

impl Level {
    /// `state` after a shape update from each side, which is air if it could not stay. As in the
    /// game, this schedules ticks although the block is not there yet.
    pub(super) fn fit_to_neighbors(&mut self, pos: Pos, state: State) -> State {
        SHAPE_UPDATE_ORDER.into_iter().fold(state, |state, toward| {
            self.reshaped(pos, state, toward, self.at(pos.step(toward)))
        })
    }

    /// What `state` becomes when the block on its side `toward` has become `neighbor`.
    pub(super) fn reshaped(
        &mut self,
        pos: Pos,
        state: State,
        toward: Direction,
        neighbor: State,
    ) -> State {
        let air = self.registry.air;
        let is_other_half =
            |name| neighbor.kind() == state.kind() && neighbor.get(name) != state.get(name);
        let faces_other_half = || toward == if state.has("half", "lower") { Up } else { Down };
        match state.kind() {
            Kind::Door if faces_other_half() => match state.get("half") {
                Some(half) if is_other_half("half") => neighbor.with("half", half),
                _ => air,
            },
            Kind::TallPlant if faces_other_half() => {
                if neighbor.is_same_block(state) && is_other_half("half") { state } else { air }
            }
            _ if self.loses_support(pos, state, toward) => air,
            Kind::Bed if toward == toward_other_end(state) => {
                match neighbor.is_same_block(state) && is_other_half("part") {
                    true => state.with("occupied", neighbor.is("occupied")),
                    false => air,
                }
            }
            Kind::Portal => {
                let along = if state.has("axis", "x") { East } else { South };
                let is_in_plane = !toward.is_horizontal() || toward.axis() == along.axis();
                let looks = is_in_plane && !neighbor.is_same_block(state);
                if looks && !self.is_in_complete_portal(pos, along) { air } else { state }
            }
            Kind::PistonHead if toward == state.facing().opposite() => {
                if self.has_piston_base(pos, state) { state } else { air }
            }
            Kind::Stairs if toward.is_horizontal() => {
                state.with("shape", self.stair_shape(pos, state))
            }
            Kind::Fence | Kind::Pane if toward.is_horizontal() => {
                state.with(toward.name(), joins(state, toward, neighbor))
            }
            Kind::Wall if toward != Down => self.reshaped_wall(pos, state, toward, neighbor),
            Kind::Chest => reshaped_chest(state, toward, neighbor),
            Kind::SnowyGround if toward == Up => state
                .with("snowy", matches!(neighbor.name(), "snow" | "snow_block" | "powder_snow")),
            Kind::Wire => self.reshaped_wire(pos, state, toward),
            Kind::Repeater if toward.axis() != state.facing().axis() => {
                state.with("locked", self.is_locked(pos, state))
            }
            kind => {
                match kind {
                    Kind::Observer if toward == state.facing() => self.on_observed(pos, state),
                    Kind::Leaves => self.check_leaves(pos, state, neighbor),
                    Kind::Falling => self.schedule_fall(pos, state),
                    _ => {}
                }
                state
            }
        }
    }

    fn stair_shape(&self, pos: Pos, state: State) -> &'static str {
        let facing = state.facing();
        let stairs_at = |side| {
            let other = self.at(pos.step(side));
            (other.kind() == Kind::Stairs && other.get("half") == state.get("half"))
                .then(|| other.facing())
        };
        let turn_at = |side| stairs_at(side).filter(|it| it.axis() != facing.axis());
        // Stairs that continue a straight run on that side do not make a corner.
        let is_free = |side| stairs_at(side) != Some(facing);
        if let Some(turn) = turn_at(facing).filter(|it| is_free(it.opposite())) {
            if turn == facing.clockwise() { "outer_right" } else { "outer_left" }
        } else if let Some(turn) = turn_at(facing.opposite()).filter(|&it| is_free(it)) {
            if turn == facing.clockwise() { "inner_right" } else { "inner_left" }
        } else {
            "straight"
        }
    }

    /// The game tests the shape of the block above. This knows only full faces, walls and posts.
    fn reshaped_wall(&self, pos: Pos, state: State, toward: Direction, neighbor: State) -> State {
        let above = self.at(pos.step(Up));
        let heights = Direction::HORIZONTAL.map(|side| {
            let name = side.name();
            let is_joined = if side == toward {
                joins(state, side, neighbor)
            } else {
                !state.has(name, "none")
            };
            let is_covered =
                above.is_sturdy(Down) || matches!(above.get(name), Some("low" | "tall" | "true"));
            if !is_joined {
                "none"
            } else if is_covered {
                "tall"
            } else {
                "low"
            }
        });
        let has_post = match heights {
            _ if above.kind() == Kind::Wall && above.is("up") => true,
            ["tall", "none", "tall", "none"]
            | ["none", "tall", "none", "tall"]
            | ["tall", "tall", "tall", "tall"] => false,
            ["low", "none", "low", "none"]
            | ["none", "low", "none", "low"]
            | ["low", "low", "low", "low"] => {
                above.block.has_collision || above.block.support.is_some()
            }
            _ => true,
        };
        let sides = Direction::HORIZONTAL.map(Direction::name).into_iter().zip(heights);
        state.with_all(sides).with("up", has_post)
    }
}

fn toward_other_end(bed: State) -> Direction {
    if bed.has("part", "foot") { bed.facing() } else { bed.facing().opposite() }
}

/// Whether a fence, a pane or a wall reaches out to `neighbor`.
fn joins(state: State, toward: Direction, neighbor: State) -> bool {
    let is_brick = |fence: State| fence.name() == "nether_brick_fence";
    match (state.kind(), neighbor.kind()) {
        (Kind::Fence, Kind::Fence) => is_brick(state) == is_brick(neighbor),
        (Kind::Fence | Kind::Wall, Kind::FenceGate) => neighbor.facing().axis() != toward.axis(),
        (Kind::Pane | Kind::Wall, Kind::Pane | Kind::Wall) => true,
        _ => neighbor.is_sturdy(toward.opposite()) && !neighbor.repels_fences(),
    }
}

fn reshaped_chest(state: State, toward: Direction, neighbor: State) -> State {
    let other_half = |chest: State| match chest.get("type") {
        Some("left") => Some(chest.facing().clockwise()),
        Some("right") => Some(chest.facing().clockwise().opposite()),
        _ => None,
    };
    if !neighbor.is_same_block(state) {
        return if other_half(state) == Some(toward) {
            state.with("type", "single")
        } else {
            state
        };
    }
    let is_claimed =
        other_half(neighbor) == Some(toward.opposite()) && neighbor.facing() == state.facing();
    match is_claimed && other_half(state).is_none() {
        true => state.with("type", if neighbor.has("type", "left") { "right" } else { "left" }),
        false => state,
    }
}

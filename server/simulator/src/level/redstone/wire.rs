//! Redstone wire: where it points, and how power spreads along it.

use super::{Wires, is_source};
use crate::blocks::{Kind, State};
use crate::geometry::Direction::{self, Down, Up};
use crate::geometry::{Pos, Step};
use crate::level::support::has_rim;
use crate::level::{Flags, Level};

fn points(wire: State, side: Direction) -> bool {
    !wire.has(side.name(), "none")
}

fn arm_count(wire: State) -> usize {
    Direction::HORIZONTAL.into_iter().filter(|&side| points(wire, side)).count()
}

/// Whether wire turns towards `neighbor`, which is level with it on that side.
fn attracts(neighbor: State, side: Direction) -> bool {
    match neighbor.kind() {
        Kind::Repeater => neighbor.facing().axis() == side.axis(),
        Kind::Observer => neighbor.facing() == side,
        _ => is_source(neighbor),
    }
}

/// The game keeps the positions that wire updates in a hash set, so their order depends on the place.
fn java_bucket([x, y, z]: Pos) -> u32 {
    let hash = y.wrapping_add(z.wrapping_mul(31)).wrapping_mul(31).wrapping_add(x) as u32;
    (hash ^ hash >> 16) % 16
}

impl Level {
    fn is_wire(&self, pos: Pos) -> bool {
        self.at(pos).kind() == Kind::Wire
    }

    /// The value of a side's property, going by what is on that side alone.
    fn arm(&self, pos: Pos, side: Direction) -> &'static str {
        let (beside, neighbor) = (pos.step(side), self.at(pos.step(side)));
        let can_climb = !self.at(pos.step(Up)).conducts()
            && (has_rim(neighbor) || neighbor.kind() == Kind::Trapdoor);
        if can_climb && self.is_wire(beside.step(Up)) {
            if neighbor.is_sturdy(side.opposite()) { "up" } else { "side" }
        } else if attracts(neighbor, side)
            || !neighbor.conducts() && self.is_wire(beside.step(Down))
        {
            "side"
        } else {
            "none"
        }
    }

    /// Wire with one arm runs straight on. With none it is a cross, unless it may stay a dot.
    fn connected_wire(&self, pos: Pos, wire: State, may_be_dot: bool) -> State {
        let arms = Direction::HORIZONTAL.map(|side| (side.name(), self.arm(pos, side)));
        let wire = wire.with_all(arms.into_iter());
        if may_be_dot && arm_count(wire) == 0 {
            return wire;
        }
        let runs_on = |side: Direction| {
            let across = side.clockwise();
            ![side, across, across.opposite()].into_iter().any(|it| points(wire, it))
        };
        wire.with_all(
            Direction::HORIZONTAL
                .into_iter()
                .filter(|&it| runs_on(it))
                .map(|it| (it.name(), "side")),
        )
    }

    pub(in crate::level) fn reshaped_wire(
        &self,
        pos: Pos,
        wire: State,
        toward: Direction,
    ) -> State {
        match toward {
            Down => wire,
            Up => self.connected_wire(pos, wire, arm_count(wire) == 0),
            side => match self.arm(pos, side) {
                arm if (arm != "none") == points(wire, side) && arm_count(wire) < 4 => {
                    wire.with(side.name(), arm)
                }
                _ => self.connected_wire(pos, wire, false),
            },
        }
    }

    /// Reshapes the wire that `wire` leads up or down to.
    pub(in crate::level) fn update_diagonal_wires(&mut self, pos: Pos, wire: State, flags: Flags) {
        if wire.kind() != Kind::Wire {
            return;
        }
        for side in Direction::HORIZONTAL {
            for vertical in [Down, Up] {
                let other = pos.step(side).step(vertical);
                if points(wire, side) && !self.is_wire(pos.step(side)) && self.is_wire(other) {
                    self.update_shape(other, side.opposite(), self.at(pos.step(vertical)), flags);
                }
            }
        }
    }

    /// Wire powers the block below it and those that it points at.
    pub(super) fn wire_output(&self, pos: Pos, wire: State, direction: Direction) -> u8 {
        let reaches = match direction {
            Down => false,
            Up => true,
            side => points(self.connected_wire(pos, wire, arm_count(wire) == 0), side.opposite()),
        };
        if reaches { wire.number("power") } else { 0 }
    }

    fn wire_input(&self, pos: Pos) -> u8 {
        let power_at = |pos| if self.is_wire(pos) { self.at(pos).number("power") } else { 0 };
        let is_covered = self.at(pos.step(Up)).conducts();
        let from_wires = Direction::HORIZONTAL.map(|side| {
            let beside = pos.step(side);
            power_at(beside).max(match self.at(beside).conducts() {
                true if is_covered => 0,
                true => power_at(beside.step(Up)),
                false => power_at(beside.step(Down)),
            })
        });
        from_wires
            .into_iter()
            .map(|it| it.saturating_sub(1))
            .fold(self.strongest_input(pos, Wires::Ignored), u8::max)
    }

    pub(in crate::level) fn update_wire_power(&mut self, pos: Pos, wire: State) {
        let power = self.wire_input(pos);
        if power == wire.number("power") {
            return;
        }
        if self.at(pos) == wire {
            self.set_block(pos, wire.with("power", power), Flags::SHAPES);
        }
        let mut centers = vec![pos];
        centers.extend(Direction::ALL.map(|side| pos.step(side)));
        centers.sort_by_key(|&it| java_bucket(it));
        centers.into_iter().for_each(|center| self.update_neighbors(center, wire));
    }

    pub(in crate::level) fn on_wire_placed(&mut self, pos: Pos, wire: State) {
        self.update_wire_power(pos, wire);
        // These reach the wire itself, which is why it drops at once if it has no support.
        self.update_neighbors(pos.step(Up), wire);
        self.update_neighbors(pos.step(Down), wire);
        self.update_around_nearby_wires(pos, wire);
    }

    pub(in crate::level) fn on_wire_removed(&mut self, pos: Pos, wire: State) {
        self.update_second_neighbors(pos, wire);
        self.update_wire_power(pos, wire);
        self.update_around_nearby_wires(pos, wire);
    }

    fn update_around_nearby_wires(&mut self, pos: Pos, wire: State) {
        let level = Direction::HORIZONTAL.map(|side| pos.step(side));
        let diagonal = level.map(|it| it.step(if self.at(it).conducts() { Up } else { Down }));
        for other in level.into_iter().chain(diagonal) {
            if self.is_wire(other) {
                self.update_neighbors(other, wire);
                self.update_second_neighbors(other, wire);
            }
        }
    }
}

//! Block updates and shape updates. Those that one update causes run before the next of its kind.

use super::{Flags, Level};
use crate::blocks::{Kind, State};
use crate::geometry::Direction::{self, Down, East, North, South, Up, West};
use crate::geometry::{Pos, Step};

const BLOCK_UPDATE_ORDER: [Direction; 6] = [West, East, Down, Up, North, South];
pub const SHAPE_UPDATE_ORDER: [Direction; 6] = [West, East, North, South, Down, Up];

/// The default of `max-chained-neighbor-updates`, which ends a circuit that never settles.
const MAX_CHAINED_UPDATES: usize = 1_000_000;

enum Update {
    Block { pos: Pos, source: State },
    Shape { pos: Pos, toward: Direction, neighbor: State, flags: Flags },
}

#[derive(Default)]
pub struct UpdateStack {
    /// The next one is last.
    waiting: Vec<Update>,
    /// What the running update has caused, in order.
    caused: Vec<Update>,
    is_running: bool,
}

impl Level {
    pub(super) fn update_block(&mut self, pos: Pos, source: State) {
        self.submit([Update::Block { pos, source }]);
    }

    pub(super) fn update_neighbors(&mut self, pos: Pos, source: State) {
        self.submit(BLOCK_UPDATE_ORDER.map(|it| Update::Block { pos: pos.step(it), source }));
    }

    /// Updates the neighbours of each neighbour.
    pub(super) fn update_second_neighbors(&mut self, pos: Pos, source: State) {
        Direction::ALL.into_iter().for_each(|it| self.update_neighbors(pos.step(it), source));
    }

    /// Updates the block that a repeater, a comparator or an observer powers, and those around that.
    pub(super) fn update_output(&mut self, pos: Pos, source: State) {
        let output = pos.step(source.facing().opposite());
        self.update_block(output, source);
        let sides = BLOCK_UPDATE_ORDER.into_iter().filter(|&it| it != source.facing());
        self.submit(sides.map(|it| Update::Block { pos: output.step(it), source }));
    }

    pub(super) fn update_shape(
        &mut self,
        pos: Pos,
        toward: Direction,
        neighbor: State,
        flags: Flags,
    ) {
        self.submit([Update::Shape { pos, toward, neighbor, flags }]);
    }

    pub(super) fn update_neighbor_shapes(&mut self, pos: Pos, state: State, flags: Flags) {
        for direction in SHAPE_UPDATE_ORDER {
            self.update_shape(pos.step(direction), direction.opposite(), state, flags);
        }
    }

    fn submit(&mut self, updates: impl IntoIterator<Item = Update>) {
        self.updates.caused.extend(updates);
        if self.updates.is_running {
            return;
        }
        self.updates.is_running = true;
        for _ in 0..MAX_CHAINED_UPDATES {
            self.updates.waiting.extend(self.updates.caused.drain(..).rev());
            match self.updates.waiting.pop() {
                Some(Update::Block { pos, source }) => self.on_block_update(pos, source),
                Some(Update::Shape { pos, toward, neighbor, flags }) => {
                    let old = self.at(pos);
                    match self.reshaped(pos, old, toward, neighbor) {
                        new if new == old => {}
                        new if new.is_air() => _ = self.destroy(pos),
                        new => _ = self.set_block(pos, new, flags),
                    }
                }
                None => break,
            }
        }
        self.updates.waiting.clear();
        self.updates.caused.clear();
        self.updates.is_running = false;
    }

    fn on_block_update(&mut self, pos: Pos, source: State) {
        let state = self.at(pos);
        match state.kind() {
            Kind::Wire | Kind::Rail | Kind::Repeater | Kind::Comparator
                if !self.is_supported(pos, state) =>
            {
                self.destroy(pos);
            }
            Kind::Wire => self.update_wire_power(pos, state),
            Kind::Repeater => self.check_repeater(pos, state),
            Kind::Comparator => self.check_comparator(pos, state),
            Kind::RedstoneTorch => self.check_torch(pos, state),
            Kind::Lamp => self.check_lamp(pos, state),
            Kind::Door if state.is_same_block(source) => {}
            Kind::Door | Kind::Trapdoor | Kind::FenceGate => self.check_door(pos, state),
            Kind::Dispenser => self.check_dispenser(pos, state),
            Kind::Hopper => self.check_hopper(pos, state),
            Kind::Piston => self.check_piston(pos, state),
            Kind::PistonHead if self.has_piston_base(pos, state) => {
                self.update_block(pos.step(state.facing().opposite()), source);
            }
            _ => {}
        }
    }
}

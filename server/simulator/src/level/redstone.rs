//! Redstone power: what gives it off, and what it reaches.
//!
//! As in the game, a `direction` leads from the block that asks to the block that gives power.

mod components;
mod diodes;
mod piston_load;
mod pistons;
mod wire;

pub use self::pistons::{MovingBlock, PistonEvent};
use super::Level;
use crate::blocks::{Kind, State};
use crate::geometry::Direction::{self, Down, Up};
use crate::geometry::{Pos, Step};
use crate::nbt::Fields;

const FULL_POWER: u8 = 15;

/// Wire does not count the power that other wire gives to blocks.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wires {
    Counted,
    Ignored,
}

fn is_source(state: State) -> bool {
    use Kind::*;
    matches!(
        state.kind(),
        Button
            | Comparator
            | Lever
            | Observer
            | PressurePlate
            | RedstoneBlock
            | RedstoneTorch
            | Repeater
            | Sensor
            | Wire
    ) || matches!(state.name(), "trapped_chest" | "detector_rail" | "jukebox" | "lightning_rod")
}

/// The side of a redstone torch that is away from the block that holds it.
fn torch_outward(torch: State) -> Direction {
    if torch.get("facing").is_some() { torch.facing() } else { Up }
}

impl Level {
    pub(super) fn is_powered(&self, pos: Pos) -> bool {
        self.strongest_input(pos, Wires::Counted) > 0
    }

    fn strongest_input(&self, pos: Pos, wires: Wires) -> u8 {
        Direction::ALL.into_iter().map(|side| self.input(pos, side, wires)).fold(0, u8::max)
    }

    /// The power that reaches `pos` from its neighbour in `direction`.
    fn input(&self, pos: Pos, direction: Direction, wires: Wires) -> u8 {
        let neighbor = pos.step(direction);
        let own = self.output(neighbor, direction, wires);
        if !self.at(neighbor).conducts() {
            return own;
        }
        let conducted =
            Direction::ALL.map(|side| self.strong_output(neighbor.step(side), side, wires));
        conducted.into_iter().fold(own, u8::max)
    }

    fn output(&self, pos: Pos, direction: Direction, wires: Wires) -> u8 {
        let state = self.at(pos);
        let full_if = |is_on: bool| if is_on { FULL_POWER } else { 0 };
        match state.kind() {
            Kind::RedstoneBlock => FULL_POWER,
            Kind::Lever | Kind::Button | Kind::PressurePlate | Kind::Sensor => {
                full_if(state.is("powered")).max(state.number("power"))
            }
            Kind::RedstoneTorch => full_if(state.is("lit") && direction != torch_outward(state)),
            Kind::Repeater | Kind::Observer => {
                full_if(state.is("powered") && direction == state.facing())
            }
            Kind::Comparator if state.is("powered") && direction == state.facing() => {
                self.stored_signal(pos)
            }
            Kind::Wire if wires == Wires::Counted => self.wire_output(pos, state, direction),
            _ => 0,
        }
    }

    /// The part of a block's output that a conductor passes on.
    fn strong_output(&self, pos: Pos, direction: Direction, wires: Wires) -> u8 {
        let state = self.at(pos);
        let is_strong = match state.kind() {
            Kind::Repeater | Kind::Comparator | Kind::Observer | Kind::Wire => true,
            Kind::Lever | Kind::Button => direction == state.outward(),
            Kind::PressurePlate => direction == Up,
            Kind::RedstoneTorch => direction == Down,
            _ => false,
        };
        if is_strong { self.output(pos, direction, wires) } else { 0 }
    }

    fn stored_signal(&self, comparator: Pos) -> u8 {
        self.block_entity(comparator).and_then(|it| it.integer("OutputSignal")).unwrap_or(0) as u8
    }
}

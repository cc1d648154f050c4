//! Setting and breaking a block, with each side effect in the game's order.

use std::ops::BitOr;

use super::{Debris, Level};
use crate::blocks::{Kind, State};
use crate::geometry::{Pos, chunk_of};
use crate::mode::Version;
use crate::nbt::Compound;

/// Which side effects a change has.
#[derive(Debug, Clone, Copy)]
pub struct Flags(u8);

impl Flags {
    /// The neighbours fit their shapes to the block, but get no block update.
    pub const SHAPES: Self = Self(0);
    /// The neighbours get a block update too.
    pub const NEIGHBORS: Self = Self(1);
    pub const NO_SHAPES: Self = Self(2);
    pub const BY_PISTON: Self = Self(4);
    pub const NO_SPILL: Self = Self(8);
    /// The block does not react to being placed, and the old one not to being removed.
    pub const NO_REACTION: Self = Self(16);
    pub const STRICT: Self = Self(Self::NO_SHAPES.0 | Self::NO_SPILL.0 | Self::NO_REACTION.0);

    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    fn without(self, flag: Self) -> Self {
        Self(self.0 & !flag.0)
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A block as a command gives it.
#[derive(Debug, Clone)]
pub struct BlockInput {
    pub state: State,
    /// The properties that the command names.
    pub named: Vec<(&'static str, &'static str)>,
    pub data: Option<Compound>,
}

impl Level {
    /// Places a block as `setblock` and `fill` do, and says whether that changed anything. The
    /// command then calls [`Self::finish_placing`], unless it is strict.
    pub(crate) fn place(&mut self, pos: Pos, input: &BlockInput, is_strict: bool) -> bool {
        let is_modern = self.version() >= Version::V26;
        if !is_modern {
            self.clear_container(pos);
        }
        let fitted = if is_strict { input.state } else { self.fit_to_neighbors(pos, input.state) };
        let mut state = if fitted.is_air() { input.state } else { fitted };
        let mut flags = if is_strict { Flags::STRICT } else { Flags::SHAPES };
        if is_modern {
            state = state.with_all(input.named.iter().copied());
            flags = flags | Flags::NO_SPILL;
        }
        let is_set = self.set_block(pos, state, flags);
        let data = input.data.as_ref().filter(|_| is_set || is_modern);
        data.is_some_and(|data| self.load_block_entity(pos, data.clone())) || is_set
    }

    /// Sends the block updates that a command puts off until it has placed all its blocks.
    pub(crate) fn finish_placing(&mut self, pos: Pos, old: State) {
        let new = self.at(pos);
        if self.version() >= Version::V26 && !new.is_same_block(old) {
            self.on_remove(pos, old, false);
        }
        self.update_neighbors(pos, new);
    }

    pub(crate) fn set_block(&mut self, pos: Pos, state: State, flags: Flags) -> bool {
        let Some(chunk) = self.chunks.get_mut(&chunk_of(pos)) else { return false };
        let Some(old) = chunk.get(pos).filter(|&old| old != state) else { return false };
        // One kind of air cannot replace another in a section that holds nothing else.
        if old.is_air() && state.is_air() && chunk.is_section_empty(pos[1]) {
            return false;
        }
        chunk.set(pos, state);

        let reacts = !flags.has(Flags::NO_REACTION);
        if !old.is_same_block(state) {
            self.remove_block_entity(pos, old, !flags.has(Flags::NO_SPILL));
            if reacts
                && (self.version() < Version::V26 || flags.has(Flags::NEIGHBORS | Flags::BY_PISTON))
            {
                self.on_remove(pos, old, flags.has(Flags::BY_PISTON));
            }
        }
        if !self.at(pos).is_same_block(state) {
            return false;
        }
        if reacts {
            self.on_place(pos, state, old);
        }
        self.create_block_entity(pos);

        // A block that has changed itself in the meantime sends no updates from here.
        if self.at(pos) == state {
            if flags.has(Flags::NEIGHBORS) {
                self.update_neighbors(pos, old);
            }
            if !flags.has(Flags::NO_SHAPES) {
                let flags = flags.without(Flags::NEIGHBORS);
                self.update_diagonal_wires(pos, old, flags);
                self.update_neighbor_shapes(pos, state, flags);
                self.update_diagonal_wires(pos, state, flags);
            }
        }
        true
    }

    /// Breaks a block, which drops.
    pub(crate) fn destroy(&mut self, pos: Pos) -> bool {
        let state = self.at(pos);
        self.drop_block(pos, state);
        !state.is_air() && self.remove(pos)
    }

    /// Takes a block away, and leaves any water that it held.
    pub(super) fn remove(&mut self, pos: Pos) -> bool {
        let rest = if self.at(pos).is("waterlogged") { "water" } else { "air" };
        self.set_block(pos, self.registry.vanilla(rest), Flags::NEIGHBORS)
    }

    /// Of a block with two halves, only one drops anything.
    pub(super) fn drop_block(&mut self, pos: Pos, state: State) {
        let has_no_item = matches!(state.kind(), Kind::Air | Kind::Portal | Kind::PistonHead);
        if !has_no_item && !state.has("half", "upper") && !state.has("part", "foot") {
            self.record_drop(pos, Debris::Block(state.id()));
        }
    }

    /// Also runs when only the block's state has changed.
    fn on_place(&mut self, pos: Pos, state: State, old: State) {
        let is_new = !state.is_same_block(old);
        match state.kind() {
            Kind::Falling => self.schedule_fall(pos, state),
            Kind::Repeater | Kind::Comparator => self.update_output(pos, state),
            Kind::RedstoneTorch => self.update_second_neighbors(pos, state),
            Kind::Wire if is_new => self.on_wire_placed(pos, state),
            Kind::Observer if is_new => self.on_observer_placed(pos, state),
            Kind::Piston if is_new => self.check_piston(pos, state),
            Kind::Hopper if is_new => self.check_hopper(pos, state),
            Kind::Rail if is_new => self.on_rail_placed(pos, state),
            _ => {}
        }
    }

    fn on_remove(&mut self, pos: Pos, old: State, by_piston: bool) {
        match old.kind() {
            Kind::Observer => self.on_observer_removed(pos, old),
            Kind::PistonHead => self.on_piston_head_removed(pos, old),
            _ if by_piston => {}
            Kind::Repeater | Kind::Comparator => self.update_output(pos, old),
            Kind::RedstoneTorch => self.update_second_neighbors(pos, old),
            Kind::Wire => self.on_wire_removed(pos, old),
            Kind::Lever | Kind::Button if old.is("powered") => self.update_around_switch(pos, old),
            _ => {}
        }
    }
}

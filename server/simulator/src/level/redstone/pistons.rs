//! Pistons. A move starts late in a tick, and its blocks are `moving_piston` for two ticks.

use super::Wires;
use crate::blocks::{Kind, Push, State};
use crate::geometry::Direction::{self, Down, Up};
use crate::geometry::{Pos, Step, chunk_of};
use crate::level::{Firing, Flags, Level};

const MOVE_TICKS: u8 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Action {
    Extend,
    Retract,
    /// The pulse was so short that a sticky piston leaves its block behind.
    RetractEarly,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PistonEvent {
    pos: Pos,
    id: &'static str,
    action: Action,
}

#[derive(Debug, Clone, Copy)]
pub struct MovingBlock {
    pub pos: Pos,
    state: State,
    /// That of the piston.
    facing: Direction,
    is_extending: bool,
    /// It is the piston's own head or base.
    is_piston: bool,
    ticks: u8,
    last_ticked: i64,
}

fn piston_type(piston: State) -> &'static str {
    if piston.name() == "sticky_piston" { "sticky" } else { "normal" }
}

fn is_base_of(head: State, base: State) -> bool {
    base.kind() == Kind::Piston
        && base.is("extended")
        && base.facing() == head.facing()
        && head.has("type", piston_type(base))
}

impl Level {
    /// A piston also takes the power that would reach the block above it, but none from its front.
    fn is_piston_powered(&self, pos: Pos, facing: Direction) -> bool {
        Direction::ALL.into_iter().any(|side| {
            side != facing && self.input(pos, side, Wires::Counted) > 0
                || side != Down && self.input(pos.step(Up), side, Wires::Counted) > 0
        })
    }

    fn extending_at(&self, pos: Pos, facing: Direction) -> Option<&MovingBlock> {
        self.moving_blocks.iter().find(|it| it.pos == pos && it.facing == facing && it.is_extending)
    }

    pub(in crate::level) fn check_piston(&mut self, pos: Pos, piston: State) {
        let facing = piston.facing();
        let action = match (self.is_piston_powered(pos, facing), piston.is("extended")) {
            (true, false) if self.piston_load(pos, pos.step(facing), facing).is_some() => {
                Action::Extend
            }
            (false, true) => {
                let is_early = self.extending_at(pos.steps(facing, 2), facing).is_some_and(|it| {
                    it.ticks < MOVE_TICKS
                        || it.last_ticked == self.game_time
                        || self.is_ticking_blocks
                });
                if is_early { Action::RetractEarly } else { Action::Retract }
            }
            _ => return,
        };
        let event = PistonEvent { pos, id: piston.id(), action };
        if !self.piston_events.contains(&event) {
            self.piston_events.push(event);
        }
    }

    pub(in crate::level) fn run_piston_events(&mut self) {
        while let Some(next) =
            self.piston_events.iter().position(|it| self.ticking.contains(&chunk_of(it.pos)))
        {
            let PistonEvent { pos, id, action } = self.piston_events.remove(next);
            let piston = self.at(pos);
            match (action, self.is_piston_powered(pos, piston.facing())) {
                _ if piston.id() != id => {}
                (Action::Extend, true) => self.extend(pos, piston),
                (Action::Extend, false) => {}
                (_, true) => _ = self.set_block(pos, piston.with("extended", true), Flags::SHAPES),
                (_, false) => self.retract(pos, piston, action),
            }
        }
    }

    fn extend(&mut self, pos: Pos, piston: State) {
        if self.move_load(pos, piston, true) {
            self.record_firing(pos, Firing::PistonExtension);
            self.set_block(pos, piston.with("extended", true), Flags::NEIGHBORS | Flags::BY_PISTON);
        }
    }

    fn retract(&mut self, pos: Pos, piston: State, action: Action) {
        self.record_firing(pos, Firing::PistonRetraction);
        let facing = piston.facing();
        let (head, held) = (pos.step(facing), pos.steps(facing, 2));
        self.cut_move_short(head);
        let placeholder = self.start_move(pos, piston.with("extended", false), piston, false, true);
        self.update_neighbors(pos, placeholder);
        self.update_neighbor_shapes(pos, placeholder, Flags::SHAPES);

        let is_sticky = piston_type(piston) == "sticky";
        let can_pull = action == Action::Retract
            && !self.at(held).is_air()
            && self.at(held).push() == Push::Moves;
        if is_sticky && self.extending_at(held, facing).is_some() {
            self.cut_move_short(held);
        } else if is_sticky && can_pull {
            if self.at(head).kind() == Kind::PistonHead {
                self.set_block(head, self.registry.air, Flags::NO_SHAPES);
            }
            self.move_load(pos, piston, false);
        } else {
            self.remove(head);
        }
    }

    /// Says whether the load could be moved.
    fn move_load(&mut self, pos: Pos, piston: State, is_extending: bool) -> bool {
        let (facing, air) = (piston.facing(), self.registry.air);
        let head = pos.step(facing);
        let (first, motion) =
            if is_extending { (head, facing) } else { (head.step(facing), facing.opposite()) };
        let Some(load) = self.piston_load(pos, first, motion) else { return false };
        let with_states =
            |list: &[Pos]| Vec::from_iter(list.iter().rev().map(|&it| (it, self.at(it))));
        let (broken, moved) = (with_states(&load.broken), with_states(&load.moved));

        for &(pos, state) in &broken {
            self.drop_block(pos, state);
            self.set_block(pos, air, Flags::NO_SHAPES);
        }
        for &(from, state) in &moved {
            self.start_move(from.step(motion), state, piston, is_extending, false);
        }
        let head_state = self
            .registry
            .vanilla("piston_head")
            .with("facing", facing.name())
            .with("type", piston_type(piston));
        if is_extending {
            self.start_move(head, head_state, piston, true, true);
        }
        let is_refilled = |pos: Pos| {
            is_extending && pos == head || load.moved.contains(&pos.step(motion.opposite()))
        };
        let vacated: Vec<_> = moved.iter().filter(|it| !is_refilled(it.0)).collect();
        for &&(pos, _) in &vacated {
            self.set_block(pos, air, Flags::NO_SHAPES | Flags::BY_PISTON);
        }
        for &&(pos, state) in &vacated {
            self.update_diagonal_wires(pos, state, Flags::SHAPES);
            self.update_neighbor_shapes(pos, air, Flags::SHAPES);
        }
        for &(pos, state) in &broken {
            self.update_diagonal_wires(pos, state, Flags::SHAPES);
            self.update_neighbors(pos, state);
        }
        moved.into_iter().for_each(|(pos, state)| self.update_neighbors(pos, state));
        if is_extending {
            self.update_neighbors(head, head_state);
        }
        true
    }

    /// Puts a `moving_piston` where `state` will arrive, and gives that block.
    fn start_move(
        &mut self,
        pos: Pos,
        state: State,
        piston: State,
        is_extending: bool,
        is_piston: bool,
    ) -> State {
        let facing = piston.facing();
        let placeholder = self.registry.vanilla("moving_piston").with("facing", facing.name());
        let placeholder =
            placeholder.with("type", if is_piston { piston_type(piston) } else { "normal" });
        let is_base = is_piston && !is_extending;
        self.set_block(pos, placeholder, if is_base { Flags::NO_SHAPES } else { Flags::BY_PISTON });
        self.moving_blocks.retain(|it| it.pos != pos);
        self.moving_blocks.push(MovingBlock {
            pos,
            state,
            facing,
            is_extending,
            is_piston,
            ticks: 0,
            last_ticked: 0,
        });
        placeholder
    }

    fn take_moving_block(&mut self, pos: Pos) -> Option<MovingBlock> {
        self.moving_blocks.extract_if(.., |it| it.pos == pos).next()
    }

    fn cut_move_short(&mut self, pos: Pos) {
        let Some(block) = self.take_moving_block(pos) else { return };
        let state = if block.is_piston {
            self.registry.air
        } else {
            self.fit_to_neighbors(pos, block.state)
        };
        self.set_block(pos, state, Flags::NEIGHBORS);
        self.update_block(pos, state);
    }

    pub(in crate::level) fn tick_moving_blocks(&mut self) {
        let positions = self.moving_blocks.iter().map(|it| it.pos);
        for pos in Vec::from_iter(positions.filter(|&it| self.ticking.contains(&chunk_of(it)))) {
            let Some(block) = self.moving_blocks.iter_mut().find(|it| it.pos == pos) else {
                continue;
            };
            if block.ticks < MOVE_TICKS {
                (block.ticks, block.last_ticked) = (block.ticks + 1, self.game_time);
            } else if let Some(block) = self.take_moving_block(pos) {
                self.finish_move(pos, block.state);
            }
        }
    }

    fn finish_move(&mut self, pos: Pos, state: State) {
        let fitted = self.fit_to_neighbors(pos, state);
        if fitted.is_air() {
            self.set_block(pos, state, Flags::NO_SHAPES | Flags::BY_PISTON);
            self.destroy(pos);
        } else {
            self.set_block(
                pos,
                fitted.with("waterlogged", false),
                Flags::NEIGHBORS | Flags::BY_PISTON,
            );
            self.update_block(pos, fitted);
        }
    }

    pub(in crate::level) fn has_piston_base(&self, pos: Pos, head: State) -> bool {
        let base = self.at(pos.step(head.facing().opposite()));
        is_base_of(head, base)
            || base.kind() == Kind::MovingPiston && base.facing() == head.facing()
    }

    pub(in crate::level) fn on_piston_head_removed(&mut self, pos: Pos, head: State) {
        let base = pos.step(head.facing().opposite());
        if is_base_of(head, self.at(base)) {
            self.destroy(base);
        }
    }
}

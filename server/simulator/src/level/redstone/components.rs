//! Levers, buttons, torches, lamps, doors and observers.

use super::{Wires, torch_outward};
use crate::blocks::{Kind, State};
use crate::geometry::Direction::{Down, Up};
use crate::geometry::{Pos, Step};
use crate::level::ticking::Priority;
use crate::level::{Firing, Flags, Level};

/// A torch that goes out this often within `BURNOUT_WINDOW` ticks stays out for `BURNOUT_TICKS`.
const BURNOUT_TOGGLES: usize = 8;
const BURNOUT_WINDOW: i64 = 60;
const BURNOUT_TICKS: u8 = 160;

impl Level {
    /// Flips a lever or presses a button as a player does, and says whether there was one.
    pub fn use_switch(&mut self, pos: Pos) -> bool {
        self.load_ticking_chunks();
        let switch = self.block(pos);
        match switch.kind() {
            Kind::Lever => self.set_switch(pos, switch, !switch.is("powered")),
            Kind::Button if switch.is("powered") => {}
            Kind::Button => {
                self.set_switch(pos, switch, true);
                let ticks = if switch.name().ends_with("stone_button") { 20 } else { 30 };
                self.schedule_tick(pos, switch, ticks, Priority::Normal);
            }
            _ => return false,
        }
        true
    }

    pub(in crate::level) fn release_button(&mut self, pos: Pos, button: State) {
        self.set_switch(pos, button, false);
    }

    fn set_switch(&mut self, pos: Pos, switch: State, is_on: bool) {
        self.set_block(pos, switch.with("powered", is_on), Flags::NEIGHBORS);
        self.update_around_switch(pos, switch);
    }

    pub(in crate::level) fn update_around_switch(&mut self, pos: Pos, switch: State) {
        self.update_neighbors(pos, switch);
        self.update_neighbors(pos.step(switch.outward().opposite()), switch);
    }

    fn should_be_lit(&self, pos: Pos, torch: State) -> bool {
        self.input(pos, torch_outward(torch).opposite(), Wires::Counted) == 0
    }

    pub(in crate::level) fn check_torch(&mut self, pos: Pos, torch: State) {
        if torch.is("lit") != self.should_be_lit(pos, torch) && !self.schedule.is_due(pos, torch) {
            self.schedule_tick(pos, torch, 2, Priority::Normal);
        }
    }

    pub(in crate::level) fn tick_torch(&mut self, pos: Pos, torch: State) {
        self.torch_toggles.retain(|&(_, time)| self.game_time - time <= BURNOUT_WINDOW);
        let toggles = self.torch_toggles.iter().filter(|it| it.0 == pos).count();
        match (torch.is("lit"), self.should_be_lit(pos, torch)) {
            (true, false) => {
                self.set_block(pos, torch.with("lit", false), Flags::NEIGHBORS);
                self.torch_toggles.push((pos, self.game_time));
                if toggles + 1 >= BURNOUT_TOGGLES {
                    self.schedule_tick(pos, torch, BURNOUT_TICKS, Priority::Normal);
                }
            }
            (false, true) if toggles < BURNOUT_TOGGLES => {
                self.set_block(pos, torch.with("lit", true), Flags::NEIGHBORS);
            }
            _ => {}
        }
    }

    /// A lamp lights at once, and goes out four ticks later.
    pub(in crate::level) fn check_lamp(&mut self, pos: Pos, lamp: State) {
        if self.is_powered(pos) {
            self.set_block(pos, lamp.with("lit", true), Flags::SHAPES);
        } else if lamp.is("lit") {
            self.schedule_tick(pos, lamp, 4, Priority::Normal);
        }
    }

    pub(in crate::level) fn tick_lamp(&mut self, pos: Pos, lamp: State) {
        if !self.is_powered(pos) {
            self.set_block(pos, lamp.with("lit", false), Flags::SHAPES);
        }
    }

    /// Also for trapdoors and gates.
    pub(in crate::level) fn check_door(&mut self, pos: Pos, door: State) {
        let other_half = pos.step(if door.has("half", "lower") { Up } else { Down });
        let is_powered =
            self.is_powered(pos) || door.kind() == Kind::Door && self.is_powered(other_half);
        if is_powered != door.is("powered") {
            self.set_block(
                pos,
                door.with("powered", is_powered).with("open", is_powered),
                Flags::SHAPES,
            );
        }
    }

    pub(in crate::level) fn on_observed(&mut self, pos: Pos, observer: State) {
        if !observer.is("powered") {
            self.schedule_tick(pos, observer, 2, Priority::Normal);
        }
    }

    pub(in crate::level) fn tick_observer(&mut self, pos: Pos, observer: State) {
        let turns_on = !observer.is("powered");
        self.set_block(pos, observer.with("powered", turns_on), Flags::SHAPES);
        if turns_on {
            self.record_firing(pos, Firing::ObserverPulse);
            self.schedule_tick(pos, observer, 2, Priority::Normal);
        }
        self.update_output(pos, observer);
    }

    /// An observer that is placed powered turns off at once. It has not scheduled a pulse either.
    pub(in crate::level) fn on_observer_placed(&mut self, pos: Pos, observer: State) {
        if observer.is("powered") && !self.schedule.has(pos, observer) {
            self.set_block(pos, observer.with("powered", false), Flags::NO_SHAPES);
            self.update_output(pos, observer);
        }
    }

    pub(in crate::level) fn on_observer_removed(&mut self, pos: Pos, observer: State) {
        if observer.is("powered") && self.schedule.has(pos, observer) {
            self.update_output(pos, observer);
        }
    }
}

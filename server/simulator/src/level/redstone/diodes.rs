//! Repeaters and comparators. Both face the block that they take their input from.

use fastnbt::Value;

use super::{FULL_POWER, Wires};
use crate::blocks::{Kind, State};
use crate::geometry::{Pos, Step};
use crate::level::ticking::Priority;
use crate::level::{Flags, Level};

fn is_diode(state: State) -> bool {
    matches!(state.kind(), Kind::Repeater | Kind::Comparator)
}

impl Level {
    fn rear_input(&self, pos: Pos, diode: State) -> u8 {
        let behind = self.at(pos.step(diode.facing()));
        let from_wire = if behind.kind() == Kind::Wire { behind.number("power") } else { 0 };
        self.input(pos, diode.facing(), Wires::Counted).max(from_wire)
    }

    fn side_input(&self, pos: Pos, diode: State) -> u8 {
        let side = diode.facing().clockwise();
        let inputs = [side, side.opposite()].map(|side| {
            let neighbor = self.at(pos.step(side));
            match neighbor.kind() {
                _ if diode.kind() == Kind::Repeater && !is_diode(neighbor) => 0,
                Kind::RedstoneBlock => FULL_POWER,
                Kind::Wire => neighbor.number("power"),
                _ => self.strong_output(pos.step(side), side, Wires::Counted),
            }
        });
        inputs[0].max(inputs[1])
    }

    /// Whether it points into the back or the side of another diode, and so has to tick before that.
    fn feeds_diode(&self, pos: Pos, diode: State) -> bool {
        let forward = diode.facing().opposite();
        let ahead = self.at(pos.step(forward));
        is_diode(ahead) && ahead.facing() != forward
    }

    pub(in crate::level) fn is_locked(&self, pos: Pos, repeater: State) -> bool {
        self.side_input(pos, repeater) > 0
    }

    pub(in crate::level) fn check_repeater(&mut self, pos: Pos, repeater: State) {
        let is_on = repeater.is("powered");
        let is_settled =
            self.is_locked(pos, repeater) || is_on == (self.rear_input(pos, repeater) > 0);
        if !is_settled && !self.schedule.is_due(pos, repeater) {
            let priority = match (self.feeds_diode(pos, repeater), is_on) {
                (true, _) => Priority::ExtremelyHigh,
                (false, true) => Priority::VeryHigh,
                (false, false) => Priority::High,
            };
            self.schedule_tick(pos, repeater, 2 * repeater.number("delay"), priority);
        }
    }

    /// A repeater that is off turns on even if its input has gone, which stretches a short pulse.
    pub(in crate::level) fn tick_repeater(&mut self, pos: Pos, repeater: State) {
        let (is_on, has_input) = (repeater.is("powered"), self.rear_input(pos, repeater) > 0);
        if self.is_locked(pos, repeater) || is_on && has_input {
            return;
        }
        self.set_block(pos, repeater.with("powered", !is_on), Flags::SHAPES);
        if !is_on && !has_input {
            self.schedule_tick(pos, repeater, 2 * repeater.number("delay"), Priority::VeryHigh);
        }
    }

    fn comparator_signal(&self, pos: Pos, comparator: State) -> u8 {
        let (behind, power) = (pos.step(comparator.facing()), self.rear_input(pos, comparator));
        let through_block = || {
            let can_read = power < FULL_POWER && self.at(behind).conducts();
            self.fullness(behind.step(comparator.facing())).filter(|_| can_read)
        };
        let rear = self.fullness(behind).or_else(through_block).unwrap_or(power);
        match rear.checked_sub(self.side_input(pos, comparator)) {
            Some(difference) if comparator.has("mode", "subtract") => difference,
            Some(_) => rear,
            None => 0,
        }
    }

    pub(in crate::level) fn check_comparator(&mut self, pos: Pos, comparator: State) {
        let signal = self.comparator_signal(pos, comparator);
        let is_settled =
            signal == self.stored_signal(pos) && comparator.is("powered") == (signal > 0);
        if !is_settled && !self.schedule.is_due(pos, comparator) {
            let priority =
                if self.feeds_diode(pos, comparator) { Priority::High } else { Priority::Normal };
            self.schedule_tick(pos, comparator, 2, priority);
        }
    }

    pub(in crate::level) fn tick_comparator(&mut self, pos: Pos, comparator: State) {
        let (old, new) = (self.stored_signal(pos), self.comparator_signal(pos, comparator));
        if let Some(data) = self.data_mut(pos) {
            data.insert("OutputSignal".into(), Value::Int(new.into()));
        }
        if old != new || comparator.has("mode", "compare") {
            self.set_block(pos, comparator.with("powered", new > 0), Flags::SHAPES);
            self.update_output(pos, comparator);
        }
    }
}

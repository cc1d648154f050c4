//! The phases of a tick, and the ticks that blocks schedule for themselves.

use std::collections::{BTreeMap, HashSet, VecDeque};

use super::Level;
use crate::blocks::{Kind, State};
use crate::geometry::{Pos, chunk_of};
use crate::mode::Mode;

/// Entities and block entities stop once a dimension has been empty for this long.
const EMPTY_TICKS_BEFORE_REST: u32 = 300;

/// Decides the order of ticks that are due at the same time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    ExtremelyHigh,
    VeryHigh,
    High,
    Normal,
}

/// A position, and the id of the block that has to be there for the tick to run.
type Target = (Pos, &'static str);

#[derive(Default)]
pub struct Schedule {
    /// By game time, priority, and the order in which they were scheduled.
    waiting: BTreeMap<(i64, Priority, u64), Target>,
    targets: HashSet<Target>,
    /// Those of this tick that have yet to run. They no longer count as scheduled.
    due: VecDeque<Target>,
    count: u64,
}

impl Schedule {
    pub fn has(&self, pos: Pos, state: State) -> bool {
        self.targets.contains(&(pos, state.id()))
    }

    pub fn is_due(&self, pos: Pos, state: State) -> bool {
        self.due.contains(&(pos, state.id()))
    }
}

impl Level {
    /// Does nothing if the block already has a tick scheduled.
    pub(super) fn schedule_tick(&mut self, pos: Pos, state: State, delay: u8, priority: Priority) {
        let (schedule, target) = (&mut self.schedule, (pos, state.id()));
        if schedule.targets.insert(target) {
            schedule.count += 1;
            schedule
                .waiting
                .insert((self.game_time + i64::from(delay), priority, schedule.count), target);
        }
    }

    pub(crate) fn tick(&mut self, game_time: i64, random_tick_speed: i32) {
        self.game_time = game_time;
        self.is_ticking_blocks = true;
        self.run_scheduled_ticks();
        if self.has_players {
            self.decay_leaves(random_tick_speed);
        }
        self.run_piston_events();
        self.is_ticking_blocks = false;

        let is_in_use =
            self.has_players || !self.force_loaded.is_empty() || self.mode == Mode::Paper;
        self.empty_ticks = if is_in_use { 0 } else { self.empty_ticks.saturating_add(1) };
        if self.empty_ticks <= EMPTY_TICKS_BEFORE_REST {
            self.tick_falling_blocks();
            self.tick_hoppers();
            self.tick_moving_blocks();
        }
    }

    fn run_scheduled_ticks(&mut self) {
        let Schedule { waiting, targets, due, .. } = &mut self.schedule;
        let until_now = ..=(self.game_time, Priority::Normal, u64::MAX);
        for (_, target) in
            waiting.extract_if(until_now, |_, it| self.ticking.contains(&chunk_of(it.0)))
        {
            targets.remove(&target);
            due.push_back(target);
        }
        while let Some((pos, id)) = self.schedule.due.pop_front() {
            let state = self.at(pos);
            match state.kind() {
                _ if state.id() != id => {}
                Kind::Button => self.release_button(pos, state),
                Kind::Comparator => self.tick_comparator(pos, state),
                Kind::Dispenser => self.shoot(pos, state),
                Kind::Falling => self.start_falling(pos, state),
                Kind::Lamp => self.tick_lamp(pos, state),
                Kind::Leaves => self.tick_leaves(pos, state),
                Kind::Observer => self.tick_observer(pos, state),
                Kind::RedstoneTorch => self.tick_torch(pos, state),
                Kind::Repeater => self.tick_repeater(pos, state),
                _ => {}
            }
        }
    }
}

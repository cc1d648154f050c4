//! Side effects that leave no trace in the blocks.

use super::Level;
use crate::geometry::Pos;

/// Something that has come out of a block.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dropped {
    /// The game time.
    pub tick: i64,
    /// Where the block was.
    pub pos: Pos,
    /// What came out.
    pub what: Debris,
}

/// What can come out of a block.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Debris {
    /// The block with this id broke.
    Block(&'static str),
    /// This many items with this id left a container.
    Items(String, i32),
    /// This loot table was rolled and spilled.
    Loot(String),
    /// A furnace gave off its experience.
    Experience,
}

/// A machine's part that has acted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fired {
    /// The game time.
    pub tick: i64,
    /// Where the part is.
    pub pos: Pos,
    /// What it did.
    pub what: Firing,
}

/// What a machine's part can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Firing {
    /// An observer turned on.
    ObserverPulse,
    /// A piston began to extend.
    PistonExtension,
    /// A piston began to retract.
    PistonRetraction,
    /// A dropper or a dispenser fired, also if it was empty.
    Shot,
}

impl Level {
    pub(super) fn record_drop(&mut self, pos: Pos, what: Debris) {
        self.dropped.push(Dropped { tick: self.game_time, pos, what });
    }

    pub(super) fn record_firing(&mut self, pos: Pos, what: Firing) {
        self.fired.push(Fired { tick: self.game_time, pos, what });
    }
}

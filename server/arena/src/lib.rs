//! The arena's maze: its rules, the generator of its worlds, a solver, and pictures of a run.
//!
//! Invariant: no I/O, no clock and no outside randomness. The same input gives the same result.
//! Invariant: the rules never change, since stored runs are checked against them. The generator
//! may, since a run stores its world.

mod animation;
mod game;
mod generator;
mod observation;
mod record;
mod rng;
mod rules;
mod score;
mod solver;
#[cfg(test)]
mod tests;

pub use crate::animation::{MAX_FRAMES, write_gif};
pub use crate::game::{Game, refusal_error};
pub use crate::generator::generate;
pub use crate::observation::{INSTRUCTIONS, LEGEND, Observation};
pub use crate::record::Record;
pub use crate::score::{score, solver_gems};
pub use crate::solver::{shortest_path, solve};

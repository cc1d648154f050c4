//! Walks along the roads, from the crossing to somewhere and back.

use rand::RngExt;
use rand::rngs::StdRng;
use simulator::Pos;

use crate::world::terrain::{ROAD_LENGTH, walking_height};

/// About the game's walking speed.
const BLOCKS_PER_TURN: i32 = 4;
const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

/// It starts at the crossing.
#[derive(Default)]
pub struct Walk {
    direction: (i32, i32),
    /// How far from the crossing the walker is.
    distance: i32,
    /// How far from the crossing they want to be.
    goal: i32,
    turns_to_rest: u32,
}

impl Walk {
    /// Walks or rests for one turn, and gives the new position.
    pub fn step(&mut self, random: &mut StdRng) -> [f64; 3] {
        if self.distance != self.goal {
            self.distance += (self.goal - self.distance).clamp(-BLOCKS_PER_TURN, BLOCKS_PER_TURN);
        } else if self.turns_to_rest > 0 {
            self.turns_to_rest -= 1;
        } else if self.distance == 0 {
            self.direction = DIRECTIONS[random.random_range(0..DIRECTIONS.len())];
            self.goal = random.random_range(8..=ROAD_LENGTH);
            self.turns_to_rest = random.random_range(5..30);
        } else {
            self.goal = 0;
        }
        let (x, z) = (self.direction.0 * self.distance, self.direction.1 * self.distance);
        middle_of([x, walking_height(x, z), z])
    }
}

/// The position of someone who stands in this block.
pub fn middle_of([x, y, z]: Pos) -> [f64; 3] {
    [f64::from(x) + 0.5, y.into(), f64::from(z) + 0.5]
}

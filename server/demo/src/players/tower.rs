//! A tower that is built a block at a time and then taken down again, so the world never fills up.

use anyhow::Result;
use simulator::{Level, Pos};

use crate::world::village::TOWER;

const LAYERS: usize = 10;
const WINDOW_LAYERS: [usize; 2] = [3, 7];

/// The blocks of one layer, around its middle.
#[rustfmt::skip]
const RING: [(i32, i32); 12] = [
    (-1, -2), (0, -2), (1, -2), (2, -1), (2, 0), (2, 1),
    (1, 2), (0, 2), (-1, 2), (-2, 1), (-2, 0), (-2, -1),
];

const BLOCKS: usize = LAYERS * RING.len();

#[derive(Default)]
pub struct Tower {
    /// The first [`BLOCKS`] steps build it, and as many again take it down.
    step: usize,
}

impl Tower {
    /// Places or removes one block. What anyone else has put there is left alone.
    pub fn work(&mut self, level: &mut Level) -> Result<()> {
        let is_rising = self.step < BLOCKS;
        let (pos, block) = part(if is_rising { self.step } else { 2 * BLOCKS - 1 - self.step });
        let (from, to) = if is_rising { ("air", block) } else { (block, "air") };
        if level.block(pos).name() == from {
            level.set(pos, to)?;
        }
        self.step = (self.step + 1) % (2 * BLOCKS);
        Ok(())
    }
}

fn part(index: usize) -> (Pos, &'static str) {
    let (layer, (dx, dz)) = (index / RING.len(), RING[index % RING.len()]);
    let is_window = WINDOW_LAYERS.contains(&layer) && (dx == 0 || dz == 0);
    let [x, y, z] = TOWER;
    ([x + dx, y + layer as i32, z + dz], if is_window { "glass" } else { "stone_bricks" })
}

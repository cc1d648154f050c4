//! Sand, gravel and the like.

use super::ticking::Priority;
use super::{Flags, Level};
use crate::blocks::State;
use crate::geometry::Direction::{Down, Up};
use crate::geometry::{Pos, Step, chunk_of};

/// In blocks per tick, each tick.
const GRAVITY: f64 = 0.04;
/// The share of its speed that a falling block keeps from one tick to the next.
const DRAG: f64 = 0.98;

pub struct FallingBlock {
    state: State,
    /// The block that its lower face is in, and how far above that block's floor it is.
    pos: Pos,
    height: f64,
    speed: f64,
}

impl Level {
    pub(super) fn schedule_fall(&mut self, pos: Pos, state: State) {
        self.schedule_tick(pos, state, 2, Priority::Normal);
    }

    pub(super) fn start_falling(&mut self, pos: Pos, state: State) {
        if self.at(pos.step(Down)).is_replaceable() {
            self.remove(pos);
            self.falling_blocks.push(FallingBlock { state, pos, height: 0.0, speed: 0.0 });
        }
    }

    pub(super) fn tick_falling_blocks(&mut self) {
        let mut blocks = std::mem::take(&mut self.falling_blocks);
        blocks.retain_mut(|block| !self.ticking.contains(&chunk_of(block.pos)) || self.fall(block));
        self.falling_blocks = blocks;
    }

    /// Says whether the block is still in the air.
    fn fall(&mut self, block: &mut FallingBlock) -> bool {
        block.speed += GRAVITY;
        block.height -= block.speed;
        block.speed *= DRAG;
        while block.height < 0.0 {
            let floor = self.at(block.pos.step(Down));
            if floor.block.has_collision && !floor.is_replaceable() {
                // On a slab it comes to rest inside the slab's own block, and so breaks.
                let is_low = floor.has("type", "bottom") && !floor.is_sturdy(Up);
                match self.at(block.pos).is_replaceable() && !is_low {
                    true => _ = self.set_block(block.pos, block.state, Flags::NEIGHBORS),
                    false => self.drop_block(block.pos, block.state),
                }
                return false;
            }
            (block.pos, block.height) = (block.pos.step(Down), block.height + 1.0);
        }
        block.pos[1] >= self.heights.start
    }
}

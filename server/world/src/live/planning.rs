//! Plans on the guess, and proves only the blocks that the plan has looked at.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;
use model::{BlockBox, BlockPos, BlockState, Result};

use super::{Game, LiveBox};
use crate::{BlockData, ChunkPos, Sample, Unknown};

/// A wrong guess can make a plan look one block further, as up a cactus that has grown.
const MAX_ROUNDS: usize = 24;

/// What earlier rounds have proved.
#[derive(Default)]
pub(super) struct Progress {
    blocks: HashSet<BlockPos>,
    data: HashSet<BlockPos>,
}

/// A sample that notes which of its blocks are looked at.
pub struct TrackedSample<'a> {
    sample: &'a Sample,
    seen: RefCell<Progress>,
    included: RefCell<Vec<ChunkPos>>,
}

impl<'a> TrackedSample<'a> {
    /// Nothing of `sample` has been looked at yet.
    pub fn new(sample: &'a Sample) -> Self {
        Self { sample, seen: RefCell::default(), included: RefCell::default() }
    }

    /// The block at `pos`, or `None` if that is unknown or outside the box.
    pub fn block(&self, pos: BlockPos) -> Option<&'a Arc<BlockState>> {
        self.seen.borrow_mut().blocks.insert(pos);
        self.sample.block(pos)
    }

    pub(crate) fn data(&self, pos: BlockPos) -> Result<Option<BlockData>, Unknown> {
        self.seen.borrow_mut().data.insert(pos);
        self.sample.data(pos)
    }

    /// For what need not be proved, such as a reason for a warning.
    pub fn untracked(&self) -> &'a Sample {
        self.sample
    }

    /// Counts a chunk among those seen, though none of its blocks needs proving.
    pub fn include(&self, chunk: ChunkPos) {
        self.included.borrow_mut().push(chunk);
    }

    /// The saved chunks that an edit of `area` can change: where it has looked at a block of the
    /// box, or at any block with its data.
    pub fn chunks_seen(&self, area: BlockBox) -> BTreeSet<ChunkPos> {
        let Progress { blocks, data } = &*self.seen.borrow();
        let positions = blocks.iter().filter(|&&pos| area.holds(pos)).chain(data);
        let mut chunks: HashSet<_> = positions.map(|&pos| ChunkPos::of(pos)).collect();
        chunks.extend(self.included.borrow().iter());
        chunks.into_iter().filter(|it| self.sample.saved_chunks.contains_key(it)).collect()
    }

    /// Whether a block beside the box has been looked for.
    pub fn has_looked_beside(&self) -> bool {
        let area = self.sample.area();
        self.seen.borrow().blocks.iter().any(|&pos| !area.holds(BlockPos { y: area.min.y, ..pos }))
    }
}

impl LiveBox {
    /// Runs `plan` until all that it looks at in loaded chunks is proved. Gives `None` if some of
    /// that cannot be.
    pub fn plan<T>(
        &mut self,
        game: &mut dyn Game,
        plan: impl Fn(&TrackedSample<'_>) -> T,
    ) -> Result<Option<T>> {
        for _ in 0..MAX_ROUNDS {
            let world = TrackedSample::new(&self.guess);
            let planned = plan(&world);
            let Progress { mut blocks, mut data } = world.seen.into_inner();
            blocks.retain(|&pos| {
                self.guess.area().holds(pos) && !self.planning.blocks.contains(&pos)
            });
            data.retain(|pos| !self.planning.data.contains(pos));

            let claims = self.claims(game, blocks.iter().copied())?;
            let mut is_outdated = !self.prove(game, &claims)?.is_empty();
            is_outdated |= self.is_whole() && self.fetch_data(game, data.iter().copied())?;
            if !self.is_whole() {
                break;
            }
            let is_loaded = |pos: &BlockPos| self.is_loaded.get(&ChunkPos::of(*pos)) == Some(&true);
            self.planning.blocks.extend(blocks.into_iter().filter(is_loaded));
            self.planning.data.extend(data.into_iter().filter(is_loaded));
            if !is_outdated {
                return Ok(Some(planned));
            }
        }
        Ok(None)
    }
}

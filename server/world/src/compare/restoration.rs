//! Which blocks a restore puts back.

use model::{BlockBox, BlockPos, BlockState, ChangeKind, RestorePlan, Result};

use super::{Comparer, has_same_contents, kind_of};
use crate::edit::likeness::is_same_block;
use crate::edit::{Block, Change, snbt, support};
use crate::live::TrackedSample;
use crate::{ChunkPos, Dimension, table};

/// One block to put back.
#[derive(Debug, Clone)]
pub struct Restored {
    /// Where it goes.
    pub pos: BlockPos,
    /// What was there at the good moment.
    pub block: Block,
    /// What must still be there.
    damaged: Block,
}

impl Restored {
    /// Whether it rests on a neighbour, which has to be restored first. Sand does not wait, since
    /// blocks are placed from the bottom up.
    pub fn needs_support(&self) -> bool {
        let state = &self.block.state;
        !support::falls(state)
            && (support::support(state).is_some() || support::other_half(state).is_some())
    }

    /// Whether nobody has changed its place in `world` since it was planned.
    pub fn is_still_due(&self, world: &TrackedSample<'_>, data_version: i32) -> Result<bool> {
        Ok(is_untouched(&self.damaged, &world.block_with_data(self.pos)?, data_version))
    }
}

fn is_untouched(then: &Block, now: &Block, data_version: i32) -> bool {
    is_same_block(&now.state, &then.state, data_version) && has_same_contents(then, now)
}

/// Finds what a restore puts back, a chunk at a time.
pub struct Restoration {
    area: BlockBox,
    data_version: i32,
    /// From the good moment to the bad one, or else to now.
    damage: Comparer,
    /// From the bad moment to now.
    since: Option<Comparer>,
}

impl Restoration {
    /// For a game of this data version, whose files are `now`.
    pub fn new(
        good: &Dimension,
        bad: Option<&Dimension>,
        now: &Dimension,
        area: BlockBox,
        data_version: i32,
    ) -> Self {
        let (damage, since) =
            (Comparer::new(good, bad.unwrap_or(now)), bad.map(|bad| Comparer::new(bad, now)));
        Self { area, data_version, damage, since }
    }

    /// The blocks to put back in one chunk, from the bottom up. It adds them to `plan`, with those
    /// that cannot be put back.
    pub fn blocks_in(&mut self, chunk: ChunkPos, plan: &mut RestorePlan) -> Vec<Restored> {
        let Self { area, data_version, .. } = *self;
        let compared = self.damage.changes(chunk, area).and_then(|damage| {
            let since = self.since.as_mut().map(|since| since.changes(chunk, area)).transpose()?;
            Ok((damage, since.unwrap_or_default()))
        });
        let unknown = |why: &_| {
            plan.impossible.add(
                chunk.corner(0),
                1,
                format!("at one of the moments, the chunk {why}"),
            )
        };
        let (damage, since) = compared.inspect_err(unknown).unwrap_or_default();

        let mut restored = Vec::new();
        for (&pos, change) in &damage {
            let Change { before: mut block, after: damaged } = change.clone();
            let is_same = has_same_contents(&block, &damaged);
            let is_harmless = match kind_of(&block.state, &damaged.state) {
                ChangeKind::Growth | ChangeKind::Signal => is_same,
                // A crop that is put back needs the farmland that was trampled under it.
                ChangeKind::Decay if block.state.name() == "farmland" => {
                    !damage.contains_key(&pos.plus([0, 1, 0]))
                }
                ChangeKind::Decay => is_same_block(&damaged.state, &block.state, data_version),
                _ => false,
            };
            let later = since.get(&pos).map(|change| &change.after);
            if is_harmless
                || later
                    .is_some_and(|now| now.state == block.state && has_same_contents(now, &block))
            {
                continue;
            }
            if let Some(now) = later.filter(|now| !is_untouched(&damaged, now, data_version)) {
                plan.left_alone.add(pos, 1, format!("is now {}", now.state.id));
                continue;
            }
            if !can_be_placed(&block.state, data_version) {
                plan.impossible.add(
                    pos,
                    1,
                    format!("this version of the game has no {}", block.state),
                );
                continue;
            }
            match block.data.as_ref().map(|data| snbt::commands(pos, data, None, data_version)) {
                Some(Ok(commands)) => plan.commands += commands.len(),
                Some(Err(why)) => {
                    plan.impossible.add(
                        pos,
                        1,
                        format!("the contents of {}: {why}", block.state.id),
                    );
                    block.data = None;
                }
                None => {}
            }
            if block.data.is_some() || block.state != damaged.state {
                plan.blocks += 1;
                plan.containers +=
                    usize::from(block.data.as_ref().is_some_and(|it| !it.stacks().is_empty()));
                restored.push(Restored { pos, block, damaged });
            }
        }
        restored.sort_by_key(|it| it.pos.y);
        // One command fills a row of equal blocks.
        plan.commands += restored
            .chunk_by(|a, b| a.block.state == b.block.state && a.pos.plus([0, 0, 1]) == b.pos)
            .count();
        restored
    }
}

/// The table knows only the game's own blocks up to some version. The game is asked about the rest.
fn can_be_placed(state: &BlockState, data_version: i32) -> bool {
    let is_gone = table::properties(&state.id).is_some()
        && table::properties_in(&state.id, data_version).is_none();
    state.fits_a_command() && !is_gone && state.name() != "moving_piston"
}

//! The blocks that an edit is to place, in each of the ways that they can be given.

use std::collections::BTreeSet;
use std::sync::Arc;

use model::{BlockBox, BlockPos, BlockState, Error, Placement, ResourceId, RestoreId, Result};
use world::blueprint::Blueprint;
use world::compare::Restored;
use world::edit::{Block, GivenData};
use world::live::TrackedSample;
use world::{BlockData, Pattern};

#[derive(Clone)]
pub enum NewBlocks {
    Listed(Vec<Placement>),
    Filled(Arc<BlockState>, Option<Pattern>),
    LaidOut(Arc<Layout>),
    /// One piece of a restore.
    Restored(RestoreId, Arc<[Restored]>),
}

/// Blocks whose data has been checked already.
pub struct Layout {
    /// Of two for one position, the later counts.
    pub blocks: Vec<(BlockPos, Block)>,
    pub given_data: GivenData,
    /// For a move, the box that is cleared, and what it must still hold.
    pub moved: Option<(BlockBox, Blueprint)>,
}

impl NewBlocks {
    pub(super) fn states(&self) -> BTreeSet<&BlockState> {
        match self {
            Self::Listed(blocks) => blocks.iter().map(|block| &block.state).collect(),
            Self::Filled(state, _) => BTreeSet::from([&**state]),
            Self::LaidOut(layout) => {
                let runs = layout.blocks.chunk_by(|(_, a), (_, b)| Arc::ptr_eq(&a.state, &b.state));
                runs.map(|run| &*run[0].1.state).collect()
            }
            Self::Restored(_, blocks) => blocks.iter().map(|it| &*it.block.state).collect(),
        }
    }

    /// The ids of the items that the caller wants in containers.
    pub(super) fn items(&self) -> BTreeSet<ResourceId> {
        match self {
            Self::Listed(blocks) => {
                let stacks = blocks
                    .iter()
                    .filter_map(|it| it.data.as_ref()?.get("Items")?.as_array())
                    .flatten();
                stacks.filter_map(|it| it["id"].as_str()?.parse().ok()).collect()
            }
            Self::LaidOut(layout) => {
                let stacks = layout
                    .blocks
                    .iter()
                    .filter_map(|(_, it)| it.data.as_ref())
                    .flat_map(|it| it.stacks());
                stacks.filter_map(|it| it.id.parse().ok()).collect()
            }
            Self::Filled(..) | Self::Restored(..) => BTreeSet::new(),
        }
    }

    pub(super) fn given_data(&self) -> GivenData {
        match self {
            Self::Listed(_) | Self::Filled(..) => GivenData::IsAdded,
            Self::LaidOut(layout) => layout.given_data,
            Self::Restored(..) => GivenData::Replaces,
        }
    }

    pub(super) fn to_blocks(
        &self,
        world: &TrackedSample<'_>,
        area: BlockBox,
        data_version: i32,
    ) -> Result<Vec<(BlockPos, Block)>> {
        match self {
            Self::Filled(state, only) => {
                // An unknown block stays in, so that the plan refuses it.
                let is_meant = |&pos: &BlockPos| {
                    only.as_ref().zip(world.block(pos)).is_none_or(|(only, it)| only.matches(it))
                };
                Ok(area
                    .positions()
                    .filter(is_meant)
                    .map(|pos| (pos, state.clone().into()))
                    .collect())
            }
            Self::LaidOut(layout) => {
                layout
                    .moved
                    .iter()
                    .try_for_each(|(source, moved)| moved.check_is_at(world, *source))?;
                Ok(layout.blocks.clone())
            }
            Self::Restored(_, blocks) => {
                let if_due = |it: &Restored| {
                    Ok(it.is_still_due(world, data_version)?.then(|| (it.pos, it.block.clone())))
                };
                blocks.iter().map(if_due).filter_map(Result::transpose).collect()
            }
            Self::Listed(blocks) => {
                let block = |Placement { pos, state, data }| {
                    let data = data
                        .filter(|it| !it.is_empty())
                        .map(|it| BlockData::allowed(&it, data_version))
                        .transpose();
                    let data = data.map_err(|why| Error::invalid(format!("At {pos}: {why}")))?;
                    Ok((pos, Block { state: Arc::new(state), data: data.map(Box::new) }))
                };
                blocks.iter().cloned().map(block).collect()
            }
        }
    }
}

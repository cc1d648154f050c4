//! What a caller wants placed, and the checks that come before the first command.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use model::{
    BlockBox, BlockPos, BlockState, EditReport, EditState, Error, ErrorCode, FillBlocks,
    OperationId, Placement, Placements, ResourceId, Result, counted,
};
use sha2::{Digest, Sha256};
use world::edit::{Block, MARGIN, Plan};
use world::{BlockData, ChunkPos, Pattern, Sample, is_privileged};

use super::job::Job;
use super::store;
use super::workbench::Workbench;
use crate::action::Permit;
use crate::caller::Actor;
use crate::{Caller, OrInternal};

const MAX_LISTED_BLOCKS: usize = 65_536;
const MAX_FILLED_BLOCKS: usize = 131_072;

/// Every chunk under an edit is force-loaded for its length.
const MAX_SIDE: usize = 256;

/// With the margin.
const MAX_BLOCKS_READ: usize = 8 * 1024 * 1024;

#[derive(Clone)]
pub(crate) enum Wish {
    Listed(Vec<Placement>),
    Filled(Arc<BlockState>, Option<Pattern>),
}

pub(crate) struct Order {
    pub wish: Wish,
    pub area: BlockBox,
    pub dimension: ResourceId,
    pub operation_id: Option<OperationId>,
    /// Tells a retry from another request under the same id.
    pub hash: Vec<u8>,
    pub summary: String,
    /// A further box whose chunks are to tick for as long as the edit lasts.
    pub also_load: Option<BlockBox>,
}

pub(crate) enum Prepared<'a> {
    /// It has been made before, under the same operation id.
    Settled(EditReport),
    Ready(Box<Job<'a>>),
}

fn hash(request: &impl serde::Serialize) -> Result<Vec<u8>> {
    Ok(Sha256::digest(serde_json::to_vec(request).or_internal()?).to_vec())
}

impl Order {
    pub fn listing(
        blocks: Placements,
        dimension: ResourceId,
        operation_id: Option<OperationId>,
    ) -> Result<Self> {
        let area = BlockBox::around(blocks.0.iter().map(|block| block.pos));
        let area = area.filter(|_| blocks.0.len() <= MAX_LISTED_BLOCKS);
        let area = area.ok_or_else(|| Error::invalid("Give from 1 to 65,536 blocks."))?;
        let summary = match &blocks.0[..] {
            [only] => format!("Set {}", only.state.name()),
            many => format!("Set {}", counted(many.len(), "block")),
        };
        let hash = hash(&(&blocks, &dimension))?;
        Ok(Self {
            wish: Wish::Listed(blocks.0),
            area,
            dimension,
            operation_id,
            hash,
            summary,
            also_load: None,
        })
    }

    pub fn filling(request: FillBlocks) -> Result<Self> {
        let FillBlocks { pos1, pos2, block, replace, dimension, operation_id, .. } = request;
        let area = BlockBox::between(pos1, pos2);
        if area.volume() > MAX_FILLED_BLOCKS {
            return Err(ErrorCode::TooLarge
                .because("One fill takes at most 131,072 blocks. Fill the box in parts."));
        }
        let (hash, summary) =
            (hash(&(area, &block, &replace, &dimension))?, format!("Fill with {}", block.name()));
        let wish = Wish::Filled(Arc::new(block), replace.map(|it| it.parse()).transpose()?);
        Ok(Self { wish, area, dimension, operation_id, hash, summary, also_load: None })
    }

    pub async fn run(self, permit: Permit<'_>, is_dry_run: bool) -> Result<EditReport> {
        if is_dry_run {
            self.check(permit.caller)?;
            let bench = Workbench::for_dry_run(permit, self.dimension.clone());
            let (plan, _) = self.plan(&bench).await?;
            bench.check_heights(self.area).await?;
            let mut report = report_on(&plan, EditState::Planned);
            for (pos, state, is_certain) in plan.record.neighbours() {
                report.dropped.add(
                    pos,
                    1,
                    format!("{} {} drop", state.id, if is_certain { "will" } else { "may" }),
                );
            }
            return Ok(report);
        }
        match self.prepare(permit).await? {
            Prepared::Settled(report) => Ok(report),
            Prepared::Ready(job) => job.complete().await,
        }
    }

    /// Does all that comes before the record is stored.
    pub async fn prepare(self, permit: Permit<'_>) -> Result<Prepared<'_>> {
        self.check(permit.caller)?;
        let mut bench = Workbench::take_turn(permit, self.dimension.clone()).await?;
        if let Some(report) = store::earlier_result(permit, &self).await? {
            return Ok(Prepared::Settled(report));
        }
        let (plan, known) = self.plan(&bench).await?;
        let watched =
            self.also_load.into_iter().flat_map(ChunkPos::under).filter(|it| known.contains(it));
        bench.load(plan.record.positions().map(ChunkPos::of).chain(watched).collect()).await?;
        bench.check_heights(self.area).await?;
        let report = report_on(&plan, EditState::Unfinished);
        Ok(Prepared::Ready(Box::new(Job::new(bench, self, plan, report))))
    }

    /// The box to read.
    fn surroundings(&self) -> BlockBox {
        let corners = [self.area].into_iter().chain(self.also_load).flat_map(|it| [it.min, it.max]);
        BlockBox::around(corners).unwrap_or(self.area).grown(MARGIN)
    }

    fn states(&self) -> BTreeSet<&BlockState> {
        match &self.wish {
            Wish::Listed(blocks) => blocks.iter().map(|block| &block.state).collect(),
            Wish::Filled(state, _) => BTreeSet::from([&**state]),
        }
    }

    /// The checks that need neither the game nor the world.
    fn check(&self, caller: &Caller) -> Result<()> {
        let read = self.surroundings();
        let [width, _, depth] = read.grown(MARGIN.map(|it| -it)).size();
        if width.max(depth) > MAX_SIDE || read.volume() > MAX_BLOCKS_READ {
            return Err(ErrorCode::TooLarge.because(
                "The blocks are too far apart for one edit, which spans at most 256 blocks along x \
                 and z, and less if it is tall. Make it in parts.",
            ));
        }
        let Some(leave) = caller.leave() else { return Ok(()) };
        let refuse =
            |why: String| Err(ErrorCode::Forbidden.because(format!("Nothing was changed. {why}")));
        let Some(bounds) = &leave.bounds else {
            return refuse("This token has no bounds to edit in. An admin can give it some on the Agents page.".into());
        };
        if bounds.dimension != self.dimension
            || !bounds.area().holds(self.area.min)
            || !bounds.area().holds(self.area.max)
        {
            return refuse(format!(
                "This token may edit {bounds}, and the edit reaches {} in {}.",
                self.area, self.dimension
            ));
        }
        match self.states().into_iter().find(|state| is_privileged(&state.id)) {
            Some(state) => refuse(format!(
                "A builder cannot place command, structure, jigsaw or spawner blocks, such as {}.",
                state.id
            )),
            None => Ok(()),
        }
    }

    /// Plans against the world as it is. Also gives the chunks around that exist.
    async fn plan(&self, bench: &Workbench<'_>) -> Result<(Plan, HashSet<ChunkPos>)> {
        bench.check_states(self.states(), self.area.min).await?;
        let (wish, area, read) = (self.wish.clone(), self.area, self.surroundings());
        let is_builder = matches!(bench.permit.caller.actor, Actor::Agent { .. });
        let plan = move |world: &Sample, data_version| {
            let plan =
                Plan::new(world, wish.into_blocks(world, area, data_version)?, data_version)?;
            if let Some((pos, change)) =
                plan.changes.iter().find(|(_, it)| is_builder && is_privileged(&it.before.state.id))
            {
                let id = &change.before.state.id;
                return Err(ErrorCode::Forbidden.because(format!(
                    "Nothing was changed. A builder cannot replace the {id} at {pos}. Leave that block out."
                )));
            }
            let unknown: HashSet<_> =
                world.unknown_blocks.iter().map(|&(chunk, _)| chunk).collect();
            Ok((plan, ChunkPos::under(read).filter(|chunk| !unknown.contains(chunk)).collect()))
        };
        bench.with_world(read, plan).await
    }
}

impl Wish {
    fn into_blocks(
        self,
        world: &Sample,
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
            Self::Listed(blocks) => {
                let block = |Placement { pos, state, data }| {
                    let data = data
                        .filter(|it| !it.is_empty())
                        .map(|it| BlockData::allowed(&it, data_version))
                        .transpose();
                    let data = data.map_err(|why| Error::invalid(format!("At {pos}: {why}")))?;
                    Ok((pos, Block { state: Arc::new(state), data: data.map(Box::new) }))
                };
                blocks.into_iter().map(block).collect()
            }
        }
    }
}

fn report_on(plan: &Plan, state: EditState) -> EditReport {
    EditReport {
        warnings: plan.warnings.clone(),
        ..EditReport::new(state, plan.changes.len(), plan.script.steps.len())
    }
}

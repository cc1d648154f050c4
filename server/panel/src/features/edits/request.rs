//! What a caller wants placed, and the checks that come before the first command.

use std::sync::Arc;

use model::{
    BlockBox, Bounds, DimensionId, EditReport, EditState, Error, ErrorCode, FillBlocks, Label,
    OperationId, Placements, ResourceId, Result, counted,
};
use sha2::{Digest, Sha256};
use world::edit::{Changes, HANGING_ENTITIES, MARGIN, Plan};
use world::live::TrackedSample;
use world::{ChunkPos, is_barred, is_privileged};

use super::new_blocks::{Layout, NewBlocks};
use super::session::{EditSession, MAX_BLOCKS_READ};
use super::{Edits, PreparedEdit};
use crate::core::call::Call;
use crate::core::caller::Caller;
use crate::core::error::OrInternal;

const MAX_LISTED_BLOCKS: usize = 65_536;
const MAX_FILLED_BLOCKS: usize = 131_072;

/// Every chunk under an edit is force-loaded for its length.
pub const MAX_SIDE: usize = 256;

pub struct EditRequest {
    pub new_blocks: NewBlocks,
    pub area: BlockBox,
    pub dimension: DimensionId,
    pub operation_id: Option<OperationId>,
    /// Tells a retry from another request under the same id.
    pub hash: Vec<u8>,
    pub summary: String,
    pub label: Option<Label>,
    /// A further box whose chunks are to tick for as long as the edit lasts.
    pub also_load: Option<BlockBox>,
}

pub enum Preparation<'a> {
    /// It has been made before, under the same operation id.
    Repeated(Box<EditReport>),
    Ready(Box<PreparedEdit<'a>>),
}

fn hash(request: &impl serde::Serialize) -> Result<Vec<u8>> {
    Ok(Sha256::digest(serde_json::to_vec(request).or_internal("hash an edit")?).to_vec())
}

impl EditRequest {
    pub fn listing(
        blocks: Placements,
        dimension: DimensionId,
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
            new_blocks: NewBlocks::Listed(blocks.0),
            area,
            dimension,
            operation_id,
            hash,
            summary,
            label: None,
            also_load: None,
        })
    }

    pub fn filling(request: FillBlocks) -> Result<Self> {
        let FillBlocks { pos1, pos2, block, replace, dimension, operation_id, label, .. } = request;
        let area = BlockBox::between(pos1, pos2);
        if area.volume() > MAX_FILLED_BLOCKS {
            return Err(ErrorCode::TooLarge
                .because("One fill takes at most 131,072 blocks. Fill the box in parts."));
        }
        let (hash, summary) =
            (hash(&(area, &block, &replace, &dimension))?, format!("Fill with {}", block.name()));
        let new_blocks =
            NewBlocks::Filled(Arc::new(block), replace.map(|it| it.parse()).transpose()?);
        Ok(Self {
            new_blocks,
            area,
            dimension,
            operation_id,
            hash,
            summary,
            label,
            also_load: None,
        })
    }

    /// `request` is what the layout has been made from.
    pub fn laying_out(
        layout: Layout,
        request: &impl serde::Serialize,
        dimension: DimensionId,
        operation_id: Option<OperationId>,
    ) -> Result<Self> {
        let area = BlockBox::around(layout.blocks.iter().map(|&(pos, _)| pos));
        Ok(Self {
            area: area.ok_or_else(|| {
                Error::invalid("Nothing was changed, because there is no block to place.")
            })?,
            new_blocks: NewBlocks::LaidOut(Arc::new(layout)),
            dimension,
            operation_id,
            hash: hash(request)?,
            summary: String::new(),
            label: None,
            also_load: None,
        })
    }

    pub async fn run(self, edits: &Edits, call: &Call, is_dry_run: bool) -> Result<EditReport> {
        if is_dry_run {
            return Ok(self.dry_run(edits, call).await?.0);
        }
        match self.prepare(edits, call).await? {
            Preparation::Repeated(report) => Ok(*report),
            Preparation::Ready(edit) => edit.complete().await,
        }
    }

    /// What the edit would do.
    pub async fn dry_run(&self, edits: &Edits, call: &Call) -> Result<(EditReport, Changes)> {
        self.check(&call.caller)?;
        let plan =
            self.plan(&mut EditSession::for_dry_run(edits, call, self.dimension.clone())).await?;
        let mut report = EditReport {
            replaces: plan.replaced(),
            failed: plan.unsupported.clone(),
            ..report_on(&plan, EditState::Planned)
        };
        for (pos, state, is_certain) in plan.record.neighbours() {
            report.dropped.add(
                pos,
                1,
                format!("{} {} drop", state.id, if is_certain { "will" } else { "may" }),
            );
        }
        Ok((report, plan.changes))
    }

    /// Does all that comes before the record is stored.
    pub async fn prepare<'a>(self, edits: &'a Edits, call: &'a Call) -> Result<Preparation<'a>> {
        self.check(&call.caller)?;
        let mut session =
            EditSession::for_edit(edits, call, self.dimension.clone(), self.area).await?;
        if let Some(report) = edits.earlier_result(&call.caller, &self).await? {
            return Ok(Preparation::Repeated(Box::new(report)));
        }
        let plan = self.plan(&mut session).await?;
        let report = report_on(&plan, EditState::Unfinished);
        Ok(Preparation::Ready(Box::new(PreparedEdit::new(session, self, plan, report))))
    }

    /// The box around all that the edit is about.
    fn surroundings(&self) -> BlockBox {
        self.also_load.map_or(self.area, |it| it.union(self.area))
    }

    /// The checks that need neither the game nor the world.
    fn check(&self, caller: &Caller) -> Result<()> {
        let [width, _, depth] = self.surroundings().size();
        if width.max(depth) > MAX_SIDE
            || self.surroundings().grown(MARGIN).volume() > MAX_BLOCKS_READ
        {
            return Err(ErrorCode::TooLarge.because(format!(
                "The blocks are too far apart for one edit, which spans at most {MAX_SIDE} blocks \
                 along x and z, and less if it is tall. Make it in parts."
            )));
        }
        check_bounds(caller, &self.dimension, self.area)?;
        match self
            .new_blocks
            .states()
            .into_iter()
            .find(|state| is_barred(&state.id))
            .filter(|_| caller.limits().is_some())
        {
            Some(state) => Err(refusal(format!(
                "A builder cannot place command, structure, jigsaw or spawner blocks, nor TNT, lava, \
                 fire or portals, whose damage cannot be undone. Leave out {}.",
                state.id
            ))),
            None => Ok(()),
        }
    }

    /// Plans against the world as it is.
    async fn plan(&self, session: &mut EditSession<'_>) -> Result<Plan> {
        session.check_states(self.new_blocks.states(), self.area.min).await?;
        let (new_blocks, area, also_load) = (self.new_blocks.clone(), self.area, self.also_load);
        let bounds = session
            .call
            .caller
            .limits()
            .and_then(|limits| limits.bounds.as_ref())
            .map(Bounds::area);
        let plan = move |world: &TrackedSample<'_>, data_version| {
            let blocks = new_blocks.to_blocks(world, area, data_version)?;
            let plan = Plan::new(world, blocks, new_blocks.given_data(), data_version)?;
            bounds.iter().try_for_each(|&bounds| check_builders_plan(&plan, bounds))?;
            also_load.into_iter().flat_map(ChunkPos::under).for_each(|chunk| world.include(chunk));
            Ok(plan)
        };
        let mut plan = session.plan(self.surroundings(), plan).await?;
        session.check_heights(self.area).await?;
        plan.warnings.extend(self.unknown_item(session).await?.map(|id| {
            format!("{id} is not in the item catalog, and the game silently drops a stack that it does not know.")
        }));
        // The plan only knows the item frames that have been saved.
        let replaced =
            plan.changes.iter().filter(|(_, it)| !it.before.state.is_air()).map(|(&pos, _)| pos);
        if let Some(replaced) = BlockBox::around(replaced)
            && !plan.warnings.iter().any(|warning| warning.starts_with(HANGING_ENTITIES))
            && session.has_hanging_entities(replaced.grown([1; 3])).await?
        {
            plan.warnings.push(HANGING_ENTITIES.to_owned());
        }
        Ok(plan)
    }

    async fn unknown_item(&self, session: &EditSession<'_>) -> Result<Option<ResourceId>> {
        let ids = self.new_blocks.items();
        if ids.is_empty() {
            return Ok(None);
        }
        let catalog = session.edits.items.catalog().await?;
        Ok(ids.into_iter().find(|id| !catalog.has(id)))
    }
}

fn refusal(why: String) -> Error {
    ErrorCode::Forbidden.because(format!("Nothing was changed. {why}"))
}

/// Refuses a builder a box that is not all inside its bounds.
pub(super) fn check_bounds(caller: &Caller, dimension: &DimensionId, area: BlockBox) -> Result<()> {
    match caller.limits().map(|limits| &limits.bounds) {
        Some(None) => Err(refusal(
            "This token has no bounds to edit in. An admin can give it some on the Agents page."
                .into(),
        )),
        Some(Some(bounds))
            if bounds.dimension != *dimension
                || !bounds.area().holds(area.min)
                || !bounds.area().holds(area.max) =>
        {
            Err(refusal(format!(
                "This token may edit {bounds}, and the edit reaches {area} in {dimension}."
            )))
        }
        _ => Ok(()),
    }
}

fn check_builders_plan(plan: &Plan, bounds: BlockBox) -> Result<()> {
    if let Some((pos, change)) =
        plan.changes.iter().find(|(_, it)| is_privileged(&it.before.state.id))
    {
        return Err(refusal(format!(
            "A builder cannot replace the {} at {pos}. Leave that block out.",
            change.before.state.id
        )));
    }
    match plan.record.landings().find(|&pos| !bounds.holds(pos)) {
        Some(pos) => Err(refusal(format!(
            "A falling block would land at {pos}, outside this token's bounds."
        ))),
        None => Ok(()),
    }
}

fn report_on(plan: &Plan, state: EditState) -> EditReport {
    EditReport {
        warnings: plan.warnings.clone(),
        ..EditReport::new(state, plan.changes.len(), plan.script.commands())
    }
}

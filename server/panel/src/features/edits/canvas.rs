//! A box that is painted again and again, and undone as one edit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use minecraft::Command;
use minecraft::reply::{self, Written};
use model::{
    BlockBox, BlockPos, BlockState, DimensionId, EditId, EditState, ErrorCode, FillBlocks, Result,
};
use world::ChunkPos;
use world::edit::{MAX_FILL_BLOCKS, merge_into_boxes};

use super::session::EditSession;
use super::{EditRequest, Edits, Preparation};
use crate::core::call::Call;
use crate::core::error::OrInternal;

/// A box that has been put on record and cleared. `undo_edit` restores it, whatever was painted.
pub struct Canvas {
    edits: Arc<Edits>,
    id: EditId,
    area: BlockBox,
    dimension: DimensionId,
    paints: Vec<Arc<BlockState>>,
    /// For each position, the place in `paints` of what the game is known to have there.
    shown: Vec<Option<usize>>,
}

impl Canvas {
    /// Records `area` and fills it with air, as the caller's edit with this summary. It is refused
    /// as any edit would be. The `paints` must be full blocks that neither fall nor hold data.
    pub async fn open(
        edits: &Arc<Edits>,
        call: &Call,
        dimension: DimensionId,
        area: BlockBox,
        paints: Vec<BlockState>,
        summary: String,
    ) -> Result<Self> {
        let clear = FillBlocks {
            label: None,
            pos1: area.min,
            pos2: area.max,
            block: BlockState::air(),
            replace: None,
            dry_run: false,
            operation_id: None,
            dimension: dimension.clone(),
        };
        EditSession::for_dry_run(edits, call, dimension.clone())
            .check_states(paints.iter().collect(), area.min)
            .await?;
        let request =
            EditRequest { summary, also_load: Some(area), ..EditRequest::filling(clear)? };
        let Preparation::Ready(mut edit) = request.prepare(edits, call).await? else {
            return Err("an edit without an operation id counts as a retry")
                .or_internal("clear a box");
        };
        let paints: Vec<_> = paints.into_iter().map(Arc::new).collect();
        edit.plan.record.allow_extra_states(area, paints.clone());
        let id = edit
            .complete()
            .await?
            .edit_id
            .ok_or("a stored edit has no id")
            .or_internal("clear a box")?;
        Ok(Self {
            edits: edits.clone(),
            id,
            area,
            dimension,
            paints,
            shown: vec![None; area.volume()],
        })
    }

    /// The edit that undoes it.
    pub fn id(&self) -> EditId {
        self.id
    }

    /// Makes each block the paint at the place that `paint_at` gives, or air for `None`. Gives
    /// whether all of that is now in the game; if not, painting again sends what is missing.
    ///
    /// Only what differs is sent, paced like any edit. Chunks are loaded only for the first picture,
    /// so that no pit is left. A block that a player has put there stays. Once the canvas is undone,
    /// this fails with `Conflict`.
    pub async fn paint(
        &mut self,
        call: &Call,
        paint_at: impl Fn(BlockPos) -> Option<usize>,
    ) -> Result<bool> {
        let mut changes: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (pos, &old) in self.area.positions().zip(&self.shown) {
            let new = paint_at(pos).filter(|&place| place < self.paints.len());
            if new != old {
                changes.entry((new, old)).or_default().insert(pos);
            }
        }
        let mut session =
            EditSession::for_edit(&self.edits, call, self.dimension.clone(), self.area).await?;
        if self.edits.find(&call.caller, self.id).await?.state != EditState::Done {
            return Err(ErrorCode::Conflict.because(format!("Edit {} has been undone.", self.id.0)));
        }
        let air = BlockState::air();
        let is_first = self.shown.iter().all(Option::is_none);
        if is_first {
            session.load(&ChunkPos::under(self.area).collect()).await?;
            // `cave_air` becomes `air` first, since the commands below only replace `air`.
            for part in self.area.split(MAX_FILL_BLOCKS) {
                let command =
                    Command::replace(&self.dimension, part, &air, &"cave_air".parse()?, false);
                session.send(command, part.volume()).await?;
            }
        }
        let state = |place: Option<usize>| place.map_or(&air, |place| &self.paints[place]);
        let mut is_whole = true;
        for ((new, old), positions) in changes {
            for area in merge_into_boxes(positions) {
                let mut is_written = true;
                // Where a player has mined the old paint, there is air.
                for old in BTreeSet::from([old, None]).into_iter().filter(|&old| old != new) {
                    let command =
                        Command::replace(&self.dimension, area, state(new), state(old), false);
                    let answer = session.send(command, area.volume()).await?;
                    is_written &= matches!(reply::written(&answer), Written::Yes(_));
                }
                if is_written {
                    area.positions().for_each(|pos| self.shown[self.area.index_of(pos)] = new);
                }
                is_whole &= is_written;
            }
        }
        if is_first {
            session.end_turn().release(&self.edits.game).await;
        }
        Ok(is_whole)
    }
}

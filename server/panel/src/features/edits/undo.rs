//! Puts back what an edit replaced.

use model::{EditInfo, EditReport, EditState, ForceUndoEdit, Result, UndoEdit};
use world::ChunkPos;
use world::edit::{MARGIN, UndoScope};

use super::Edits;
use super::prepared::cut_short;
use super::request::check_bounds;
use super::session::EditSession;
use crate::core::call::Call;
use crate::core::registry::Handlers;

pub(super) fn register(handlers: &mut Handlers<'_, Edits>) {
    handlers.add(Edits::undo);
    handlers.add(Edits::force_undo);
}

impl Edits {
    async fn force_undo(&self, call: &Call, request: ForceUndoEdit) -> Result<EditReport> {
        self.undo(call, request.as_undo()).await
    }

    async fn undo(&self, call: &Call, request: UndoEdit) -> Result<EditReport> {
        let (UndoEdit { edit_id: id, dry_run, force }, caller) = (request, &call.caller);
        self.game.check_world().await?;
        let EditInfo { dimension, area, .. } = self.find(caller, id).await?;
        check_bounds(caller, &dimension, area)?;
        let mut session = match dry_run {
            true => EditSession::for_dry_run(self, call, dimension),
            false => EditSession::begin(self, call, dimension).await?,
        };
        // It is read again, since another undo may have run while this one waited.
        let (EditInfo { state, .. }, record) =
            (self.find(caller, id).await?, self.record(id).await?);
        let report = |state, blocks, commands| EditReport {
            edit_id: Some(id),
            ..EditReport::new(state, blocks, commands)
        };
        let Some(area) = record.area() else {
            if !dry_run {
                self.set_state(id, EditState::Undone, None).await?;
            }
            return Ok(report(if dry_run { EditState::Planned } else { EditState::Undone }, 0, 0));
        };

        let scope = match state {
            _ if force => UndoScope::All,
            EditState::Unfinished | EditState::Undoing => UndoScope::PartlyWritten,
            _ => UndoScope::Untouched,
        };
        let plan = move |world: &_, data_version| record.undo(world, scope, data_version);
        let undo = session.with_world(area.grown(MARGIN), plan).await?;
        let mut report = EditReport {
            left_alone: undo.left_alone.clone(),
            dropped: undo.dropped.clone(),
            ..report(EditState::Planned, undo.changes.len(), undo.script.steps.len())
        };
        if dry_run {
            return Ok(report);
        }

        session.load(undo.changes.keys().copied().map(ChunkPos::of).collect()).await?;
        self.set_state(id, EditState::Undoing, None).await?;
        let sent = async {
            let mut failed = session.run(&undo.script, &mut report.failed).await?;
            failed.extend(session.check_attached(&undo.script, &mut report.failed).await?);
            Ok(failed)
        };
        let failed = sent.await.map_err(|why| cut_short("The undo of edit", id, why))?;
        let rest = undo.into_remaining(&failed);
        report.state =
            if rest.area().is_some() { EditState::PartlyUndone } else { EditState::Undone };
        self.set_state(id, report.state, Some(&rest)).await?;
        session.release_chunks().await;
        Ok(report)
    }
}

//! Puts back what an edit replaced.

use std::collections::BTreeMap;

use model::{
    BlockBox, DimensionId, EditId, EditInfo, EditReport, EditState, Error, ErrorCode,
    ForceUndoEdit, Result, UndoEdit,
};
use world::edit::{MARGIN, Record, Undo, UndoScope};
use world::live::TrackedSample;

use super::Edits;
use super::prepared::{cut_short, unchecked};
use super::request::check_bounds;
use super::session::{EditSession, MAX_BLOCKS_READ};
use crate::core::call::Call;
use crate::core::caller::Caller;
use crate::core::registry::Handlers;

/// The chunks under all the edits of one undo are force-loaded together.
const MAX_SIDE: usize = 512;

pub(super) fn register(handlers: &mut Handlers<'_, Edits>) {
    handlers.add(Edits::undo);
    handlers.add(Edits::force_undo);
}

impl Edits {
    async fn force_undo(&self, call: &Call, request: ForceUndoEdit) -> Result<EditReport> {
        self.undo(call, request.as_undo()).await
    }

    pub async fn undo(&self, call: &Call, request: UndoEdit) -> Result<EditReport> {
        self.game.check_world().await?;
        let (ids, dimension, area) = self.asked_for(&call.caller, &request).await?;
        let first = ids[0];
        check_bounds(&call.caller, &dimension, area)?;
        let mut session = match request.dry_run {
            true => EditSession::for_dry_run(self, call, dimension),
            false => EditSession::for_undo(self, call, dimension, area).await?,
        };
        session.make_way(area).await?;
        // They are read only now, since another undo may have run while this one waited.
        let (edits, records, area) = loop {
            let (edits, records): (Vec<_>, Vec<_>) = self
                .edits_to_undo(&call.caller, &ids, request.with_later)
                .await?
                .into_iter()
                .unzip();
            match BlockBox::around(records.iter().flat_map(Record::positions)) {
                Some(area) if session.make_way(area).await? => {}
                area => break (edits, records, area),
            }
        };
        let mut report = EditReport {
            edit_id: Some(first),
            also_undone: edits.iter().map(|it| it.id).filter(|&id| id != first).collect(),
            ..EditReport::new(
                if request.dry_run { EditState::Planned } else { EditState::Undone },
                0,
                0,
            )
        };
        let Some(area) = area else {
            for edit in edits.iter().filter(|_| !request.dry_run) {
                self.set_state(edit.id, EditState::Undone, None).await?;
            }
            return Ok(report);
        };

        if edits.len() > 1 && is_too_wide(area) {
            return Err(too_far_apart(edits[0].id));
        }

        let scopes = edits.iter().map(|edit| scope(edit.state, request.force));
        let records: Vec<_> = records.into_iter().zip(scopes).collect();
        let plan = move |world: &TrackedSample<'_>, data_version| {
            Record::undo_all(records.clone(), world, data_version)
        };
        let undos = session.plan(area, plan).await?;
        for undo in &undos {
            report.blocks += undo.changes.len();
            report.commands += undo.script.commands();
            report.warnings.extend(undo.warnings.iter().cloned());
            report.left_alone.append(undo.left_alone.clone());
            report.dropped.append(undo.dropped.clone());
        }
        if request.dry_run {
            return Ok(report);
        }

        for (edit, undo) in edits.iter().zip(undos) {
            self.run_undo(&mut session, edit, undo, &mut report).await?;
        }
        // The undo is complete, so a failure is only logged.
        _ = self.prune(&call.caller).await;
        session.end_turn().release(&self.game).await;
        Ok(report)
    }

    /// The edits that `request` names, oldest first and at least one, and where they are.
    async fn asked_for(
        &self,
        caller: &Caller,
        request: &UndoEdit,
    ) -> Result<(Vec<EditId>, DimensionId, BlockBox)> {
        let ids = match (&request.label, request.edit_id) {
            (Some(label), edit_id) => self.labelled(caller, label, edit_id).await?,
            (None, Some(id)) => vec![id],
            (None, None) => return Err(Error::invalid("Give an edit_id or a label.")),
        };
        let EditInfo { dimension, mut area, .. } = self.find(caller, ids[0]).await?;
        for &id in &ids[1..] {
            let edit = self.find(caller, id).await?;
            area = area.union(edit.area);
            if edit.dimension != dimension || is_too_wide(area) {
                return Err(too_far_apart(ids[ids.len() - 1]));
            }
        }
        Ok((ids, dimension, area))
    }

    /// The edits that are asked for and the later ones that have to go first, newest first.
    async fn edits_to_undo(
        &self,
        caller: &Caller,
        asked: &[EditId],
        with_later: bool,
    ) -> Result<Vec<(EditInfo, Record)>> {
        let mut records = BTreeMap::new();
        for &id in asked {
            // It is already there if it lies over an edit that was asked for before it.
            if !records.contains_key(&id) {
                let (edit, record) = (self.find(caller, id).await?, self.record(id).await?);
                records.extend(self.later_edits(&edit, &record).await?);
                records.insert(id, record);
            }
        }
        let ids: Vec<_> =
            records.keys().rev().filter(|id| !asked.contains(id)).map(EditId::to_string).collect();
        let refusal = |advice: &str| {
            ErrorCode::Conflict.because(format!(
                "Nothing was changed. Later edits have changed the same blocks, and have to be \
                 undone first, in this order: {}. {advice}",
                ids.join(", ")
            ))
        };
        let mut edits = Vec::new();
        for (id, record) in records.into_iter().rev() {
            let edit = self.find(caller, id).await.map_err(|error| match error.code {
                ErrorCode::NotFound => {
                    refusal(&format!("Edit {id} is not yours, so ask an admin."))
                }
                _ => error,
            })?;
            check_bounds(caller, &edit.dimension, edit.area)?;
            edits.push((edit, record));
        }
        if !ids.is_empty() && !with_later {
            return Err(refusal(
                "To undo them all at once, set with_later, or tick \"Also undo later edits\" on the \
                 Agents page.",
            ));
        }
        Ok(edits)
    }

    async fn run_undo(
        &self,
        session: &mut EditSession<'_>,
        edit: &EditInfo,
        undo: Undo,
        report: &mut EditReport,
    ) -> Result<()> {
        session.check_cancelled().await?;
        let undo_id = match &undo.reversal {
            Ok(record) if !undo.changes.is_empty() => {
                self.insert_undo(&session.call.caller, edit, record).await?
            }
            _ => None,
        };
        if undo_id.is_none() && !undo.changes.is_empty() {
            report.warnings.push(format!(
                "The undo of edit {} cannot be reversed: it has replaced data that is too large to keep or to write back.",
                edit.id
            ));
        }
        report.undo_id = report.undo_id.or(undo_id);

        self.set_state(edit.id, EditState::Undoing, None).await?;
        let sent = session.run(&undo.script, report).await;
        let mut failed = sent.map_err(|why| cut_short("The undo of edit", edit.id, why))?;
        match session.check_changes(&undo.changes, &failed, report).await {
            Ok(missing) => failed.extend(missing),
            Err(why) if why.code == ErrorCode::UnexpectedReply => {
                report.warnings.push(unchecked(&why));
                failed.extend(undo.changes.keys());
            }
            // A second undo can do the check, so the record is kept whole.
            Err(why) => return Err(cut_short("The undo of edit", edit.id, why)),
        }
        let blocks = undo.changes.len();
        let remaining = undo.into_remaining(&failed);
        let state = match remaining.area() {
            Some(_) => EditState::PartlyUndone,
            None => EditState::Undone,
        };
        self.set_state(edit.id, state, Some(&remaining)).await?;
        if let Some(id) = undo_id {
            self.finish_undo(id, blocks, failed.len()).await?;
        }
        if state == EditState::PartlyUndone {
            report.state = state;
        }
        Ok(())
    }
}

fn is_too_wide(area: BlockBox) -> bool {
    let [width, _, depth] = area.size();
    width.max(depth) > MAX_SIDE || area.grown(MARGIN).volume() > MAX_BLOCKS_READ
}

fn too_far_apart(newest: EditId) -> Error {
    ErrorCode::TooLarge.because(format!(
        "Nothing was changed. These edits reach too far to be undone at once. Undo edit {newest} and \
         the others one by one, the newest first."
    ))
}

fn scope(state: EditState, is_forced: bool) -> UndoScope {
    match state {
        _ if is_forced => UndoScope::All,
        EditState::Unfinished | EditState::Undoing => UndoScope::PartlyWritten,
        _ => UndoScope::Untouched,
    }
}

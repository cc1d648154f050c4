use std::borrow::Cow;

use model::{EditReport, EditState, Outcome, Permission, Result, UndoEdit};
use world::ChunkPos;
use world::edit::{Claim, MARGIN};

use super::job::cut_short;
use super::order::check_bounds;
use super::store::{self, Stored};
use super::workbench::Workbench;
use crate::Action;
use crate::action::Permit;

impl Action for UndoEdit {
    type Output = EditReport;

    fn permission(&self) -> Permission {
        Permission::EditWorld
    }

    fn audit(&self) -> Option<(String, String)> {
        Some((
            "undo_edit".into(),
            format!("edit {}{}", self.edit_id.0, if self.force { ", by force" } else { "" }),
        ))
    }

    fn outcome(report: &EditReport) -> (Outcome, Cow<'_, str>) {
        super::outcome(report)
    }

    async fn perform(
        self,
        permit @ Permit { panel, caller, .. }: Permit<'_>,
    ) -> Result<EditReport> {
        let Self { edit_id: id, dry_run, force } = self;
        if force {
            caller.require(Permission::Administer)?;
        }
        let Stored { dimension, area, .. } = store::find(permit, id).await?;
        check_bounds(caller, &dimension, area)?;
        let mut bench = match dry_run {
            true => Workbench::for_dry_run(permit, dimension),
            false => Workbench::take_turn(permit, dimension).await?,
        };
        // Anew, since another undo may have had its turn meanwhile.
        let (Stored { state, .. }, record) =
            (store::find(permit, id).await?, store::record(panel, id).await?);
        let report = |state, blocks, commands| EditReport {
            edit_id: Some(id),
            ..EditReport::new(state, blocks, commands)
        };
        let Some(area) = record.area() else {
            if !dry_run {
                store::set_state(panel, id, EditState::Undone, None).await?;
            }
            return Ok(report(if dry_run { EditState::Planned } else { EditState::Undone }, 0, 0));
        };

        let claim = match state {
            _ if force => Claim::All,
            EditState::Unfinished | EditState::Undoing => Claim::HalfMade,
            _ => Claim::Untouched,
        };
        let plan = move |world: &_, data_version| record.undo(world, claim, data_version);
        let undo = bench.with_world(area.grown(MARGIN), plan).await?;
        let mut report = EditReport {
            left_alone: undo.left_alone.clone(),
            dropped: undo.dropped.clone(),
            ..report(EditState::Planned, undo.changes.len(), undo.script.steps.len())
        };
        if dry_run {
            return Ok(report);
        }

        bench.load(undo.changes.keys().copied().map(ChunkPos::of).collect()).await?;
        store::set_state(panel, id, EditState::Undoing, None).await?;
        let sent = async {
            let mut failed = bench.run(&undo.script, &mut report.failed).await?;
            failed.extend(bench.check_attached(&undo.script, &mut report.failed).await?);
            Ok(failed)
        };
        let failed = sent.await.map_err(|why| cut_short("The undo of edit", id, why))?;
        let rest = undo.into_rest(&failed);
        report.state =
            if rest.area().is_some() { EditState::PartlyUndone } else { EditState::Undone };
        store::set_state(panel, id, report.state, Some(&rest)).await?;
        bench.put_away().await;
        Ok(report)
    }
}

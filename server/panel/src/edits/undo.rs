use std::borrow::Cow;

use model::{EditReport, EditState, Outcome, Permission, Result, UndoEdit};
use world::ChunkPos;
use world::edit::MARGIN;

use super::job::cut_short;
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
        Some(("undo_edit".into(), format!("edit {}", self.edit_id.0)))
    }

    fn outcome(report: &EditReport) -> (Outcome, Cow<'_, str>) {
        super::outcome(report)
    }

    async fn perform(self, permit @ Permit { panel, .. }: Permit<'_>) -> Result<EditReport> {
        let Self { edit_id: id, dry_run } = self;
        let dimension = store::find(permit, id).await?.dimension;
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

        let was_cut_short = matches!(state, EditState::Unfinished | EditState::Undoing);
        let plan = move |world: &_, data_version| record.undo(world, was_cut_short, data_version);
        let undo = bench.with_world(area.grown(MARGIN), plan).await?;
        let mut report = EditReport {
            left_alone: undo.left_alone,
            dropped: undo.dropped,
            ..report(EditState::Planned, undo.changes.len(), undo.script.steps.len())
        };
        if dry_run {
            return Ok(report);
        }

        bench.load(undo.changes.keys().copied().map(ChunkPos::of).collect()).await?;
        store::set_state(panel, id, EditState::Undoing, None).await?;
        let sent = async {
            bench.run(&undo.script, &mut report.failed).await?;
            bench.check_attached(&undo.script, &mut report.failed).await
        };
        sent.await.map_err(|why| cut_short("The undo of edit", id, why))?;
        report.state = match (report.failed.is_empty(), report.left_alone.is_empty()) {
            (false, _) => EditState::Undoing,
            (true, false) => EditState::PartlyUndone,
            (true, true) => EditState::Undone,
        };
        if report.failed.is_empty() {
            store::set_state(panel, id, report.state, Some(&undo.rest)).await?;
        }
        bench.put_away().await;
        Ok(report)
    }
}

//! Changing the world, with a way back.
//!
//! An edit reads what is there, stores a record of it, and only then sends its commands. All edits
//! take turns, which also keeps their combined pace within what a tick can spare.

mod canvas;
mod job;
mod order;
mod store;
mod undo;
mod workbench;

use std::borrow::Cow;

use model::{EditReport, EditState, FillBlocks, Outcome, Permission, Result, SetBlocks};
use tokio::sync::Mutex;

pub use self::canvas::Canvas;
pub(crate) use self::job::Job;
pub(crate) use self::order::{Order, Prepared};
pub use self::store::ListEdits;
use crate::Action;
use crate::action::Permit;

#[derive(Default)]
pub(crate) struct Edits {
    pub turn: Mutex<()>,
}

fn outcome(report: &EditReport) -> (Outcome, Cow<'_, str>) {
    let outcome = match report.state {
        EditState::Unfinished | EditState::Undoing => Outcome::Unknown,
        _ if !report.failed.is_empty() => Outcome::Refused,
        _ => Outcome::Done,
    };
    (outcome, report.summary().into())
}

impl Action for SetBlocks {
    type Output = EditReport;

    fn permission(&self) -> Permission {
        Permission::EditWorld
    }

    fn audit(&self) -> Option<(String, String)> {
        let first =
            self.blocks.0.first().map(|it| it.pos.plus(self.offset.map_or([0; 3], Into::into)));
        let from = first.map(|pos| format!(" from {pos}")).unwrap_or_default();
        Some((
            "set_blocks".into(),
            format!("{}{from} in {}", model::counted(self.blocks.0.len(), "block"), self.dimension),
        ))
    }

    fn outcome(report: &EditReport) -> (Outcome, Cow<'_, str>) {
        outcome(report)
    }

    async fn perform(mut self, permit: Permit<'_>) -> Result<EditReport> {
        let offset = self.offset.map_or([0; 3], Into::into);
        self.blocks.0.iter_mut().for_each(|block| block.pos = block.pos.plus(offset));
        Order::listing(self.blocks, self.dimension, self.operation_id)?
            .run(permit, self.dry_run)
            .await
    }
}

impl Action for FillBlocks {
    type Output = EditReport;

    fn permission(&self) -> Permission {
        Permission::EditWorld
    }

    fn audit(&self) -> Option<(String, String)> {
        let Self { pos1, pos2, block, dimension, .. } = self;
        Some(("fill_blocks".into(), format!("{block}, {pos1} to {pos2} in {dimension}")))
    }

    fn outcome(report: &EditReport) -> (Outcome, Cow<'_, str>) {
        outcome(report)
    }

    async fn perform(self, permit: Permit<'_>) -> Result<EditReport> {
        let is_dry_run = self.dry_run;
        Order::filling(self)?.run(permit, is_dry_run).await
    }
}

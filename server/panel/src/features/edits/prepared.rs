//! An edit that has passed its checks, from its record to its report.

use std::ops::RangeInclusive;

use model::{EditId, EditReport, EditState, Error, ErrorCode, Result};
use tokio::time::sleep;
use world::edit::Plan;

use super::EditRequest;
use super::session::EditSession;
use crate::core::error::OrInternal;
use crate::game::TICK;

/// A cactus or a sugar cane takes a tick to notice that its support has gone.
const SETTLING_TICKS: u32 = 2;

pub struct PreparedEdit<'a> {
    session: EditSession<'a>,
    pub(super) request: EditRequest,
    pub(super) plan: Plan,
    report: EditReport,
}

impl<'a> PreparedEdit<'a> {
    pub(super) fn new(
        session: EditSession<'a>,
        request: EditRequest,
        plan: Plan,
        report: EditReport,
    ) -> Self {
        Self { session, request, plan, report }
    }

    pub(super) async fn complete(mut self) -> Result<EditReport> {
        let id = self.store().await?;
        self.send(id).await?;
        self.finish().await?.ok_or("it has no report").or_internal("finish an edit")
    }

    /// Stores the record and sends the commands. Gives the game ticks during which they were sent.
    pub async fn send_timed(&mut self) -> Result<RangeInclusive<u64>> {
        let (id, game) = (self.store().await?, &self.session.edits.game);
        self.session.start_batch();
        let first = game.tick().await?;
        self.send(id).await?;
        Ok(first..=game.tick().await?)
    }

    async fn store(&mut self) -> Result<EditId> {
        self.session.call.check_cancelled().await?;
        let id = self
            .session
            .edits
            .insert(&self.session.call.caller, &self.request, &self.report, &self.plan.record)
            .await?;
        Ok(*self.report.edit_id.insert(id))
    }

    async fn send(&mut self, id: EditId) -> Result<()> {
        self.session
            .run(&self.plan.script, &mut self.report.failed)
            .await
            .map_err(|why| cut_short("Edit", id, why))?;
        self.report.state = EditState::Done;
        Ok(())
    }

    /// Checks what has stayed in place, and stores the report. An edit that was never sent has none.
    pub async fn finish(mut self) -> Result<Option<EditReport>> {
        let Some(id) = self.report.edit_id else { return Ok(None) };
        if self.report.state == EditState::Done {
            if let Err(why) = self.check_result().await {
                self.report
                    .warnings
                    .push(format!("Whether everything has stayed in place is not known. {why}"));
            }
            // The edit is made and can be undone, so its caller must hear that even if this fails.
            _ = self.session.edits.store_report(id, &self.report, &self.plan.record).await;
        }
        self.session.release_chunks().await;
        Ok(Some(self.report))
    }

    async fn check_result(&mut self) -> Result<()> {
        let Plan { script, record, .. } = &mut self.plan;
        let neighbours: Vec<_> = record
            .neighbours()
            .map(|(pos, state, is_certain)| (pos, state.clone(), is_certain))
            .collect();
        if !neighbours.is_empty() {
            sleep(TICK * SETTLING_TICKS).await;
        }
        self.session.check_attached(script, &mut self.report.failed).await?;
        for (pos, state, is_certain) in neighbours {
            match self.session.has(pos, &state).await? {
                Some(true) if !is_certain => record.mark_survived(pos),
                Some(true) => self.report.dropped.add(pos, 1, format!("{} will drop", state.id)),
                _ => self.report.dropped.add(pos, 1, &state.id),
            }
        }
        Ok(())
    }
}

/// The error for an edit or an undo that has begun, and cannot go on.
pub(super) fn cut_short(what: &str, EditId(id): EditId, why: Error) -> Error {
    ErrorCode::OutcomeUnknown.because(format!(
        "{what} {id} was cut short, so only part of it may be in place. undo_edit with edit_id {id} \
         restores what was there before the edit. The cause: {why}"
    ))
}

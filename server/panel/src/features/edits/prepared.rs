//! An edit that has passed its checks, from its record to its report.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use model::{BlockPos, EditId, EditReport, EditState, Error, ErrorCode, Result};
use tokio::time::sleep;
use world::edit::Plan;

use super::EditRequest;
use super::session::{EditSession, HeldChunks};
use crate::game::TICK;

/// A cactus or a sugar cane takes a tick to notice that its support has gone.
const SETTLING_TICKS: u32 = 2;

pub struct PreparedEdit<'a> {
    session: EditSession<'a>,
    pub(super) request: EditRequest,
    pub(super) plan: Plan,
    report: EditReport,
    /// The blocks whose commands the game has refused.
    refused: BTreeSet<BlockPos>,
}

impl<'a> PreparedEdit<'a> {
    pub(super) fn new(
        session: EditSession<'a>,
        request: EditRequest,
        plan: Plan,
        report: EditReport,
    ) -> Self {
        Self { session, request, plan, report, refused: BTreeSet::new() }
    }

    pub(super) async fn complete(mut self) -> Result<EditReport> {
        let (id, game) = (self.store().await?, &self.session.edits.game);
        self.send(id).await?;
        let (report, chunks) = self.finish().await;
        chunks.release(game).await;
        Ok(report)
    }

    /// Runs `work`, unless an admin's undo needs the edit's place first.
    pub async fn unless_interrupted<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.session.unless_interrupted(work).await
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
        let EditSession { edits, call, .. } = self.session;
        self.session.check_cancelled().await?;
        let id = edits.insert(&call.caller, &self.request, &self.report, &self.plan.record).await?;
        Ok(*self.report.edit_id.insert(id))
    }

    async fn send(&mut self, id: EditId) -> Result<()> {
        let sent = self.session.run(&self.plan.script, &mut self.report).await;
        self.refused = sent.map_err(|why| cut_short("Edit", id, why))?;
        self.report.state = EditState::Done;
        Ok(())
    }

    /// Checks what the game has made of the edit, stores the report, and lets the next edit begin.
    pub async fn finish(mut self) -> (EditReport, HeldChunks) {
        if let (Some(id), EditState::Done) = (self.report.edit_id, self.report.state) {
            if let Err(why) = self.check_result().await {
                self.report.unchecked =
                    self.report.blocks - self.report.failed.count.min(self.report.blocks);
                self.report.warnings.push(unchecked(&why));
            }
            // The edit is made and can be undone, so its caller must hear that even if this fails.
            _ = self.session.edits.store_report(id, &self.report, &self.plan.record).await;
        }
        (self.report, self.session.end_turn())
    }

    async fn check_result(&mut self) -> Result<()> {
        let Plan { changes, record, .. } = &mut self.plan;
        let neighbours: Vec<_> = record
            .neighbours()
            .map(|(pos, state, is_certain)| (pos, state.clone(), is_certain))
            .collect();
        if !neighbours.is_empty() {
            sleep(TICK * SETTLING_TICKS).await;
        }
        self.session.check_changes(changes, &self.refused, &mut self.report).await?;
        let found =
            self.session.blocks_at(neighbours.iter().map(|&(pos, ..)| pos).collect()).await?;
        for ((pos, state, is_certain), found) in neighbours.into_iter().zip(found) {
            match found.is_some_and(|found| found.id == state.id) {
                true if !is_certain => record.mark_survived(pos),
                true => self.report.dropped.add(pos, 1, format!("{} will drop", state.id)),
                false => self.report.dropped.add(pos, 1, &state.id),
            }
        }
        Ok(())
    }
}

/// The warning for an edit or an undo whose result could not be checked.
pub(super) fn unchecked(why: &Error) -> String {
    format!("Whether everything is in place is not known. {why}")
}

/// The error for an edit or an undo that has begun, and cannot go on.
pub(super) fn cut_short(what: &str, EditId(id): EditId, why: Error) -> Error {
    ErrorCode::OutcomeUnknown.because(format!(
        "{what} {id} was cut short, so only part of it may be in place. undo_edit with edit_id {id} \
         restores what was there before the edit. The cause: {why}"
    ))
}

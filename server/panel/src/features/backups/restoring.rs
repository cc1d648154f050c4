//! Carries out a restore as a series of edits, and undoes one.
//!
//! A restore keeps no place of its own. It finds what differs, so running it again goes on where it stopped.

use std::collections::HashSet;

use model::{
    BlockBox, Bounds, EditState, ErrorCode, RestoreBlocks, RestorePlan, RestoreReport,
    RestoreState, Result, UndoEdit,
};
use world::ChunkPos;
use world::compare::Restored;

use super::Backups;
use super::comparing::KnownStates;
use crate::core::call::Call;
use crate::core::jobs::JobContext;
use crate::game::saves::Purpose;

/// One edit reaches over this many chunks along x and z, which are force-loaded meanwhile.
const PIECE_CHUNKS: i32 = 4;

/// And it has about this many blocks at most, so that other edits get their turn.
const PIECE_BLOCKS: usize = 16_384;

/// A piece that is refused is halved to find the blocks at fault, but no more often than this.
const MAX_HALVINGS: usize = 64;

/// The chunks under `area`, in the squares that make one edit each.
fn squares(area: BlockBox) -> Vec<Vec<ChunkPos>> {
    let square =
        |chunk: &ChunkPos| (chunk.x.div_euclid(PIECE_CHUNKS), chunk.z.div_euclid(PIECE_CHUNKS));
    let mut chunks: Vec<_> = ChunkPos::under(area).collect();
    chunks.sort_by_key(square);
    chunks.chunk_by(|a, b| square(a) == square(b)).map(<[_]>::to_vec).collect()
}

impl Backups {
    pub(super) async fn restore(
        &self,
        job: &JobContext,
        request: &RestoreBlocks,
        report: &mut RestoreReport,
    ) -> Result<RestoreState> {
        let (call, bounds) = (&job.call, request.bounds());
        let mut finished = HashSet::new();
        for (edit, state) in self.edits.pieces_of(report.restore_id).await? {
            match state {
                // A half-filled chest would be taken for someone's later work.
                Some(EditState::Unfinished | EditState::Undoing) => {
                    _ = self.edits.undo(call, UndoEdit::of(edit)).await?
                }
                // Players may have used what is back, and a chest must not be filled twice.
                Some(EditState::Done) => {
                    finished.extend(self.edits.record(edit).await?.changed_positions())
                }
                _ => {}
            }
        }
        self.game.fresh_save(Purpose::Backup).await?.require_flushed()?;

        let (squares, mut known) = (squares(bounds.area()), KnownStates::new());
        // Torches, doors and the like come in a second pass, since their support can be in another piece.
        for (pass, needs_support) in [false, true].into_iter().enumerate() {
            let mut state = (
                self.restoration(&bounds, request.backup, request.bad).await?,
                RestorePlan::default(),
            );
            for (done, square) in squares.iter().enumerate() {
                job.set_progress(
                    0.9 * (pass * squares.len() + done) as f64 / (2 * squares.len()) as f64,
                );
                let mut piece = Vec::new();
                for &chunk in square {
                    call.check_cancelled().await?;
                    let blocks;
                    (blocks, state) =
                        self.blocks_to_restore((call, &bounds), state, chunk, &mut known).await?;
                    piece.extend(blocks.into_iter().filter(|it| {
                        it.needs_support() == needs_support && !finished.contains(&it.pos)
                    }));
                    if piece.len() > PIECE_BLOCKS || Some(&chunk) == square.last() {
                        self.place(call, &bounds, &std::mem::take(&mut piece), report).await?;
                    }
                }
            }
            if !needs_support {
                report.left_alone.append(state.1.left_alone);
                report.failed.append(state.1.impossible);
            }
        }
        for (entity, commands) in self
            .entities_to_restore(&bounds, request.backup, request.bad, &mut report.failed)
            .await?
        {
            call.check_cancelled().await?;
            self.summon(call, &bounds, (&entity, commands), report).await?;
        }
        Ok(RestoreState::Done)
    }

    async fn place(
        &self,
        call: &Call,
        bounds: &Bounds,
        blocks: &[Restored],
        report: &mut RestoreReport,
    ) -> Result<()> {
        let (mut pending, mut halvings): (Vec<_>, _) =
            (blocks.chunks(2 * PIECE_BLOCKS).rev().collect(), 0..MAX_HALVINGS);
        while let Some(piece) = pending.pop() {
            match self.edits.restore_piece(call, report.restore_id, &bounds.dimension, piece).await
            {
                Ok(edit) => {
                    report.edit_ids.extend(edit.edit_id);
                    report.blocks += edit.blocks.saturating_sub(edit.failed.count + edit.unchecked);
                    report.failed.append(edit.failed);
                    report.add_warnings(edit.warnings);
                    if edit.unchecked > 0 {
                        report.failed.add(
                            piece[0].pos,
                            edit.unchecked,
                            "some blocks near here were sent, but could not be checked",
                        );
                    }
                    if let Some(untouched @ 1..) = piece.len().checked_sub(edit.blocks) {
                        report.left_alone.add(
                            piece[0].pos,
                            untouched,
                            "some blocks near here were changed during the restore",
                        );
                    }
                }
                // These refuse the blocks before anything is changed. Any other error is the game's or the panel's.
                Err(why)
                    if matches!(
                        why.code,
                        ErrorCode::TooLarge
                            | ErrorCode::Conflict
                            | ErrorCode::Invalid
                            | ErrorCode::UnknownChunks
                    ) =>
                {
                    call.check_cancelled().await?;
                    match piece.split_at(piece.len() / 2) {
                        (lower @ [_, ..], upper) if halvings.next().is_some() => {
                            pending.extend([upper, lower])
                        }
                        _ => report.failed.add(piece[0].pos, piece.len(), why),
                    }
                }
                Err(why) => return Err(why),
            }
        }
        Ok(())
    }

    pub(super) async fn undo(
        &self,
        job: &JobContext,
        request: &RestoreBlocks,
        report: &mut RestoreReport,
    ) -> Result<RestoreState> {
        let (call, corner) = (&job.call, request.bounds().area().min);
        // They go first, since a frame drops when its wall goes.
        let mut state = self.remove_entities(call, request, report).await?;
        let pieces = self.edits.pieces_of(report.restore_id).await?;
        for (done, &(edit, _)) in
            pieces.iter().enumerate().filter(|(_, it)| it.1 != Some(EditState::Undone))
        {
            job.set_progress(done as f64 / pieces.len() as f64);
            match self.edits.undo(call, UndoEdit::of(edit)).await {
                Ok(undone) => {
                    report.edit_ids.push(edit);
                    report.blocks += undone.blocks.saturating_sub(undone.failed.count);
                    report.left_alone.append(undone.left_alone);
                    report.failed.append(undone.failed);
                    report.add_warnings(undone.warnings);
                    state = if undone.state == EditState::Undone {
                        state
                    } else {
                        RestoreState::PartlyUndone
                    };
                }
                Err(why) if matches!(why.code, ErrorCode::Conflict | ErrorCode::NotFound) => {
                    call.check_cancelled().await?;
                    report.failed.add(corner, 1, format!("edit {edit}: {why}"));
                    state = RestoreState::PartlyUndone;
                }
                Err(why) => return Err(why),
            }
        }
        Ok(state)
    }
}

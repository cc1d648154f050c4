//! What a restore asks of the edits. It takes its turns, and keeps its pace, as any other edit does.

use std::collections::BTreeSet;
use std::time::Duration;

use minecraft::{Command, reply};
use model::{
    BlockBox, BlockPos, BlockState, DimensionId, EditId, EditReport, EditState, Error, ErrorCode,
    RestoreId, Result,
};
use tokio::time::{Instant, sleep};
use world::ChunkPos;
use world::compare::Restored;

use super::new_blocks::NewBlocks;
use super::session::{EditSession, HeldChunks};
use super::{EditRequest, Edits};
use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::game::TICK;

/// The game loads a chunk's entities a moment after its blocks.
const ENTITY_LOADING_TIME: Duration = Duration::from_secs(3);

impl Edits {
    /// Puts back those of `blocks` whose place nobody has changed meanwhile, as one edit.
    pub async fn restore_piece(
        &self,
        call: &Call,
        restore: RestoreId,
        dimension: &DimensionId,
        blocks: &[Restored],
    ) -> Result<EditReport> {
        let request = EditRequest {
            new_blocks: NewBlocks::Restored(restore, blocks.into()),
            area: BlockBox::around(blocks.iter().map(|it| it.pos))
                .ok_or_else(|| Error::invalid("There are no blocks."))?,
            dimension: dimension.clone(),
            operation_id: None,
            hash: Vec::new(),
            summary: format!("Part of restore {restore}"),
            label: None,
            also_load: None,
        };
        request.run(self, call, false).await
    }

    /// The edits of a restore, newest first. One that is no longer on record has no state.
    pub async fn pieces_of(&self, restore: RestoreId) -> Result<Vec<(EditId, Option<EditState>)>> {
        let rows = sqlx::query_as::<_, (i64, Option<String>)>(
            "SELECT edit_id, state FROM restore_edits LEFT JOIN edits ON id = edit_id WHERE restore_id = ? ORDER BY edit_id DESC",
        );
        let rows = rows
            .bind(restore.0)
            .fetch_all(&self.db)
            .await
            .or_internal("list the edits of a restore")?;
        rows.into_iter()
            .map(|(id, state)| Ok((EditId(id), state.map(|it| it.parse()).transpose()?)))
            .collect()
    }

    /// Whether the game has a block, which for a mod's or a renamed one only it can say.
    pub async fn game_has(
        &self,
        call: &Call,
        dimension: &DimensionId,
        near: BlockPos,
        state: &BlockState,
    ) -> Result<bool> {
        match EditSession::for_dry_run(self, call, dimension.clone())
            .check_states(BTreeSet::from([state]), near)
            .await
        {
            Err(why) if why.code == ErrorCode::Invalid => Ok(false),
            checked => checked.map(|()| true),
        }
    }

    /// Keeps the chunk of `pos` loaded with its entities, for as long as the result lives.
    pub async fn load_entities(
        &self,
        call: &Call,
        dimension: &DimensionId,
        pos: BlockPos,
    ) -> Result<HeldChunks> {
        let mut session =
            EditSession::for_edit(self, call, dimension.clone(), BlockBox::between(pos, pos))
                .await?;
        session.load(&BTreeSet::from([ChunkPos::of(pos)])).await?;
        let deadline = Instant::now() + ENTITY_LOADING_TIME;
        while Instant::now() < deadline
            && !reply::passed(&session.send(Command::test_loaded(dimension, pos), 0).await?)
        {
            sleep(TICK).await;
        }
        Ok(session.end_turn())
    }
}

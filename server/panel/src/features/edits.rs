//! Changing the world, with a way back.
//!
//! An edit proves what is there, stores a record of it, and only then sends its commands. Afterwards
//! it proves what the game has made of them.

mod canvas;
mod for_restores;
mod labels;
mod later;
mod new_blocks;
mod prepared;
mod request;
mod session;
mod store;
mod turns;
mod undo;

use std::sync::Arc;

use model::{EditInfo, EditReport, FillBlocks, ListEdits, Result, SetBlocks};
use sqlx_sqlite::SqlitePool;
use tokio::sync::MutexGuard;

pub use self::canvas::Canvas;
pub use self::new_blocks::Layout;
pub use self::prepared::PreparedEdit;
pub use self::request::{EditRequest, MAX_SIDE, Preparation};
use self::session::ForceLoads;
pub use self::session::HeldChunks;
use self::turns::Turns;
use crate::core::call::Call;
use crate::core::registry::Handlers;
use crate::features::items::Items;
use crate::features::world::WorldReader;
use crate::game::GameServer;

pub struct Edits {
    db: SqlitePool,
    game: Arc<GameServer>,
    world: Arc<WorldReader>,
    items: Arc<Items>,
    turns: Turns,
    force_loads: ForceLoads,
}

impl Edits {
    pub fn new(
        db: SqlitePool,
        game: Arc<GameServer>,
        world: Arc<WorldReader>,
        items: Arc<Items>,
    ) -> Self {
        Self { db, game, world, items, turns: Turns::default(), force_loads: ForceLoads::default() }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::set_blocks);
        handlers.add(Self::fill_blocks);
        handlers.add(Self::list);
        undo::register(handlers);
        handlers.add(Self::describe);
    }

    /// Resolves once no edit is under way. None can begin while the result lives.
    pub async fn wait_until_idle(&self) -> [MutexGuard<'_, ()>; 2] {
        self.turns.wait_until_idle().await
    }

    async fn set_blocks(&self, call: &Call, mut edit: SetBlocks) -> Result<EditReport> {
        let offset = edit.offset.map_or([0; 3], Into::into);
        edit.blocks.0.iter_mut().for_each(|block| block.pos = block.pos.plus(offset));
        let request = EditRequest::listing(edit.blocks, edit.dimension, edit.operation_id)?;
        EditRequest { label: edit.label, ..request }.run(self, call, edit.dry_run).await
    }

    async fn fill_blocks(&self, call: &Call, edit: FillBlocks) -> Result<EditReport> {
        let is_dry_run = edit.dry_run;
        EditRequest::filling(edit)?.run(self, call, is_dry_run).await
    }

    async fn list(&self, call: &Call, which: ListEdits) -> Result<Vec<EditInfo>> {
        self.latest(&call.caller, which).await
    }
}

//! Keeps the chunks of an edit loaded.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Weak};
use std::time::Duration;

use minecraft::{Command, reply};
use model::{BlockState, DimensionId, ErrorCode, Result, shortened};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep};
use world::ChunkPos;

use super::EditSession;
use crate::game::rollbacks::PendingRollback;
use crate::game::{GameServer, TICK};

/// Paper loads a force-loaded chunk in the background.
const LOADING_TIME: Duration = Duration::from_secs(10);

/// The chunks that the panel has force-loaded. An edit and a watch can need the same one.
#[derive(Default)]
pub struct ForceLoads(Mutex<HashMap<(DimensionId, ChunkPos), Weak<PendingRollback>>>);

/// Chunks that stay loaded for as long as this lives.
#[derive(Default)]
pub struct HeldChunks(Vec<Arc<PendingRollback>>);

impl HeldChunks {
    /// Releases the chunks before the caller is answered. If that fails, a background loop retries.
    pub async fn release(self, game: &GameServer) {
        drop(self);
        _ = game.run_due_rollbacks().await;
    }
}

impl EditSession<'_> {
    /// Keeps these chunks loaded. Those that an admin has force-loaded are left as they are.
    pub async fn load(&mut self, chunks: &BTreeSet<ChunkPos>) -> Result<()> {
        self.force_load(chunks).await?;
        let (mut waiting, deadline) =
            (Vec::from_iter(chunks.iter().copied()), Instant::now() + LOADING_TIME);
        loop {
            waiting = self.unloaded_among(waiting).await?;
            match waiting.first() {
                None => return Ok(()),
                Some(chunk) if Instant::now() > deadline => {
                    return Err(ErrorCode::Busy.because(format!(
                        "Nothing was changed. The game has not loaded {chunk}. Try again."
                    )));
                }
                Some(_) => sleep(TICK).await,
            }
        }
    }

    async fn unloaded_among(&mut self, chunks: Vec<ChunkPos>) -> Result<Vec<ChunkPos>> {
        let mut unloaded = Vec::new();
        for chunk in chunks {
            if reply::is_unloaded(&self.test(chunk.corner(0), &BlockState::air()).await?) {
                unloaded.push(chunk);
            }
        }
        Ok(unloaded)
    }

    async fn force_load(&mut self, chunks: &BTreeSet<ChunkPos>) -> Result<()> {
        let (game, dimension) = (&self.edits.game, self.dimension.clone());
        let mut force_loads = self.edits.force_loads.0.lock().await;
        force_loads.retain(|_, rollback| rollback.strong_count() > 0);
        let mut others = Vec::new();
        for &chunk in chunks {
            match force_loads.get(&(dimension.clone(), chunk)).and_then(Weak::upgrade) {
                Some(rollback) => self.chunks.0.push(rollback),
                None => others.push(chunk),
            }
        }
        // A chunk that the panel is about to release would be taken for an admin's.
        game.run_due_rollbacks().await?;
        for chunk in others {
            let pos = chunk.corner(0);
            let answer = self.send(Command::query_forceload(&dimension, pos), 0).await?;
            let unclear = || {
                ErrorCode::UnexpectedReply.because(format!(
                    "Nothing was changed. Asked about a chunk, the game said: {}",
                    shortened(&answer, 200)
                ))
            };
            if !reply::is_forceloaded(&answer).ok_or_else(unclear)? {
                let rollback =
                    Arc::new(game.add_rollback(Command::forceload(&dimension, pos, false)).await?);
                force_loads.insert((dimension.clone(), chunk), Arc::downgrade(&rollback));
                self.chunks.0.push(rollback);
                self.send(Command::forceload(&dimension, pos, true), 0).await?;
                game.note_force_load();
            }
        }
        Ok(())
    }
}

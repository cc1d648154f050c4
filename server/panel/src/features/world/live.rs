//! Runs the proofs of `world::live` against the game.

mod link;

use std::collections::HashMap;
use std::sync::Arc;

use model::{BlockBox, DimensionId, Result};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use world::live::{LiveBox, Memory};
use world::{Dimension, Sample};

pub use self::link::Link;
use super::WorldReader;
use crate::core::call::Call;
use crate::core::clock::now;
use crate::core::error::blocking;
use crate::game::GameServer;

/// What live reads have learned of each dimension, and the flush since which they have.
#[derive(Default)]
pub(super) struct Memories(Mutex<(u64, HashMap<DimensionId, Memory>)>);

impl Memories {
    fn of(&self, game: &GameServer, dimension: &DimensionId) -> MappedMutexGuard<'_, Memory> {
        MutexGuard::map(self.0.lock(), |(flush_count, memories)| {
            if std::mem::replace(flush_count, game.flush_count()) != *flush_count {
                memories.clear();
            }
            memories.entry(dimension.clone()).or_default()
        })
    }
}

/// One box, as far as the game has confirmed it.
pub struct LiveReader {
    pub area: BlockBox,
    state: Arc<Mutex<(LiveBox, Link)>>,
    memories: Arc<Memories>,
}

impl LiveReader {
    /// Takes the saved chunks, and what has been learned since, as the first guess. The caller
    /// bounds the volume.
    pub async fn open(
        world: &WorldReader,
        call: &Call,
        dimension: &DimensionId,
        area: BlockBox,
        with_entities: bool,
    ) -> Result<Self> {
        let (world_dir, data_version) =
            (world.game.world_dir().await?, world.game.data_version().await);
        let (link, memories) = (
            Link::new(world.game.clone(), call.clone(), dimension.clone()),
            world.memories.clone(),
        );
        blocking(move || {
            let saved = Sample::read_for_proof(
                &Dimension::find(&world_dir, &link.dimension)?,
                area,
                with_entities,
            );
            let mut live = LiveBox::new(saved, data_version);
            memories.of(&link.game, &link.dimension).recall(&mut live);
            Ok(Self { area, state: Arc::new(Mutex::new((live, link))), memories })
        })
        .await?
    }

    /// Makes proofs stop once the caller has left. Those of an edit go on, since it has to end.
    pub fn end_with_the_caller(&self) {
        self.state.lock().1.ends_with_the_caller = true;
    }

    /// Runs one proof, on a thread where it may wait for the game, and keeps what it has learned.
    /// Dropping the future ends the proof.
    pub async fn run<T: Send + 'static>(
        &self,
        proof: impl FnOnce(&mut LiveBox, &mut Link) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (state, memories) = (self.state.clone(), self.memories.clone());
        let awaited = Arc::new(());
        let still_awaited = Arc::downgrade(&awaited);
        blocking(move || {
            let (live, link) = &mut *state.lock();
            link.begin_proof(still_awaited);
            let result = proof(live, link);
            memories.of(&link.game, &link.dimension).remember(live, now());
            result
        })
        .await?
    }
}

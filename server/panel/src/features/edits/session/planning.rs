//! Plans an edit against the world as it is: live where that can be proved, and else after a save.

use std::collections::BTreeSet;
use std::sync::Arc;

use model::{BlockBox, Result};
use world::edit::{MARGIN, WIDE_MARGIN};
use world::live::TrackedSample;
use world::{ChunkPos, Dimension, Sample};

use super::{EditSession, interruption};
use crate::core::error::blocking;
use crate::features::world::LiveReader;

/// The limit is on the box with its margin.
pub const MAX_BLOCKS_READ: usize = 8 * 1024 * 1024;

/// What a plan has come to, and what it has looked at.
struct Attempt<T> {
    result: Result<T>,
    chunks: BTreeSet<ChunkPos>,
    needs_wider_margin: bool,
}

type Planner<T> = Arc<dyn Fn(&TrackedSample<'_>) -> Attempt<T> + Send + Sync>;

impl EditSession<'_> {
    /// Runs `plan` on `area` and its margin, with the game's data version. Unless this is a dry run,
    /// the chunks that a successful plan can change are kept loaded from then on.
    pub async fn plan<T: Send + 'static>(
        &mut self,
        area: BlockBox,
        plan: impl Fn(&TrackedSample<'_>, i32) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let data_version = self.edits.game.data_version().await;
        let planner: Planner<T> = Arc::new(move |world| Attempt {
            result: plan(world, data_version),
            chunks: world.chunks_seen(area),
            needs_wider_margin: world.has_looked_beside(),
        });
        let attempt = self.plan_within(area.grown(MARGIN), &planner).await?;
        let wide = area.grown(WIDE_MARGIN);
        match attempt.needs_wider_margin && wide.volume() <= MAX_BLOCKS_READ {
            true => self.plan_within(wide, &planner).await?.result,
            false => attempt.result,
        }
    }

    async fn plan_within<T: Send + 'static>(
        &mut self,
        area: BlockBox,
        planner: &Planner<T>,
    ) -> Result<Attempt<T>> {
        // Edits take turns, so only dry runs can add up, and readers must not keep an undo waiting.
        let world = &self.edits.world;
        let _memory = match self.turn {
            Some(_) => None,
            None => Some(world.reserve(area.volume()).await?),
        };
        self.edits.game.require_link()?;
        self.reader = LiveReader::open(world, self.call, &self.dimension, area, true).await.ok();
        let mut loaded = BTreeSet::new();
        loop {
            let Some(attempt) = self.plan_live(planner.clone()).await? else {
                let attempt = self.plan_saved(area, planner.clone()).await?;
                if self.turn.is_some() && attempt.result.is_ok() {
                    self.load(&attempt.chunks).await?;
                }
                return Ok(attempt);
            };
            if self.turn.is_none() || attempt.result.is_err() || attempt.chunks.is_subset(&loaded) {
                return Ok(attempt);
            }
            // What was not loaded has not been proved, so the plan is checked once more.
            self.load(&attempt.chunks).await?;
            loaded.extend(attempt.chunks.iter().copied());
            if self.were_all_loaded(attempt.chunks.clone()).await? {
                return Ok(attempt);
            }
        }
    }

    /// Whether these chunks were loaded during the last proof. The next one asks again.
    async fn were_all_loaded(&self, chunks: BTreeSet<ChunkPos>) -> Result<bool> {
        let Some(reader) = &self.reader else { return Ok(false) };
        reader
            .run(move |live, _| {
                let were_loaded = !live.unloaded_chunks().any(|chunk| chunks.contains(&chunk));
                live.forget_unloaded();
                Ok(were_loaded)
            })
            .await
    }

    /// Gives `None` if it takes a save.
    async fn plan_live<T: Send + 'static>(
        &self,
        planner: Planner<T>,
    ) -> Result<Option<Attempt<T>>> {
        let Some(reader) = &self.reader else { return Ok(None) };
        let proof = reader.run(move |live, link| live.plan(link, &*planner));
        match self.interrupted.run_until_cancelled(proof).await.ok_or_else(interruption)? {
            Ok(attempt) => Ok(attempt),
            Err(why) => {
                self.check_cancelled().await?;
                tracing::debug!("An edit is planned after a save. {why}");
                Ok(None)
            }
        }
    }

    async fn plan_saved<T: Send + 'static>(
        &mut self,
        area: BlockBox,
        planner: Planner<T>,
    ) -> Result<Attempt<T>> {
        let (game, dimension) = (&self.edits.game, self.dimension.clone());
        let world_dir = game.world_dir().await?;
        game.fresh_save(self.purpose).await?.require_flushed()?;
        self.reader = None;
        blocking(move || {
            let saved =
                Sample::read_for_proof(&Dimension::find(&world_dir, &dimension)?, area, true);
            Ok(planner(&TrackedSample::new(&saved)))
        })
        .await?
    }
}

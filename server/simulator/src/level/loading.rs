//! Which chunks are loaded, and when they reach their files.

use std::collections::{BTreeSet, HashMap};
use std::io;

use super::Level;
use crate::chunk::Chunk;
use crate::commands::parse_state;
use crate::geometry::{Area, ChunkPos, chunks_around};
use crate::nbt::{Compound, Fields};

pub struct QueuedWrite {
    ticks_left: u64,
    blocks: Compound,
    entities: Option<Compound>,
}

impl Level {
    /// Whether things happen in the chunk, which is what `execute if loaded` tests.
    pub fn is_ticking(&self, at: ChunkPos) -> bool {
        [&self.force_loaded, &self.kept_loaded, &self.near_players]
            .iter()
            .any(|it| it.contains(&at))
    }

    /// Whether commands may name positions in the chunk.
    pub fn is_loaded(&self, at: ChunkPos) -> bool {
        self.is_ticking(at) || chunks_around(at, self.border_chunks).any(|it| self.is_ticking(it))
    }

    /// Generates a chunk, unless it exists.
    ///
    /// # Panics
    ///
    /// If the terrain names a block that the server does not know.
    pub fn generate(&mut self, at: ChunkPos) {
        // Blocks at its edges look at these.
        chunks_around(at, 1).for_each(|it| self.load_if_saved(it));
        if self.chunks.contains_key(&at) {
            return;
        }
        let (mut chunk, mut states) =
            (Chunk::empty(&self.heights, self.registry.air), HashMap::new());
        let corner = [at.0 * 16, 0, at.1 * 16];
        for [x, _, z] in Area::between(corner, [corner[0] + 15, 0, corner[2] + 15]).positions() {
            for layer in (self.terrain)(x, z) {
                let state = *states.entry(layer.block).or_insert_with(|| {
                    parse_state(layer.block, &self.registry, self.mode)
                        .expect("a block of the terrain")
                });
                layer.heights.for_each(|y| chunk.set([x, y, z], state));
            }
        }
        chunk.is_unsaved = true;
        self.chunks.insert(at, chunk);
        self.generated += 1;
    }

    pub(super) fn load_if_saved(&mut self, at: ChunkPos) {
        if self.chunks.contains_key(&at) {
            return;
        }
        let queued = self.queued_writes.get(&at);
        let saved = queued.map(|it| it.blocks.clone()).or_else(|| self.block_files.read(at));
        let Some(mut chunk) = saved.and_then(|it| Chunk::read(&it, &self.heights, &self.registry))
        else {
            return;
        };
        let entities =
            queued.and_then(|it| it.entities.clone()).or_else(|| self.entity_files.read(at));
        chunk.entities = entities.iter().flat_map(|it| it.compounds("Entities")).cloned().collect();
        self.chunks.insert(at, chunk);
    }

    /// Brings a chunk into memory for a command. `counted` has the unloaded ones that it has reached.
    pub(crate) fn reach(&mut self, at: ChunkPos, counted: &mut BTreeSet<ChunkPos>) {
        if self.ticking.contains(&at) || !counted.insert(at) {
            return;
        }
        self.loaded_by_commands += usize::from(!self.is_loaded(at));
        self.generate(at);
    }

    pub(crate) fn load_ticking_chunks(&mut self) {
        let ticking = &(&self.force_loaded | &self.kept_loaded) | &self.near_players;
        if ticking == self.ticking {
            return;
        }
        (&ticking - &self.ticking).into_iter().for_each(|at| self.generate(at));
        let radius = self.border_chunks.max(1);
        self.in_use = ticking.iter().flat_map(|&at| chunks_around(at, radius)).collect();
        self.ticking = ticking;
    }

    /// Queues the writes of chunks that are no longer loaded, and forgets those that nothing needs.
    pub(crate) fn unload_chunks(&mut self, write_delay: u64) {
        self.queue_writes(write_delay, |level, at| !level.is_loaded(at));
        self.chunks.retain(|at, _| self.in_use.contains(at));
    }

    pub(crate) fn queue_writes(&mut self, delay: u64, is_wanted: fn(&Self, ChunkPos) -> bool) {
        let unsaved = self.chunks.iter().filter(|(_, it)| it.is_unsaved || it.has_unsaved_entities);
        let wanted: Vec<_> = unsaved.map(|(&at, _)| at).filter(|&at| is_wanted(self, at)).collect();
        let data_version = self.version().data_version();
        for at in wanted {
            let Some(chunk) = self.chunks.get_mut(&at) else { continue };
            let write = QueuedWrite {
                ticks_left: delay,
                blocks: chunk.write(at, data_version, self.game_time),
                entities: Some(chunk.write_entities(at, data_version)).filter(|_| {
                    let is_queued =
                        self.queued_writes.get(&at).is_some_and(|it| it.entities.is_some());
                    chunk.has_unsaved_entities || is_queued || !chunk.entities.is_empty()
                }),
            };
            (chunk.is_unsaved, chunk.has_unsaved_entities) = (false, false);
            self.queued_writes.insert(at, write);
        }
    }

    /// Carries out the writes that are due within `ticks`.
    pub(crate) fn advance_writes(&mut self, ticks: u64) -> io::Result<()> {
        let is_due = |_: &ChunkPos, write: &mut QueuedWrite| {
            write.ticks_left = write.ticks_left.saturating_sub(ticks);
            write.ticks_left == 0
        };
        for (at, write) in self.queued_writes.extract_if(.., is_due) {
            self.block_files.write(at, write.blocks)?;
            write.entities.map_or(Ok(()), |it| self.entity_files.write(at, it))?;
        }
        Ok(())
    }
}

//! Keeps what has been learned since a chunk was saved, as the next guess.

use std::sync::Arc;

use foldhash::HashMap;
use model::{BlockPos, BlockState, UnixTime};

use super::LiveBox;
use crate::ChunkPos;

/// Twice the largest edit. Past this the oldest chunks are forgotten, which only costs commands.
const MAX_BLOCKS: usize = 262_144;

/// The blocks of one dimension that have been seen to differ from the saved ones.
#[derive(Default)]
pub struct Memory(HashMap<ChunkPos, Learned>);

struct Learned {
    /// When the last of them was learned.
    at: UnixTime,
    blocks: HashMap<BlockPos, Arc<BlockState>>,
}

impl Memory {
    /// Corrects the guess of a new box. What is older than a chunk's file is forgotten.
    pub fn recall(&mut self, live: &mut LiveBox) {
        let saved = live.guess.saved_chunks.iter().map(|(&chunk, it)| (chunk, it.at));
        for (chunk, saved_at) in saved.collect::<Vec<_>>() {
            let Some(learned) = self.0.get(&chunk) else { continue };
            if learned.at < saved_at {
                self.0.remove(&chunk);
                continue;
            }
            for (&pos, state) in &learned.blocks {
                if live.set(pos, state) {
                    live.namer.add_example(state);
                } else if learned.at > saved_at && live.guess.has_data(pos) {
                    live.changed.insert(pos);
                }
            }
        }
        live.unremembered.clear();
    }

    /// Takes over what a box has learned.
    pub fn remember(&mut self, live: &mut LiveBox, now: UnixTime) {
        for pos in live.unremembered.drain() {
            let Some(state) = live.guess.block(pos) else { continue };
            let new = || Learned { at: now, blocks: HashMap::default() };
            let learned = self.0.entry(ChunkPos::of(pos)).or_insert_with(new);
            learned.at = now;
            _ = match live.incomplete.contains(state) {
                true => learned.blocks.remove(&pos),
                false => learned.blocks.insert(pos, state.clone()),
            };
        }
        let mut count: usize = self.0.values().map(|it| it.blocks.len() + 1).sum();
        while count > MAX_BLOCKS
            && let Some((&oldest, learned)) = self.0.iter().min_by_key(|(_, it)| it.at)
        {
            count -= learned.blocks.len() + 1;
            self.0.remove(&oldest);
        }
    }
}

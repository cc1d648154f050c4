//! The demo's world, which is the same at every start.

mod blocks;
mod chests;
mod circuit;
mod house;
mod noise;
pub mod terrain;
mod trees;
pub mod village;

use anyhow::Result;
use simulator::{ChunkPos, Game};

pub const SEED: i64 = 20_110_118;

/// This many chunks on each side of the origin are generated and saved at the start.
const RADIUS_CHUNKS: i32 = 6;

/// This many stay loaded, as spawn chunks do. The circuit then runs wherever the players are.
const SPAWN_RADIUS_CHUNKS: i32 = 2;

/// Generates the land, and puts everything on it. The caller saves it.
pub fn build(game: &mut Game) -> Result<()> {
    let level = game.overworld();
    chunks_within(RADIUS_CHUNKS).for_each(|chunk| level.generate(chunk));
    level.kept_loaded.extend(chunks_within(SPAWN_RADIUS_CHUNKS));
    trees::plant(level, RADIUS_CHUNKS * 16)?;
    village::build(game)
}

fn chunks_within(radius: i32) -> impl Iterator<Item = ChunkPos> {
    (-radius..radius).flat_map(move |x| (-radius..radius).map(move |z| (x, z)))
}

//! Reads a world, saved or live, writes and draws what it finds, and plans edits of it.
//!
//! Invariant: files are opened read-only, because the game owns them.
//! Invariant: no async here; callers choose the thread.
//! Invariant: what cannot be read is reported as unknown, never as air.

mod block_data;
mod chunk;
mod dimension;
pub mod edit;
mod entity;
pub mod format;
mod item;
mod level;
pub mod live;
mod nbt;
mod palette;
mod pattern;
mod player;
mod region;
pub mod render;
mod sample;
mod table;
#[cfg(test)]
mod tests;

pub use block_data::{BlockData, is_destructive, is_privileged};
pub use chunk::{ChunkPos, Unknown};
pub use dimension::Dimension;
pub use level::Level;
pub use pattern::Pattern;
pub use player::PlayerFiles;
pub use sample::{Extras, Sample, SavedChunk};

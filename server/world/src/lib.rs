//! Reads blocks and entities from a saved Anvil world, and writes them as `get_blocks` does.
//!
//! Invariant: files are opened read-only, because the game owns them.
//! Invariant: no async here; callers choose the thread.
//! Invariant: what cannot be read is reported as unknown, never as air.

mod chunk;
mod dimension;
mod entity;
pub mod format;
mod level;
mod player;
mod region;
mod sample;
#[cfg(test)]
mod tests;

pub use chunk::{ChunkPos, Unknown};
pub use dimension::Dimension;
pub use level::version;
pub use player::PlayerFiles;
pub use sample::Sample;

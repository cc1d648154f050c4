//! Reads a world, saved, live or from a backup. Draws, searches and compares it, and plans edits of it.
//!
//! Invariant: files are opened read-only, because the game owns them.
//! Invariant: no async here; callers choose the thread.
//! Invariant: what cannot be read is reported as unknown, never as air.

mod block_data;
pub mod blueprint;
pub mod build;
mod chunk;
pub mod compare;
mod dimension;
pub mod edit;
mod entity;
pub mod format;
mod gear;
mod item;
mod level;
pub mod live;
pub mod map;
mod natural;
mod nbt;
mod orientation;
mod palette;
mod pattern;
mod player;
pub mod region;
pub mod render;
mod sample;
pub mod search;
mod standing;
mod suggestion;
pub mod survey;
mod table;
#[cfg(test)]
mod tests;

pub use block_data::{BlockData, is_barred, is_privileged};
pub use chunk::{ChunkPos, Unknown};
pub use dimension::Dimension;
pub use entity::Entity;
pub use gear::{Gear, PlayerFile};
pub use level::Level;
pub use orientation::Orientation;
pub use pattern::Pattern;
pub use player::PlayerFiles;
pub use sample::{Extras, Sample, SavedChunk};
pub use standing::safe_spot;
pub use suggestion::suggestion_for;

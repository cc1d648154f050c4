//! Backups of a world, stored by chunk. `docs/backups.md` describes the format.
//!
//! Invariant: a backup is listed only once all that it needs is on disk, and an object is deleted
//! only once no listed backup needs it. So an interruption leaves every listed backup whole.
//! Invariant: no async here, and nothing knows of the running game.

mod error;
mod export;
mod manifest;
mod objects;
mod prune;
mod reader;
mod retention;
mod sources;
mod store;
#[cfg(test)]
mod tests;
mod verify;
mod writer;

pub use error::{Error, Result};
pub use reader::Backup;
pub use sources::Sources;
pub use store::Store;
pub use writer::Writer;

/// Is told the share of some work that is done, and ends that work by failing.
pub type Progress<'a> = &'a mut dyn FnMut(f64) -> model::Result<()>;

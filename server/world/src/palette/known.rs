//! Finds the cell of a palette's entry by its stored bytes.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;

use super::Cell;

/// The entries share one buffer and are hashed once, since a build can have thousands.
#[derive(Default)]
pub(super) struct Known {
    entries: Vec<u8>,
    by_hash: HashMap<u64, (Range<usize>, Cell)>,
}

impl Known {
    pub fn hash(&self, entry: &[u8]) -> u64 {
        self.by_hash.hasher().hash_one(entry)
    }

    pub fn get(&self, hash: u64, entry: &[u8]) -> Option<Cell> {
        let (place, cell) = self.by_hash.get(&hash)?;
        (self.entries[place.clone()] == *entry).then_some(*cell)
    }

    /// Displaces an entry with the same hash, which then only has to be parsed again.
    pub fn insert(&mut self, hash: u64, entry: &[u8], cell: Cell) {
        let start = self.entries.len();
        self.entries.extend_from_slice(entry);
        self.by_hash.insert(hash, (start..self.entries.len(), cell));
    }
}

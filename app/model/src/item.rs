use serde::{Deserialize, Serialize};

use crate::ResourceId;

/// Something that a player can be given.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// What `give` takes.
    pub id: ResourceId,
    /// Its English name.
    pub name: String,
    /// How many fit in one slot.
    pub stack_size: u8,
}

/// Asks for the items that match some words, best match first.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SearchItems {
    /// Words that must all occur in the name or the id. None matches everything.
    pub q: String,
    /// How many items to return at most.
    pub limit: Option<usize>,
    /// How many matches to skip.
    pub offset: usize,
}

impl SearchItems {
    /// The `limit` of a search that names none, and the size of a page.
    pub const DEFAULT_LIMIT: usize = 100;
}

/// One page of a search.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemPage {
    /// How many items match, on all pages.
    pub total: usize,
    /// The items on this page.
    pub items: Vec<Item>,
}

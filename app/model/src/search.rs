//! What a search of the world looks for, and what it finds.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{BlockPos, BlockProblems, DimensionId, UnixTime, quoted};

/// What a search looks for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SearchTerm {
    /// Items, by id, name or enchantment.
    Item(String),
    /// Blocks, by a pattern.
    Block(String),
    /// Entities, by type or name.
    Entity(String),
    /// Signs, by their words.
    Sign(String),
    /// The chunks with the most entities, hoppers and spawners.
    Crowded,
}

impl fmt::Display for SearchTerm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Item(text) => write!(f, "the item {}", quoted(text)),
            Self::Block(text) => write!(f, "the block {}", quoted(text)),
            Self::Entity(text) => write!(f, "the entity {}", quoted(text)),
            Self::Sign(text) => write!(f, "signs with {}", quoted(text)),
            Self::Crowded => f.write_str("crowded chunks"),
        }
    }
}

/// What a search has found.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct SearchResults {
    /// What it looked for.
    pub term: String,
    /// How many there are in all.
    pub total: i64,
    /// In how many places.
    pub places: usize,
    /// The places with the most.
    pub hits: Vec<Hit>,
    /// When the game last wrote any of the chunks.
    pub saved_at: Option<UnixTime>,
    /// The chunks that could not be searched.
    pub unknown_chunks: BlockProblems,
    /// How old the data is, and what is missing from it.
    pub note: String,
}

/// One place in which a search has found something.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Hit {
    /// The dimension that it is in.
    pub dimension: DimensionId,
    /// Where it is. Of several blocks or entities in one chunk, this is one.
    pub pos: BlockPos,
    /// What it is.
    pub what: String,
    /// How many there are.
    pub count: i64,
    /// What it is in or on, from the inside out.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub holder: String,
    /// Who carries it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<String>,
    /// For a crowded chunk, whether the game has it loaded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_loaded: Option<bool>,
}

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ResourceId;
use crate::text::word_enum;

/// Something that a player can be given.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Item {
    /// What `give` takes.
    pub id: ResourceId,
    /// Its English name.
    pub name: String,
    /// How many fit in one slot. A mod's jar does not say.
    pub stack_size: Option<u8>,
    /// What kind of thing it is.
    pub category: Category,
    /// Whether `/api/icons/{id}` has a picture of it.
    #[serde(default)]
    pub has_icon: bool,
}

word_enum!(
    /// What kind of thing an item is. The grouping is Blockdeck's own.
    #[expect(missing_docs, reason = "each name says it all")]
    Category, "a category" {
        Blocks = "blocks",
        Redstone = "redstone",
        Tools = "tools",
        Combat = "combat",
        Food = "food",
        SpawnEggs = "spawn_eggs",
        Other = "other",
    }
);

/// Asks for the items that match some words, best match first.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SearchItems {
    /// Words that must all occur in the name or the id. None matches everything.
    pub q: String,
    /// The word for the only [`Category`] to search, or empty for all.
    pub category: String,
    /// The only namespace to search, or empty for all.
    #[serde(rename = "mod")]
    pub namespace: String,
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
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ItemPage {
    /// How many items match, on all pages.
    pub total: usize,
    /// The items on this page.
    pub items: Vec<Item>,
    /// Every namespace in the catalog.
    pub mods: Vec<String>,
    /// Each jar that could not be read.
    pub warnings: Vec<String>,
}

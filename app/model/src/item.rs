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

/// One page of a search.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ItemPage {
    /// How many items match, on all pages.
    pub total: usize,
    /// The items on this page.
    pub items: Vec<Item>,
    /// Every namespace in the catalog.
    pub mods: Vec<String>,
    /// Whether the game's own items have their icons.
    #[serde(default)]
    pub has_game_icons: bool,
    /// Each jar that could not be read.
    pub warnings: Vec<String>,
}

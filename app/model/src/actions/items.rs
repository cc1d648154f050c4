//! The item catalog.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::Get;
use crate::action::{Action, ApiResponse, Audit, Route, Tool};
use crate::{ItemPage, Permission, ResourceId};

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

impl Action for SearchItems {
    type Output = ItemPage;
    const NAME: &str = "items.search";
    const PERMISSION: Permission = Permission::View;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/items", "Search the catalog").json());
}

/// The arguments of `search_items`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindItems {
    /// Words of an item's name or id, such as: sticky piston.
    pub query: String,
    /// How many to list. The default is 20.
    pub limit: Option<usize>,
}

impl Action for FindItems {
    type Output = ItemPage;
    const NAME: &str = "search_items";
    const PERMISSION: Permission = Permission::ReadWorld;
    const TOOL: Option<Tool<Self>> = Some(Tool::new(SEARCH_ITEMS));

    fn audit(&self) -> Audit {
        Audit::Read(self.query.clone())
    }
}

const SEARCH_ITEMS: &str = "Finds the ids of this server's items by name, those of mods included. \
        Most blocks have their item's id; the redstone item places minecraft:redstone_wire.";

/// Asks for an item's icon, as a PNG.
#[derive(Deserialize, JsonSchema)]
pub struct GetIcon {
    /// The item.
    pub id: ResourceId,
}

impl Action for GetIcon {
    type Output = Vec<u8>;
    const NAME: &str = "items.icon";
    const PERMISSION: Permission = Permission::View;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Get, "/api/icons/{*id}", "An item's icon, as a PNG").media("image/png", |png| {
            Ok(ApiResponse::new(png).header(("cache-control", "private, max-age=3600".to_owned())))
        }),
    );
}

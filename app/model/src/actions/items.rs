//! The item catalog.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::{Get, Post};
use crate::action::{Action, ApiResponse, Audit, Form, Route, Tool};
use crate::{ItemPage, JobId, Notice, Permission, ResourceId};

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

/// Downloads the game's client from Mojang, for its icons.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DownloadIcons {
    /// Must be true: the caller owns the game, and accepts Mojang's licence for the download.
    pub accept_eula: bool,
}

impl Action for DownloadIcons {
    type Output = JobId;
    const NAME: &str = "items.download_icons";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Post, "/api/icon-downloads", "Download the game's icons from Mojang").job(),
    );
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/icon-downloads", |_| Notice::done("The download has begun.")));

    fn audit(&self) -> Audit {
        Audit::Change(String::new())
    }
}

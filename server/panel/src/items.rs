//! The item catalog, which follows the server's version and its mods.

mod catalog;
mod search;

use std::path::PathBuf;
use std::sync::Arc;

use model::{Error, ErrorCode, ItemPage, Permission, ResourceId, Result, SearchItems};
use tokio::sync::Mutex;

pub(crate) use self::catalog::Catalog;
use self::catalog::Sources;
use crate::action::Permit;
use crate::{Action, OrInternal, Panel, blocking};

/// Above the size of the game's own catalog, so that one call can fetch all of that.
const MAX_LIMIT: usize = 5000;
const MAX_QUERY_BYTES: usize = 256;

pub(crate) struct Items {
    client_jar: Option<PathBuf>,
    built: Arc<Mutex<Option<Built>>>,
}

/// A catalog, and what it was made from.
type Built = (Sources, Arc<Catalog>);

impl Items {
    pub fn new(client_jar: Option<PathBuf>) -> Self {
        Self { client_jar, built: Arc::default() }
    }
}

impl Panel {
    /// The catalog, built anew if the game has been upgraded or its mods have changed.
    pub(crate) async fn catalog(&self) -> Result<Arc<Catalog>> {
        let mods_dir = self.game.dir().ok().map(|dir| dir.path().join("mods"));
        let sources = Sources {
            data_version: self.game.version().await.map(|version| version.data_version),
            mods_changed_at: mods_dir.as_ref().and_then(|dir| dir.metadata().ok()?.modified().ok()),
            mods_dir,
            client_jar: self.items.client_jar.clone(),
        };
        let mut built = self.items.built.clone().lock_owned().await;
        if let Some((_, catalog)) = built.as_ref().filter(|(known, _)| *known == sources) {
            return Ok(catalog.clone());
        }
        // The lock goes along, so that a caller who leaves does not waste the work.
        blocking(move || {
            let catalog = Arc::new(Catalog::build(&sources).or_internal()?);
            *built = Some((sources, catalog.clone()));
            Ok(catalog)
        })
        .await?
    }
}

impl Action for SearchItems {
    type Output = ItemPage;

    fn permission(&self) -> Permission {
        Permission::View
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<ItemPage> {
        let limit = self.limit.unwrap_or(Self::DEFAULT_LIMIT);
        if limit > MAX_LIMIT || self.q.len() > MAX_QUERY_BYTES {
            return Err(Error::invalid(format!(
                "A search takes at most {MAX_QUERY_BYTES} bytes, and a limit of at most {MAX_LIMIT}."
            )));
        }
        let catalog = panel.catalog().await?;
        let category =
            Some(&self.category).filter(|it| !it.is_empty()).map(|it| it.parse()).transpose()?;
        let candidates = catalog.entries.iter().filter(|entry| {
            category.is_none_or(|category| entry.item.category == category)
                && (self.namespace.is_empty() || entry.item.id.parts().0 == self.namespace)
        });
        let matches = search::search(candidates, &self.q);
        Ok(ItemPage {
            total: matches.len(),
            items: matches.into_iter().skip(self.offset).take(limit).cloned().collect(),
            mods: catalog.namespaces.clone(),
            warnings: catalog.warnings.clone(),
        })
    }
}

/// Asks for an item's icon, as a PNG.
pub struct GetIcon(pub ResourceId);

impl Action for GetIcon {
    type Output = Vec<u8>;

    fn permission(&self) -> Permission {
        Permission::View
    }

    async fn perform(self, Permit { panel, .. }: Permit<'_>) -> Result<Vec<u8>> {
        let missing = || {
            ErrorCode::NotFound
                .because(format!("No jar has an icon for {}. See --client-jar.", self.0))
        };
        panel.catalog().await?.icons.get(self.0.as_str()).cloned().ok_or_else(missing)
    }
}

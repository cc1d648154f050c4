//! The item catalog, which follows the server's version and its mods.

mod catalog;
mod download;
mod search;

use std::path::PathBuf;
use std::sync::Arc;

use minecraft::ServerDir;
use model::{Error, ErrorCode, FindItems, GetIcon, ItemPage, Result, SearchItems};
use tokio::sync::Mutex;

use self::catalog::{Catalog, Sources};
use self::download::ClientDownload;
use crate::Settings;
use crate::core::call::Call;
use crate::core::error::{OrInternal, blocking};
use crate::core::jobs::Jobs;
use crate::core::registry::Handlers;
use crate::game::GameServer;

/// This is above the size of the game's own catalog, so that one call can fetch all of that.
const MAX_LIMIT: usize = 5000;
const MAX_QUERY_BYTES: usize = 256;

/// How many items the tool lists unless it is asked for more.
const TOOL_LIMIT: usize = 20;

pub struct Items {
    game: Arc<GameServer>,
    jobs: Jobs,
    client_jar: Option<PathBuf>,
    download: ClientDownload,
    built: Arc<Mutex<Option<Built>>>,
}

struct Built {
    sources: Sources,
    catalog: Arc<Catalog>,
}

impl Items {
    pub fn new(game: Arc<GameServer>, jobs: Jobs, settings: &Settings) -> Self {
        let (client_jar, download) = (settings.client_jar.clone(), ClientDownload::new(settings));
        Self { game, jobs, client_jar, download, built: Arc::default() }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::search);
        handlers.add(Self::find_for_agent);
        handlers.add(Self::icon);
        download::register(handlers);
    }

    /// The catalog, which is built again if the game has been upgraded or its mods have changed.
    pub async fn catalog(&self) -> Result<Arc<Catalog>> {
        let mods_changed_at = self
            .game
            .read_files(|dir| Ok(dir.mods_dir().metadata().and_then(|it| it.modified()).ok()));
        let (version, mods_changed_at) = tokio::join!(self.game.version(), mods_changed_at);
        let downloaded_at =
            tokio::fs::metadata(&self.download.file).await.and_then(|it| it.modified()).ok();
        let downloaded = downloaded_at.map(|_| self.download.file.clone());
        let sources = Sources {
            data_version: version.map(|version| version.data_version),
            mods_dir: self.game.dir().ok().map(ServerDir::mods_dir),
            mods_changed_at: mods_changed_at.ok().flatten(),
            client_jar: self.client_jar.clone().or(downloaded),
            downloaded_at,
        };
        let mut built = self.built.clone().lock_owned().await;
        if let Some(built) = built.as_ref().filter(|built| built.sources == sources) {
            return Ok(built.catalog.clone());
        }
        // The lock moves to that thread, so that a caller who leaves does not waste the work.
        blocking(move || {
            let catalog = Arc::new(Catalog::build(&sources).or_internal("build the item catalog")?);
            *built = Some(Built { sources, catalog: catalog.clone() });
            Ok(catalog)
        })
        .await?
    }

    async fn search(&self, _: &Call, search: SearchItems) -> Result<ItemPage> {
        let limit = search.limit.unwrap_or(SearchItems::DEFAULT_LIMIT);
        if limit > MAX_LIMIT || search.q.len() > MAX_QUERY_BYTES {
            return Err(Error::invalid(format!(
                "A search takes at most {MAX_QUERY_BYTES} bytes, and a limit of at most {MAX_LIMIT}."
            )));
        }
        let catalog = self.catalog().await?;
        let category =
            Some(&search.category).filter(|it| !it.is_empty()).map(|it| it.parse()).transpose()?;
        let candidates = catalog.entries.iter().filter(|entry| {
            category.is_none_or(|category| entry.item.category == category)
                && (search.namespace.is_empty() || entry.item.id.parts().0 == search.namespace)
        });
        let matches = search::search(candidates, &search.q);
        Ok(ItemPage {
            total: matches.len(),
            items: matches.into_iter().skip(search.offset).take(limit).cloned().collect(),
            mods: catalog.namespaces.clone(),
            has_game_icons: catalog.icons.keys().any(|id| id.starts_with("minecraft:")),
            warnings: catalog.warnings.clone(),
        })
    }

    /// The warnings are left out, since they name paths on the host.
    async fn find_for_agent(
        &self,
        call: &Call,
        FindItems { query, limit }: FindItems,
    ) -> Result<ItemPage> {
        let search =
            SearchItems { q: query, limit: limit.or(Some(TOOL_LIMIT)), ..SearchItems::default() };
        Ok(ItemPage { warnings: Vec::new(), ..self.search(call, search).await? })
    }

    async fn icon(&self, _: &Call, GetIcon { id }: GetIcon) -> Result<Vec<u8>> {
        let missing = || {
            ErrorCode::NotFound.because(format!("No jar has an icon for {id}. See --client-jar."))
        };
        let icon = self.catalog().await?.icons.get(id.as_str()).cloned().ok_or_else(missing)?;
        blocking(move || icon.to_png()).await
    }
}

/// The colours of the mods' blocks, for a command that runs without a panel. This blocks.
pub fn mod_colours(dir: &ServerDir) -> Result<world::map::ModColours> {
    if !dir.mods_dir().is_dir() {
        return Ok(Default::default());
    }
    let sources = Sources { mods_dir: Some(dir.mods_dir()), ..Sources::default() };
    Ok(Arc::new(Catalog::build(&sources).or_internal("build the item catalog")?).mod_colours())
}

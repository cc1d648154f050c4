use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::time::SystemTime;

use minecraft::{Jars, ModItem};
use model::{Category, GameVersion, Item};
use serde::Deserialize;

use super::search::Entry;

/// The oldest version that there is data for.
const MINECRAFT_1_18: i32 = 2860;

/// Past this, further items have tiles. The game's own icons take under 1 MiB.
const MAX_ICON_BYTES: usize = 32 * 1024 * 1024;

/// All that a catalog is made from.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Sources {
    pub data_version: Option<i32>,
    pub mods_dir: Option<PathBuf>,
    pub mods_changed_at: Option<SystemTime>,
    pub client_jar: Option<PathBuf>,
}

pub struct Catalog {
    pub(super) entries: Vec<Entry>,
    pub(super) namespaces: Vec<String>,
    pub(super) warnings: Vec<String>,
    pub icons: HashMap<String, Vec<u8>>,
}

#[derive(Deserialize)]
struct Embedded {
    #[serde(flatten)]
    item: Item,
    /// The data versions from which, and up to which, it exists.
    since: Option<i32>,
    until: Option<i32>,
}

impl Catalog {
    pub fn has(&self, id: &model::ResourceId) -> bool {
        self.entries.iter().any(|entry| entry.item.id == *id)
    }

    /// This reads the jars, and so blocks.
    pub(super) fn build(sources: &Sources) -> serde_json::Result<Self> {
        let version = sources.data_version.unwrap_or(GameVersion::ASSUMED).max(MINECRAFT_1_18);
        let embedded: Vec<Embedded> =
            serde_json::from_str(include_str!("../../../../../assets/items.json"))?;
        let exists = |it: &Embedded| {
            (it.since.unwrap_or(0)..it.until.unwrap_or(i32::MAX)).contains(&version)
        };
        let mut items: Vec<Item> = embedded.into_iter().filter(exists).map(|it| it.item).collect();

        let mods = sources
            .mods_dir
            .iter()
            .flat_map(|dir| dir.read_dir())
            .flatten()
            .flatten()
            .map(|it| it.path());
        let mods: BTreeSet<_> = mods
            .filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jar")))
            .collect();
        let (mut jars, warnings) =
            Jars::open(&sources.client_jar.iter().cloned().chain(mods).collect::<Vec<_>>());
        let known: HashSet<_> = items.iter().map(|item| item.id.clone()).collect();
        for ModItem { id, name, is_block } in
            jars.mod_items().into_iter().filter(|it| !known.contains(&it.id))
        {
            let category = if is_block { Category::Blocks } else { Category::Other };
            items.push(Item { id, name, stack_size: None, category, has_icon: false });
        }

        let (mut icons, mut room) = (HashMap::new(), MAX_ICON_BYTES);
        for item in &mut items {
            if let Some(icon) = jars.icon(&item.id).filter(|icon| icon.len() <= room) {
                (item.has_icon, room) = (true, room - icon.len());
                icons.insert(item.id.to_string(), icon);
            }
        }
        let namespaces: BTreeSet<_> =
            items.iter().map(|item| item.id.parts().0.to_owned()).collect();
        let entries = items.into_iter().map(Entry::new).collect();
        Ok(Self { entries, namespaces: namespaces.into_iter().collect(), warnings, icons })
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.item.id.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_version_has_its_own_items_but_air_and_cc_tweakeds() {
        for (version, count) in
            [(3955, 1333), (4082, 1375), (4325, 1396), (4554, 1488), (4786, 1506)]
        {
            let catalog =
                Catalog::build(&Sources { data_version: Some(version), ..Sources::default() })
                    .unwrap();
            assert_eq!(catalog.entries.len(), count - 1 + 22, "{version}");
            assert_eq!(catalog.ids().any(|id| id == "minecraft:chain"), version < 4554);
        }
    }
}

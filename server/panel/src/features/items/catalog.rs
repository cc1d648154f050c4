use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use minecraft::{Icon, Jars, ModItem, Picture};
use model::{Category, Error, GameVersion, Item, ResourceId, SlotItem, quoted};
use serde::Deserialize;
use world::map::ModColours;
use world::region::stamp_of;

use super::search::{Entry, search};

const MAX_SUGGESTED: usize = 3;

/// Past this, further items have tiles. The game's own icons take under 2 MiB.
const MAX_ICON_BYTES: usize = 32 * 1024 * 1024;

/// All that a catalog is made from.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Sources {
    pub data_version: Option<i32>,
    pub mods_dir: Option<PathBuf>,
    pub mods_changed_at: Option<SystemTime>,
    pub client_jar: Option<PathBuf>,
    pub downloaded_at: Option<SystemTime>,
}

pub struct Catalog {
    pub(super) entries: Vec<Entry>,
    pub(super) namespaces: Vec<String>,
    pub(super) warnings: Vec<String>,
    pub icons: HashMap<String, Icon>,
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
    pub fn has(&self, id: &ResourceId) -> bool {
        self.entries.iter().any(|entry| entry.item.id == *id)
    }

    /// This reads the jars, and so blocks.
    pub(super) fn build(sources: &Sources) -> serde_json::Result<Self> {
        let version = sources.data_version.unwrap_or(GameVersion::ASSUMED).max(GameVersion::OLDEST);
        let embedded: Vec<Embedded> =
            serde_json::from_str(include_str!("../../../../../assets/items.json"))?;
        let exists = |it: &Embedded| {
            (it.since.unwrap_or(0)..it.until.unwrap_or(i32::MAX)).contains(&version)
        };
        let mut items: Vec<Item> = embedded.into_iter().filter(exists).map(|it| it.item).collect();

        let (mods, unlisted) = match sources.mods_dir.as_deref().map(jars_in) {
            Some(Ok(mods)) => (mods, None),
            Some(Err(cause)) if cause.kind() != ErrorKind::NotFound => {
                (BTreeSet::new(), Some(format!("Cannot read the folder mods: {cause}.")))
            }
            _ => Default::default(),
        };
        let mut jars =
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
            if let Some(icon) = jars.icon(&item.id).filter(|icon| icon.bytes() <= room) {
                (item.has_icon, room) = (true, room - icon.bytes());
                icons.insert(item.id.to_string(), icon);
            }
        }
        let namespaces: BTreeSet<_> =
            items.iter().map(|item| item.id.parts().0.to_owned()).collect();
        let is_too_old = sources.data_version.is_some_and(|it| it < GameVersion::OLDEST);
        let too_old = is_too_old.then(|| {
            "This server is older than 1.18, so its items differ from these, and those of its mods \
             may be missing."
                .to_owned()
        });
        let warnings = too_old.into_iter().chain(unlisted).chain(jars.problems).collect();
        let entries = items.into_iter().map(Entry::new).collect();
        Ok(Self { entries, namespaces: namespaces.into_iter().collect(), warnings, icons })
    }

    /// The id of the one item with this name.
    pub fn id_named(&self, name: &str) -> model::Result<ResourceId> {
        let named: Vec<_> = self.entries.iter().filter(|entry| entry.is_named(name)).collect();
        // Many mods have a `Diamond Sword` of their own, but whoever types that means the game's.
        let typed_id = ResourceId::from_typed(name).ok().filter(|id| self.has(id));
        let (problem, choices) = match (typed_id, &named[..]) {
            (Some(id), _) => return Ok(id),
            (None, [only]) => return Ok(only.item.id.clone()),
            (None, []) => ("No item is", search(self.entries.iter(), name)),
            (None, _) => ("Several items are", named.iter().map(|entry| &entry.item).collect()),
        };
        let choices: Vec<_> = choices.iter().take(MAX_SUGGESTED).map(|it| it.id.as_str()).collect();
        let advice = match choices.is_empty() {
            true => "The Items page lists them all.".to_owned(),
            false => format!("Did you mean {}?", choices.join(" or ")),
        };
        Err(Error::invalid(format!("{problem} named {}. {advice}", quoted(name))))
    }

    /// Notes which of these stacks, and of those inside them, have an icon.
    pub fn mark_icons<'a>(&self, stacks: impl IntoIterator<Item = &'a mut SlotItem>) {
        for stack in stacks {
            stack.has_icon = self.icons.contains_key(&stack.id);
            self.mark_icons(&mut stack.contents);
        }
    }

    /// The colours of mods' blocks on the map: each is the mean of that block's icon.
    pub fn mod_colours(self: Arc<Self>) -> ModColours {
        let of_mods = self.icons.iter().filter(|(id, _)| !id.starts_with("minecraft:"));
        let stamp = of_mods.fold(0, |stamp, (id, icon)| stamp ^ stamp_of((id, icon.bytes())));
        let colour_of = move |id: &str| {
            let mut pixels = Picture::decode(&self.icons.get(id)?.to_png())?.pixels;
            pixels.retain(|pixel| pixel[3] > 127);
            let mean = |channel: usize| {
                pixels
                    .iter()
                    .map(|it| usize::from(it[channel]))
                    .sum::<usize>()
                    .checked_div(pixels.len())
            };
            Some([mean(0)?, mean(1)?, mean(2)?].map(|it| it as u8))
        };
        ModColours { stamp, lookup: Some(Arc::new(colour_of)) }
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.item.id.as_str())
    }
}

fn jars_in(dir: &Path) -> io::Result<BTreeSet<PathBuf>> {
    let paths = dir.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<BTreeSet<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jar")));
    Ok(paths)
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

    #[test]
    fn an_item_is_found_by_its_name_and_a_slip_gets_a_suggestion() {
        let catalog = Catalog::build(&Sources::default()).unwrap();
        assert_eq!(catalog.id_named("block of IRON").unwrap().as_str(), "minecraft:iron_block");
        let error = catalog.id_named("Dimond Sword").unwrap_err();
        assert!(error.message.ends_with("Did you mean minecraft:diamond_sword?"), "{error}");
    }
}

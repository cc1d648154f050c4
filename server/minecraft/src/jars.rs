//! Items and their icons, from the jars of mods and from the admin's own copy of the game.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::PathBuf;

use model::ResourceId;
use serde_json::Value;
use zip::ZipArchive;

/// The game's own language file is half a megabyte.
const MAX_JSON_BYTES: u64 = 8 * 1024 * 1024;

/// A texture of 16 by 16 pixels takes under 1 KiB, and an animated one a few.
const MAX_ICON_BYTES: u64 = 32 * 1024;

/// Real models inherit through four or five parents. A damaged jar can have a loop.
const MAX_PARENTS: usize = 16;

/// Which of a model's textures shows the item best.
const BEST_TEXTURES: [&str; 9] =
    ["layer0", "front", "all", "side", "texture", "cross", "wall", "top", "particle"];

/// An item that a mod adds.
#[derive(Debug, PartialEq, Eq)]
pub struct ModItem {
    /// What `give` takes.
    pub id: ResourceId,
    /// Its English name.
    pub name: String,
    /// Whether it can be placed.
    pub is_block: bool,
}

/// Some jars, read as one. A mod's model often inherits from one of the game's.
pub struct Jars {
    archives: Vec<ZipArchive<BufReader<File>>>,
    /// Which archives have assets in each namespace.
    namespaces: HashMap<String, BTreeSet<usize>>,
}

impl Jars {
    /// Opens the jars. Gives the reason for each that cannot be opened, too.
    pub fn open(paths: &[PathBuf]) -> (Self, Vec<String>) {
        let mut jars = Self { archives: Vec::new(), namespaces: HashMap::new() };
        let mut problems = Vec::new();
        for path in paths {
            match File::open(path)
                .map_err(Into::into)
                .and_then(|file| ZipArchive::new(BufReader::new(file)))
            {
                Ok(archive) => {
                    let owners = archive
                        .file_names()
                        .filter_map(|name| name.strip_prefix("assets/")?.split_once('/'));
                    for namespace in owners.map(|(namespace, _)| namespace).collect::<BTreeSet<_>>()
                    {
                        jars.namespaces
                            .entry(namespace.to_owned())
                            .or_default()
                            .insert(jars.archives.len());
                    }
                    jars.archives.push(archive);
                }
                Err(cause) => problems.push(format!("Cannot read {}: {cause}.", path.display())),
            }
        }
        (jars, problems)
    }

    /// The items of every namespace but the game's own, by id.
    ///
    /// A jar has no list of its items. An item is what has both a name and a model.
    pub fn mod_items(&mut self) -> Vec<ModItem> {
        let namespaces: BTreeSet<_> =
            self.namespaces.keys().filter(|it| *it != "minecraft").cloned().collect();
        let mut items = Vec::new();
        for namespace in namespaces {
            let Some(Value::Object(names)) = self.json(&format!("{namespace}:en_us"), "lang")
            else {
                continue;
            };
            items.extend(names.iter().filter_map(|(key, name)| {
                let (kind, rest) =
                    key.split_once('.').filter(|(kind, _)| ["item", "block"].contains(kind))?;
                let id =
                    format!("{namespace}:{}", rest.strip_prefix(&namespace)?.strip_prefix('.')?)
                        .parse()
                        .ok()?;
                self.model_of(&id)?;
                Some(ModItem {
                    id,
                    name: model::shortened(name.as_str()?, 100),
                    is_block: kind == "block",
                })
            }));
        }
        items.sort_by(|a, b| a.id.cmp(&b.id));
        items.dedup_by(|a, b| a.id == b.id);
        items
    }

    /// The PNG that best shows an item. For a block, that is one of its faces.
    pub fn icon(&mut self, item: &ResourceId) -> Option<Vec<u8>> {
        let mut textures = HashMap::new();
        let mut next = self.model_of(item);
        for _ in 0..MAX_PARENTS {
            let Some(model) = next.and_then(|name| self.json(&name, "models")) else { break };
            for (key, texture) in model["textures"].as_object().into_iter().flatten() {
                textures
                    .entry(key.clone())
                    .or_insert(texture.as_str().unwrap_or_default().to_owned());
            }
            next = model["parent"].as_str().map(str::to_owned);
        }
        BEST_TEXTURES.iter().find_map(|&key| {
            // A texture can stand for another, as `#all`.
            let references =
                std::iter::successors(textures.get(key), |it| textures.get(it.strip_prefix('#')?));
            let png =
                self.read(references.take(MAX_PARENTS).last()?, "textures", "png", MAX_ICON_BYTES)?;
            png.starts_with(b"\x89PNG").then_some(png)
        })
    }

    /// Since 1.21.4 an item has a file that names its model. Before, the model had the item's name.
    fn model_of(&mut self, item: &ResourceId) -> Option<String> {
        let (namespace, path) = item.parts();
        match self.json(item.as_str(), "items") {
            Some(definition) => Some(first_model(&definition).unwrap_or_default().to_owned()),
            None => Some(format!("{namespace}:item/{path}"))
                .filter(|name| self.json(name, "models").is_some()),
        }
    }

    fn json(&mut self, name: &str, folder: &str) -> Option<Value> {
        let bytes = self.read(name, folder, "json", MAX_JSON_BYTES)?;
        serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).ok()
    }

    fn read(&mut self, name: &str, folder: &str, ending: &str, limit: u64) -> Option<Vec<u8>> {
        let (namespace, path) = name.split_once(':').unwrap_or(("minecraft", name));
        let entry = format!("assets/{namespace}/{folder}/{path}.{ending}");
        self.namespaces.get(namespace)?.iter().find_map(|&index| {
            let mut bytes = Vec::new();
            let length = self.archives[index]
                .by_name(&entry)
                .ok()?
                .take(limit + 1)
                .read_to_end(&mut bytes)
                .ok()?;
            (length as u64 <= limit).then_some(bytes)
        })
    }
}

/// A definition chooses among models by an item's state, and its fallback is the plain item.
fn first_model(definition: &Value) -> Option<&str> {
    match definition {
        Value::String(name) => Some(name),
        Value::Array(choices) => choices.iter().find_map(first_model),
        _ => ["fallback", "on_false", "model", "models", "cases", "entries", "base"]
            .iter()
            .find_map(|key| first_model(definition.get(key)?)),
    }
}

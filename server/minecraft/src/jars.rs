//! Items and their icons, from the jars of mods and from the admin's own copy of the game.

mod archive;
mod icon;
mod names;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use model::ResourceId;
use serde_json::Value;

use self::archive::Archive;
pub use self::icon::Icon;
use self::icon::ModelBox;
use crate::json::parse_leniently;

/// The game's own language file is half a megabyte.
const MAX_JSON_BYTES: u64 = 8 * 1024 * 1024;

/// A texture of 16 by 16 pixels takes under 1 KiB, and an animated one a few.
const MAX_ICON_BYTES: u64 = 32 * 1024;

/// Real models inherit through four or five parents. A damaged jar can have a loop.
const MAX_PARENTS: usize = 16;

/// More than an icon can show.
const MAX_BOXES: usize = 64;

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

#[derive(Default)]
struct Model {
    textures: HashMap<String, String>,
    elements: Option<Vec<Value>>,
}

/// Some jars, read as one. A mod's model often inherits from one of the game's.
pub struct Jars {
    archives: Vec<Archive>,
    /// Which archives have assets in each namespace.
    namespaces: BTreeMap<String, BTreeSet<usize>>,
    /// For each jar or language file that could not be read, a sentence that says why.
    pub problems: Vec<String>,
}

impl Jars {
    /// Opens the jars, and the jars inside them.
    pub fn open(paths: &[PathBuf]) -> Self {
        let (archives, problems) = archive::open_all(paths);
        let mut namespaces = BTreeMap::<_, BTreeSet<_>>::new();
        for (index, archive) in archives.iter().enumerate() {
            for namespace in archive.namespaces() {
                namespaces.entry(namespace.to_owned()).or_default().insert(index);
            }
        }
        Self { archives, namespaces, problems }
    }

    /// The items of every namespace but the game's own, by id.
    ///
    /// Before 1.21.4, a jar has no list of its items, so an item is what has both a name and a model.
    pub fn mod_items(&mut self) -> Vec<ModItem> {
        let english = self.english_names();
        let mut items = BTreeMap::new();
        for (id, is_certain) in self.archives.iter().flat_map(Archive::item_models) {
            let key = id.as_str().replace([':', '/'], ".");
            let [as_block, as_item] =
                ["block", "item"].map(|it| english.get(&format!("{it}.{key}")));
            let written = as_item.or(as_block);
            if id.parts().0 != "minecraft" && (is_certain || written.is_some()) {
                let name = names::readable(written.map_or("", String::as_str), &id);
                items.insert(id.clone(), ModItem { id, name, is_block: as_block.is_some() });
            }
        }
        items.into_values().collect()
    }

    /// The names of blocks and items, by their keys. The game merges all language files too.
    fn english_names(&mut self) -> HashMap<String, String> {
        let mut names = HashMap::new();
        for (namespace, holders) in &self.namespaces {
            let entry = format!("assets/{namespace}/lang/en_us.json");
            for &index in holders {
                let archive = &mut self.archives[index];
                let parse = |bytes: Vec<u8>| parse_leniently(&bytes).map_err(std::io::Error::other);
                match archive.read(&entry, MAX_JSON_BYTES).and_then(|it| it.map(parse).transpose()) {
                    Ok(Some(Value::Object(texts))) => {
                        let is_name = |key: &str| key.starts_with("item.") || key.starts_with("block.");
                        let texts = texts.into_iter().filter(|(key, _)| is_name(key));
                        names.extend(texts.map(|(key, it)| (key, it.as_str().unwrap_or_default().into())));
                    }
                    Ok(_) => {}
                    Err(cause) => self.problems.push(format!(
                        "The items of {namespace} may be missing. Cannot read {entry} in {}: {cause}.",
                        archive.name
                    )),
                }
            }
        }
        names
    }

    /// What an item's icon is made from.
    pub fn icon(&mut self, item: &ResourceId) -> Option<Icon> {
        let name = self.model_of(item)?;
        let Model { textures, elements } = self.model(name);
        let mut texture = |key: &str| self.texture(&textures, key);
        let (best, flat) = BEST_TEXTURES.iter().find_map(|&key| Some((key, texture(key)?)))?;
        let boxes = match elements {
            _ if matches!(best, "layer0" | "cross") => Vec::new(),
            Some(elements) => elements.iter().filter_map(ModelBox::read).take(MAX_BOXES).collect(),
            None => {
                let top = ["top", "end"].into_iter().find(|&key| textures.contains_key(key));
                vec![ModelBox::cube(top.unwrap_or(best), best)]
            }
        };
        let names: BTreeSet<_> = boxes.iter().flat_map(ModelBox::texture_names).collect();
        let textures =
            names.into_iter().filter_map(|key| Some((key.to_owned(), texture(key)?))).collect();
        Some(Icon { flat, boxes, textures })
    }

    /// A model, with what it inherits.
    fn model(&mut self, name: String) -> Model {
        let (mut whole, mut next) = (Model::default(), Some(name));
        for _ in 0..MAX_PARENTS {
            let Some(model) = next.and_then(|name| self.json(&name, "models")) else { break };
            for (key, texture) in model["textures"].as_object().into_iter().flatten() {
                // Since 26.1 a texture can be an object.
                let name = texture.as_str().or(texture["sprite"].as_str()).unwrap_or_default();
                whole.textures.entry(key.clone()).or_insert(name.to_owned());
            }
            whole.elements = whole.elements.or_else(|| model["elements"].as_array().cloned());
            next = model["parent"].as_str().map(str::to_owned);
        }
        whole
    }

    fn texture(&mut self, textures: &HashMap<String, String>, key: &str) -> Option<Vec<u8>> {
        // A texture can stand for another, as `#all`.
        let references =
            std::iter::successors(textures.get(key), |it| textures.get(it.strip_prefix('#')?));
        let png =
            self.read(references.take(MAX_PARENTS).last()?, "textures", "png", MAX_ICON_BYTES)?;
        png.starts_with(b"\x89PNG").then_some(png)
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
        parse_leniently(&self.read(name, folder, "json", MAX_JSON_BYTES)?).ok()
    }

    /// What cannot be read costs an icon, which a tile replaces.
    fn read(&mut self, name: &str, folder: &str, ending: &str, limit: u64) -> Option<Vec<u8>> {
        let (namespace, path) = name.split_once(':').unwrap_or(("minecraft", name));
        let entry = format!("assets/{namespace}/{folder}/{path}.{ending}");
        let mut holders = self.namespaces.get(namespace)?.iter();
        holders.find_map(|&index| self.archives[index].read(&entry, limit).ok()?)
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

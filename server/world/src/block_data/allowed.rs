//! The block data that an edit may write: stacks with their names, enchantments and patterns,
//! and plain text on signs.
//!
//! RCON has full rights, and free NBT would pass them on: a sign can run a command when it is
//! clicked, and an item can carry a command block or any entity.

use std::collections::HashMap;

use fastnbt::{IntArray, Value, nbt};
use model::{Error, ResourceId, Result, quoted, shortened};
use serde::Deserialize;
use serde_json::Map;

use super::stack::{BannerLayer, Stack};
use super::{BlockData, TEXT_AS_NBT, TWO_SIDED_SIGNS};

/// The game's own limit on a line that a player sends.
const MAX_LINE_CHARS: usize = 384;

/// The game's own containers have up to 27 slots, and `Slot` can name 128.
const MAX_STACKS: usize = 128;

/// Whether only an admin may place the block or item with this id.
pub fn is_barred(id: &str) -> bool {
    is_privileged(id) || is_destructive(id)
}

/// Whether the block or item with this id can run commands, or bring entities into the world.
pub fn is_privileged(id: &str) -> bool {
    let name = model::without_namespace(id);
    // Matching by word also catches `computercraft:computer_command` and other mods' spawners.
    name.split(['_', '/']).any(|word| {
        matches!(word, "command" | "structure" | "jigsaw" | "spawner" | "spawn" | "test" | "debug")
    })
}

/// Whether the block or item with this id does what an undo cannot reverse: it burns or blows up
/// other blocks, carries players away, or calls up a boss or loot.
fn is_destructive(id: &str) -> bool {
    let name = model::without_namespace(id);
    matches!(
        name,
        "tnt"
            | "tnt_minecart"
            | "lava"
            | "lava_bucket"
            | "fire"
            | "soul_fire"
            | "fire_charge"
            | "flint_and_steel"
            | "end_crystal"
            | "end_portal"
            | "end_portal_frame"
            | "end_gateway"
            | "nether_portal"
            | "sculk_shrieker"
            | "vault"
    )
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Allowed {
    #[serde(rename = "Items")]
    items: Option<Vec<Stack>>,
    front_text: Option<Side>,
    back_text: Option<Side>,
    is_waxed: Option<Flag>,
    patterns: Option<Vec<BannerLayer>>,
    #[serde(rename = "CustomName")]
    custom_name: Option<String>,
    /// A comparator's.
    #[serde(rename = "OutputSignal")]
    output_signal: Option<u8>,
    /// A crafter's.
    disabled_slots: Option<Vec<u8>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Side {
    messages: Vec<String>,
    color: Option<ResourceId>,
    has_glowing_text: Option<Flag>,
}

/// NBT has no booleans, so `get_block_data` returns 0 or 1.
#[derive(Deserialize)]
#[serde(untagged)]
enum Flag {
    Truth(bool),
    Number(u8),
}

impl From<Flag> for Value {
    fn from(flag: Flag) -> Self {
        Self::Byte(matches!(flag, Flag::Truth(true) | Flag::Number(1..)).into())
    }
}

impl BlockData {
    /// Validates the data that a caller gave, and converts it for a game of this data version.
    pub fn allowed(given: &Map<String, serde_json::Value>, data_version: i32) -> Result<Self> {
        let allowed = Allowed::deserialize(given).map_err(not_allowed)?;
        let mut fields = HashMap::new();
        if let Some(items) = allowed.items {
            if items.len() > MAX_STACKS {
                return Err(Error::invalid("A container takes at most 128 stacks."));
            }
            let stacks = items.into_iter().map(|stack| stack.to_nbt(data_version));
            fields.insert("Items".to_owned(), Value::List(stacks.collect::<Result<_>>()?));
        }
        for (key, side) in [("front_text", allowed.front_text), ("back_text", allowed.back_text)] {
            if let Some(side) = side {
                fields.insert(key.to_owned(), side.into_nbt(data_version)?);
            }
        }
        fields.extend(allowed.is_waxed.map(|flag| ("is_waxed".to_owned(), flag.into())));
        if let Some(layers) = allowed.patterns {
            fields.insert("patterns".to_owned(), BannerLayer::list(&layers, data_version)?);
        }
        if let Some(name) = allowed.custom_name {
            fields.insert("CustomName".to_owned(), text(&name, data_version)?);
        }
        fields.extend(
            allowed
                .output_signal
                .map(|it| ("OutputSignal".to_owned(), Value::Int(it.min(15).into()))),
        );
        let slots = |slots: Vec<u8>| {
            Value::IntArray(IntArray::new(slots.into_iter().take(9).map(i32::from).collect()))
        };
        fields.extend(allowed.disabled_slots.map(|it| ("disabled_slots".to_owned(), slots(it))));
        Ok(Self { fields, data_version })
    }
}

fn not_allowed(cause: serde_json::Error) -> Error {
    Error::invalid(format!(
        "That block data is not allowed: {}. It can hold a CustomName, a banner's patterns, a sign's \
         front_text and back_text with messages, and Items with Slot, id, count and components. The \
         components are custom_name, enchantments, stored_enchantments and banner_patterns.",
        shortened(&cause.to_string(), 160)
    ))
}

impl Side {
    fn into_nbt(mut self, data_version: i32) -> Result<Value> {
        if data_version < TWO_SIDED_SIGNS || self.messages.len() > 4 {
            return Err(Error::invalid(
                "A sign takes up to four messages, and Minecraft 1.20 or later.",
            ));
        }
        self.messages.resize(4, String::new());
        let line = |given: &String| text(given, data_version);
        Ok(nbt!({
            "messages": Value::List(self.messages.iter().map(line).collect::<Result<_>>()?),
            "color": self.color.as_ref().map_or("black", |dye| dye.parts().1),
            "has_glowing_text": Value::from(self.has_glowing_text.unwrap_or(Flag::Truth(false))),
        }))
    }
}

/// A name or a line, as a game of this data version stores it.
pub(super) fn text(given: &str, data_version: i32) -> Result<Value> {
    let words = plain_text(given)?;
    Ok(Value::String(match data_version {
        TEXT_AS_NBT.. => words,
        _ => serde_json::Value::from(words).to_string(),
    }))
}

/// Accepts plain text, or a JSON component that holds only text, which is how older games store a
/// line.
fn plain_text(line: &str) -> Result<String> {
    let words = match serde_json::from_str(line) {
        Ok(serde_json::Value::String(words)) => Some(words),
        Ok(serde_json::Value::Object(text)) => text
            .get("text")
            .and_then(|it| it.as_str())
            .filter(|_| text.len() == 1)
            .map(str::to_owned),
        _ => Some(line.to_owned()),
    };
    let fits = |words: &String| {
        words.chars().count() <= MAX_LINE_CHARS && !words.contains(char::is_control)
    };
    words.filter(fits).ok_or_else(|| {
        Error::invalid(format!(
            "{} cannot go on a sign, or be a name. Give one line of plain words, with no style or click event.",
            quoted(line)
        ))
    })
}

//! The block data that an edit may write: plain item stacks, and plain text on signs.
//!
//! RCON has full rights, and free NBT would pass them on: a sign can run a command when it is
//! clicked, and an item can carry a command block or any entity.

use std::collections::HashMap;

use fastnbt::{Value, nbt};
use model::{Error, ResourceId, Result, quoted};
use serde::Deserialize;
use serde_json::Map;

use super::{BlockData, ITEM_COMPONENTS, TEXT_AS_NBT, TWO_SIDED_SIGNS};

/// The game's own limit on a line that a player sends.
const MAX_LINE_CHARS: usize = 384;

/// Whether the block or item with this id can run commands, or bring entities into the world.
pub fn is_privileged(id: &str) -> bool {
    let name = id.split_once(':').map_or(id, |(_, name)| name);
    // Matching by word also catches `computercraft:computer_command` and other mods' spawners.
    name.split(['_', '/']).any(|word| {
        matches!(word, "command" | "structure" | "jigsaw" | "spawner" | "spawn" | "test" | "debug")
    })
}

/// Whether the block or item with this id burns or blows up other blocks, which an undo cannot
/// restore.
pub fn is_destructive(id: &str) -> bool {
    let name = id.split_once(':').map_or(id, |(_, name)| name);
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
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stack {
    #[serde(rename = "Slot")]
    slot: u8,
    id: ResourceId,
    #[serde(alias = "Count")]
    count: Option<u8>,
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
        let Allowed { items, front_text, back_text, is_waxed } = Allowed::deserialize(given)
            .map_err(|cause| {
                Error::invalid(format!(
                    "That block data is not allowed: {}. It can hold Items, each with Slot, id and \
                 count, and a sign's front_text and back_text, each with messages.",
                    model::shortened(&cause.to_string(), 160)
                ))
            })?;
        let mut fields = HashMap::new();
        if let Some(items) = items {
            let stacks = items.into_iter().map(|stack| stack.to_nbt(data_version));
            fields.insert("Items".to_owned(), Value::List(stacks.collect::<Result<_>>()?));
        }
        for (key, side) in [("front_text", front_text), ("back_text", back_text)] {
            if let Some(side) = side {
                fields.insert(key.to_owned(), side.into_nbt(data_version)?);
            }
        }
        fields.extend(is_waxed.map(|flag| ("is_waxed".to_owned(), flag.into())));
        Ok(Self { fields, data_version })
    }
}

impl Stack {
    fn to_nbt(&self, data_version: i32) -> Result<Value> {
        let (id, count) = (self.id.as_str(), self.count.unwrap_or(1));
        if is_privileged(id) || is_destructive(id) {
            return Err(Error::invalid(format!("An edit cannot put {id} into a container.")));
        }
        let (Ok(slot), 1..=64) = (i8::try_from(self.slot), count) else {
            return Err(Error::invalid("A stack has a Slot below 128, and a count from 1 to 64."));
        };
        Ok(match data_version {
            ITEM_COMPONENTS.. => nbt!({ "Slot": slot, "id": id, "count": i32::from(count) }),
            _ => nbt!({ "Slot": slot, "id": id, "Count": count as i8 }),
        })
    }
}

impl Side {
    fn into_nbt(mut self, data_version: i32) -> Result<Value> {
        if data_version < TWO_SIDED_SIGNS || self.messages.len() > 4 {
            return Err(Error::invalid(
                "A sign takes up to four messages, and Minecraft 1.20 or later.",
            ));
        }
        self.messages.resize(4, String::new());
        let line = |given: &String| {
            let words = plain_text(given)?;
            Ok(Value::String(match data_version {
                TEXT_AS_NBT.. => words,
                _ => serde_json::Value::from(words).to_string(),
            }))
        };
        Ok(nbt!({
            "messages": Value::List(self.messages.iter().map(line).collect::<Result<_>>()?),
            "color": self.color.as_ref().map_or("black", |dye| dye.parts().1),
            "has_glowing_text": Value::from(self.has_glowing_text.unwrap_or(Flag::Truth(false))),
        }))
    }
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
            "{} cannot go on a sign. Give one line of plain words, with no style or click event.",
            quoted(line)
        ))
    })
}

//! The data of a block entity: what is in a chest, or on a sign.

mod allowed;
mod plain;
mod reply;
mod stack;

use std::collections::HashMap;

use fastnbt::Value;
use model::SlotItem;
use serde::{Deserialize, Serialize};

pub use self::allowed::{is_barred, is_privileged};
use crate::entity::serialize_compound;
use crate::item::{at, find_stacks, plain_text};
use crate::{Unknown, nbt};

/// The first data versions with two-sided signs, with item components, and with text as NBT.
pub(crate) const TWO_SIDED_SIGNS: i32 = 3463;
const ITEM_COMPONENTS: i32 = 3819;
pub(crate) const TEXT_AS_NBT: i32 = 4290;

const NO_LOOT: &str = "minecraft:empty";

/// Data of two versions in the same era has the same layout.
pub(crate) fn era(data_version: i32) -> [bool; 3] {
    [TWO_SIDED_SIGNS, ITEM_COMPONENTS, TEXT_AS_NBT].map(|first| data_version >= first)
}

/// A block entity, without its id and position.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BlockData {
    pub(crate) fields: HashMap<String, Value>,
    /// The format that the fields are in.
    pub(crate) data_version: i32,
}

impl BlockData {
    pub(crate) fn decode(compound: &[u8], data_version: i32) -> Result<Self, Unknown> {
        let unnamed_root = [nbt::COMPOUND, 0, 0];
        Ok(Self::new(nbt::build(&[&unnamed_root, compound].concat())?, data_version))
    }

    /// Reads what `data get block` has printed, unless some of it is missing.
    pub(crate) fn from_reply(text: &str, data_version: i32) -> Option<Self> {
        Some(Self::new(reply::parse(text)?, data_version))
    }

    pub(crate) fn new(mut fields: HashMap<String, Value>, data_version: i32) -> Self {
        fields.retain(|key, _| !matches!(&**key, "id" | "x" | "y" | "z" | "keepPacked"));
        Self { fields, data_version }
    }

    /// As plain JSON, in which numbers lose their types.
    pub fn to_json(&self) -> serde_json::Value {
        serialize_compound(&self.fields, serde_json::value::Serializer).unwrap_or_default()
    }

    /// The stacks in it, by their slots.
    pub fn stacks(&self) -> Vec<SlotItem> {
        let mut fields: Vec<_> = self.fields.iter().collect();
        fields.sort_unstable_by_key(|&(key, _)| key);
        let mut stacks: Vec<_> =
            fields.into_iter().flat_map(|(key, value)| find_stacks(key, value)).collect();
        stacks.sort_by_key(|stack| stack.slot);
        stacks
    }

    /// The lines of a sign that are not empty.
    pub fn sign_lines(&self) -> Vec<String> {
        let side = |key| match at(self.fields.get(key)?, &["messages"])? {
            Value::List(lines) => Some(lines),
            _ => None,
        };
        let old =
            ["Text1", "Text2", "Text3", "Text4"].into_iter().filter_map(|key| self.fields.get(key));
        let lines = ["front_text", "back_text"].into_iter().filter_map(side).flatten().chain(old);
        lines.map(plain_text).filter(|line| !line.is_empty()).collect()
    }

    /// Whether a game of this data version would take the fields as they are. It converts what it
    /// loads from disk, but not what a command gives it.
    pub(crate) fn is_compatible_with(&self, data_version: i32) -> bool {
        era(self.data_version) == era(data_version)
            || self.contents().is_empty()
            || self.fields.contains_key("LootTable") && !self.fields.contains_key("CustomName")
    }

    /// The data that keeps a container from spilling anything when it is replaced, if it would. Its
    /// items are cleared, but a loot table is rolled, and a furnace gives off its experience.
    /// Removing either field would not make the block forget it.
    pub(crate) fn without_spills(&self) -> Option<Self> {
        let harmless = |(key, value): (&String, &Value)| match (&**key, value) {
            ("LootTable", _) => Some((key.clone(), Value::from(NO_LOOT))),
            ("RecipesUsed", Value::Compound(counts)) if !counts.is_empty() => {
                let zeros = counts.keys().map(|recipe| (recipe.clone(), Value::Int(0)));
                Some((key.clone(), Value::Compound(zeros.collect())))
            }
            _ => None,
        };
        let fields: HashMap<_, _> = self.fields.iter().filter_map(harmless).collect();
        (!fields.is_empty()).then_some(Self { fields, ..*self })
    }

    /// Whether it is that of a container, or has other contents that someone can change.
    pub(crate) fn can_hold_contents(&self) -> bool {
        self.fields.contains_key("Items") || !self.contents().is_empty()
    }

    /// Whether what `data get block` has printed has the same contents, unless some of it is missing.
    pub fn has_contents_of(&self, printed: &str) -> Option<bool> {
        Some(Self::from_reply(printed, self.data_version)?.contents() == self.contents())
    }

    /// The data that a player would miss: items, text and programs. Timers and the like are left
    /// out, because they change by themselves.
    pub(crate) fn contents(&self) -> Vec<String> {
        let mut found = Vec::new();
        let mut pending: Vec<_> = self.fields.iter().map(|(key, value)| (&**key, value)).collect();
        while let Some((key, value)) = pending.pop() {
            match (key, value) {
                (
                    "messages" | "Text1" | "Text2" | "Text3" | "Text4" | "Command" | "CustomName",
                    _,
                ) => {
                    found.push(plain_text(value));
                }
                ("LootTable", Value::String(table)) if table != NO_LOOT => {
                    found.push(table.clone())
                }
                ("ComputerId", id) => found.push(format!("computer {:?}", id.as_i64())),
                (_, Value::List(items)) => pending.extend(items.iter().map(|item| (key, item))),
                (_, Value::Compound(fields)) => {
                    let number = |key| fields.get(key).and_then(Value::as_i64);
                    if let Some(id) = fields.get("id").and_then(Value::as_str) {
                        let count = number("count").or_else(|| number("Count")).unwrap_or(1);
                        found.push(format!("{count} {id} in {:?}", number("Slot")));
                    }
                    pending.extend(fields.iter().map(|(key, value)| (&**key, value)));
                }
                _ => {}
            }
        }
        found.retain(|it| !it.is_empty() && it != "@");
        found.sort();
        found
    }
}

//! Items in a slot, or on their way to one.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, GiftId, Label, Outcome, ResourceId, Result, UnixTime, quoted};

/// The game gives at most 100 stacks at once.
pub const MAX_GIVE_COUNT: u32 = 6400;

/// More than fit in one command.
const MAX_ENCHANTMENTS: usize = 64;

/// What to give.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stack {
    /// The item's id, or its name.
    #[serde(deserialize_with = "typed_item")]
    pub item: ResourceId,
    /// How many; one by default.
    #[serde(default)]
    pub count: GiveCount,
    /// Its enchantments.
    #[serde(default)]
    pub enchantments: Enchantments,
    /// A name of its own.
    pub name: Option<Label>,
}

/// An item's id, or its name, such as `Diamond Sword`.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct TypedItem(#[serde(deserialize_with = "typed_item")] pub ResourceId);

fn typed_item<'de, D: serde::Deserializer<'de>>(input: D) -> Result<ResourceId, D::Error> {
    ResourceId::from_typed(&String::deserialize(input)?).map_err(serde::de::Error::custom)
}

impl Stack {
    /// Its name and its enchantments, in words.
    pub(crate) fn details(&self) -> impl Iterator<Item = String> {
        let name = self.name.iter().map(|name| format!("named \"{name}\""));
        name.chain(self.enchantments.iter().map(|(id, level)| format!("{} {level}", id.parts().1)))
    }
}

impl fmt::Display for Stack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {}", self.count.0, self.item)?;
        if let Some(name) = &self.name {
            write!(f, " named \"{name}\"")?;
        }
        self.enchantments.iter().try_for_each(|(id, level)| write!(f, ", {} {level}", id.parts().1))
    }
}

/// A number of items that the game will give at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u32")]
pub struct GiveCount(u32);

impl GiveCount {
    /// The number.
    pub fn get(self) -> u32 {
        self.0
    }
}

impl Default for GiveCount {
    fn default() -> Self {
        Self(1)
    }
}

impl TryFrom<u32> for GiveCount {
    type Error = Error;

    fn try_from(count: u32) -> Result<Self> {
        let wrong = || Error::invalid(format!("The count must be from 1 to {MAX_GIVE_COUNT}."));
        (1..=MAX_GIVE_COUNT).contains(&count).then_some(Self(count)).ok_or_else(wrong)
    }
}

/// Enchantments with their levels: `{"sharpness": 5}`, or as people type it, `sharpness 5, mending`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenEnchantments")]
pub struct Enchantments(BTreeMap<ResourceId, u8>);

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "enchantments such as {\"sharpness\": 5}, with levels up to 255")]
enum WrittenEnchantments {
    Typed(String),
    Listed(BTreeMap<String, u8>),
}

impl Enchantments {
    /// Each enchantment, with its level.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&ResourceId, u8)> {
        self.0.iter().map(|(id, &level)| (id, level))
    }
}

impl TryFrom<WrittenEnchantments> for Enchantments {
    type Error = Error;

    fn try_from(written: WrittenEnchantments) -> Result<Self> {
        let pairs: Vec<_> = match written {
            WrittenEnchantments::Listed(levels) => levels.into_iter().map(Ok).collect(),
            WrittenEnchantments::Typed(text) => {
                text.split(',').filter_map(typed_enchantment).collect()
            }
        };
        if pairs.len() > MAX_ENCHANTMENTS {
            return Err(Error::invalid(format!(
                "An item takes at most {MAX_ENCHANTMENTS} enchantments."
            )));
        }
        let check = |pair: Result<(String, u8)>| match pair? {
            (name, 0) => Err(bad_level(&name)),
            (name, level) => Ok((name.parse()?, level)),
        };
        pairs.into_iter().map(check).collect::<Result<_>>().map(Self)
    }
}

/// Reads `Fire Aspect II`, `fire_aspect 2` or `mending`.
fn typed_enchantment(text: &str) -> Option<Result<(String, u8)>> {
    let text = text.to_lowercase();
    let words: Vec<_> = text.split_whitespace().collect();
    let (last, before) = words.split_last()?;
    let numeral = (1..).zip(["i", "ii", "iii", "iv", "v"]).find(|(_, numeral)| numeral == last);
    Some(match numeral {
        Some((level, _)) => Ok((before.join("_"), level)),
        None if last.parse::<f64>().is_err() => Ok((words.join("_"), 1)),
        None => last
            .parse()
            .map(|level| (before.join("_"), level))
            .map_err(|_| bad_level(&before.join(" "))),
    })
}

fn bad_level(name: &str) -> Error {
    Error::invalid(format!("The level of {} must be from 1 to 255.", quoted(name)))
}

/// A give to a player who was offline, and that has not been delivered.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Gift {
    /// What `DELETE /api/gifts/{id}` takes.
    pub id: GiftId,
    /// Who it is for.
    pub player: String,
    /// What it is.
    pub stack: Stack,
    /// Who gave it.
    pub giver: String,
    /// `stored` while it waits. It is never sent again once it is `refused` or `unknown`.
    pub state: Outcome,
    /// When it was given.
    pub created_at: UnixTime,
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn enchantments_are_read_as_people_type_them() {
        let typed =
            from_value::<Enchantments>(json!(" Fire Aspect II,mending, sharpness 5,")).unwrap();
        let listed = json!({ "minecraft:fire_aspect": 2, "mending": 1, "sharpness": 5 });
        assert_eq!(typed, from_value(listed).unwrap());
        for wrong in ["sharpness 0", "sharpness 256", "sharpness 1.5", "5", "a}] 1"] {
            assert!(from_value::<Enchantments>(json!(wrong)).is_err(), "{wrong}");
        }
    }
}

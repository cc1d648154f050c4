//! The stacks that an edit may put into a container.

use std::collections::{BTreeMap, HashMap};

use fastnbt::{Value, nbt};
use model::{Error, ResourceId, Result};
use serde::Deserialize;

use super::allowed::text;
use super::{ITEM_COMPONENTS, TEXT_AS_NBT, is_barred};

/// The game's own go up to 5, and those of mods to about this.
const MAX_LEVEL: u8 = 10;

const MAX_ENCHANTMENTS: usize = 32;

/// The most that the game draws.
const MAX_BANNER_LAYERS: usize = 16;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stack {
    #[serde(rename = "Slot")]
    slot: u8,
    id: ResourceId,
    #[serde(alias = "Count")]
    count: Option<u8>,
    #[serde(default)]
    components: Components,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Components {
    #[serde(alias = "minecraft:custom_name")]
    custom_name: Option<String>,
    #[serde(alias = "minecraft:enchantments")]
    enchantments: Option<Levels>,
    #[serde(alias = "minecraft:stored_enchantments")]
    stored_enchantments: Option<Levels>,
    #[serde(alias = "minecraft:banner_patterns")]
    banner_patterns: Option<Vec<BannerLayer>>,
}

/// Before 1.21.5 the game wraps them, and so `get_block_data` does.
#[derive(Deserialize)]
#[serde(untagged, expecting = "enchantments such as {\"sharpness\": 5}")]
enum Levels {
    Wrapped { levels: BTreeMap<ResourceId, u8> },
    Bare(BTreeMap<ResourceId, u8>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BannerLayer {
    pattern: ResourceId,
    color: ResourceId,
}

impl Stack {
    pub fn to_nbt(&self, data_version: i32) -> Result<Value> {
        let (id, count) = (self.id.as_str(), self.count.unwrap_or(1));
        if is_barred(id) {
            return Err(Error::invalid(format!("An edit cannot put {id} into a container.")));
        }
        let (Ok(slot), 1..=64) = (i8::try_from(self.slot), count) else {
            return Err(Error::invalid("A stack has a Slot below 128, and a count from 1 to 64."));
        };
        let (count, details) = match data_version {
            ITEM_COMPONENTS.. => (("count", i32::from(count).into()), "components"),
            _ => (("Count", Value::Byte(count as i8)), "tag"),
        };
        let details = Some(self.components.to_nbt(data_version)?)
            .filter(|it| !it.is_empty())
            .map(|it| (details, Value::Compound(it)));
        let fields = [("Slot", slot.into()), ("id", id.into()), count].into_iter().chain(details);
        Ok(Value::Compound(fields.map(|(key, value)| (key.to_owned(), value)).collect()))
    }
}

impl Components {
    fn to_nbt(&self, data_version: i32) -> Result<HashMap<String, Value>> {
        let (has_components, mut fields) = (data_version >= ITEM_COMPONENTS, HashMap::new());
        let mut add = |component: &str, tag: &str, value| {
            fields.insert(
                if has_components { format!("minecraft:{component}") } else { tag.to_owned() },
                value,
            )
        };
        if let Some(name) = &self.custom_name {
            let name = text(name, data_version)?;
            add(
                "custom_name",
                "display",
                if has_components { name } else { nbt!({ "Name": name }) },
            );
        }
        if let Some(levels) = &self.enchantments {
            add("enchantments", "Enchantments", levels.to_nbt(data_version)?);
        }
        if let Some(levels) = &self.stored_enchantments {
            add("stored_enchantments", "StoredEnchantments", levels.to_nbt(data_version)?);
        }
        if let Some(layers) = &self.banner_patterns {
            add("banner_patterns", "", BannerLayer::list(layers, data_version)?);
        }
        Ok(fields)
    }
}

impl Levels {
    fn to_nbt(&self, data_version: i32) -> Result<Value> {
        let (Self::Wrapped { levels } | Self::Bare(levels)) = self;
        if levels.len() > MAX_ENCHANTMENTS
            || levels.values().any(|level| !(1..=MAX_LEVEL).contains(level))
        {
            return Err(Error::invalid(
                "An item takes up to 32 enchantments, each of a level from 1 to 10.",
            ));
        }
        let by_id = Value::Compound(
            levels.iter().map(|(id, &level)| (id.to_string(), i32::from(level).into())).collect(),
        );
        Ok(match data_version {
            TEXT_AS_NBT.. => by_id,
            ITEM_COMPONENTS.. => nbt!({ "levels": by_id }),
            _ => Value::List(
                levels
                    .iter()
                    .map(|(id, &level)| nbt!({ "id": id.as_str(), "lvl": i16::from(level) }))
                    .collect(),
            ),
        })
    }
}

impl BannerLayer {
    pub fn list(layers: &[Self], data_version: i32) -> Result<Value> {
        if layers.len() > MAX_BANNER_LAYERS || data_version < ITEM_COMPONENTS {
            return Err(Error::invalid(
                "A banner takes up to 16 patterns, and Minecraft 1.20.5 or later.",
            ));
        }
        Ok(Value::List(
            layers
                .iter()
                .map(|it| nbt!({ "pattern": it.pattern.as_str(), "color": it.color.parts().1 }))
                .collect(),
        ))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn written(components: serde_json::Value, data_version: i32) -> Option<Value> {
        Stack::deserialize(json!({ "Slot": 0, "id": "bow", "components": components }))
            .ok()?
            .to_nbt(data_version)
            .ok()
    }

    #[test]
    fn each_version_gets_a_name_and_enchantments_in_its_own_layout() {
        let components =
            json!({ "custom_name": "Filter", "minecraft:enchantments": { "power": 5 } });
        let stack = |details| {
            Some(nbt!({ "Slot": 0_i8, "id": "minecraft:bow", "count": 1, "components": details }))
        };
        assert_eq!(
            [3700, 3955, 4325].map(|version| written(components.clone(), version)),
            [
                Some(nbt!({ "Slot": 0_i8, "id": "minecraft:bow", "Count": 1_i8, "tag": {
                    "display": { "Name": "\"Filter\"" }, "Enchantments": [{ "id": "minecraft:power", "lvl": 5_i16 }],
                }})),
                stack(
                    nbt!({ "minecraft:custom_name": "\"Filter\"", "minecraft:enchantments": { "levels": { "minecraft:power": 5 } } })
                ),
                stack(
                    nbt!({ "minecraft:custom_name": "Filter", "minecraft:enchantments": { "minecraft:power": 5 } })
                ),
            ]
        );
    }

    #[test]
    fn nothing_that_runs_commands_or_breaks_the_game_passes() {
        for components in [
            json!({ "custom_name": r#"{"text":"a","clickEvent":{"action":"run_command","value":"/op Bo"}}"# }),
            json!({ "block_entity_data": { "id": "command_block" } }),
            json!({ "container": [] }),
            json!({ "enchantments": { "sharpness": 255 } }),
        ] {
            assert_eq!(written(components.clone(), 3955), None, "{components}");
        }
    }
}

//! Reduces the data of a copy or a blueprint to what an edit may write, in the layout of the game's version.

use fastnbt::Value;
use serde_json::{Map, json};

use super::BlockData;
use super::stack::Stack;
use crate::item::{at, plain_text, read_stack};

/// What is passed on as it is, if the allow-list takes it.
const SIMPLE_KEYS: [&str; 4] = ["is_waxed", "patterns", "OutputSignal", "disabled_slots"];

/// What is not passed on, and would be missed.
const MISSED_KEYS: [&str; 10] = [
    "Command",
    "LootTable",
    "SpawnData",
    "profile",
    "SkullOwner",
    "sherds",
    "bees",
    "Bees",
    "primary_effect",
    "Primary",
];

/// The components and the older tags of a stack that are passed on, or that `SlotItem` compares.
const KNOWN_DETAILS: [&str; 10] = [
    "minecraft:custom_name",
    "minecraft:enchantments",
    "minecraft:stored_enchantments",
    "minecraft:banner_patterns",
    "minecraft:repair_cost",
    "display",
    "Enchantments",
    "StoredEnchantments",
    "RepairCost",
    "Damage",
];

/// The game sends a player no more than this of one block. As JSON, it can take 32 times as much.
const MAX_BYTES: usize = 2 << 20;

impl BlockData {
    /// The part of it that is on the allow-list, and whether that lacks anything a player would miss.
    pub(crate) fn plain(&self, data_version: i32) -> (Self, bool) {
        let mut plain = Self { fields: Default::default(), data_version };
        if !fastnbt::to_bytes(&self.fields).is_ok_and(|it| it.len() <= MAX_BYTES) {
            return (plain, true);
        }
        for (key, value) in self.candidates(data_version) {
            let allowed = Self::allowed(&Map::from_iter([(key.to_owned(), value)]), data_version);
            plain.fields.extend(allowed.into_iter().flat_map(|it| it.fields));
        }
        let has = |data: &Self, key: &str| match data.fields.get(key) {
            Some(Value::List(entries)) => !entries.is_empty(),
            other => other.is_some(),
        };
        let has_patterns = |data| has(data, "patterns") || has(data, "Patterns");
        let has_other_details = matches!(
            self.fields.get("Items"),
            Some(Value::List(stacks)) if stacks.iter().any(has_unknown_details)
        );
        let is_whole = plain.stacks() == self.stacks()
            && plain.sign_lines() == self.sign_lines()
            && has_patterns(&plain) == has_patterns(self)
            && !has_other_details
            && !MISSED_KEYS.iter().any(|key| has(self, key));
        (plain, !is_whole)
    }

    fn candidates(&self, data_version: i32) -> Vec<(&'static str, serde_json::Value)> {
        let (fields, json) = (&self.fields, self.to_json());
        let mut candidates: Vec<_> =
            SIMPLE_KEYS.iter().filter_map(|&key| Some((key, json.get(key)?.clone()))).collect();
        candidates.extend(fields.get("CustomName").map(|name| ("CustomName", words(name))));
        if let Some(Value::List(stacks)) = fields.get("Items") {
            let is_allowed = |it: &_| {
                serde_json::from_value::<Stack>(Clone::clone(it))
                    .is_ok_and(|it| it.to_nbt(data_version).is_ok())
            };
            candidates
                .push(("Items", stacks.iter().filter_map(stack).filter(is_allowed).collect()));
        }
        for key in ["front_text", "back_text"] {
            if let Some(Value::List(lines)) =
                fields.get(key).and_then(|side| at(side, &["messages"]))
            {
                let (messages, side): (Vec<_>, _) = (lines.iter().map(words).collect(), &json[key]);
                candidates.push((key, json!({ "messages": messages, "color": side["color"], "has_glowing_text": side["has_glowing_text"] })));
            }
        }
        let old_lines: Vec<_> = ["Text1", "Text2", "Text3", "Text4"]
            .iter()
            .filter_map(|key| fields.get(*key))
            .map(words)
            .collect();
        if !old_lines.is_empty() {
            candidates.push(("front_text", json!({ "messages": old_lines, "color": json["Color"], "has_glowing_text": json["GlowingText"] })));
        }
        candidates
    }
}

fn has_unknown_details(stack: &Value) -> bool {
    let is_unknown = |key: &String| !KNOWN_DETAILS.contains(&&**key);
    let details = at(stack, &["components"]).or_else(|| at(stack, &["tag"]));
    matches!(details, Some(Value::Compound(details)) if details.keys().any(is_unknown))
        || at(stack, &["tag", "display", "color"]).is_some()
}

/// Quoted, so that words which look like JSON stay words.
fn quoted(words: String) -> serde_json::Value {
    json!(words).to_string().into()
}

fn words(text: &Value) -> serde_json::Value {
    quoted(plain_text(text))
}

fn stack(stored: &Value) -> Option<serde_json::Value> {
    let item = read_stack(stored)?;
    let levels = (!item.enchantments.is_empty()).then(|| {
        Map::from_iter(item.enchantments.into_iter().map(|(id, level)| (id, level.into())))
    });
    let enchantments =
        if item.id.ends_with(":enchanted_book") { "stored_enchantments" } else { "enchantments" };
    Some(json!({ "Slot": item.slot, "id": item.id, "count": item.count, "components": {
        "custom_name": item.custom_name.map(quoted),
        enchantments: levels,
        "banner_patterns": at(stored, &["components", "minecraft:banner_patterns"]),
    }}))
}

#[cfg(test)]
mod tests {
    use fastnbt::nbt;

    use super::*;

    fn plain(fields: Value) -> (serde_json::Value, bool) {
        let Value::Compound(fields) = fields else { panic!() };
        let (plain, has_lost) = BlockData { fields, data_version: 2730 }.plain(4325);
        (plain.to_json(), has_lost)
    }

    #[test]
    fn an_old_filter_item_keeps_its_name_in_a_new_game() {
        let stack = nbt!({ "Slot": 1_i8, "id": "minecraft:stick", "Count": 18_i8, "tag": { "display": { "Name": r#"{"text":"1"}"# } } });
        let new = json!({ "Slot": 1, "id": "minecraft:stick", "count": 18, "components": { "minecraft:custom_name": "1" } });
        assert_eq!(
            plain(nbt!({ "Items": [stack], "TransferCooldown": 3 })),
            (json!({ "Items": [new] }), false)
        );
    }

    #[test]
    fn a_sign_keeps_its_words_and_loses_its_command() {
        let (sign, _) = plain(
            nbt!({ "Text1": r#"{"text":"Gift","clickEvent":{"action":"run_command","value":"op Bo"}}"# }),
        );
        assert_eq!(sign["front_text"]["messages"], json!(["Gift", "", "", ""]));
    }

    #[test]
    fn what_is_not_allowed_is_left_out_and_reported() {
        let stack = nbt!({ "Slot": 0_i8, "id": "minecraft:command_block", "Count": 1_i8 });
        assert_eq!(plain(nbt!({ "Items": [stack] })), (json!({ "Items": [] }), true));
        assert_eq!(plain(nbt!({ "Command": "op Bo", "auto": 1_i8 })), (json!({}), true));
    }

    #[test]
    fn a_lost_trim_or_pattern_of_a_pot_is_reported() {
        let stack = nbt!({ "Slot": 0_i8, "id": "minecraft:iron_boots", "Count": 1_i8, "tag": { "Trim": {} } });
        assert!(plain(nbt!({ "Items": [stack] })).1);
        assert!(plain(nbt!({ "sherds": ["minecraft:heart_pottery_sherd"] })).1);
    }

    #[test]
    fn data_past_the_limit_is_left_out_and_reported() {
        let filler = fastnbt::ByteArray::new(vec![0; MAX_BYTES]);
        assert_eq!(plain(nbt!({ "is_waxed": 1_i8, "Filler": filler })), (json!({}), true));
    }
}

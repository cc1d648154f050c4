//! Reduces the data of a copy or a blueprint to what an edit may write, in the layout of the game's version.

use fastnbt::Value;
use serde_json::{Map, json};

use super::BlockData;
use super::stack::Stack;
use crate::item::{at, plain_text, read_stack};

/// What is passed on as it is, if the allow-list takes it.
const SIMPLE_KEYS: [&str; 4] = ["is_waxed", "patterns", "OutputSignal", "disabled_slots"];

impl BlockData {
    /// The part of it that is on the allow-list, and whether that lacks anything a player would miss.
    pub(crate) fn plain(&self, data_version: i32) -> (Self, bool) {
        let mut plain = Self { fields: Default::default(), data_version };
        for (key, value) in self.candidates(data_version) {
            let allowed = Self::allowed(&Map::from_iter([(key.to_owned(), value)]), data_version);
            plain.fields.extend(allowed.into_iter().flat_map(|it| it.fields));
        }
        let has_patterns = |data: &Self| {
            ["patterns", "Patterns"].iter().any(|key| matches!(data.fields.get(*key), Some(Value::List(layers)) if !layers.is_empty()))
        };
        let is_whole = plain.stacks() == self.stacks()
            && plain.sign_lines() == self.sign_lines()
            && has_patterns(&plain) == has_patterns(self)
            && !["Command", "LootTable", "SpawnData", "profile", "SkullOwner"]
                .iter()
                .any(|key| self.fields.contains_key(*key));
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
}

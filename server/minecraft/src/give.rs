//! An item with its enchantments and name, as each version's `give` wants it.

use model::{GameVersion, Stack};

/// 1.20.5 replaced an item's NBT with components.
const COMPONENTS: i32 = 3837;

/// 1.21.5 made text NBT rather than JSON, and dropped `levels` from enchantments.
const PLAIN_COMPONENTS: i32 = GameVersion::V1_21_5;

pub(crate) fn item_argument(stack: &Stack, data_version: Option<i32>) -> String {
    let version = data_version.unwrap_or(GameVersion::ASSUMED);
    // A book holds its enchantments, rather than having them.
    let is_book = stack.item.as_str() == "minecraft:enchanted_book";
    let each = |write: fn(&str, u8) -> String| {
        let written: Vec<_> =
            stack.enchantments.iter().map(|(id, level)| write(id.as_str(), level)).collect();
        (!written.is_empty()).then(|| written.join(","))
    };
    let name = stack.name.as_ref().map(|name| name.as_str());
    let name_as_json = |name| snbt_string(&serde_json::Value::from(name).to_string());

    let (parts, [open, close]) = if version < COMPONENTS {
        let key = if is_book { "StoredEnchantments" } else { "Enchantments" };
        let enchantments = each(|id, level| format!("{{id:\"{id}\",lvl:{level}s}}"));
        let name = name.map(|name| format!("display:{{Name:{}}}", name_as_json(name)));
        ([enchantments.map(|list| format!("{key}:[{list}]")), name], ['{', '}'])
    } else {
        let key = if is_book { "stored_enchantments" } else { "enchantments" };
        let levels = each(|id, level| format!("\"{id}\":{level}"));
        let (levels, name) = match version < PLAIN_COMPONENTS {
            true => (levels.map(|levels| format!("levels:{{{levels}}}")), name.map(name_as_json)),
            false => (levels, name.map(snbt_string)),
        };
        (
            [
                levels.map(|it| format!("{key}={{{it}}}")),
                name.map(|it| format!("custom_name={it}")),
            ],
            ['[', ']'],
        )
    };
    match parts.into_iter().flatten().collect::<Vec<_>>().join(",") {
        plain if plain.is_empty() => stack.item.to_string(),
        details => format!("{}{open}{details}{close}", stack.item),
    }
}

fn snbt_string(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn each_version_gets_its_own_syntax_and_a_name_stays_text() {
        let stack = json!({ "item": "bow", "enchantments": "power 5", "name": r#"Bo's "\"#});
        let written = |version| item_argument(&from_value(stack.clone()).unwrap(), Some(version));
        assert_eq!(
            [3700, 3955, 4786].map(written),
            [
                r#"minecraft:bow{Enchantments:[{id:"minecraft:power",lvl:5s}],display:{Name:'"Bo\'s \\"\\\\"'}}"#,
                r#"minecraft:bow[enchantments={levels:{"minecraft:power":5}},custom_name='"Bo\'s \\"\\\\"']"#,
                r#"minecraft:bow[enchantments={"minecraft:power":5},custom_name='Bo\'s "\\']"#,
            ]
        );
    }

    #[test]
    fn a_book_stores_its_enchantments() {
        let book =
            from_value(json!({ "item": "enchanted_book", "enchantments": "mending" })).unwrap();
        assert!(item_argument(&book, None).contains("[stored_enchantments={levels:"));
    }
}

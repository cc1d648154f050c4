//! Item stacks, in the layouts of every version and of most mods.

use fastnbt::Value;
use model::{SlotItem, shortened};

/// The game lets a shulker box hold a bundle, and bundles nest about this deep.
const MAX_NESTING: usize = 16;

const MAX_TEXT_CHARS: usize = 100;
const MAX_LORE_LINES: usize = 32;

/// Under a key with one of these in it, a stack only stands for a kind of item, and nobody owns it.
const NOT_OWNED: [&str; 9] = [
    "filter",
    "ghost",
    "recipe",
    "crafting",
    "render",
    "curative",
    "knowledge",
    "offers",
    "use_remainder",
];

/// Where a stack says which potion, map or book it is.
const VARIANTS: &[&[&str]] = &[
    &["components", "minecraft:potion_contents", "potion"],
    &["components", "minecraft:map_id"],
    &["components", "minecraft:written_book_content", "title", "raw"],
    &["tag", "Potion"],
    &["tag", "map"],
    &["tag", "title"],
];

/// The value at the end of these keys.
pub(crate) fn at<'a>(value: &'a Value, path: &[&str]) -> Option<&'a Value> {
    path.iter().try_fold(value, |value, key| match value {
        Value::Compound(fields) => fields.get(*key),
        _ => None,
    })
}

/// Reads a stack, unless it is empty. Someone who has not joined since 1.20.5 still has `Count` and
/// `tag` in a newer world.
pub(crate) fn read_stack(stack: &Value) -> Option<SlotItem> {
    read_nested(stack, MAX_NESTING)
}

/// Every stack in `value`, wherever it is. Each mod has a layout of its own, but all use the game's
/// for the stacks themselves.
pub(crate) fn find_stacks(key: &str, value: &Value) -> Vec<SlotItem> {
    let mut found = Vec::new();
    collect(key, value, MAX_NESTING, &mut found);
    found
}

fn collect(key: &str, value: &Value, depth: usize, found: &mut Vec<SlotItem>) {
    if !matches!(value, Value::List(_) | Value::Compound(_)) {
        return;
    }
    let key = key.to_lowercase();
    if NOT_OWNED.iter().any(|word| key.contains(word)) {
        return;
    }
    let has = |key| at(value, &[key]).is_some();
    match value {
        Value::List(items) => items.iter().for_each(|item| collect("", item, depth, found)),
        _ if has("id") && (has("count") || has("Count")) => found.extend(read_nested(value, depth)),
        // Since 1.20.5, a shulker box has the slot beside the stack.
        _ if has("item") && has("slot") => {
            let stack = at(value, &["item"]).and_then(|stack| read_nested(stack, depth));
            found.extend(stack.map(|stack| SlotItem { slot: slot_of(value, "slot"), ..stack }));
        }
        _ => collect_fields(value, depth, found),
    }
}

/// In the order of their keys, which NBT does not keep.
fn collect_fields(compound: &Value, depth: usize, found: &mut Vec<SlotItem>) {
    let Value::Compound(fields) = compound else { return };
    let mut fields: Vec<_> = fields.iter().collect();
    fields.sort_unstable_by_key(|&(key, _)| key);
    fields.into_iter().for_each(|(key, value)| collect(key, value, depth, found));
}

/// A slot is a signed byte, so the off hand's 150 is stored as -106.
fn slot_of(value: &Value, key: &str) -> u8 {
    at(value, &[key]).and_then(Value::as_i64).unwrap_or_default() as u8
}

fn read_nested(stack: &Value, depth: usize) -> Option<SlotItem> {
    let first = |paths: &[&[&str]]| paths.iter().find_map(|path| at(stack, path));
    let id = id_text(at(stack, &["id"])?).filter(|id| id != "minecraft:air")?;
    let count = first(&[&["count"], &["Count"]]).and_then(Value::as_i64).unwrap_or(1);
    let text = |text: &Value| shortened(&plain_text(text), MAX_TEXT_CHARS);
    let name = first(&[&["components", "minecraft:custom_name"], &["tag", "display", "Name"]]);
    let lore = match first(&[&["components", "minecraft:lore"], &["tag", "display", "Lore"]]) {
        Some(Value::List(lines)) => lines.iter().take(MAX_LORE_LINES).map(text).collect(),
        _ => Vec::new(),
    };
    let damage = first(&[&["components", "minecraft:damage"], &["tag", "Damage"]]);
    let mut contents = Vec::new();
    if depth > 0 {
        collect_fields(stack, depth - 1, &mut contents);
    }
    (count > 0).then(|| SlotItem {
        slot: slot_of(stack, "Slot"),
        id,
        count,
        has_icon: false,
        custom_name: name.map(text),
        enchantments: enchantments(stack),
        lore,
        damage: damage.and_then(Value::as_i64).unwrap_or_default(),
        variant: first(VARIANTS).and_then(id_text),
        contents,
    })
}

/// Such as `Elytra "Spare Wings" (Mending 1)`.
pub(crate) fn title_of(stack: &SlotItem) -> String {
    let mut title = model::title_case(&stack.id);
    title.extend(stack.custom_name.iter().map(|name| format!(" {}", model::quoted(name))));
    let levels =
        stack.enchantments.iter().map(|(id, level)| format!("{} {level}", model::title_case(id)));
    match levels.collect::<Vec<_>>().join(", ") {
        levels if levels.is_empty() => title,
        levels => format!("{title} ({levels})"),
    }
}

/// Old versions have numbers for ids.
fn id_text(id: &Value) -> Option<String> {
    id.as_str().map(str::to_owned).or_else(|| Some(format!("#{}", id.as_i64()?)))
}

fn enchantments(stack: &Value) -> Vec<(String, i64)> {
    const PLACES: [[&str; 2]; 5] = [
        ["components", "minecraft:enchantments"],
        ["components", "minecraft:stored_enchantments"],
        ["tag", "Enchantments"],
        ["tag", "StoredEnchantments"],
        ["tag", "ench"],
    ];
    let mut all = Vec::new();
    for held in PLACES.iter().filter_map(|path| at(stack, path)) {
        match at(held, &["levels"]).unwrap_or(held) {
            Value::Compound(levels) => {
                let levels = levels.iter().filter(|(id, _)| *id != "show_in_tooltip");
                all.extend(levels.filter_map(|(id, level)| Some((id.clone(), level.as_i64()?))));
            }
            Value::List(list) => {
                let entry = |it| Some((id_text(at(it, &["id"])?)?, at(it, &["lvl"])?.as_i64()?));
                all.extend(list.iter().filter_map(entry));
            }
            _ => {}
        }
    }
    all.sort();
    all
}

/// The words of a name or a line, which is JSON in a string before 1.21.5, and NBT since.
pub(crate) fn plain_text(name: &Value) -> String {
    if let Value::List(lines) = name {
        return lines.iter().map(plain_text).collect();
    }
    let as_json =
        name.as_str().filter(|text| text.starts_with(['"', '{', '['])).map(serde_json::from_str);
    words(
        &as_json
            .and_then(Result::ok)
            .or_else(|| serde_json::to_value(name).ok())
            .unwrap_or_default(),
    )
}

fn words(text: &serde_json::Value) -> String {
    match text {
        serde_json::Value::String(words) => words.clone(),
        serde_json::Value::Array(parts) => parts.iter().map(words).collect(),
        // A list of mixed NBT wraps its plain strings under an empty key.
        serde_json::Value::Object(_) => {
            ["", "text", "translate", "extra"].map(|key| words(&text[key])).concat()
        }
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use fastnbt::nbt;

    use super::*;

    fn contents(stack: Value) -> Vec<(u8, String)> {
        read_stack(&stack).unwrap().contents.into_iter().map(|it| (it.slot, it.id)).collect()
    }

    #[test]
    fn a_shulker_box_shows_its_contents_in_both_layouts() {
        let old = nbt!({ "id": "a:box", "Count": 1_i8, "tag": { "BlockEntityTag": {
            "id": "a:box", "Items": [{ "Slot": 4_i8, "id": "a:gem", "Count": 2_i8 }],
        }}});
        let new = nbt!({ "id": "a:box", "components": {
            "minecraft:container": [{ "slot": 4, "item": { "id": "a:gem" } }],
        }});
        assert_eq!([old, new].map(contents), [(); 2].map(|()| vec![(4, "a:gem".to_owned())]));
    }

    #[test]
    fn a_filter_holds_nothing() {
        let gem = nbt!({ "id": "a:gem", "count": 1 });
        let bag = nbt!({ "id": "a:bag", "components": {
            "a:filter_items": [gem.clone()], "minecraft:bundle_contents": [gem],
        }});
        assert_eq!(contents(bag).len(), 1);
    }
}

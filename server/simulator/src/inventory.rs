//! Items, and the slots of a container or a player.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use fastnbt::Value;

use crate::blocks::qualified;
use crate::mode::Version;
use crate::nbt::{Compound, Fields, compound, list_of};

#[derive(Debug, Clone, Copy)]
pub struct Item {
    pub display_name: &'static str,
    pub stack_size: i32,
}

static ITEMS: LazyLock<[HashMap<&str, Item>; 3]> = LazyLock::new(|| {
    let item = |[name, display_name, size]: [&'static str; 3]| {
        (name, Item { display_name, stack_size: size.parse().expect("the table is generated") })
    };
    Version::ALL.map(|version| version.rows(include_str!("../data/items.tsv")).map(item).collect())
});

impl Item {
    /// The vanilla item with this id, which includes the namespace.
    pub fn find(id: &str, version: Version) -> Option<Self> {
        ITEMS[version as usize].get(id.strip_prefix("minecraft:")?).copied()
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Stack {
    pub id: String,
    pub count: i32,
    /// Its `components`, or its `tag` in 1.20.1.
    pub details: Option<Value>,
}

pub struct Inventory {
    version: Version,
    pub slots: BTreeMap<i8, Stack>,
}

impl Inventory {
    /// Reads as the game does, which drops a stack of an unknown item and keeps the last of two in
    /// one slot. Any id of another namespace is taken to be a mod's.
    pub fn read(data: &Compound, key: &str, version: Version) -> Self {
        let stack = |saved: &Compound| {
            let (count, details) = match version {
                Version::V1_20 => (saved.integer("Count")?, saved.get("tag")),
                _ => (saved.integer("count").unwrap_or(1), saved.get("components")),
            };
            let id = qualified(saved.text("id")?);
            let exists = Item::find(&id, version).is_some() || !id.starts_with("minecraft:");
            let stack = Stack { id, count: count as i32, details: details.cloned() };
            (exists && count > 0).then(|| (saved.integer("Slot").unwrap_or(0) as i8, stack))
        };
        Self { version, slots: data.compounds(key).filter_map(stack).collect() }
    }

    pub fn write(&self, data: &mut Compound, key: &str) {
        let saved = |(&slot, stack): (&i8, &Stack)| {
            let (count, details_key) = match self.version {
                Version::V1_20 => (("Count", Value::Byte(stack.count as i8)), "tag"),
                _ => (("count", Value::Int(stack.count)), "components"),
            };
            let mut saved = compound([("Slot", slot.into()), ("id", (&*stack.id).into()), count]);
            saved.extend(stack.details.clone().map(|it| (details_key.to_owned(), it)));
            saved
        };
        data.insert(key.to_owned(), list_of(self.slots.iter().map(saved)));
    }

    pub fn stack_size(&self, stack: &Stack) -> i32 {
        Item::find(&stack.id, self.version).map_or(64, |item| item.stack_size)
    }

    /// Puts one item like those of `stack` in the first of `size` slots that has room for it.
    pub fn add_one(&mut self, stack: &Stack, size: i8) -> bool {
        let limit = self.stack_size(stack);
        let joins =
            |it: &Stack| it.id == stack.id && it.details == stack.details && it.count < limit;
        let Some(slot) = (0..size).find(|slot| self.slots.get(slot).is_none_or(joins)) else {
            return false;
        };
        self.slots.entry(slot).or_insert_with(|| Stack { count: 0, ..stack.clone() }).count += 1;
        true
    }

    pub fn remove(&mut self, slot: i8, count: i32) {
        self.slots.entry(slot).and_modify(|stack| stack.count -= count);
        self.slots.retain(|_, stack| stack.count > 0);
    }
}

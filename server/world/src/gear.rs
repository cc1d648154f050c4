//! A player's stacks with all their data, so that they can be given back exactly.

use std::collections::HashMap;
use std::io;

use fastnbt::Value;
use model::{BlockPos, SavedPlayer, SlotItem, UnixTime};
use serde::{Deserialize, Serialize};

use crate::block_data::era;
use crate::edit::snbt;
use crate::item::{at, read_stack};
use crate::player::{self, EQUIPMENT, INVENTORY_SLOTS};

/// One version of a player's file.
pub struct PlayerFile(Value);

/// One stack, and the slot that it was in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gear {
    /// As the command `item` names it, such as `container.3` or `armor.head`.
    pub slot: String,
    stack: Value,
    data_version: i32,
}

fn slot_name(equipment_key: &str) -> String {
    match equipment_key {
        "offhand" => "weapon.offhand".to_owned(),
        worn => format!("armor.{worn}"),
    }
}

/// What tells one kind of item from another. Wear and contents do not.
type Kind = (String, Option<String>, Option<String>, Vec<(String, i64)>);

fn kind_of(item: &SlotItem) -> Kind {
    (item.id.clone(), item.variant.clone(), item.custom_name.clone(), item.enchantments.clone())
}

/// How many there are of each kind of item, those inside others included.
struct Tally(HashMap<Kind, i64>);

impl Tally {
    fn of(mut items: Vec<SlotItem>) -> Self {
        let mut counts = HashMap::new();
        while let Some(item) = items.pop() {
            *counts.entry(kind_of(&item)).or_default() += item.count;
            items.extend(item.contents);
        }
        Self(counts)
    }

    /// Takes up to `count` of a kind, and gives how many that were.
    fn take(&mut self, kind: &Kind, count: i64) -> i64 {
        let Some(left) = self.0.get_mut(kind) else { return 0 };
        let taken = count.min(*left);
        *left -= taken;
        taken
    }

    /// Takes a filled container, if one of its kind is here with at least half of its contents.
    fn take_container(&mut self, container: SlotItem) -> bool {
        let (kind, Self(contents)) = (kind_of(&container), Self::of(container.contents));
        let here = |(kind, count): (&Kind, &i64)| *count.min(self.0.get(kind).unwrap_or(&0));
        let is_here = !contents.is_empty()
            && 2 * contents.iter().map(here).sum::<i64>() >= contents.values().sum()
            && self.take(&kind, 1) == 1;
        contents.iter().filter(|_| is_here).for_each(|(kind, &count)| _ = self.take(kind, count));
        is_here
    }
}

impl PlayerFile {
    /// Reads the file's bytes.
    pub fn decode(bytes: &[u8]) -> io::Result<Self> {
        player::inflate(bytes).map(Self)
    }

    /// What a profile shows of it.
    pub fn state(&self, saved_at: UnixTime) -> io::Result<SavedPlayer> {
        player::decode(&self.0, saved_at)
    }

    /// The stacks in the game's own slots: the inventory, what is worn, and the ender chest.
    pub fn gear(&self) -> Vec<Gear> {
        let list = |key| match at(&self.0, &[key]) {
            Some(Value::List(stacks)) => &stacks[..],
            _ => &[],
        };
        let in_slots =
            |key| list(key).iter().filter_map(|stack| Some((read_stack(stack)?.slot, stack)));
        let carried = in_slots("Inventory").filter_map(|(slot, stack)| {
            let worn = EQUIPMENT
                .iter()
                .find(|&&(_, old_slot)| old_slot == slot)
                .map(|(key, _)| slot_name(key));
            Some((worn.or((slot < INVENTORY_SLOTS).then(|| format!("container.{slot}")))?, stack))
        });
        let worn = EQUIPMENT
            .iter()
            .filter_map(|(key, _)| Some((slot_name(key), at(&self.0, &["equipment", key])?)));
        let stored =
            in_slots("EnderItems").map(|(slot, stack)| (format!("enderchest.{slot}"), stack));
        let data_version =
            at(&self.0, &["DataVersion"]).and_then(Value::as_i64).unwrap_or(0) as i32;
        let gear = |(slot, stack): (_, &Value)| {
            let mut gear = Gear { slot, stack: stack.clone(), data_version };
            gear.fields()?.insert("Slot".into(), Value::Byte(0));
            gear.item().map(|_| gear)
        };
        carried.chain(worn).chain(stored).filter_map(gear).collect()
    }
}

impl Gear {
    fn fields(&mut self) -> Option<&mut HashMap<String, Value>> {
        let Value::Compound(fields) = &mut self.stack else { return None };
        Some(fields)
    }

    /// What a page shows of it.
    pub fn item(&self) -> Option<SlotItem> {
        read_stack(&self.stack)
    }

    /// Those of `earlier` that are not among `present`, in whole or in part. A stack that has only
    /// been moved, worn down, filled or packed into a shulker box is not missing.
    pub fn missing(mut earlier: Vec<Self>, present: &[Self]) -> Vec<Self> {
        let mut spare = Tally::of(present.iter().filter_map(Self::item).collect());
        // What is still in its slot counts first, so that the right one of two alike is missing.
        earlier.sort_by_key(|gear| !present.contains(gear));
        earlier.retain(|gear| !gear.item().is_some_and(|item| spare.take_container(item)));

        let missing_part = |mut gear: Self| {
            let item = gear.item()?;
            let kept =
                if item.contents.is_empty() { spare.take(&kind_of(&item), item.count) } else { 0 };
            let count = match gear.fields()?.contains_key("Count") {
                true => ("Count".into(), Value::Byte((item.count - kept) as i8)),
                false => ("count".into(), Value::Int((item.count - kept) as i32)),
            };
            gear.fields()?.extend([count]);
            (kept < item.count).then_some(gear)
        };
        earlier.into_iter().filter_map(missing_part).collect()
    }

    /// The commands that put it into the first slot of a new entity, which has this UUID.
    pub fn carrying(
        &self,
        uuid: &str,
        pos: BlockPos,
        data_version: i32,
    ) -> Result<Vec<String>, &'static str> {
        if era(self.data_version) != era(data_version) {
            return Err("it was saved in an older version's format");
        }
        snbt::carrying(uuid, pos, &self.stack, data_version)
    }

    /// The slots to try, its own first. Each comes with the paths of which one exists in a player's
    /// data if that slot is taken.
    pub fn slots_to_try(&self) -> Vec<(String, Vec<String>)> {
        let path = |list: &str, slot: u8| format!("{list}[{{Slot:{}b}}]", slot as i8);
        let carried = (0..INVENTORY_SLOTS)
            .map(|slot| (format!("container.{slot}"), vec![path("Inventory", slot)]));
        let worn = EQUIPMENT.map(|(key, slot)| {
            (slot_name(key), vec![path("Inventory", slot), format!("equipment.{key}")])
        });
        let stored =
            (0..27).map(|slot| (format!("enderchest.{slot}"), vec![path("EnderItems", slot)]));
        let mut slots: Vec<_> =
            carried.chain(worn.into_iter().chain(stored).filter(|it| it.0 == self.slot)).collect();
        slots.sort_by_key(|(name, _)| *name != self.slot);
        slots
    }

    /// As NBT, for the database.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        fastnbt::to_bytes(self).map_err(io::Error::other)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> io::Result<Self> {
        fastnbt::from_bytes(bytes).map_err(io::Error::other)
    }
}

#[cfg(test)]
mod tests {
    use fastnbt::nbt;

    use super::*;

    fn missing(earlier: Value, present: Value) -> Vec<(String, i64)> {
        let [earlier, present] =
            [earlier, present].map(|it| PlayerFile(nbt!({ "Inventory": it })).gear());
        Gear::missing(earlier, &present)
            .iter()
            .map(|it| (it.slot.clone(), it.item().unwrap().count))
            .collect()
    }

    #[test]
    fn only_the_part_of_a_stack_that_is_gone_is_missing() {
        let gems = |slot: i8, count: i32| nbt!([{ "Slot": slot, "id": "a:gem", "count": count }]);
        assert_eq!(missing(gems(3, 40), gems(9, 15)), [("container.3".to_owned(), 25)]);
    }

    #[test]
    fn what_is_worn_down_or_packed_away_is_not_missing() {
        let hat = nbt!({ "Slot": 103_i8, "id": "a:hat", "count": 1 });
        let worn = nbt!({ "id": "a:hat", "count": 1, "components": { "minecraft:damage": 9 } });
        let bag = nbt!({ "Slot": 1_i8, "id": "a:bag", "count": 1, "components": { "minecraft:bundle_contents": [worn] } });
        assert_eq!(missing(nbt!([hat.clone()]), nbt!([bag])), []);
        assert_eq!(missing(nbt!([hat]), nbt!([])), [("armor.head".to_owned(), 1)]);
    }

    fn box_of_gems(count: i32) -> Value {
        let contents: Vec<_> = (0..count)
            .map(|slot| nbt!({ "slot": slot, "item": { "id": "a:gem", "count": 64 } }))
            .collect();
        nbt!({ "Slot": 1_i8, "id": "a:box", "count": 1, "components": { "minecraft:container": contents } })
    }

    #[test]
    fn a_lost_box_does_not_make_loose_items_of_its_contents_missing() {
        let loose = nbt!({ "Slot": 0_i8, "id": "a:gem", "count": 64 });
        assert_eq!(
            missing(nbt!([loose.clone(), box_of_gems(2)]), nbt!([loose])),
            [("container.1".to_owned(), 1)]
        );
    }

    #[test]
    fn an_empty_box_does_not_stand_in_for_a_full_one() {
        assert_eq!(missing(nbt!([box_of_gems(4)]), nbt!([box_of_gems(0)])).len(), 1);
        assert_eq!(missing(nbt!([box_of_gems(4)]), nbt!([box_of_gems(3)])), []);
    }

    #[test]
    fn one_potion_does_not_stand_in_for_another() {
        let potion = |kind: &str| nbt!([{ "Slot": 0_i8, "id": "minecraft:potion", "Count": 1_i8, "tag": { "Potion": kind } }]);
        assert_eq!(missing(potion("minecraft:healing"), potion("minecraft:water")).len(), 1);
    }
}

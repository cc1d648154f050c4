//! The life of a block entity. The game reads its data into fields and writes it from them, so what
//! a command sets is not always what it then finds.

use fastnbt::{Value, nbt};

use super::{Debris, Level};
use crate::blocks::{State, qualified};
use crate::geometry::{Pos, chunk_of};
use crate::inventory::Inventory;
use crate::mode::Version;
use crate::nbt::{Compound, Fields, compound, merge};

/// How many slots the block has, if it is a container.
pub fn slot_count(state: State) -> Option<i8> {
    Some(match state.block.entity? {
        "chest" | "trapped_chest" | "barrel" | "shulker_box" => 27,
        "dispenser" | "dropper" | "crafter" => 9,
        "chiseled_bookshelf" => 6,
        "hopper" | "brewing_stand" => 5,
        "campfire" => 4,
        "furnace" | "blast_furnace" | "smoker" | "shelf" => 3,
        _ => return None,
    })
}

/// The fields that a block entity always writes, besides its items.
fn defaults(kind: &str, version: Version) -> Compound {
    let zero = || Value::Short(0);
    match kind {
        "hopper" => compound([("TransferCooldown", Value::Int(-1))]),
        "comparator" => compound([("OutputSignal", Value::Int(0))]),
        "furnace" | "blast_furnace" | "smoker" => {
            let timers: &[&str] = match version {
                Version::V26 => &[
                    "cooking_time_spent",
                    "cooking_total_time",
                    "lit_time_remaining",
                    "lit_total_time",
                ],
                _ => &["BurnTime", "CookTime", "CookTimeTotal"],
            };
            let timers = timers.iter().map(|&name| (name.to_owned(), zero()));
            timers.chain(compound([("RecipesUsed", nbt!({}))])).collect()
        }
        "sign" | "hanging_sign" => {
            let line = if version == Version::V26 { "" } else { "\"\"" };
            let side = nbt!({ "messages": [line, line, line, line], "color": "black", "has_glowing_text": 0_i8 });
            compound([
                ("front_text", side.clone()),
                ("back_text", side),
                ("is_waxed", Value::Byte(0)),
            ])
        }
        _ => Compound::new(),
    }
}

impl Level {
    pub(super) fn create_block_entity(&mut self, pos: Pos) {
        if self.at(pos).block.entity.is_some()
            && let Some(chunk) = self.chunks.get_mut(&chunk_of(pos))
            && !chunk.block_entities.contains_key(&pos)
        {
            chunk.block_entities.insert(pos, Compound::new());
            self.load_block_entity(pos, Compound::new());
        }
    }

    /// Gives a block entity new data, and says whether it now differs.
    pub(crate) fn load_block_entity(&mut self, pos: Pos, mut given: Compound) -> bool {
        let (state, version) = (self.at(pos), self.version());
        let Some(old) = self.data_mut(pos) else { return false };
        let kind = state.block.entity.unwrap_or(state.id());
        given.retain(|key, _| !matches!(&**key, "x" | "y" | "z"));

        let mut data = defaults(kind, version);
        if version < Version::V26 {
            // Loading only ever adds to these fields, so `data remove` cannot take them away.
            let kept = old.iter().filter(|(key, _)| {
                matches!(&***key, "LootTable" | "LootTableSeed" | "RecipesUsed")
            });
            data.extend(kept.map(|(key, value)| (key.clone(), value.clone())));
        }
        merge(&mut data, &given);
        data.insert("id".into(), qualified(kind).into());

        if let Some(size) = slot_count(state) {
            let mut items = Inventory::read(&data, "Items", version);
            items.slots.retain(|slot, _| (0..size).contains(slot));
            items.write(&mut data, "Items");
            if data.contains_key("LootTable") || kind == "shulker_box" && items.slots.is_empty() {
                data.remove("Items");
            }
        }
        std::mem::replace(old, data) != *old
    }

    /// Empties a container, as commands do before they replace it. Its loot table stays.
    pub(super) fn clear_container(&mut self, pos: Pos) {
        if let Some(mut data) =
            self.block_entity(pos).filter(|it| it.contains_key("Items")).cloned()
        {
            data.remove("Items");
            self.load_block_entity(pos, data);
        }
    }

    pub(super) fn remove_block_entity(&mut self, pos: Pos, old: State, spills: bool) {
        self.moving_blocks.retain(|it| it.pos != pos);
        let data =
            self.chunks.get_mut(&chunk_of(pos)).and_then(|it| it.block_entities.remove(&pos));
        let Some(data) = data.filter(|_| spills && old.block.entity != Some("shulker_box")) else {
            return;
        };
        let table = data.text("LootTable").map(qualified).filter(|it| it != "minecraft:empty");
        if let Some(table) = table.filter(|_| slot_count(old).is_some()) {
            self.record_drop(pos, Debris::Loot(table));
        }
        for stack in Inventory::read(&data, "Items", self.version()).slots.into_values() {
            self.record_drop(pos, Debris::Items(stack.id, stack.count));
        }
        let mut recipes = data.child("RecipesUsed").into_iter().flat_map(Compound::values);
        if recipes.any(|uses| uses.as_i64() > Some(0)) {
            self.record_drop(pos, Debris::Experience);
        }
    }
}

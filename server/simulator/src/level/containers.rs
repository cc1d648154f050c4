//! Hoppers and droppers, which move items, and what comparators read from a container.

use fastnbt::Value;
use rand::seq::IteratorRandom;

use super::block_entities::slot_count;
use super::ticking::Priority;
use super::{Debris, Firing, Flags, Level};
use crate::blocks::{Kind, State};
use crate::geometry::Direction::{self, Up};
use crate::geometry::{Pos, Step, chunk_of};
use crate::inventory::Inventory;
use crate::nbt::Fields;

const HOPPER_COOLDOWN: i32 = 8;
const DISPENSER_DELAY: u8 = 4;

impl Level {
    /// A container's items and its number of slots. Loot tables are never rolled into items.
    fn container(&self, pos: Pos) -> Option<(Inventory, i8)> {
        let data = self.block_entity(pos).filter(|it| !it.contains_key("LootTable"))?;
        Some((Inventory::read(data, "Items", self.version()), slot_count(self.at(pos))?))
    }

    /// A container that takes any item in any slot from any side, which a furnace does not.
    fn plain_container(&self, pos: Pos) -> Option<(Inventory, i8)> {
        let kinds =
            ["chest", "trapped_chest", "barrel", "shulker_box", "hopper", "dropper", "dispenser"];
        self.at(pos).block.entity.filter(|it| kinds.contains(it)).and_then(|_| self.container(pos))
    }

    fn store(&mut self, pos: Pos, items: &Inventory) {
        if let Some(data) = self.data_mut(pos) {
            items.write(data, "Items");
        }
        self.update_comparators(pos);
    }

    pub(crate) fn update_comparators(&mut self, pos: Pos) {
        for side in Direction::HORIZONTAL {
            let reader = pos.steps(side, if self.at(pos.step(side)).conducts() { 2 } else { 1 });
            if self.at(reader).kind() == Kind::Comparator {
                self.update_block(reader, self.at(pos));
            }
        }
    }

    /// What a comparator reads from the container at `pos`.
    pub(super) fn fullness(&self, pos: Pos) -> Option<u8> {
        let (items, size) = self.container(pos)?;
        let stacks: f32 =
            items.slots.values().map(|it| it.count as f32 / items.stack_size(it) as f32).sum();
        Some((stacks / f32::from(size) * 14.0).min(14.0) as u8 + u8::from(stacks > 0.0))
    }

    /// Moves one item from the first slot of `from` that has one which fits, or else from `only_slot`.
    fn transfer(&mut self, from: Pos, to: Pos, only_slot: Option<i8>) -> bool {
        let (Some((mut source, _)), Some((mut target, size))) =
            (self.plain_container(from), self.plain_container(to))
        else {
            return false;
        };
        let was_empty = target.slots.is_empty();
        let mut stacks =
            source.slots.iter().filter(|(slot, _)| only_slot.is_none_or(|it| it == **slot));
        let Some((&slot, _)) = stacks.find(|(_, stack)| target.add_one(stack, size)) else {
            return false;
        };
        source.remove(slot, 1);
        self.store(from, &source);
        self.store(to, &target);
        if was_empty && self.at(to).kind() == Kind::Hopper {
            // A hopper that has already ticked waits one tick less, so both wait equally long.
            let has_ticked =
                self.at(from).kind() == Kind::Hopper && (chunk_of(to), to) < (chunk_of(from), from);
            self.set_cooldown(to, HOPPER_COOLDOWN - i32::from(has_ticked));
        }
        true
    }

    /// Counting down does not make the game save the chunk.
    fn set_cooldown(&mut self, pos: Pos, ticks: i32) {
        if let Some(data) =
            self.chunks.get_mut(&chunk_of(pos)).and_then(|it| it.block_entities.get_mut(&pos))
        {
            data.insert("TransferCooldown".into(), Value::Int(ticks));
        }
    }

    pub(super) fn tick_hoppers(&mut self) {
        let chunks = self.ticking.iter().filter_map(|at| self.chunks.get(at));
        let positions = chunks.flat_map(|chunk| chunk.block_entities.keys().copied());
        let hoppers: Vec<_> =
            positions.filter(|&pos| self.at(pos).kind() == Kind::Hopper).collect();
        for pos in hoppers {
            let waiting = self.block_entity(pos).and_then(|it| it.integer("TransferCooldown"));
            let (hopper, cooldown) = (self.at(pos), (waiting.unwrap_or(0) as i32).max(1) - 1);
            self.set_cooldown(pos, cooldown);
            if cooldown == 0 && hopper.is("enabled") {
                let pushed = self.transfer(pos, pos.step(hopper.facing()), None);
                if self.transfer(pos.step(Up), pos, None) || pushed {
                    self.set_cooldown(pos, HOPPER_COOLDOWN);
                }
            }
        }
    }

    pub(super) fn check_hopper(&mut self, pos: Pos, hopper: State) {
        self.set_block(pos, hopper.with("enabled", !self.is_powered(pos)), Flags::SHAPES);
    }

    pub(super) fn check_dispenser(&mut self, pos: Pos, dispenser: State) {
        let is_powered = self.is_powered(pos) || self.is_powered(pos.step(Up));
        if is_powered && !dispenser.is("triggered") {
            self.schedule_tick(pos, dispenser, DISPENSER_DELAY, Priority::Normal);
        }
        self.set_block(pos, dispenser.with("triggered", is_powered), Flags::SHAPES);
    }

    /// A dispenser throws its item as a dropper does, and does not use it.
    pub(super) fn shoot(&mut self, pos: Pos, dispenser: State) {
        self.record_firing(pos, Firing::Shot);
        let Some((mut items, _)) = self.container(pos) else { return };
        let Some((&slot, stack)) = items.slots.iter().choose(&mut self.random) else { return };
        let front = pos.step(dispenser.facing());
        if dispenser.name() == "dropper" && self.plain_container(front).is_some() {
            self.transfer(pos, front, Some(slot));
        } else {
            self.record_drop(pos, Debris::Items(stack.id.clone(), 1));
            items.remove(slot, 1);
            self.store(pos, &items);
        }
    }
}

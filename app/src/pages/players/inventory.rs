//! Inventories, laid out as in the game.

use leptos::prelude::*;
use model::{ModSlots, SavedPlayer};

use crate::components::{SlotGrid, SlotList};

const CHEST_SLOTS: u8 = 27;

#[component]
pub fn Inventories<'a>(saved: &'a SavedPlayer) -> AnyView {
    // Purpur and some mods have a larger ender chest.
    let last_slot = saved.ender_chest.iter().map(|item| item.slot).max().unwrap_or_default();
    let ender_slots = (last_slot / 9 + 1).saturating_mul(9).max(CHEST_SLOTS);
    let of_mod = |ModSlots { name, items }: &ModSlots| {
        view! { <h3>{format!("From a mod: {name}")}</h3> <SlotList items /> }
    };
    view! {
        <h3>"Armour and off hand"</h3>
        <SlotGrid items=&saved.equipment order=(0..5).collect() />
        <h3>"Inventory, with the hotbar last"</h3>
        <SlotGrid items=&saved.inventory order=(9..36).chain(0..9).collect() />
        <h3>"Ender chest"</h3>
        <SlotGrid items=&saved.ender_chest order=(0..ender_slots).collect() />
        {saved.mod_slots.iter().map(of_mod).collect_view()}
    }
    .into_any()
}

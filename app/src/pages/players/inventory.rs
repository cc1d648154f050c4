//! Inventories, laid out as in the game.

use leptos::prelude::*;
use model::{SavedPlayer, SlotItem};

use crate::components::{formatted, swatch};

#[component]
pub fn Inventories<'a>(saved: &'a SavedPlayer) -> AnyView {
    view! {
        {grid("Armour and off hand", &saved.equipment, 0..5)}
        {grid("Inventory, with the hotbar last", &saved.inventory, (9..36).chain(0..9))}
        {grid("Ender chest", &saved.ender_chest, 0..27)}
    }
    .into_any()
}

/// Turns `minecraft:diamond_sword` into `diamond sword`.
fn display_name(id: &str) -> String {
    id.trim_start_matches("minecraft:").replace('_', " ")
}

fn enchantments(item: &SlotItem) -> String {
    item.enchantments
        .iter()
        .map(|(id, level)| format!("{} {level}", display_name(id)))
        .collect::<Vec<_>>()
        .join(", ")
}

fn grid(title: &'static str, items: &[SlotItem], order: impl Iterator<Item = u8>) -> AnyView {
    let slot = |slot| match items.iter().find(|item| item.slot == slot) {
        None => view! { <div></div> }.into_any(),
        Some(item) => view! {
            <div title=display_name(&item.id) class:enchanted=!item.enchantments.is_empty()>
                {swatch(&item.id, &display_name(&item.id), item.has_icon)}
                <b data-count=(item.count > 1).then_some(item.count)></b>
            </div>
        }
        .into_any(),
    };
    // A tooltip is of no use on a phone, to a screen reader or in lynx, so items are listed too.
    let line = |item: &SlotItem| {
        let name =
            item.custom_name.as_ref().map(|name| view! { " " <i>"“" {formatted(name)} "”"</i> });
        view! {
            <li>
                {format!("{} × {}", item.count, display_name(&item.id))} {name} " "
                <span class="muted">{enchantments(item)}</span>
            </li>
        }
    };
    view! {
        <h3>{title}</h3>
        <div class="inventory" aria-hidden="true">{order.map(slot).collect_view()}</div>
        <ul class="contents">{items.iter().map(line).collect_view()}</ul>
    }
    .into_any()
}

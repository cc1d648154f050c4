//! Inventories, laid out as in the game.

use leptos::prelude::*;
use model::{SavedPlayer, SlotItem};

use crate::swatch::swatch;
use crate::widgets::formatted;

pub fn slots(saved: &SavedPlayer) -> AnyView {
    view! {
        {grid("Armour and off hand", &saved.equipment, 0..5)}
        {grid("Inventory, with the hotbar last", &saved.inventory, (9..36).chain(0..9))}
        {grid("Ender chest", &saved.ender_chest, 0..27)}
    }
    .into_any()
}

/// `diamond sword`, from `minecraft:diamond_sword`.
fn words(id: &str) -> String {
    id.trim_start_matches("minecraft:").replace('_', " ")
}

fn enchantments(item: &SlotItem) -> String {
    item.enchantments
        .iter()
        .map(|(id, level)| format!("{} {level}", words(id)))
        .collect::<Vec<_>>()
        .join(", ")
}

fn grid(title: &'static str, items: &[SlotItem], order: impl Iterator<Item = u8>) -> AnyView {
    let slot = |slot| match items.iter().find(|item| item.slot == slot) {
        None => view! { <div></div> }.into_any(),
        Some(item) => view! {
            <div title=words(&item.id) class:enchanted=!item.enchantments.is_empty()>
                {swatch(&item.id, &words(&item.id), item.has_icon)}
                <b data-count=(item.count > 1).then_some(item.count)></b>
            </div>
        }
        .into_any(),
    };
    // A tooltip is of no use on a phone, to a screen reader or in lynx, so the items are listed too.
    let line = |item: &SlotItem| {
        let name = item.custom_name.as_ref().map(|name| {
            view! {
                " "
                <i>"“" {formatted(name)} "”"</i>
            }
        });
        view! {
            <li>
                {format!("{} × {}", item.count, words(&item.id))} {name} " "
                <span class="muted">{enchantments(item)}</span>
            </li>
        }
    };
    view! {
        <h3>{title}</h3>
        <div class="inventory" aria-hidden="true">
            {order.map(slot).collect_view()}
        </div>
        <ul class="contents">{items.iter().map(line).collect_view()}</ul>
    }
    .into_any()
}

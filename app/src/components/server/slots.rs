//! Item stacks in their slots.

use leptos::prelude::*;
use model::{SlotItem, title_case};

use crate::components::{formatted, swatch};

/// A tooltip names this many of the stacks inside, as the game's does.
const MAX_CONTENTS_SHOWN: usize = 5;

/// The slots in this `order`, nine to a row, and then a list of what is in them.
#[component]
pub fn SlotGrid<'a>(items: &'a [SlotItem], order: Vec<u8>) -> AnyView {
    let slot = |slot| match items.iter().find(|item| item.slot == slot) {
        None => view! { <div></div> }.into_any(),
        Some(item) => view! {
            <div tabindex="-1" class:enchanted=!item.enchantments.is_empty()>
                {swatch(&item.id, item.has_icon)}
                <b data-count=(item.count > 1).then_some(item.count)></b>
                {tooltip(item)}
            </div>
        }
        .into_any(),
    };
    // A tooltip is of no use to a screen reader, in lynx or in a search, so items are listed too.
    view! {
        <div class="inventory" aria-hidden="true">{order.into_iter().map(slot).collect_view()}</div>
        <SlotList items />
    }
    .into_any()
}

/// The stacks as a list, with what is inside each.
#[component]
pub fn SlotList<'a>(items: &'a [SlotItem]) -> AnyView {
    let line = |item: &SlotItem| {
        let name =
            item.custom_name.as_ref().map(|name| view! { " " <i>"“" {formatted(name)} "”"</i> });
        let inside =
            (!item.contents.is_empty()).then(|| view! { <SlotList items=&item.contents /> });
        view! {
            <li class:holder=!item.contents.is_empty()>
                {counted(item)} {name} " "
                <span class="muted">{enchantments(item).collect::<Vec<_>>().join(", ")}</span>
                {inside}
            </li>
        }
        .into_any()
    };
    view! { <ul class="contents">{items.iter().map(line).collect_view()}</ul> }.into_any()
}

fn counted(item: &SlotItem) -> String {
    format!("{} × {}", item.count, title_case(&item.id))
}

fn enchantments(item: &SlotItem) -> impl Iterator<Item = String> {
    const NUMERALS: [&str; 10] = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"];
    item.enchantments.iter().map(|(id, level)| {
        let numeral = (1..).zip(NUMERALS).find(|(number, _)| number == level);
        let level = numeral.map_or_else(|| level.to_string(), |(_, numeral)| numeral.to_owned());
        format!("{} {level}", title_case(id))
    })
}

/// The text is in attributes, so that lynx does not show each item twice.
fn tooltip(item: &SlotItem) -> AnyView {
    let name = match &item.custom_name {
        Some(name) => ("name italic", model::formatting::plain(name)),
        None => ("name", title_case(&item.id)),
    };
    let more = item.contents.len().checked_sub(MAX_CONTENTS_SHOWN).filter(|&more| more > 0);
    let lines = [name]
        .into_iter()
        .chain(enchantments(item).map(|text| ("", text)))
        .chain(item.lore.iter().map(|text| ("lore italic", model::formatting::plain(text))))
        .chain(item.contents.iter().take(MAX_CONTENTS_SHOWN).map(|it| ("name", counted(it))))
        .chain(more.map(|more| ("italic", format!("and {more} more…"))))
        .chain((item.damage > 0).then(|| ("", format!("Durability used: {}", item.damage))))
        .chain([("id", item.id.clone())]);
    let line =
        |(class, text): (&'static str, String)| view! { <span class=class data-text=text></span> };
    view! { <span class="tooltip">{lines.map(line).collect_view()}</span> }.into_any()
}

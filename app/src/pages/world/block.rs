use leptos::prelude::*;
use model::{BlockDetail, PropertyText, WorldView, shortened};

use crate::components::{Card, SlotGrid, Snippet, formatted};

/// A chest full of books holds far more than anyone reads here.
const MAX_DATA_CHARS: usize = 50_000;

/// The properties and the contents of the block that was clicked.
#[component]
pub fn BlockCard<'a>(view: &'a WorldView) -> AnyView {
    let Some(BlockDetail { pos, block, data, .. }) = view.chosen.clone() else {
        return view! {
            <Card title="Block">
                <p class="muted">"Click a block to see its properties and contents."</p>
            </Card>
        }
        .into_any();
    };
    let property = |(name, value): (PropertyText, PropertyText)| {
        view! { <dt class="muted">{name.to_string()}</dt> <dd>{value.to_string()}</dd> }
    };
    let properties = block.properties.into_iter().map(property).collect_view();
    let data = data.filter(|it| it.as_object().is_some_and(|fields| !fields.is_empty()));
    let rows = view
        .stacks
        .iter()
        .map(|it| it.slot / 9 + 1)
        .max()
        .map(|rows| if block.id.ends_with("chest") { rows.max(3) } else { rows });
    let slots = rows.map(|rows| view! { <SlotGrid items=&view.stacks order=(0..rows.saturating_mul(9)).collect() /> });
    let sign =
        view.sign.iter().map(|line| view! { <p class="mono">{formatted(line)}</p> }).collect_view();
    let contents = data.map(|data| {
        view! {
            <details>
                <summary>"All its data"</summary>
                <Snippet text=shortened(&format!("{data:#}"), MAX_DATA_CHARS) />
            </details>
        }
    });
    view! {
        <Card title="Block">
            <p id="block">
                <b class="mono">{block.id}</b> " " <span class="muted">{format!("at {pos}")}</span>
            </p>
            <dl class="facts short properties">{properties}</dl>
            {slots} {sign} {contents}
        </Card>
    }
    .into_any()
}

use leptos::prelude::*;
use model::{BlockDetail, shortened};

use crate::components::{Card, Snippet};

/// A chest full of books holds far more than anyone reads here.
const MAX_DATA_CHARS: usize = 50_000;

/// The properties and the contents of the block that was clicked.
#[component]
pub fn BlockCard(block: Option<BlockDetail>) -> AnyView {
    let Some(BlockDetail { pos, block, data, .. }) = block else {
        return view! {
            <Card title="Block">
                <p class="muted">"Click a block in the layer to see its properties."</p>
            </Card>
        }
        .into_any();
    };
    let property = |(name, value)| view! { <dt class="muted">{name}</dt> <dd>{value}</dd> };
    let properties = block.properties.into_iter().map(property).collect_view();
    let data = data.filter(|it| it.as_object().is_some_and(|fields| !fields.is_empty()));
    let contents = data.map(|data| {
        view! {
            <details>
                <summary>"Contents"</summary>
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
            {contents}
        </Card>
    }
    .into_any()
}

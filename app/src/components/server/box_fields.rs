use leptos::prelude::*;
use model::DimensionId;

use crate::components::{Field, Select};
use crate::context::page_context;

/// The fields that name a box of blocks, filled in with these values.
#[component]
pub fn BoxFields(pos1: String, pos2: String, dimension: String) -> AnyView {
    view! {
        <Field name="pos1" label="One corner" value=pos1 placeholder="x y z" />
        <Field name="pos2" label="Opposite corner" value=pos2 placeholder="x y z" />
        <DimensionSelect chosen=dimension.parse().ok() />
    }
    .into_any()
}

/// A choice among the world's dimensions.
#[component]
pub fn DimensionSelect(
    #[prop(optional_no_strip)] chosen: Option<DimensionId>,
    #[prop(optional)] compact: bool,
) -> AnyView {
    let mut dimensions = page_context().dimensions.clone();
    // Bounds can be in a dimension that has not been saved yet.
    dimensions.extend(chosen.clone().filter(|it| !dimensions.contains(it)));
    let options = dimensions.iter().map(|id| (id.to_string(), id.title().to_owned())).collect();
    let chosen = chosen.map(|id| id.to_string()).unwrap_or_default();
    view! { <Select name="dimension" label="Dimension" compact options chosen /> }.into_any()
}

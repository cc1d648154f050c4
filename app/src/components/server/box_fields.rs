use leptos::prelude::*;
use model::DimensionId;

use crate::context::page_context;

/// The fields that name a box of blocks, filled in with these values.
#[component]
pub fn BoxFields(pos1: String, pos2: String, dimension: String) -> AnyView {
    let field = |label: &'static str, name: &'static str, value: String| {
        view! {
            <label>
                {label} " " <input name=name value=value placeholder="x y z" autocomplete="off" />
            </label>
            " "
        }
    };
    view! {
        {field("One corner", "pos1", pos1)}
        {field("Opposite corner", "pos2", pos2)}
        <label>"Dimension " <DimensionSelect chosen=dimension.parse().ok() /></label>
        " "
    }
    .into_any()
}

/// A choice among the world's dimensions.
#[component]
pub fn DimensionSelect(#[prop(optional_no_strip)] chosen: Option<DimensionId>) -> AnyView {
    let mut dimensions = page_context().dimensions.clone();
    // Bounds can be in a dimension that has not been saved yet.
    dimensions.extend(chosen.clone().filter(|it| !dimensions.contains(it)));
    let option = |id: DimensionId| {
        let is_chosen = chosen.as_ref() == Some(&id);
        view! { <option value=id.to_string() selected=is_chosen>{id.title().to_owned()}</option> }
    };
    let options = dimensions.into_iter().map(option).collect_view();
    view! { <select name="dimension" aria-label="Dimension">{options}</select> }.into_any()
}

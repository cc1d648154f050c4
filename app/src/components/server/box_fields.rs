use leptos::prelude::*;

/// The fields that name a box of blocks, filled in with these values.
#[component]
pub fn BoxFields(pos1: String, pos2: String, dimension: String) -> AnyView {
    let field = |label: &'static str, name: &'static str, value: String, hint: &'static str| {
        view! {
            <label>
                {label} " " <input name=name value=value placeholder=hint autocomplete="off" />
            </label>
            " "
        }
    };
    [
        field("One corner", "pos1", pos1, "x y z"),
        field("Opposite corner", "pos2", pos2, "x y z"),
        field("Dimension", "dimension", dimension, "minecraft:overworld"),
    ]
    .into_any()
}

//! Positions and boxes in the world.

use leptos::prelude::*;
use model::{BlockBox, BlockPos, BlockProblems, Bounds, DimensionId, Permission};

use crate::components::Hidden;
use crate::context::page_context;
use crate::urls::map_path;

/// The coordinates of a position or a box, which lead to the map for those who may see it.
pub fn map_link(area: BlockBox, dimension: &DimensionId) -> AnyView {
    let text = if area.volume() == 1 { area.min.to_string() } else { area.to_string() };
    match page_context().allows(Permission::ReadWorld) {
        true => view! { <a href=map_path(area, dimension)>{text}</a> }.into_any(),
        false => text.into_any(),
    }
}

/// Some blocks under a heading, if there are any. With their `dimension`, each leads to the map.
#[component]
pub fn BlockList(
    #[prop(into)] heading: String,
    blocks: BlockProblems,
    #[prop(optional)] dimension: Option<DimensionId>,
) -> Option<AnyView> {
    let BlockProblems { count, first } = blocks;
    let more =
        (count > first.len()).then(|| view! { <li class="muted">{format!("{count} in all")}</li> });
    let line = |(pos, what): (BlockPos, String)| {
        let pos = dimension.as_ref().map_or_else(
            || pos.to_string().into_any(),
            |it| map_link(BlockBox::between(pos, pos), it),
        );
        view! { <li><code>{pos}</code> " " {what}</li> }
    };
    let heading = (!heading.is_empty()).then(|| view! { <h3>{heading}</h3> });
    (count > 0).then(|| view! { {heading} <ul class="blocks" tabindex="0">{first.into_iter().map(line).collect_view()} {more}</ul> }.into_any())
}

/// Names a box in a form, unseen.
#[component]
pub fn BoundsFields(bounds: Bounds) -> AnyView {
    view! {
        <Hidden name="pos1" value=bounds.pos1.spaced() />
        <Hidden name="pos2" value=bounds.pos2.spaced() />
        <Hidden name="dimension" value=bounds.dimension.to_string() />
    }
    .into_any()
}

//! What is drawn above the tiles. Its units are blocks, and the style sheet moves it with the view.

use leptos::prelude::*;
use model::action::route_path;
use model::{BlockBox, BlockPos, GetFace, MapPlayer};

use super::{MapView, link_to};
use crate::urls::{inspector_path, player_path};

fn outline(class: &'static str, area: BlockBox) -> AnyView {
    let [width, _, depth] = area.size();
    view! { <rect class=class x=area.min.x y=area.min.z width=width height=depth /> }.into_any()
}

/// Something that keeps its size at any zoom. It is only a link for the pointer, since the lists
/// beside the map lead to the same.
fn pin(
    class: &'static str,
    key: String,
    pos: BlockPos,
    href: Option<String>,
    content: impl IntoView + 'static,
) -> AnyView {
    let place = format!("translate({} {})", f64::from(pos.x) + 0.5, f64::from(pos.z) + 0.5);
    view! { <g class=class data-key=format!("{class} {key}") transform=place><g class="pin"><a href=href tabindex="-1">{content}</a></g></g> }.into_any()
}

fn label(text: String) -> impl IntoView {
    view! { <text y="24">{text}</text> }
}

fn player(MapPlayer { name, uuid, online, pos, .. }: &MapPlayer) -> AnyView {
    let face = route_path::<GetFace, 1>([uuid.as_ref().unwrap_or(name)]);
    let content = view! {
        <rect x="-11" y="-11" width="22" height="22" rx="3" />
        <image href=face x="-9" y="-9" width="18" height="18" />
        {label(name.clone())}
    };
    pin(
        if *online { "player" } else { "player offline" },
        name.clone(),
        *pos,
        Some(player_path(name)),
        content,
    )
}

#[component]
pub fn Markers<'a>(map: &'a MapView) -> AnyView {
    let (query, dimension, markers) =
        (&map.query, map.query.dimension(), map.markers.clone().unwrap_or_default());
    let mut shapes = Vec::new();
    for &[x, z] in markers.forced_chunks.iter().filter(|_| query.shows("forced")) {
        let corner = BlockPos { x: x * 16, y: 0, z: z * 16 };
        shapes.push(outline("forced", BlockBox::between(corner, corner.plus([15, 0, 15]))));
    }
    for builder in map.builders.iter().filter(|_| query.shows("bounds")) {
        let Some(area) = builder
            .limits
            .bounds
            .as_ref()
            .filter(|it| it.dimension == dimension)
            .map(|it| it.area())
        else {
            continue;
        };
        let name = view! { <text class="corner" x="4" y="-6">{builder.name.to_string()}</text> };
        shapes.extend([
            outline("bounds", area),
            pin("builder", builder.id.to_string(), area.min, None, name),
        ]);
    }
    for edit in map.edits.iter().filter(|it| it.dimension == dimension) {
        let content = view! { <circle r="4" /> <text class="corner" x="7" y="4">{format!("Edit {}", edit.id)}</text> };
        shapes.extend([
            outline("edit", edit.area),
            pin(
                "edit",
                edit.id.to_string(),
                edit.area.min,
                Some(inspector_path(edit.area, &dimension)),
                content,
            ),
        ]);
    }
    let spawn = markers.spawn.filter(|_| query.shows("spawn"));
    shapes.extend(spawn.map(|pos| {
        pin(
            "spawn",
            String::new(),
            pos,
            None,
            view! { <path d="M0-8L8 0 0 8-8 0z" /> {label("Spawn".into())} },
        )
    }));
    // The first hit is drawn last, and so lies on top.
    let hits = map.results().unwrap_or_default().hits.into_iter().enumerate().rev();
    for (index, hit) in hits.filter(|(_, hit)| hit.dimension == dimension) {
        let (href, content) = (
            link_to(BlockBox::between(hit.pos, hit.pos), &dimension),
            view! { <circle r="10" /> <text y="4">{index + 1}</text> },
        );
        shapes.push(pin("hit", index.to_string(), hit.pos, Some(href), content));
    }
    shapes.extend(query.selection().map(|area| match query.bounds() {
        Some(_) => outline("selected", area),
        None => pin("place", area.min.spaced(), area.min, None, view! { <circle r="15" /> }),
    }));
    shapes.extend(map.players().filter(|it| it.dimension == dimension).map(player));
    view! { <svg class="markers" aria-hidden="true"><g>{shapes}</g></svg> }.into_any()
}

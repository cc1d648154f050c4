//! One layer of a box, as a map in which each block is a link.

use leptos::prelude::*;
use model::{BlockBox, BlockState, Tile, WorldView};

use super::WorldQuery;
use crate::components::Card;

/// The side of a block, in the picture's own units.
const CELL: i32 = 20;

/// The space to the left of the map, for the coordinates.
const MARGIN: i32 = 44;

#[component]
pub fn LayerCard<'a>(query: &'a WorldQuery, view: &'a WorldView) -> AnyView {
    let BlockBox { min, max } = view.area;
    let step = |label: &'static str, y: i32| {
        let link = WorldQuery { y: Some(y), ..query.clone() }.link();
        let is_inside = (min.y..=max.y).contains(&y);
        view! { <a class="button" href=is_inside.then_some(link)>{label}</a> " " }
    };
    let (down, up) = (step("Down", view.y - 1), step("Up", view.y + 1));
    let legend =
        format!("The layers go from {} to {}. North is up, and x runs to the right.", min.y, max.y);
    let map = map(query, view);
    view! {
        <Card title=format!("Layer y = {}", view.y)>
            <div class="row">{down} {up} <span class="muted">{legend}</span></div>
            {map}
        </Card>
    }
    .into_any()
}

fn map(query: &WorldQuery, view: &WorldView) -> AnyView {
    let (min, [columns, _, rows]) = (view.area.min, view.area.size().map(|it| it as i32));
    // A small box is not enlarged, and a large one keeps its coordinates legible.
    let span = columns.max(rows).max(14);
    let (margin, font, every) =
        (MARGIN * span.max(20) / 20, 11 * span.max(20) / 20, (span as usize).div_ceil(8));
    let x_label = |column| {
        view! {
            <text x=column * CELL + CELL / 2 y=-6 text-anchor="middle">
                {min.x + column}
            </text>
        }
    };
    let z_label = |row| {
        view! {
            <text x=-6 y=row * CELL + CELL / 2 + font / 3 text-anchor="end">
                {min.z + row}
            </text>
        }
    };
    let size = [span * CELL + margin + CELL / 2, rows * CELL + 2 * font + 2];
    view! {
        <svg class="layer" viewBox=format!("{} {} {} {}", -margin, -2 * font, size[0], size[1])>
            <rect class="air" width=columns * CELL height=rows * CELL />
            <g class="axis" font-size=font>
                {(0..columns).step_by(every).map(x_label).collect_view()}
                {(0..rows).step_by(every).map(z_label).collect_view()}
            </g>
            {view.tiles.iter().map(|it| tile(query, view, it)).collect_view()}
        </svg>
    }
    .into_any()
}

fn tile(query: &WorldQuery, view: &WorldView, Tile { pos, state, colour }: &Tile) -> AnyView {
    let (x, y) = ((pos.x - view.area.min.x) * CELL, (pos.z - view.area.min.z) * CELL);
    let label = format!("{} at {pos}", state.as_ref().map_or("unknown", BlockState::name));
    let is_chosen = view.chosen.as_ref().is_some_and(|it| it.pos == *pos);
    let is_dark = (colour >> 16) * 3 + (colour >> 8 & 0xFF) * 6 + (colour & 0xFF) < 1300;
    let mark = mark(state.as_ref()).map(|mark| {
        view! {
            <text x=x + CELL / 2 y=y + 14 fill=if is_dark { "#fff" } else { "#000" }>
                {mark}
            </text>
        }
    });
    view! {
        <a
            href=query.link_to_block(*pos)
            aria-label=label.clone()
            aria-current=is_chosen.then_some("true")
        >
            <rect
                x=x + 1
                y=y + 1
                width=CELL - 2
                height=CELL - 2
                rx="2"
                fill=format!("#{colour:06x}")
            >
                <title>{label.clone()}</title>
            </rect>
            {mark}
        </a>
    }
    .into_any()
}

/// A wire's level, or the way that a block points. A diode points where its signal goes.
fn mark(state: Option<&BlockState>) -> Option<String> {
    let Some(state) = state else { return Some("?".to_owned()) };
    let is_reversed = matches!(state.name(), "repeater" | "comparator" | "observer");
    let arrow = || {
        let quarter = ["north", "east", "south", "west"]
            .iter()
            .position(|&it| state.get("facing") == Some(it))?;
        Some(["↑", "→", "↓", "←"][(quarter + 2 * usize::from(is_reversed)) % 4])
    };
    state.get("power").or_else(arrow).map(str::to_owned)
}

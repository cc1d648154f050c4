//! The World page. Every step is a link, and needs no script.

mod layer;
mod timeline;

use leptos::prelude::*;
use model::{BlockDetail, BlockPos, Corner, Permission, Result, SnapshotId, WorldView};
use serde::{Deserialize, Serialize};

use super::Visit;
use super::parts::{box_fields, card, problem, snippet};

/// What the World page shows, as its links say it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WorldQuery {
    /// The reading to look at.
    pub view: Option<SnapshotId>,
    /// Its layer.
    pub y: Option<i32>,
    /// The corner that the isometric view looks from.
    pub from: Corner,
    /// The block to inspect.
    pub at: Option<String>,
    /// What to fill the form in with.
    #[serde(skip_serializing)]
    pub pos1: Option<String>,
    /// Likewise.
    #[serde(skip_serializing)]
    pub pos2: Option<String>,
    /// Likewise.
    #[serde(skip_serializing)]
    pub dimension: Option<String>,
}

impl WorldQuery {
    fn link(&self, anchor: &str) -> String {
        format!("/world?{}#{anchor}", serde_urlencoded::to_string(self).unwrap_or_default())
    }

    fn inspecting(&self, pos: BlockPos) -> String {
        Self { y: Some(pos.y), at: Some(pos.spaced()), ..self.clone() }.link("layers")
    }
}

/// A box of the world. `online` are the players whom it can be taken around.
pub fn world(
    visit: &Visit,
    query: WorldQuery,
    view: Option<Result<WorldView>>,
    online: Vec<String>,
) -> String {
    visit.page("World", "Look into a box of blocks, and follow a circuit's signals.", || {
        let shown = view.as_ref().and_then(|view| view.as_ref().ok());
        let content = view.as_ref().map(|view| match view {
            Ok(view) => reading(visit, &WorldQuery { y: Some(view.y), ..query.clone() }, view),
            Err(gone) => problem(gone),
        });
        view! {
            {visit.status.world.problem.as_ref().map(problem)}
            <div class="card">{picker(visit, &query, shown, online)}</div>
            {content}
        }
        .into_any()
    })
}

fn picker(
    visit: &Visit,
    query: &WorldQuery,
    view: Option<&WorldView>,
    online: Vec<String>,
) -> AnyView {
    let text = |typed: &Option<String>, shown: fn(&WorldView) -> String| {
        typed.clone().or(view.map(shown)).unwrap_or_default()
    };
    let fields = view! {
        {box_fields(
            &text(&query.pos1, |it| it.area.min.spaced()),
            &text(&query.pos2, |it| it.area.max.spaced()),
            &text(&query.dimension, |it| it.dimension.to_string()),
        )}
        <button type="submit" class="primary">
            "Read"
        </button>
    };
    let around = |name: String| {
        view! {
            " "
            <button type="submit" name="player" value=name.clone()>
                {name.clone()}
            </button>
        }
    };
    let players = (!online.is_empty()).then(|| {
        let buttons = view! {
            <span class="muted">"Or around a player:"</span>
            {online.into_iter().map(around).collect_view()}
        };
        visit.form("world", "row", buttons.into_any())
    });
    let hint = view.is_none().then(|| {
        view! {
            <p class="muted">
                "A box can be up to 64 blocks along each side. F3 in the game shows your position."
            </p>
        }
    });
    view! {
        {visit.form("world", "filters", fields.into_any())}
        {players}
        {hint}
    }
    .into_any()
}

fn reading(visit: &Visit, query: &WorldQuery, view: &WorldView) -> AnyView {
    view! {
        <div class="columns top" id="layers">
            {layer::card(query, view)}
            <div class="pile">
                {card("Block", block(view.chosen.as_ref()))} {isometric(query, view)}
            </div>
        </div>
        {card(
            "Signals",
            (watch_form(visit, view), view.timeline.as_ref().map(|it| timeline::chart(query, it))),
        )}
        <p class="muted note">{format!("Read {}. {}", view.taken_at.ago(visit.now), view.note)}</p>
    }
    .into_any()
}

fn isometric(query: &WorldQuery, view: &WorldView) -> AnyView {
    let turned = |quarters: usize| {
        let from = Corner::ALL[(query.from as usize + quarters) % Corner::ALL.len()];
        WorldQuery { from, ..query.clone() }.link("layers")
    };
    let content = view! {
        <div class="row">
            <a class="button" href=turned(1)>
                "Turn left"
            </a>
            " "
            <a class="button" href=turned(3)>
                "Turn right"
            </a>
        </div>
        <img
            class="isometric"
            src=format!("/api/snapshots/{}?y={}&from={}", view.id.0, view.y, query.from)
            alt=format!("The box up to y {}, seen from the {}", view.y, query.from)
        />
    };
    card(format!("From the {}", query.from), content)
}

fn block(chosen: Option<&BlockDetail>) -> AnyView {
    let Some(BlockDetail { pos, block, data, .. }) = chosen else {
        return view! { <p class="muted">"Click a block in the layer to see its properties."</p> }
            .into_any();
    };
    let fact = |(name, value): (&String, &String)| {
        view! {
            <dt class="muted">{name.clone()}</dt>
            <dd>{value.clone()}</dd>
        }
    };
    let data = data
        .as_ref()
        .filter(|it| it.as_object().is_some_and(|fields| !fields.is_empty()))
        .map(|data| {
            view! {
                <details>
                    <summary>"Contents"</summary>
                    {snippet(model::shortened(&format!("{data:#}"), 50_000))}
                </details>
            }
        });
    view! {
        <p id="block">
            <b class="mono">{block.id.clone()}</b>
            " "
            <span class="muted">{format!("at {pos}")}</span>
        </p>
        <dl class="facts short properties">{block.properties.iter().map(fact).collect_view()}</dl>
        {data}
    }
    .into_any()
}

fn watch_form(visit: &Visit, view: &WorldView) -> AnyView {
    let stepping = visit.may(Permission::Administer).then(|| {
        view! { <option value="stepping">"Stepping: exact, and freezes everyone"</option> }
    });
    let fields = view! {
        <input type="hidden" name="pos1" value=view.area.min.spaced() />
        <input type="hidden" name="pos2" value=view.area.max.spaced() />
        <input type="hidden" name="dimension" value=view.dimension.to_string() />
        <label>
            "Game ticks " <input type="number" name="ticks" value="40" min="1" max="200" required />
        </label>
        " "
        <label>
            "Source " <select name="source">
                <option value="auto">"A probe, or else 8 saves"</option>
                {stepping}
            </select>
        </label>
        " "
        <button type="submit">"Watch this box"</button>
    };
    visit.form("world", "filters", fields.into_any())
}

//! The forms that take a snapshot of a box.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{BlockBox, DimensionId, Permission, TakeSnapshot, WorldView};

use super::WorldQuery;
use crate::components::{ActionForm, BoxFields, Field};
use crate::context::page_context;

/// Reads a box between two corners, or around one of the `online` players.
#[component]
pub fn SnapshotForms<'a>(
    query: &'a WorldQuery,
    shown: Option<&'a WorldView>,
    online: Vec<String>,
) -> AnyView {
    let initial = |typed: &Option<String>, of_shown: fn(&WorldView) -> String| {
        typed.clone().or(shown.map(of_shown)).unwrap_or_default()
    };
    let pos1 = initial(&query.pos1, |it| it.area.min.spaced());
    let pos2 = initial(&query.pos2, |it| it.area.max.spaced());
    let dimension = initial(&query.dimension, |it| it.dimension.to_string());
    // A link names a box or a player, and a page left open can outlive its snapshot.
    let is_due = shown.is_none() && page_context().refused_form().is_none();
    let class = if is_due && !pos1.is_empty() { "filters automatic" } else { "filters" };
    let linked = query.player.clone().filter(|_| is_due).map(|name| {
        view! {
            <ActionForm target={FormTarget::of::<TakeSnapshot>()} variant="linked" class="automatic">
                <button type="submit" name="player" value=name.clone()>{format!("Read around {name}")}</button>
            </ActionForm>
        }
    });
    let player_button = |name: String| {
        view! { " " <button type="submit" name="player" value=name.clone()>{name.clone()}</button> }
    };
    let around_player = (!online.is_empty()).then(|| {
        view! {
            <ActionForm target={FormTarget::of::<TakeSnapshot>()} variant="player" class="row">
                <span class="muted">"Or around a player:"</span>
                {online.into_iter().map(player_button).collect_view()}
            </ActionForm>
        }
    });
    let hint = shown.is_none().then(|| {
        view! {
            <p class="muted">
                {format!("Give one position, or two corners up to {} blocks apart, or pick a place on ", TakeSnapshot::MAX_SIDE)}
                <a href="/map">"the map"</a> "."
            </p>
        }
    });
    view! {
        {linked}
        <ActionForm target={FormTarget::of::<TakeSnapshot>()} class>
            <BoxFields pos1 pos2 dimension />
            <button type="submit" class="primary">"Read"</button>
        </ActionForm>
        {around_player}
        {hint}
    }
    .into_any()
}

/// Reads a box again, after following its signals for some ticks.
#[component]
pub fn WatchForm(area: BlockBox, dimension: DimensionId) -> AnyView {
    let stepping = page_context().allows(Permission::Administer).then(|| {
        view! { <option value="stepping">"Stepping: exact, but freezes everyone and reboots computers"</option> }
    });
    view! {
        <ActionForm target={FormTarget::of::<TakeSnapshot>()} variant="watch" class="filters">
            <input type="hidden" name="pos1" value=area.min.spaced() />
            <input type="hidden" name="pos2" value=area.max.spaced() />
            <input type="hidden" name="dimension" value=dimension.to_string() />
            <Field name="ticks" label="Game ticks" kind="number" value="40" range=[1, TakeSnapshot::MAX_TICKS] required=true />
            " "
            <label>
                "Source "
                <select name="source">
                    <option value="auto">"Live"</option>
                    {stepping}
                </select>
            </label>
            " "
            <button type="submit">"Watch this box"</button>
        </ActionForm>
    }
    .into_any()
}

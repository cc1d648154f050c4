//! The small pictures that stand for items and players.

use leptos::prelude::*;
use model::action::route_path;
use model::{GetFace, GetIcon};

use crate::pictograms;

/// An item's icon, or else a pictogram of its kind in the colour of its material.
pub fn swatch(id: &str, has_icon: bool) -> impl IntoView + use<> {
    let source = if has_icon { route_path::<GetIcon, 1>([&id]) } else { pictograms::path_for(id) };
    view! { <img class="icon" src=source alt="" loading="lazy" /> }
}

/// The face of the player with this UUID, or else with this name.
pub fn face(name: &str, uuid: Option<&str>) -> impl IntoView + use<> {
    let source = route_path::<GetFace, 1>([&uuid.unwrap_or(name)]);
    view! { <img class="face" src=source alt="" loading="lazy" /> }
}

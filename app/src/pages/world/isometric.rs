use leptos::prelude::*;
use model::action::route_path;
use model::{Corner, DrawSnapshot, WorldView};

use super::WorldQuery;

/// A picture of the box up to the layer shown, with links that turn it. It is for browsers without scripts.
#[component]
pub fn IsometricPicture<'a>(query: &'a WorldQuery, view: &'a WorldView) -> AnyView {
    let (y, from) = (view.y, query.from);
    let [left, right] = [1, 3].map(|quarter_turns| {
        let from = Corner::ALL[(from as usize + quarter_turns) % Corner::ALL.len()];
        WorldQuery { from, ..query.clone() }.link()
    });
    let source = format!("{}?y={y}&from={from}", route_path::<DrawSnapshot, 1>([&view.id.0]));
    let description = format!("The box up to y {y}, seen from the {from}");
    view! {
        <div class="without-scripts">
            <div class="row">
                <a class="button" href=left>"From the left"</a>
                " "
                <a class="button" href=right>"From the right"</a>
            </div>
            <img class="isometric" src=source alt=description loading="lazy" />
        </div>
    }
    .into_any()
}

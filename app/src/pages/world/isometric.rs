use leptos::prelude::*;
use model::action::route_path;
use model::{Corner, DrawSnapshot, WorldView};

use super::WorldQuery;
use crate::components::Card;

/// A picture of the box up to the layer shown, with links that turn it.
#[component]
pub fn IsometricCard<'a>(query: &'a WorldQuery, view: &'a WorldView) -> AnyView {
    let (y, from) = (view.y, query.from);
    let [left, right] = [1, 3].map(|quarter_turns| {
        let from = Corner::ALL[(from as usize + quarter_turns) % Corner::ALL.len()];
        WorldQuery { from, ..query.clone() }.link()
    });
    let source = format!("{}?y={y}&from={from}", route_path::<DrawSnapshot, 1>([&view.id.0]));
    let description = format!("The box up to y {y}, seen from the {from}");
    view! {
        <Card title=format!("From the {from}")>
            <div class="row">
                <a class="button" href=left>"Turn left"</a>
                " "
                <a class="button" href=right>"Turn right"</a>
            </div>
            <img class="isometric" src=source alt=description />
        </Card>
    }
    .into_any()
}

use leptos::prelude::*;
use model::{ItemPage, Permission, SearchItems};

use super::Visit;
use super::parts::problem;
use crate::islands::catalog::{Catalog, Giving};

/// The catalog. `player` is who was last given something, and `online` who can be.
pub fn items(
    visit: &Visit,
    search: SearchItems,
    page: ItemPage,
    player: Option<String>,
    online: Vec<String>,
) -> String {
    visit.page("Items", "Every item of Minecraft 1.21.1 and CC:Tweaked.", || {
        let only_one = online.first().filter(|_| online.len() == 1).cloned();
        let giving = visit.may(Permission::Administer).then(|| Giving {
            pass: visit.pass(),
            player: player.or(only_one).unwrap_or_default(),
            online,
        });
        view! {
            {visit.status.minecraft.problem.as_ref().map(problem)}
            <Catalog search page giving />
            <p class="muted">
                "Item data from " <a href="https://github.com/PrismarineJS/minecraft-data">"minecraft-data"</a>
                " and " <a href="https://tweaked.cc/">"CC:Tweaked"</a> "."
            </p>
        }
        .into_any()
    })
}

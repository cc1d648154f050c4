use leptos::prelude::*;
use model::{ItemPage, Permission, SearchItems};

use super::Visit;
use super::parts::problem;
use crate::islands::catalog::{Catalog, Giving};
use crate::item_list::item_list;
use crate::widgets::{self, Tone};

/// The catalog. `player` is who was last given something, and `online` who can be.
pub fn items(
    visit: &Visit,
    search: SearchItems,
    page: ItemPage,
    player: Option<String>,
    online: Vec<String>,
) -> String {
    let version = visit.status.game_version.as_ref().map_or("1.21.1", |version| &version.name);
    visit.page(
        "Items",
        &format!("The items of Minecraft {version}, CC:Tweaked and the server's mods."),
        || {
            let only_one = online.first().filter(|_| online.len() == 1).cloned();
            let giving = visit.may(Permission::Administer).then(|| Giving {
                pass: visit.pass(),
                player: player.or(only_one).unwrap_or_default(),
                online,
            });
            // Rendered here, from borrowed text. As a view, each piece of it would be copied first.
            let list = item_list(&search, &page, giving.is_some()).to_html();
            view! {
                {visit.status.minecraft.problem.as_ref().map(problem)}
                {page
                    .warnings
                    .iter()
                    .map(|it| widgets::message(Tone::Warning, "", it))
                    .collect_view()}
                <Catalog search mods=page.mods giving>
                    <div inner_html=list></div>
                </Catalog>
                <p class="muted">
                    "Item data from "
                    <a href="https://github.com/PrismarineJS/minecraft-data">"minecraft-data"</a>
                    " and " <a href="https://tweaked.cc/">"CC:Tweaked"</a> "."
                </p>
            }
            .into_any()
        },
    )
}

//! The item catalog.

use leptos::prelude::*;
use model::{ItemPage, Permission, SearchItems};

use crate::components::{Layout, Message, Problem, Tone, item_list};
use crate::context::page_context;
use crate::islands::catalog::{Catalog, GiveOptions};

#[component]
pub fn ItemsPage(
    search: SearchItems,
    found: ItemPage,
    player: Option<String>,
    online: Vec<String>,
) -> AnyView {
    let context = page_context();
    let version = context.status.game_version.as_ref().map_or("1.21.1", |version| &version.name);
    let subtitle = format!("The items of Minecraft {version}, CC:Tweaked and the server's mods.");
    let only_player = online.first().filter(|_| online.len() == 1).cloned();
    let give = context.allows(Permission::Administer).then(|| GiveOptions {
        hidden: context.hidden_fields(),
        player: player.or(only_player).unwrap_or_default(),
        online,
    });
    // The list is rendered here, from borrowed text. As a child view, it would be copied first.
    let list = item_list(&search, &found, give.is_some()).to_html();
    let ItemPage { warnings, mods, .. } = found;
    let warning = |text: String| view! { <Message tone=Tone::Warning text /> };
    view! {
        <Layout title="Items" subtitle>
            <Problem error=context.connection_problem() />
            {warnings.into_iter().map(warning).collect_view()}
            <Catalog search mods give>
                <div inner_html=list></div>
            </Catalog>
            <p class="muted">
                "Item data from "
                <a href="https://github.com/PrismarineJS/minecraft-data">"minecraft-data"</a>
                " and " <a href="https://tweaked.cc/">"CC:Tweaked"</a> "."
            </p>
        </Layout>
    }
    .into_any()
}

//! Finds a page, a player or an item. Ctrl+K shows the same results in a box.

use leptos::prelude::*;
use model::{Item, Permission, Player};

use crate::components::{Layout, PlayerBadges, SECTIONS, SearchBox, face, swatch};
use crate::context::page_context;
use crate::urls::{player_path, with_query};

/// The pages that the sidebar does not link to.
const INNER_PAGES: [(&str, &str, Permission); 2] = [
    ("/console/logs", "All logs", Permission::ReadLog),
    ("/console/crashes", "Crash reports", Permission::ReadLog),
];

#[component]
pub fn JumpPage(q: String, players: Vec<Player>, items: Vec<Item>) -> AnyView {
    let (context, wanted) = (page_context(), q.trim().to_lowercase());
    let result = |href: String, label: AnyView, kind: &'static str| {
        view! { <li><a href=href>{label} " " <span class="muted kind">{kind}</span></a></li> }
            .into_any()
    };
    let pages = SECTIONS
        .map(|(path, title, needed, _)| (path, title, needed))
        .into_iter()
        .chain(INNER_PAGES);
    let pages = pages.filter(|&(_, title, needed)| {
        context.allows(needed) && title.to_lowercase().contains(&wanted)
    });
    let pages = pages.map(|(path, title, _)| result(path.to_owned(), title.into_any(), "page"));
    let players = players.iter().map(|player| {
        let label = view! { {face(&player.name, player.uuid.as_deref())} {player.name.clone()} <PlayerBadges player /> };
        result(player_path(&player.name), label.into_any(), "player")
    });
    let items = items.into_iter().map(|Item { id, name, has_icon, .. }| {
        result(
            with_query("/items", &[("q", &id)]),
            (swatch(id.as_str(), has_icon), name).into_any(),
            "item",
        )
    });
    let results: Vec<_> = pages.chain(players).chain(items).collect();
    let none = results.is_empty().then(|| view! { <p class="muted">"Nothing matches."</p> });
    view! {
        <Layout title="Jump to" subtitle="Ctrl+K opens this search on any page.">
            <SearchBox field="q" label="A page, a player or an item" resets="" autofocus=true />
            <div class="card jump-results">{none} <ul>{results}</ul></div>
        </Layout>
    }
    .into_any()
}

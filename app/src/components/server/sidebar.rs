use leptos::prelude::*;
use model::Permission;

use crate::components::{Badge, Tone};
use crate::context::page_context;
use crate::urls::{JUMP_PATH, MAP_PATH};

/// Each link's path, its title, the permission that it needs, and its icon on a 24 by 24 grid.
pub const SECTIONS: [(&str, &str, Permission, &str); 14] = [
    ("/", "Overview", Permission::View, "M4 4h7v9H4zM14 4h6v5h-6zM14 12h6v8h-6zM4 16h7v4H4z"),
    ("/console", "Console", Permission::ReadConsole, "M5 7l5 5-5 5M13 17h6"),
    (MAP_PATH, "Map", Permission::ReadWorld, "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14"),
    ("/players", "Players", Permission::ViewPlayers, "M8 4h8v8H8zM4 20v-4h16v4"),
    (
        "/items",
        "Items",
        Permission::View,
        "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
    ),
    ("/terminals", "Terminals", Permission::Administer, "M3 5h18v11H3zM8 20h8M12 16v4"),
    (
        "/world",
        "Inspector",
        Permission::ReadWorld,
        "M12 4l9 4.5-9 4.5-9-4.5zM3 12.5l9 4.5 9-4.5M3 16.5l9 4.5 9-4.5",
    ),
    ("/blueprints", "Blueprints", Permission::ReadWorld, "M4 20V10l8-6 8 6v10zM10 20v-6h4v6"),
    (
        "/backups",
        "Backups",
        Permission::Administer,
        "M4 12a8 8 0 102.5-5.8L4 8.5M4 4v4.5h4.5M12 8v4l3 2",
    ),
    (
        "/automation",
        "Automation",
        Permission::Administer,
        "M6 17v-6a6 6 0 0112 0v6M4 17h16M10 20h4",
    ),
    ("/agents", "Agents", Permission::Administer, "M5 8h14v11H5zM12 4v4M9 12v2M15 12v2"),
    ("/arena", "Arena", Permission::View, "M10 4h10v16h-6M10 20H4V4M4 12h6V8h6M20 16h-6v-4"),
    ("/audit", "Audit", Permission::Administer, "M6 3h12v18H6zM9 8h6M9 12h6M9 16h3"),
    ("/settings", "Settings", Permission::View, "M4 7h16M4 17h16M9 4v6M15 14v6"),
];

/// The links to the pages that the user may open, under the state of the game.
#[component]
pub fn Sidebar() -> AnyView {
    let context = page_context();
    let first_segment = context.location.split(['/', '?']).nth(1).unwrap_or_default();
    let link = |(path, title, _, icon): (&'static str, &'static str, _, &'static str)| {
        view! {
            <a href=path aria-current=(path[1..] == *first_segment).then_some("page")>
                <svg viewBox="0 0 24 24" aria-hidden="true"><path d=icon /></svg>
                {title}
            </a>
            " "
        }
    };
    let links = SECTIONS.into_iter().filter(|&(_, _, needed, _)| context.allows(needed)).map(link);
    view! {
        <header class="sidebar">
            <Brand />
            <nav aria-label="Pages">
                <a class="jump" href=JUMP_PATH>
                    <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L20 20" /></svg>
                    "Jump to"
                </a>
                " "
                {links.collect_view()}
            </nav>
        </header>
    }
    .into_any()
}

/// The product's name, and whether the game is connected.
#[component]
pub fn Brand() -> AnyView {
    let link = &page_context().status.minecraft;
    let (tone, text) = match (link.unanswered_seconds, link.connected) {
        (Some(_), _) => (Tone::Warning, "Game not answering"),
        (None, true) => (Tone::Good, "Game connected"),
        (None, false) => (Tone::Bad, "Game not connected"),
    };
    view! {
        <div id="brand" class="brand" aria-live="polite" data-region>
            <b>"Blockdeck"</b> " " <Badge tone text />
        </div>
    }
    .into_any()
}

//! The document around every page.

use std::sync::Arc;

use hydration_context::SsrSharedContext;
use leptos::prelude::*;
use model::{Error, Permission};

use super::parts::badge;
use super::{Notice, Theme, Visit};
use crate::widgets::{self, FormPass, Tone};

/// Path, title, what it takes to be shown the link, and an icon on a 24 by 24 grid.
const SECTIONS: [(&str, &str, Permission, &str); 10] = [
    ("/", "Overview", Permission::View, "M4 4h7v9H4zM14 4h6v5h-6zM14 12h6v8h-6zM4 16h7v4H4z"),
    ("/console", "Console", Permission::ReadConsole, "M5 7l5 5-5 5M13 17h6"),
    ("/players", "Players", Permission::View, "M8 4h8v8H8zM4 20v-4h16v4"),
    (
        "/items",
        "Items",
        Permission::View,
        "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
    ),
    ("/terminals", "Terminals", Permission::Administer, "M3 5h18v11H3zM8 20h8M12 16v4"),
    (
        "/world",
        "World",
        Permission::ReadWorld,
        "M12 4l9 4.5-9 4.5-9-4.5zM3 12.5l9 4.5 9-4.5M3 16.5l9 4.5 9-4.5",
    ),
    ("/agents", "Agents", Permission::Administer, "M5 8h14v11H5zM12 4v4M9 12v2M15 12v2"),
    ("/arena", "Arena", Permission::View, "M10 4h10v16h-6M10 20H4V4M4 12h6V8h6M20 16h-6v-4"),
    ("/audit", "Audit", Permission::Administer, "M6 3h12v18H6zM9 8h6M9 12h6M9 16h3"),
    ("/settings", "Settings", Permission::View, "M4 7h16M4 17h16M9 4v6M15 14v6"),
];

impl Visit {
    pub(super) fn may(&self, permission: Permission) -> bool {
        self.role.allows(permission)
    }

    pub(super) fn pass(&self) -> FormPass {
        FormPass { token: self.form_token.clone(), back: self.location.clone() }
    }

    /// A form that posts to `/forms/{action}` and comes back to this page.
    pub(super) fn form(&self, action: &str, class: &'static str, fields: AnyView) -> AnyView {
        view! {
            <form method="post" action=format!("/forms/{action}") class=class>
                {self.pass().fields()}
                {fields}
            </form>
        }
        .into_any()
    }

    /// Renders a document. Views are built inside, because islands need a reactive owner.
    pub(super) fn document(
        &self,
        title: &str,
        parts: impl FnOnce() -> (AnyView, AnyView),
    ) -> String {
        Owner::new_root(Some(Arc::new(SsrSharedContext::new_islands()))).with(|| {
            let (head, body) = parts();
            let document = view! {
                <html lang="en" data-theme=self.theme.as_str()>
                    <head>
                        <meta charset="utf-8" />
                        <meta name="viewport" content="width=device-width, initial-scale=1" />
                        <title>{format!("{title} · Blockdeck")}</title>
                        <link rel="icon" href=format!("{}/icon.svg", self.assets) />
                        <link rel="stylesheet" href=format!("{}/style.css", self.assets) />
                        {head}
                    </head>
                    <body>{body}</body>
                </html>
            };
            format!("<!doctype html>{}", document.to_html())
        })
    }

    /// Renders a page of the dashboard.
    pub(super) fn page(
        &self,
        title: &str,
        lead: &str,
        content: impl FnOnce() -> AnyView,
    ) -> String {
        self.document(title, || {
            let script = format!("{}/boot.js", self.assets);
            let script =
                self.has_islands.then(|| view! { <script type="module" src=script></script> });
            let body = view! {
                <a class="skip" href="#main">
                    "Skip to the page"
                </a>
                {self.sidebar()}
                <main id="main">
                    <header>
                        <h1>{title.to_owned()}</h1>
                        <p class="muted">{lead.to_owned()}</p>
                    </header>
                    {self.notice_view()}
                    {content()}
                </main>
                {self.footer()}
            };
            (script.into_any(), body.into_any())
        })
    }

    fn sidebar(&self) -> AnyView {
        let first_segment = self.location.split(['/', '?']).nth(1).unwrap_or_default();
        let link = |(path, title, _, icon): (&'static str, &'static str, _, &'static str)| {
            view! {
                <a href=path aria-current=(path[1..] == *first_segment).then_some("page")>
                    <svg viewBox="0 0 24 24" aria-hidden="true">
                        <path d=icon />
                    </svg>
                    {title}
                </a>
                " "
            }
        };
        let links = SECTIONS.into_iter().filter(|&(_, _, needed, _)| self.may(needed)).map(link);
        let link_state = match self.status.minecraft.connected {
            true => badge(Tone::Good, "Game connected"),
            false => badge(Tone::Bad, "Game not connected"),
        };
        view! {
            <header class="sidebar">
                <div class="brand">
                    <b>"Blockdeck"</b>
                    " "
                    {link_state}
                </div>
                <nav aria-label="Pages">{links.collect_view()}</nav>
            </header>
        }
        .into_any()
    }

    fn footer(&self) -> AnyView {
        let choice = |theme: Theme| {
            view! {
                <button
                    type="submit"
                    name="theme"
                    value=theme.as_str()
                    aria-pressed=(theme == self.theme).to_string()
                >
                    {theme.as_str()}
                </button>
                " "
            }
        };
        view! {
            <footer>
                {self.form("theme", "switch", Theme::ALL.map(choice).into_any())}
                <p class="muted">
                    {format!("Signed in as {} · v{}", self.user, self.status.version)}
                </p>
            </footer>
        }
        .into_any()
    }

    fn notice_view(&self) -> AnyView {
        match &self.notice {
            Some(Notice::Answer(answer)) => widgets::answer(answer).into_any(),
            Some(Notice::Done(what)) => widgets::message(Tone::Good, "Done:", what).into_any(),
            // These belong to one page each, which shows them in their place.
            _ => ().into_any(),
        }
    }
}

/// The page that stands in for one that cannot be shown.
pub fn error(visit: &Visit, error: &Error) -> String {
    visit.page("That did not work", &error.message, || {
        view! {
            <p>
                <a class="button" href="/">
                    "Go to the overview"
                </a>
            </p>
        }
        .into_any()
    })
}

//! The document around every page.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{Notice, Permission};

use super::sidebar::Sidebar;
use crate::components::{ActionForm, Message, ReplyMessage, Tone};
use crate::context::{Theme, page_context};
use crate::islands::health::{HealthMessages, unanswered_message};

/// An HTML document with the dashboard's style sheet.
#[component]
pub fn Document(
    #[prop(into)] title: String,
    /// A further element for the head.
    head: Option<AnyView>,
    children: Children,
) -> AnyView {
    let context = page_context();
    view! {
        <html lang="en" data-theme=context.theme.as_str()>
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <title>{format!("{title} · Blockdeck")}</title>
                <link rel="icon" href=format!("{}/icon.svg", context.assets) />
                <link rel="stylesheet" href=format!("{}/style.css", context.assets) />
                {head}
            </head>
            <body>{children()}</body>
        </html>
    }
    .into_any()
}

/// A page of the dashboard, with the sidebar and the footer.
#[component]
pub fn Layout(
    #[prop(into)] title: String,
    #[prop(into)] subtitle: String,
    children: Children,
) -> AnyView {
    let context = page_context();
    let head = context.has_islands.then(|| {
        let source = format!("{}/boot.js", context.assets);
        view! { <script type="module" src=source></script> }.into_any()
    });
    let unanswered = unanswered_message(&context.status.minecraft);
    // An island's properties are in the page's source, so only admins are given the warnings.
    let warnings = context.allows(Permission::Administer).then(|| context.status.warnings.clone());
    let notice = match context.notice.clone() {
        Some(Notice::Answer(reply)) => Some(view! { <ReplyMessage reply /> }),
        Some(Notice::Done(text)) => {
            Some(view! { <Message tone=Tone::Good heading="Done:" text /> })
        }
        // Each other kind of notice belongs to one page, which shows it in its own place.
        _ => None,
    };
    view! {
        <Document title=title.clone() head>
            <a class="skip" href="#main">"Skip to the page"</a>
            {context.status.simulated.then(|| view! { <DemoBanner /> })}
            <Sidebar />
            <main id="main">
                <HealthMessages unanswered warnings />
                <header>
                    <h1>{title}</h1>
                    <p class="muted">{subtitle}</p>
                </header>
                {notice}
                {children()}
            </main>
            <Footer />
        </Document>
    }
    .into_any()
}

#[component]
fn DemoBanner() -> AnyView {
    view! {
        <aside class="demo-banner" aria-label="Demo">
            <p>
                <strong>"Demo:"</strong>
                " the server, its world and its players are simulated. The terminals are real."
            </p>
        </aside>
    }
    .into_any()
}

#[component]
fn Footer() -> AnyView {
    let context = page_context();
    let buttons = Theme::ALL.map(|theme| {
        let is_chosen = (theme == context.theme).to_string();
        view! {
            <button type="submit" name="theme" value=theme.as_str() aria-pressed=is_chosen>
                {theme.as_str()}
            </button>
            " "
        }
    });
    view! {
        <footer>
            <ActionForm target=FormTarget::theme() class="switch">{buttons}</ActionForm>
            <p class="muted">
                {format!("Signed in as {} · v{}", context.user, context.status.version)}
            </p>
        </footer>
    }
    .into_any()
}

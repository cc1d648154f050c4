//! The document around every page.

use std::sync::atomic::Ordering::Relaxed;

use leptos::prelude::*;
use model::Notice;
use model::action::FormTarget;

use super::alerts::Alerts;
use super::sidebar::{Brand, Sidebar};
use super::undo_report::UndoReport;
use crate::components::{ActionForm, ErrorMessage, Message, ReplyMessage, Tone};
use crate::context::{Theme, page_context, refusal_state};
use crate::islands::jump::JumpBox;
use crate::islands::live_page::LivePage;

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
                <meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content" />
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
    /// Whether the browser renders it again when something changes. That is wrong for a page that
    /// costs much to make, or whose islands follow the panel by themselves.
    #[prop(default = true)]
    is_live: bool,
    /// What stands before the title.
    #[prop(optional)]
    picture: Option<AnyView>,
    children: Children,
) -> AnyView {
    let context = page_context();
    let head = context.has_islands.then(|| {
        let source = format!("{}/boot.js", context.assets);
        view! { <script type="module" src=source></script> }.into_any()
    });
    // The content comes first, since it may hold the form that was refused.
    let content = children();
    let toast = match context.notice.clone() {
        Some(Notice::Answer(reply)) => {
            Some(view! { <div data-notice><ReplyMessage reply /></div> }.into_any())
        }
        Some(Notice::Done(text)) => Some(
            view! { <div data-notice><Message tone=Tone::Good heading="Done:" text /></div> }
                .into_any(),
        ),
        Some(Notice::Refused(form)) if !refusal_state().is_shown.load(Relaxed) => Some(
            view! { <div data-notice data-refused><ErrorMessage error=form.error /></div> }
                .into_any(),
        ),
        // Each other kind of notice has a place of its own.
        _ => None,
    };
    let undone = match context.notice.clone() {
        Some(Notice::Undone(report)) => Some(view! { <UndoReport report /> }),
        _ => None,
    };
    view! {
        <Document title=title.clone() head>
            <a class="skip" href="#main">"Skip to the page"</a>
            {context.status.simulated.then(|| view! { <DemoBanner /> })}
            <Sidebar />
            <main id="main" data-live=is_live>
                <LivePage />
                <div id="toast" class="toast" aria-live="polite" data-region>{toast}</div>
                <Alerts />
                <div id="content" data-region>
                    <header>
                        {picture}
                        <div>
                            <h1>{title}</h1>
                            <p class="muted">{subtitle}</p>
                        </div>
                    </header>
                    {undone}
                    {content}
                </div>
            </main>
            <Footer />
            <JumpBox />
        </Document>
    }
    .into_any()
}

/// Only the parts that every page has, for a page whose content is not live.
#[component]
pub fn Frame() -> AnyView {
    view! { <Document title="Status" head=None><Brand /> <Alerts /></Document> }.into_any()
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

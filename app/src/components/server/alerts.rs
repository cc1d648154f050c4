//! What every page says at its top, for as long as it is true.

use leptos::prelude::*;
use model::{Error, ErrorCode, Permission};

use crate::components::{Message, Snippet, Tone};
use crate::context::page_context;

const RCON_PROPERTIES: &str = "enable-rcon=true\nrcon.port=25575\nrcon.password=a-long-secret";

#[component]
pub fn Alerts() -> AnyView {
    let context = page_context();
    let (link, is_admin) = (&context.status.minecraft, context.allows(Permission::Administer));
    let game = link.problem.clone().map(|error| match link.unanswered_seconds {
        // This text changes every second, so it is no live region. The badge announces the change.
        Some(_) => view! { <p class="message warning">{error.message}</p> }.into_any(),
        None => view! { <NotConnected error /> }.into_any(),
    });
    let approval = |(text, href): (String, String)| {
        view! { <p class="message warning approval" role="status">{text} " " <a href=href>"Review"</a></p> }
    };
    let warning = |text: &String| view! { <Message tone=Tone::Warning text=text.clone() /> };
    let warnings = context.status.warnings.iter().filter(|_| is_admin).map(warning).collect_view();
    view! {
        <div id="alerts" data-region>
            {game}
            {context.approvals.iter().cloned().map(approval).collect_view()}
            {warnings}
        </div>
    }
    .into_any()
}

/// Says why the game is not connected, and to an admin exactly how to connect it.
#[component]
fn NotConnected(error: Error) -> AnyView {
    let context = page_context();
    let needs_setup = matches!(error.code, ErrorCode::NoServer | ErrorCode::RconDisabled);
    let steps = context.allows(Permission::Administer).then(|| {
        view! {
            <details open=needs_setup && context.location == "/">
                <summary>"How to connect a server"</summary>
                <ol class="steps">
                    <li>
                        "In the server's " <code>"server.properties"</code>
                        ", set these, with a password of your own:"
                        <Snippet text=RCON_PROPERTIES />
                    </li>
                    <li>"Restart the Minecraft server."</li>
                    <li>
                        "Start Blockdeck with the server's folder, unless you already have. It connects by itself."
                        <Snippet text="blockdeck --server-dir /path/to/server" />
                    </li>
                </ol>
            </details>
        }
    });
    view! {
        <div class="alert warning">
            <p><strong>"The game is not connected."</strong> " " {error.message}</p>
            {steps}
        </div>
    }
    .into_any()
}

/// Says how to get live pages, in a build that has none.
#[component]
pub fn IslandsHelp() -> Option<AnyView> {
    let text = "This build has no live pages. To get them, run `rustup target add \
                wasm32-unknown-unknown` and build again, or use scripts/run.";
    (!page_context().has_islands).then(|| view! { <Message tone=Tone::Plain text /> }.into_any())
}

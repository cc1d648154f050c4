//! Instructions for when a part of the panel is not set up.

use leptos::prelude::*;
use model::ErrorCode;

use crate::components::{Card, Message, Problem, Snippet, Tone};
use crate::context::page_context;

const RCON_PROPERTIES: &str = "enable-rcon=true\nrcon.port=25575\nrcon.password=a-long-secret";

/// Says why the game is not connected, and exactly how to connect it.
#[component]
pub fn ConnectionHelp() -> Option<AnyView> {
    let error = page_context().connection_problem()?;
    let needs_setup = matches!(error.code, ErrorCode::NoServer | ErrorCode::RconDisabled);
    Some(
        view! {
            <div class="connection-help">
                <Card title="The game is not connected">
                    <Problem error />
                    <details open=needs_setup>
                        <summary>"How to connect a server"</summary>
                        <ol class="steps">
                            <li>
                                "In the server's " <code>"server.properties"</code>
                                ", set these, with a password of your own:"
                                <Snippet text=RCON_PROPERTIES />
                            </li>
                            <li>"Restart the Minecraft server."</li>
                            <li>
                                "Start Blockdeck with the server's folder, unless you already have. \
                                 It connects by itself."
                                <Snippet text="blockdeck --server-dir /path/to/server" />
                            </li>
                        </ol>
                    </details>
                </Card>
            </div>
        }
        .into_any(),
    )
}

/// Says how to get live pages, in a build that has none.
#[component]
pub fn IslandsHelp() -> Option<AnyView> {
    let text = "This build has no live pages. To get them, run `rustup target add \
                wasm32-unknown-unknown` and build again, or use scripts/run.";
    (!page_context().has_islands).then(|| view! { <Message tone=Tone::Plain text /> }.into_any())
}

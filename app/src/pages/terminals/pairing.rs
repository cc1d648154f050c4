//! How to pair an in-game computer.

use leptos::prelude::*;
use model::action::{FormTarget, route_path};
use model::{CreatePairingCode, FetchSetup, Grants, MakeDatapack, Notice};

use super::grant_fields::GrantFields;
use crate::components::{ActionForm, Card, Confirmation, NoticeCard, Snippet};
use crate::context::page_context;

/// The panel's address as the Minecraft process reaches it.
#[derive(Debug, Clone)]
pub struct GameAddress {
    /// The URL, with its scheme and without a slash at the end.
    pub url: String,
    /// Its host.
    pub host: String,
    /// Its port.
    pub port: u16,
}

impl GameAddress {
    fn setup_command(&self, code: &str) -> String {
        format!("wget run {}{}?code={code}", self.url, route_path::<FetchSetup, 0>([]))
    }
}

/// Shows the pairing code, if one has just been made.
#[component]
pub fn PairingCodeCard(address: GameAddress) -> Option<AnyView> {
    let Some(Notice::PairingCode(code)) = page_context().notice.clone() else { return None };
    let command = address.setup_command(&code);
    Some(
        view! {
            <NoticeCard title="Your pairing code">
                <p class="figure mono" id="pairing-code">{code}</p>
                <p>"It pairs one computer, within 10 minutes. On that computer, type or paste:"</p>
                <Snippet text=command />
                <p class="muted">"With the datapack, the computer asks for a code. It takes this line too."</p>
            </NoticeCard>
        }
        .into_any(),
    )
}

#[component]
pub fn PairingGuide(address: GameAddress) -> AnyView {
    let GameAddress { host, port, .. } = &address;
    let rule = format!("[[http.rules]]\nhost = {host:?}\nport = {port}\naction = \"allow\"");
    let datapack = route_path::<MakeDatapack, 0>([]);
    view! {
        <Card title="Connect a computer">
            <ol class="steps">
                <li>
                    "Once for each server: let CC:Tweaked reach the panel. In "
                    <code>"computercraft-server.toml"</code> ", put this " <b>"above"</b> " the "
                    <code>"$private"</code> " rule, and keep that rule. The file is in "
                    <code>"world/serverconfig/"</code> " or, if not there, in "
                    <code>"config/"</code> "."
                    <Snippet text=rule />
                </li>
                <li>
                    "Choose what the computer may open."
                    <ActionForm target={FormTarget::of::<CreatePairingCode>()}>
                        <GrantFields grants=Grants::default() />
                        <Confirmation name="without_grants" about="without_grants" label="Make it anyway" />
                        <button type="submit" class="primary">"Make a pairing code"</button>
                    </ActionForm>
                </li>
                <li>
                    "In the game, type this on the computer, with the code in place of CODE."
                    <Snippet text=address.setup_command("CODE") />
                    "Or put " <a href=datapack>"the datapack"</a> " into "
                    <code>"world/datapacks/"</code> " and run " <code>"/reload"</code>
                    ": every new computer then offers to connect."
                </li>
            </ol>
        </Card>
    }
    .into_any()
}

use leptos::prelude::*;
use model::Grants;

use super::computers::grant_fields;
use crate::pages::parts::{card, snippet};
use crate::pages::{Notice, Visit};

/// The panel's address as the Minecraft process reaches it.
#[derive(Debug, Clone)]
pub struct GameAddress {
    /// With its scheme, and no slash at the end.
    pub url: String,
    /// Its host.
    pub host: String,
    /// Its port.
    pub port: u16,
}

impl GameAddress {
    fn setup_line(&self, code: &str) -> String {
        format!("wget run {}/api/setup?code={code}", self.url)
    }
}

/// The code that has just been made, if one has.
pub fn new_code(visit: &Visit, address: &GameAddress) -> Option<AnyView> {
    let Some(Notice::PairingCode(code)) = &visit.notice else { return None };
    let content = view! {
        <p class="figure mono" id="pairing-code">
            {code.clone()}
        </p>
        <p>"It pairs one computer, within 10 minutes. On that computer, type or paste:"</p>
        {snippet(address.setup_line(code))}
        <p class="muted">"With the datapack, the computer asks for the code alone."</p>
    };
    Some(card("Your pairing code", content))
}

pub fn guide(visit: &Visit, address: &GameAddress) -> AnyView {
    let GameAddress { host, port, .. } = address;
    let fields = view! {
        {grant_fields(visit, &Grants::default())}
        <button type="submit" class="primary">
            "Make a pairing code"
        </button>
    };
    view! {
        <ol class="steps">
            <li>
                "Once for each server: let CC:Tweaked reach the panel. In "
                <code>"computercraft-server.toml"</code> ", put this " <b>"above"</b> " the "
                <code>"$private"</code> " rule, and keep that rule. The file is in "
                <code>"world/serverconfig/"</code> " or, if not there, in " <code>"config/"</code>
                "."
                {snippet(
                    format!("[[http.rules]]\nhost = {host:?}\nport = {port}\naction = \"allow\""),
                )}
            </li>
            <li>
                "Choose what the computer may open."
                {visit.form("pairing-codes", "", fields.into_any())}
            </li>
            <li>
                "In the game, type this on the computer, with the code in place of CODE."
                {snippet(address.setup_line("CODE"))} "Or put "
                <a href="/api/datapack">"the datapack"</a> " into " <code>"world/datapacks/"</code>
                " and run " <code>"/reload"</code> ": every new computer then offers to connect."
            </li>
        </ol>
    }
    .into_any()
}

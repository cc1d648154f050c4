//! The ten terminals, and the computers that may open them.

mod computers;
mod grant_fields;
mod pairing;
mod turtle;

use leptos::prelude::*;
use model::action::FormTarget;
use model::screen::Encoding;
use model::{Computer, RestartTerminal, Result, TerminalInfo, TerminalKind, TerminalName};

use self::computers::ComputersCard;
pub use self::pairing::GameAddress;
use self::pairing::{PairingCodeCard, PairingGuide};
pub use self::turtle::TurtlePage;
use crate::components::{Badge, ConfirmedForm, IslandsHelp, Layout, Problem, Tone};
use crate::context::page_context;
use crate::islands::terminal::LiveTerminal;

#[component]
pub fn TerminalsPage(
    terminals: Result<Vec<TerminalInfo>>,
    computers: Vec<Computer>,
    address: GameAddress,
) -> AnyView {
    let list = match terminals {
        Ok(terminals) => {
            let links = terminals.iter().map(terminal_link).collect_view();
            view! { <ul class="terminals">{links}</ul> }.into_any()
        }
        Err(error) => view! { <Problem error /> }.into_any(),
    };
    let subtitle = "Real shells and browsers, here and on CC:Tweaked computers.";
    view! {
        <Layout title="Terminals" subtitle>
            <PairingCodeCard address=address.clone() />
            {list}
            <ComputersCard computers />
            <PairingGuide address />
        </Layout>
    }
    .into_any()
}

fn terminal_link(terminal: &TerminalInfo) -> AnyView {
    let (tone, text) = match terminal.kind {
        _ if terminal.running => (Tone::Good, "running"),
        TerminalKind::Shell => (Tone::Plain, "shell"),
        TerminalKind::Browser => (Tone::Plain, "lynx"),
    };
    view! {
        <li>
            <a href=format!("/terminals/{}", terminal.name)>
                <b>{terminal.name.as_str()}</b> " " <Badge tone text />
            </a>
        </li>
    }
    .into_any()
}

#[component]
pub fn TerminalPage(name: TerminalName, as_in_game: bool) -> AnyView {
    let context = page_context();
    let title = name.as_str();
    let subtitle = "Ctrl+C copies a selection, Ctrl+V pastes, and Shift+Esc leaves the terminal.";
    if let Some(error) = context.status.terminals.problem.clone() {
        return view! { <Layout title subtitle is_live=false><Problem error /></Layout> }
            .into_any();
    }
    let tab = move |label: &'static str, query: &str, is_shown: bool| {
        view! {
            <a href=format!("/terminals/{name}{query}") aria-current=is_shown.then_some("true")>
                {label}
            </a>
            " "
        }
    };
    let encoding = if as_in_game { Encoding::Game } else { Encoding::Unicode };
    let target = FormTarget::with::<RestartTerminal>(name);
    let warning = format!("Whatever runs in {name} is ended, and unsaved work in it is lost.");
    view! {
        <Layout title subtitle is_live=false>
            <div class="row apart">
                <div class="switch">
                    {tab("Full colour", "", !as_in_game)}
                    {tab("As in the game", "?game=true", as_in_game)}
                </div>
                <ConfirmedForm target label="Restart" warning />
            </div>
            <IslandsHelp />
            <noscript>
                <p class="message warning">"A terminal in the browser needs scripts."</p>
            </noscript>
            {context.has_islands.then(|| view! { <LiveTerminal name encoding /> })}
        </Layout>
    }
    .into_any()
}

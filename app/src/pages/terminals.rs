//! The ten terminals, and the computers that may open them.

mod computers;
mod pairing;
mod turtle;

use leptos::prelude::*;
use model::screen::Encoding;
use model::{Computer, Result, RosterEntry, TerminalKind, TerminalName};

pub use self::pairing::GameAddress;
pub use self::turtle::turtle;
use super::Visit;
use super::parts::{badge, card, problem};
use crate::islands::terminal::LiveTerminal;
use crate::widgets::Tone;

/// The terminals, the paired computers, and how to pair another.
pub fn terminals(
    visit: &Visit,
    roster: &Result<Vec<RosterEntry>>,
    paired: &[Computer],
    address: &GameAddress,
) -> String {
    visit.page("Terminals", "Real shells and browsers, here and on CC:Tweaked computers.", || {
        let roster = match roster {
            Ok(roster) => {
                view! { <ul class="terminals">{roster.iter().map(tile).collect_view()}</ul> }
                    .into_any()
            }
            Err(error) => problem(error),
        };
        view! {
            {pairing::new_code(visit, address)}
            {roster}
            {card("Computers", computers::list(visit, paired))}
            {card("Connect a computer", pairing::guide(visit, address))}
        }
        .into_any()
    })
}

fn tile(entry: &RosterEntry) -> AnyView {
    let program = match entry.kind {
        TerminalKind::Shell => "shell",
        TerminalKind::Browser => "lynx",
    };
    view! {
        <li>
            <a href=format!("/terminals/{}", entry.name)>
                <b>{entry.name.as_str()}</b>
                " "
                {if entry.running {
                    badge(Tone::Good, "running")
                } else {
                    badge(Tone::Plain, program)
                }}
            </a>
        </li>
    }
    .into_any()
}

/// One terminal, live.
pub fn terminal(visit: &Visit, name: TerminalName, as_in_game: bool) -> String {
    let keys =
        "Select text and press Ctrl+C to copy; Ctrl+V pastes; Shift+Esc leaves the terminal.";
    visit.page(name.as_str(), keys, || {
        if let Some(error) = &visit.status.terminals.problem {
            return problem(error);
        }
        let tab = |label: &'static str, query: &str, is_shown: bool| {
            view! {
                <a href=format!("/terminals/{name}{query}") aria-current=is_shown.then_some("true")>
                    {label}
                </a>
                " "
            }
        };
        let encoding = if as_in_game { Encoding::Game } else { Encoding::Unicode };
        let question = format!("Whatever runs in {name} is ended, and unsaved work in it is lost.");
        view! {
            <div class="row apart">
                <div class="switch">
                    {tab("Full colour", "", !as_in_game)}
                    {tab("As in the game", "?game=true", as_in_game)}
                </div>
                {visit.confirmed(&format!("terminals/{name}/restart"), "Restart", question)}
            </div>
            {visit.islands_help()}
            <noscript>
                <p class="message warning">"A terminal in the browser needs scripts."</p>
            </noscript>
            {visit.has_islands.then(|| view! { <LiveTerminal name encoding /> })}
        }
        .into_any()
    })
}

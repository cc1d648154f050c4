use leptos::prelude::*;
use model::{ConsoleLine, Permission};

use super::Visit;
use super::parts::problem;
use crate::islands::console::{CommandLine, LiveLog};
use crate::widgets;

/// The game's log with commands and replies, and a command line.
pub fn console(visit: &Visit, lines: Vec<ConsoleLine>) -> String {
    let status = &visit.status;
    visit.page(
        "Console",
        "The game's log, with every command sent from here and its reply.",
        || {
            let frame =
                view! { <iframe class="log" src="/console/frame" title="Console"></iframe> };
            let log = match visit.has_islands {
                true => view! { <noscript>{frame}</noscript> }.into_any(),
                false => frame.into_any(),
            };
            view! {
            {visit.connection_help()}
            {status.log.problem.as_ref().filter(|_| status.minecraft.connected).map(problem)}
            {visit.islands_help()}
            // Without scripts the style sheet swaps the island for the frame. lynx shows the island.
            <div class="console" class:scriptless=!visit.has_islands><LiveLog lines /> {log}</div>
            {visit.may(Permission::Administer).then(|| view! { <CommandLine pass=visit.pass() autofocus=status.minecraft.connected /> })}
        }
        .into_any()
        },
    )
}

/// The console's lines alone. It refreshes itself, and leaves a half-typed command be.
pub fn console_frame(visit: &Visit, lines: Vec<ConsoleLine>) -> String {
    visit.document("Console", || {
        let lines = lines.into_iter().map(widgets::console_line).collect_view();
        (
            view! { <meta http-equiv="refresh" content="3" /> }.into_any(),
            view! { <div class="log framed"><div>{lines}</div></div> }.into_any(),
        )
    })
}

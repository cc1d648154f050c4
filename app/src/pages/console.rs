use leptos::prelude::*;
use model::{ConsoleFilter, ConsoleLine, LineId, LineKind, Permission, Show};

use super::Visit;
use super::parts::problem;
use crate::islands::command_line::CommandLine;
use crate::islands::log::LiveLog;
use crate::widgets;

/// The `lines` that pass `filter`, followed live from `seen` on, and a command line.
pub fn console(
    visit: &Visit,
    filter: ConsoleFilter,
    lines: Vec<ConsoleLine>,
    seen: LineId,
) -> String {
    let status = &visit.status;
    visit.page(
        "Console",
        "The game's log, with every command sent from here and its reply.",
        || {
            let source = format!(
                "/console/frame?{}",
                serde_urlencoded::to_string(&filter).unwrap_or_default()
            );
            let frame = view! { <iframe class="log" src=source title="Console"></iframe> };
            let frame = match visit.has_islands {
                true => view! { <noscript>{frame}</noscript> }.into_any(),
                false => frame.into_any(),
            };
            let own_commands =
                lines.iter().filter(|it| it.kind == LineKind::Command && it.source == visit.user);
            let history = own_commands.map(|line| line.text.clone()).collect();
            let autofocus = status.minecraft.connected && filter.is_empty();
            view! {
                {visit.connection_help()}
                {status.log.problem.as_ref().filter(|_| status.minecraft.connected).map(problem)}
                {visit.islands_help()}
                {filters(&filter, lines.len())}
                // Without scripts the style sheet swaps the island for the frame. lynx shows the island.
                <div class="console" class:scriptless=!visit.has_islands>
                    <LiveLog lines filter seen />
                    {frame}
                </div>
                {visit
                    .may(Permission::Administer)
                    .then(|| view! { <CommandLine pass=visit.pass() history autofocus /> })}
            }
            .into_any()
        },
    )
}

fn filters(filter: &ConsoleFilter, found: usize) -> AnyView {
    let option = |&show: &Show| {
        view! {
            <option value=show.as_str() selected=show == filter.show>
                {show.as_str()}
            </option>
        }
    };
    let result = (!filter.is_empty()).then(|| {
        let found = if found == 0 {
            "Nothing in the current log matches yet. ".to_owned()
        } else {
            format!("Showing the last {found} found. ")
        };
        view! {
            <p class="muted" role="status">
                {found}
                <a href="/console">"Show everything"</a>
            </p>
        }
    });
    view! {
        <form class="row" role="search" action="/console">
            <input
                class="grow"
                type="search"
                name="q"
                value=filter.q.clone()
                aria-label="Search the log"
                placeholder="Search the log"
            />
            " "
            <select name="show" aria-label="Kind of line">
                {Show::ALL.iter().map(option).collect_view()}
            </select>
            " "
            <button type="submit">"Filter"</button>
        </form>
        {result}
    }
    .into_any()
}

/// The console's lines alone. It refreshes itself, and leaves a half-typed command be.
pub fn console_frame(
    visit: &Visit,
    filter: ConsoleFilter,
    lines: Vec<ConsoleLine>,
    _: LineId,
) -> String {
    visit.document("Console", || {
        let lines = lines.into_iter().map(widgets::console_line).collect_view();
        // A search reads much of the log, which is too much work to repeat unasked.
        let refresh =
            filter.is_empty().then(|| view! { <meta http-equiv="refresh" content="3" /> });
        (
            refresh.into_any(),
            view! {
                <div class="log framed">
                    <div>{lines}</div>
                </div>
            }
            .into_any(),
        )
    })
}

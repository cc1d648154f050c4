//! The game's log, and a command line.

mod crash_reports;
mod log_search;
mod tabs;

use leptos::prelude::*;
use model::{ConsoleFilter, FoundLines, LogMatches, Permission, Result, Show};

pub use self::crash_reports::{CrashListPage, CrashReportPage};
use self::log_search::EarlierMatches;
pub use self::log_search::LogSearchPage;
use self::tabs::{ConsoleTabs, LIVE_PATH};
use crate::components::{Document, IslandsHelp, Layout, Problem, console_line};
use crate::context::page_context;
use crate::islands::command_line::CommandLine;
use crate::islands::log::LiveLog;
use crate::urls::with_query;

#[component]
pub fn ConsolePage(
    filter: ConsoleFilter,
    found: FoundLines,
    earlier: Option<Result<LogMatches>>,
    history: Vec<String>,
) -> AnyView {
    let context = page_context();
    let FoundLines { lines, seen } = found;
    let is_connected = context.status.minecraft.connected;
    let source = with_query("/console/frame", &filter);
    let frame = view! { <iframe class="log" src=source title="Console"></iframe> };
    let frame = match context.has_islands {
        true => view! { <noscript>{frame}</noscript> }.into_any(),
        false => frame.into_any(),
    };
    let command_line = context.allows(Permission::Administer).then(|| {
        let autofocus = is_connected && filter.is_empty();
        view! { <CommandLine hidden=context.hidden_fields() history autofocus /> }.into_any()
    });
    // An empty log must not push the earlier matches out of view.
    let is_short = earlier.is_some() && lines.is_empty();
    let is_filtered = !filter.is_empty();
    let earlier = earlier.map(|found| view! { <EarlierMatches filter=filter.clone() found /> });
    let subtitle = "The game's log, with every command sent from here and its reply.";
    view! {
        <Layout title="Console" subtitle is_live=false>
            <ConsoleTabs current=LIVE_PATH />

            <Problem error=context.status.log.problem.clone().filter(|_| is_connected) />
            <IslandsHelp />
            <FilterForm filter=filter.clone() matches=lines.len() />
            // Without scripts the style sheet shows the frame instead. lynx shows the island.
            <div class="console" class:filtered=is_filtered class:short=is_short class:scriptless=!context.has_islands>
                <LiveLog lines filter seen />
                {frame}
            </div>
            {command_line}
            {earlier}
        </Layout>
    }
    .into_any()
}

#[component]
fn FilterForm(filter: ConsoleFilter, matches: usize) -> AnyView {
    let option = |&show: &Show| {
        view! { <option value=show.as_str() selected=show == filter.show>{show.as_str()}</option> }
    };
    let summary = (!filter.is_empty()).then(|| {
        let text = match matches {
            0 => "Nothing in the current log matches yet. ".to_owned(),
            _ => format!("Showing the last {matches} found in the current log. "),
        };
        view! { <p class="muted" role="status">{text} <a href="/console">"Show everything"</a></p> }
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
        {summary}
    }
    .into_any()
}

/// The console's lines alone. A frame can reload without losing a half-typed command.
#[component]
pub fn ConsoleFrame(filter: ConsoleFilter, found: FoundLines) -> AnyView {
    // A search reads much of the log, which is too much work to repeat unasked.
    let head =
        filter.is_empty().then(|| view! { <meta http-equiv="refresh" content="3" /> }.into_any());
    view! {
        <Document title="Console" head>
            <div class="log framed">
                <div>{found.lines.into_iter().map(console_line).collect_view()}</div>
            </div>
        </Document>
    }
    .into_any()
}

//! The search of all the logs, and its results.

use leptos::prelude::*;
use model::{
    ConsoleFilter, ConsoleLine, LineId, LogEntry, LogMatch, LogMatches, Permission, Result,
    SearchLogs, Show, counted,
};

use super::tabs::{ConsoleTabs, LOGS_PATH};
use crate::components::{Layout, Message, Problem, Tone, console_line};
use crate::context::page_context;
use crate::urls::with_query;

const AROUND_CHOICES: [usize; 4] = [0, 2, 5, SearchLogs::MAX_AROUND];

#[component]
pub fn LogSearchPage(search: SearchLogs, found: Result<LogMatches>) -> AnyView {
    let subtitle = match page_context().allows(Permission::Administer) {
        true => "The current log and all earlier ones, newest first.",
        false => "The current log and all earlier ones, newest first, without network addresses.",
    };
    view! {
        <Layout title="All logs" subtitle is_live=false>
            <ConsoleTabs current=LOGS_PATH />
            <SearchForm search />
            <Matches found />
        </Layout>
    }
    .into_any()
}

/// What the rotated logs hold for the Console page's filter.
#[component]
pub fn EarlierMatches(filter: ConsoleFilter, found: Result<LogMatches>) -> AnyView {
    let href = with_query(LOGS_PATH, &filter);
    view! {
        <div class="row apart">
            <h2>"In earlier logs"</h2>
            " "
            <a href=href>"Search by date, with the lines around a match"</a>
        </div>
        <Matches found />
    }
    .into_any()
}

#[component]
fn SearchForm(search: SearchLogs) -> AnyView {
    let SearchLogs { q, show, from, to, around, .. } = search;
    let kinds = Show::ALL.iter().filter(|&&kind| kind != Show::Commands).map(|&kind| {
        view! { <option value=kind.as_str() selected=kind == show>{kind.as_str()}</option> }
    });
    let counts = AROUND_CHOICES.map(|count| {
        view! { <option value=count selected=count == around>{count}</option> }
    });
    view! {
        <form class="filters log-search" role="search" action=LOGS_PATH>
            <label>"Text " <input type="search" name="q" value=q /></label> " "
            <label>"Kind " <select name="show">{kinds.collect_view()}</select></label> " "
            <label>"From " <input type="date" name="from" value=from /></label> " "
            <label>"To " <input type="date" name="to" value=to /></label> " "
            <label>"Lines around " <select name="around">{counts}</select></label> " "
            <button type="submit">"Search"</button>
        </form>
    }
    .into_any()
}

#[component]
fn Matches(found: Result<LogMatches>) -> AnyView {
    let LogMatches { matches, is_full, files_searched, warnings } = match found {
        Ok(found) => found,
        Err(error) => return view! { <Problem error /> }.into_any(),
    };
    let (count, files) = (matches.len(), counted(files_searched, "file"));
    let summary = match count {
        0 if files_searched == 0 => "There is no log to search.".to_owned(),
        0 => format!("Nothing matches in {files}."),
        _ if is_full => format!("Showing the newest {count}. Narrow the search to see others."),
        _ => format!("Searched {files}, and found {count}."),
    };
    let warning = |text| view! { <Message tone=Tone::Warning text /> };
    view! {
        <p class="muted" role="status">{summary}</p>
        {warnings.into_iter().map(warning).collect_view()}
        {matches.chunk_by(|a, b| a.file == b.file).map(file_matches).collect_view()}
    }
    .into_any()
}

/// The matches in one file, under its day and its name.
fn file_matches(matches: &[LogMatch]) -> Option<AnyView> {
    let LogMatch { date, file, .. } = matches.first()?.clone();
    let section = view! {
        <section class="card excerpts">
            <h2>{date} " " <code class="muted">{file}</code></h2>
            <div>{matches.iter().cloned().map(excerpt).collect_view()}</div>
        </section>
    };
    Some(section.into_any())
}

fn excerpt(LogMatch { entry, before, after, .. }: LogMatch) -> AnyView {
    let line = |LogEntry { time, thread, kind, text }| {
        console_line(ConsoleLine { id: LineId::default(), kind, time, source: thread, text })
    };
    if before.is_empty() && after.is_empty() {
        return line(entry).into_any();
    }
    view! {
        <div class="excerpt">
            {before.into_iter().map(line).collect_view()}
            <div class="match">{line(entry)}</div>
            {after.into_iter().map(line).collect_view()}
        </div>
    }
    .into_any()
}

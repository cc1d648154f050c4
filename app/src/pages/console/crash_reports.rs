//! The list of crash reports, and one of them whole.

use leptos::prelude::*;
use model::{CrashList, CrashReport, CrashSummary, ListCrashReports, Permission, counted};

use super::tabs::{CRASHES_PATH, ConsoleTabs};
use crate::components::{Card, Layout, Message, Tone};
use crate::context::page_context;
use crate::urls::with_query;

#[component]
pub fn CrashListPage(which: ListCrashReports, list: CrashList) -> AnyView {
    let CrashList { total, reports } = list;
    let skip = which.skip.saturating_add(reports.len());
    let older = (skip < total).then(|| {
        let href = with_query(CRASHES_PATH, &ListCrashReports { skip });
        view! { <p><a class="button" href=href>"Older"</a></p> }
    });
    let subtitle = match total {
        0 => "There are none. The game writes one into crash-reports when it crashes.".to_owned(),
        _ => {
            format!("{}, newest first. Times are on the server's clock.", counted(total, "report"))
        }
    };
    let card = |summary: CrashSummary| {
        let href = with_query(&format!("{CRASHES_PATH}/report"), &[("name", &summary.name)]);
        view! {
            <section class="card">
                <h2><a href=href>{title(&summary)}</a></h2>
                <Facts summary />
            </section>
        }
    };
    view! {
        <Layout title="Crash reports" subtitle is_live=false>
            <ConsoleTabs current=CRASHES_PATH />
            {reports.into_iter().map(card).collect_view()}
            {older}
        </Layout>
    }
    .into_any()
}

#[component]
pub fn CrashReportPage(report: CrashReport) -> AnyView {
    let CrashReport { summary, text, .. } = report;
    let subtitle = match page_context().allows(Permission::Administer) {
        true => summary.name.clone(),
        false => format!("{}, without network addresses.", summary.name),
    };
    view! {
        <Layout title="Crash report" subtitle is_live=false>
            <ConsoleTabs current=CRASHES_PATH />
            <Card title=title(&summary)><Facts summary /></Card>
            <pre class="card crash-text" tabindex="0">{text}</pre>
        </Layout>
    }
    .into_any()
}

fn title(summary: &CrashSummary) -> String {
    summary.description.as_ref().unwrap_or(&summary.name).clone()
}

#[component]
fn Facts(summary: CrashSummary) -> AnyView {
    let place = summary.pos.map(|pos| match summary.dimension {
        Some(dimension) => format!("{} in {dimension}", pos.spaced()),
        None => pos.spaced(),
    });
    let facts = [
        ("Time", Some(summary.time)),
        ("Exception", summary.exception),
        ("Caused by", summary.root_cause),
        ("Likely mod", summary.likely_mod),
        ("Ticking", summary.ticking),
        ("Position", place),
    ];
    let fact = |(name, value): (&'static str, Option<String>)| {
        value.map(|value| view! { <dt class="muted">{name}</dt> <dd><code>{value}</code></dd> })
    };
    view! {
        <dl class="facts short crash-facts">{facts.map(fact)}</dl>
        {summary.problem.map(|text| view! { <Message tone=Tone::Warning text /> })}
    }
    .into_any()
}

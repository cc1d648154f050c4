//! The audit log.

use leptos::prelude::*;
use model::{AuditEntry, ListAudit, Transport};
use serde::{Deserialize, Serialize};

use crate::components::{Badge, Field, Layout, Table, Tone, formatted};
use crate::context::page_context;
use crate::urls::with_query;

/// The filters of the Audit page, as its form sends them.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AuditQuery {
    /// Words that an entry must hold.
    pub q: String,
    /// Part of the actor's name.
    pub actor: String,
    /// Part of the action's name.
    pub action: String,
    /// The earliest time, in the user's zone, or empty.
    pub from: String,
    /// The time to stop before, in the user's zone, or empty.
    pub to: String,
    /// The id to stop before, for paging.
    pub before: Option<i64>,
}

#[component]
pub fn AuditPage(query: AuditQuery, entries: Vec<AuditEntry>) -> AnyView {
    let older = entries.get(ListAudit::PAGE_SIZE - 1).map(|last| {
        let href = with_query("/audit", &AuditQuery { before: Some(last.id), ..query.clone() });
        view! { <p><a class="button" href=href>"Older"</a></p> }
    });
    let rows = entries.iter().map(entry_row).collect();
    // A search can read the whole log, which is too much to repeat at each change.
    let is_live = page_context().query().is_empty();
    view! {
        <Layout title="Audit" subtitle="Who did what, how they asked, and how it ended." is_live>
            <FilterForm query />
            <div class="card audit">
                <Table headings=&["When", "What", "Outcome"] rows empty="No entry matches." />
            </div>
            {older}
        </Layout>
    }
    .into_any()
}

fn entry_row(entry: &AuditEntry) -> Vec<AnyView> {
    let (context, (verb, object)) = (page_context(), entry.sentence());
    let way = match entry.transport {
        Transport::Page => "on a page",
        Transport::Api => "over the API",
        Transport::Mcp => "over MCP",
        Transport::Cli | Transport::Timer => "",
    };
    let (tone, text) = (Tone::of(entry.outcome), entry.outcome.as_str());
    vec![
        view! { <span data-key=entry.id title=entry.at.ago(context.now)>{context.local_time(entry.at)}</span> }.into_any(),
        view! {
            <b>{entry.actor.clone()}</b> " " <span title=entry.action.clone()>{verb}</span> " "
            <code>{object}</code> " " <span class="muted">{way}</span>
        }
        .into_any(),
        view! { <Badge tone text /> " " {formatted(&entry.result)} }.into_any(),
    ]
}

#[component]
fn FilterForm(query: AuditQuery) -> AnyView {
    view! {
        <form class="filters" action="/audit">
            <Field name="q" label="A player or any word" kind="search" value=query.q />
            <Field name="actor" label="Done by" kind="search" value=query.actor />
            <Field name="action" label="Action" kind="search" value=query.action />
            <Field name="from" label="From" kind="datetime-local" value=query.from />
            <Field name="to" label="To" kind="datetime-local" value=query.to />
            <button type="submit">"Filter"</button>
        </form>
    }
    .into_any()
}

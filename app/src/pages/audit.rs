//! The audit log.

use leptos::prelude::*;
use model::{AuditEntry, ListAudit};
use serde::{Deserialize, Serialize};

use crate::components::{Badge, Layout, Table, Tone, formatted};
use crate::context::page_context;
use crate::urls::with_query;

/// The filters of the Audit page, as its form sends them.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AuditQuery {
    /// Part of the actor's name.
    pub actor: String,
    /// Part of the action's name.
    pub action: String,
    /// The earliest time, on the panel's clock, or empty.
    pub from: String,
    /// The time to stop before, on the panel's clock, or empty.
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
    let headings = &["When", "Who", "What", "Outcome"];
    let rows = entries.into_iter().map(entry_row).collect();
    let subtitle =
        "Who did what, how they asked, and how it ended. Times are on the panel's clock.";
    view! {
        <Layout title="Audit" subtitle>
            <FilterForm query />
            <div class="card audit">
                <Table headings rows empty="No entry matches." />
            </div>
            {older}
        </Layout>
    }
    .into_any()
}

fn entry_row(entry: AuditEntry) -> Vec<AnyView> {
    let context = page_context();
    let AuditEntry { at, actor, transport, action, detail, outcome, result, .. } = entry;
    vec![
        view! { <span title=at.ago(context.now)>{(context.local_time)(at)}</span> }.into_any(),
        view! { {actor} " " <span class="muted">{format!("by {transport}")}</span> }.into_any(),
        view! { <b>{action}</b> " " <code>{detail}</code> }.into_any(),
        view! { <Badge tone=Tone::of(outcome) text=outcome.as_str() /> " " {formatted(&result)} }
            .into_any(),
    ]
}

#[component]
fn FilterForm(query: AuditQuery) -> AnyView {
    let field = |label: &'static str, name: &'static str, kind: &'static str, value: String| {
        view! { <label>{label} " " <input name=name type=kind value=value /></label> " " }
    };
    let fields = [
        field("Who", "actor", "search", query.actor),
        field("Action", "action", "search", query.action),
        field("From", "from", "datetime-local", query.from),
        field("To", "to", "datetime-local", query.to),
    ];
    view! {
        <form class="filters" action="/audit">
            {fields}
            <button type="submit">"Filter"</button>
        </form>
    }
    .into_any()
}

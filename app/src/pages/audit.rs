use leptos::prelude::*;
use model::{AuditEntry, ListAudit};
use serde::{Deserialize, Serialize};

use super::Visit;
use super::parts::{badge, table};
use crate::widgets::{Tone, formatted};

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
    /// The time to stop before, likewise.
    pub to: String,
    /// The id to stop before, for paging.
    pub before: Option<i64>,
}

/// One page of the audit log.
pub fn audit(visit: &Visit, query: &AuditQuery, entries: &[AuditEntry]) -> String {
    visit.page("Audit", "Who did what, through which door, and how it ended. Times are the panel's.", || {
        let row = |entry: &AuditEntry| {
            vec![
                view! { <span title=entry.at.ago(visit.now)>{(visit.local_time)(entry.at)}</span> }.into_any(),
                view! { {entry.actor.clone()} " " <span class="muted">{format!("by {}", entry.door)}</span> }.into_any(),
                view! { <b>{entry.action.clone()}</b> " " <code>{entry.detail.clone()}</code> }.into_any(),
                (badge(Tone::of(entry.outcome), entry.outcome.as_str()), " ", formatted(&entry.result)).into_any(),
            ]
        };
        let older = entries.get(ListAudit::PAGE_SIZE - 1).map(|last| {
            let query = serde_urlencoded::to_string(AuditQuery { before: Some(last.id), ..query.clone() });
            view! {
                <p>
                    <a class="button" href=format!("/audit?{}", query.unwrap_or_default())>
                        "Older"
                    </a>
                </p>
            }
        });
        let rows = entries.iter().map(row).collect();
        let log = table(&["When", "Who", "What", "Outcome"], rows, "No entry matches.");
        view! {
            {filters(query)}
            <div class="card audit">{log}</div>
            {older}
        }.into_any()
    })
}

fn filters(query: &AuditQuery) -> AnyView {
    let field = |label: &'static str, name: &'static str, kind: &'static str, value: &String| {
        view! {
            <label>{label} " " <input name=name type=kind value=value.clone() /></label>
            " "
        }
    };
    view! {
        <form class="filters" action="/audit">
            {[
                field("Who", "actor", "search", &query.actor),
                field("Action", "action", "search", &query.action),
                field("From", "from", "datetime-local", &query.from),
                field("To", "to", "datetime-local", &query.to),
            ]}
            <button type="submit">"Filter"</button>
        </form>
    }
    .into_any()
}

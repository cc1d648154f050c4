use leptos::prelude::*;
use model::{AuditEntry, ListAudit};

use super::Visit;
use super::parts::{badge, table};
use crate::widgets::{Tone, formatted};

/// One page of the audit log.
pub fn audit(visit: &Visit, entries: &[AuditEntry]) -> String {
    visit.page("Audit", "Who did what, through which door, and how it ended.", || {
        let row = |entry: &AuditEntry| {
            vec![
                entry.at.ago(visit.now).into_any(),
                view! { {entry.actor.clone()} " " <span class="muted">{format!("by {}", entry.door)}</span> }.into_any(),
                view! { <b>{entry.action.clone()}</b> " " <code>{entry.detail.clone()}</code> }.into_any(),
                (badge(Tone::of(entry.outcome), entry.outcome.as_str()), " ", formatted(&entry.result)).into_any(),
            ]
        };
        let older = entries.get(ListAudit::PAGE_SIZE - 1).map(|last| {
            view! { <p><a class="button" href=format!("/audit?before={}", last.id)>"Older"</a></p> }
        });
        let rows = entries.iter().map(row).collect();
        let log = table(&["When", "Who", "What", "Outcome"], rows, "Nothing has been done yet.");
        view! { <div class="card audit">{log}</div> {older} }.into_any()
    })
}

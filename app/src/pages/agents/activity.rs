//! The agents' requests, calls and edits.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{
    ApproveRequest, AuditEntry, CommandRequest, DenyRequest, EditInfo, EditState, ListEdits,
    Outcome, Reply, RequestState, UndoEdit, UnixTime, counted,
};

use crate::components::{
    ActionForm, Badge, Card, Checkbox, ConfirmedForm, Hidden, SearchBox, Tone, formatted, map_link,
};
use crate::context::page_context;
use crate::urls::inspector_path;

fn list(label: &'static str, rows: Vec<AnyView>, empty: &'static str) -> AnyView {
    match rows.is_empty() {
        true => view! { <p class="muted">{empty}</p> }.into_any(),
        false => {
            view! { <ul class="activity" tabindex="0" aria-label=label>{rows}</ul> }.into_any()
        }
    }
}

fn actor_and_time(actor: &str, at: UnixTime) -> AnyView {
    let context = page_context();
    view! { <p class="muted" title=context.local_time(at)>{format!("{actor}, {}", at.ago(context.now))}</p> }.into_any()
}

/// The requests that wait, and in their old places those that have just been decided.
#[component]
pub fn RequestsCard(mut requests: Vec<CommandRequest>) -> Option<AnyView> {
    requests.sort_by_key(|request| request.request_id.0);
    let rows: Vec<_> = requests.into_iter().map(request_row).collect();
    (!rows.is_empty()).then(|| view! { <Card title="Commands for your approval"><ul class="activity requests">{rows}</ul></Card> }.into_any())
}

fn request_row(
    CommandRequest { request_id: id, state, command, reason, actor, reply }: CommandRequest,
) -> AnyView {
    let says = if reason.is_empty() { "gives no reason." } else { "says:" };
    let decided = |tone, text: &'static str| {
        let reply = reply.as_deref().map(|reply| formatted(Reply::or_silence(reply)));
        view! { <Badge tone text /> " " <span class="grow">{reply}</span> }.into_any()
    };
    let decision = match state {
        RequestState::Pending => view! {
            <ActionForm target={FormTarget::with::<ApproveRequest>(id)}>
                <button type="submit" class="primary">"Approve"</button>
            </ActionForm>
            <ActionForm target={FormTarget::with::<DenyRequest>(id)}><button type="submit">"Deny"</button></ActionForm>
            <span class="muted">"It runs with full rights, and cannot be undone."</span>
        }
        .into_any(),
        RequestState::Answered => decided(Tone::Plain, "approved"),
        RequestState::Unknown => decided(Tone::Warning, "approved, no reply yet"),
        RequestState::Denied | RequestState::Expired => decided(Tone::Plain, state.as_str()),
    };
    view! {
        <li data-key=id.to_string()>
            <pre class="snippet">{command}</pre>
            <p class="muted">{format!("{actor} {says} {reason}")}</p>
            <div class="row decision">{decision}</div>
        </li>
    }
    .into_any()
}

#[component]
pub fn CallsCard(calls: Vec<AuditEntry>) -> AnyView {
    let rows = calls.iter().map(call_row).collect();
    view! {
        <Card title="Calls">
            {list("Calls", rows, "No agent has called yet.")}
            <a href="/audit?actor=agent">"Search all calls"</a>
        </Card>
    }
    .into_any()
}

fn call_row(entry: &AuditEntry) -> AnyView {
    let (tone, text) = match entry.outcome {
        // An entry is written before its action runs.
        Outcome::Unknown if entry.result.is_empty() => (Tone::Plain, "no result yet"),
        outcome => (Tone::of(outcome), outcome.as_str()),
    };
    view! {
        <li data-key=entry.id>
            <p><b>{entry.action.clone()}</b> " " <Badge tone text /> " " <code>{entry.detail.clone()}</code></p>
            <p>{entry.result.clone()}</p>
            {actor_and_time(&entry.actor, entry.at)}
        </li>
    }
    .into_any()
}

#[component]
pub fn EditsCard(edits: Vec<EditInfo>) -> AnyView {
    let context = page_context();
    let link = |before: &str, label: &'static str| {
        view! { <a class="button" href=context.link_with(&[("before", before)])>{label}</a> " " }
    };
    let newest = context.query().contains_key("before").then(|| link("", "Newest"));
    let older = edits.get(ListEdits::PAGE_SIZE - 1).map(|last| link(&last.id.to_string(), "Older"));
    let rows = edits.iter().map(edit_row).collect();
    view! {
        <Card title="Edits">
            <SearchBox field="q" label="Search the edits" resets="before" />
            {list("Edits", rows, "There are none to show.")}
            <p class="row">{newest} {older}</p>
        </Card>
    }
    .into_any()
}

fn edit_row(edit: &EditInfo) -> AnyView {
    let (id, target) = (edit.id, || FormTarget::with::<UndoEdit>(edit.id));
    let (tone, text) = match (edit.state, edit.failed) {
        (EditState::Done, 0) => (Tone::Good, edit.state.words()),
        (EditState::Done, failed) if failed >= edit.blocks => {
            (Tone::Bad, "every block failed".to_owned())
        }
        (EditState::Done, failed) => {
            (Tone::Warning, format!("{} failed", counted(failed, "block")))
        }
        (EditState::Undone, _) => (Tone::Plain, edit.state.words()),
        _ => (Tone::Warning, edit.state.words()),
    };
    let warning = format!(
        "Edit {id} by {}, {}, is taken back. Blocks that someone has changed since stay.",
        edit.actor, edit.summary
    );
    let label = edit.label.clone().map(|text| view! { " " <Badge tone=Tone::Plain text /> });
    let undo_label = edit.label.clone().filter(|_| edit.state != EditState::Undone).map(|label| {
        let warning = format!("Every edit by {} with the label {label} is taken back. Blocks that someone has changed since stay.", edit.actor);
        view! {
            <ConfirmedForm target=target() variant="label" label="Undo the label" warning>
                <Hidden name="label" value=label />
                <Checkbox name="with_later" label="Also undo later edits of the same blocks" />
            </ConfirmedForm>
        }
    });
    let undo = match edit.state {
        EditState::Undone => ().into_any(),
        EditState::PartlyUndone => view! {
            <ActionForm target=target() variant="review">
                <Hidden name="dry_run" value="true" />
                <button type="submit">"See what is left"</button>
            </ActionForm>
            <ConfirmedForm target=target() label="Undo" warning />
        }
        .into_any(),
        _ => view! {
            <ConfirmedForm target=target() label="Undo" warning>
                <Checkbox name="with_later" label="Also undo later edits of the same blocks" />
            </ConfirmedForm>
        }
        .into_any(),
    };
    view! {
        <li class="row apart top" data-key=id.to_string()>
            <div class="grow wide">
                <p><b>{format!("{id}. {}", edit.summary)}</b> " " <Badge tone text /> {label}</p>
                <p>{map_link(edit.area, &edit.dimension)} " · " <a href=inspector_path(edit.area, &edit.dimension)>"Inspect"</a></p>
                {actor_and_time(&edit.actor, edit.at)}
            </div>
            {undo_label}
            {undo}
        </li>
    }
    .into_any()
}

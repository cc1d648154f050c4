//! The live lists on the Agents page.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::action::FormTarget;
use model::{
    AgentActivity, ApproveRequest, AuditEntry, CommandRequest, DenyRequest, EditInfo, EditState,
    ForceUndoEdit, GetAgentActivity, Outcome, Topic, UndoEdit, UnixTime,
};

use crate::browser::{self, ResponseOrder};
use crate::components::{Badge, ErrorMessage, HiddenFields, Tone};

/// The agents' requests, edits and calls, kept up to date.
#[island]
pub fn Activity(activity: AgentActivity, hidden: HiddenFields) -> impl IntoView {
    let shown = RwSignal::new(activity);
    let failure = RwSignal::new(None);
    let hidden = StoredValue::new(hidden);
    let order = ResponseOrder::default();
    let refresh = move || {
        let request = order.next_request();
        spawn_local(async move {
            let found = browser::call(&GetAgentActivity {}).await;
            if order.accept(request) {
                failure.set(found.map(|found| shown.set(found)).err());
            }
        });
    };
    Effect::new(move || browser::refresh_on(&[Topic::Actions], Box::new(refresh)));
    // These lists are redrawn only when they change, so that an open confirmation stays open.
    let requests = Memo::new(move |_| shown.read().requests.clone());
    let edits = Memo::new(move |_| shown.read().edits.clone());

    let request_list = move || {
        let rows = requests.read().iter().map(|it| request_row(it, &hidden.read_value())).collect();
        (!requests.read().is_empty()).then(|| list_card("Waiting for your approval", rows, ""))
    };
    let call_list = move || {
        let activity = shown.read();
        let rows = activity.calls.iter().map(|it| call_row(it, activity.now)).collect();
        list_card("Calls", rows, "No agent has called yet.")
    };
    let edit_list = move || {
        let now = shown.read_untracked().now;
        let rows = edits.read().iter().map(|it| edit_row(it, now, &hidden.read_value())).collect();
        list_card("Edits", rows, "Nothing has been built yet.")
    };
    view! {
        {move || failure.get().map(|error| view! { <ErrorMessage error /> })}
        {request_list}
        <div class="columns top">{call_list} {edit_list}</div>
    }
}

fn list_card(title: &'static str, rows: Vec<AnyView>, empty: &'static str) -> AnyView {
    let empty = rows.is_empty().then(|| view! { <p class="muted">{empty}</p> });
    view! {
        <section class="card">
            <h2>{title}</h2>
            {empty}
            <ul class="activity" tabindex="0" aria-label=title>{rows}</ul>
        </section>
    }
    .into_any()
}

fn button_form(
    target: FormTarget,
    label: &'static str,
    class: &'static str,
    hidden: &HiddenFields,
) -> AnyView {
    view! {
        <form method="post" action=target.into_path()>
            {hidden.clone().inputs()}
            <button type="submit" class=class>{label}</button>
        </form>
    }
    .into_any()
}

fn actor_and_time(actor: &str, at: UnixTime, now: Option<UnixTime>) -> AnyView {
    view! { <p class="muted">{format!("{actor}, {}", at.ago(now.unwrap_or(at)))}</p> }.into_any()
}

fn request_row(request: &CommandRequest, hidden: &HiddenFields) -> AnyView {
    let id = request.request_id;
    let says = if request.reason.is_empty() { "gives no reason." } else { "says:" };
    view! {
        <li>
            <pre class="snippet">{request.command.clone()}</pre>
            <p class="muted">{format!("{} {says} {}", request.actor, request.reason)}</p>
            <div class="row">
                {button_form(FormTarget::with::<ApproveRequest>(id), "Approve", "primary", hidden)}
                {button_form(FormTarget::with::<DenyRequest>(id), "Deny", "", hidden)}
                <span class="muted">"It runs with full rights, and cannot be undone."</span>
            </div>
        </li>
    }
    .into_any()
}

fn call_row(entry: &AuditEntry, now: Option<UnixTime>) -> AnyView {
    let (tone, text) = match entry.outcome {
        // An entry is written before its action runs.
        Outcome::Unknown if entry.result.is_empty() => (Tone::Plain, "no result yet"),
        outcome => (Tone::of(outcome), outcome.as_str()),
    };
    view! {
        <li>
            <p>
                <b>{entry.action.clone()}</b> " " <Badge tone text /> " "
                <code>{entry.detail.clone()}</code>
            </p>
            <p>{entry.result.clone()}</p>
            {actor_and_time(&entry.actor, entry.at, now)}
        </li>
    }
    .into_any()
}

fn edit_row(edit: &EditInfo, now: Option<UnixTime>, hidden: &HiddenFields) -> AnyView {
    let tone = match edit.state {
        EditState::Done => Tone::Good,
        EditState::Undone => Tone::Plain,
        _ => Tone::Warning,
    };
    let [pos1, pos2] =
        [edit.area.min, edit.area.max].map(|corner| corner.spaced().replace(' ', "+"));
    let world_link = format!("/world?pos1={pos1}&pos2={pos2}&dimension={}", edit.dimension);
    let force_undo = (edit.state == EditState::PartlyUndone).then(|| {
        let target = FormTarget::with::<ForceUndoEdit>(edit.id);
        button_form(target, "Overwrite those too", "danger", hidden)
    });
    let undo = (edit.state != EditState::Undone).then(|| {
        view! {
            <details class="confirm">
                <summary class="button">"Undo"</summary>
                <p>"The earlier blocks come back. Blocks that someone has changed since stay."</p>
                <form method="post" action={FormTarget::with::<UndoEdit>(edit.id).into_path()}>
                    {hidden.clone().inputs()}
                    <p>
                        <label class="check">
                            <input type="checkbox" name="with_later" value="true" />
                            " Also undo later edits of the same blocks"
                        </label>
                    </p>
                    <button type="submit" class="danger">"Yes, undo"</button>
                </form>
                {force_undo}
            </details>
        }
    });
    view! {
        <li class="row apart top">
            <div class="grow">
                <p>
                    <b>{format!("{}. {}", edit.id, edit.summary)}</b>
                    " "
                    <Badge tone text=edit.state.words() />
                </p>
                <p><a href=world_link>{edit.area.to_string()}</a></p>
                {actor_and_time(&edit.actor, edit.at, now)}
            </div>
            {undo}
        </li>
    }
    .into_any()
}

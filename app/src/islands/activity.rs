use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{AgentActivity, AuditEntry, CommandRequest, EditInfo, EditState, Outcome, UnixTime};

use crate::browser;
use crate::widgets::{self, FormPass, Tone, badge};

const REFRESH_INTERVAL: Duration = Duration::from_secs(1);

/// The agents' requests, edits and calls, kept up to date.
#[island]
pub fn Activity(activity: AgentActivity, pass: FormPass) -> impl IntoView {
    let (shown, failure, pass) =
        (RwSignal::new(activity), RwSignal::new(None), StoredValue::new(pass));
    let refresh = move || {
        if !document().hidden() {
            spawn_local(async move {
                let found = browser::get::<AgentActivity>("/api/agents").await;
                failure.set(found.map(|found| shown.set(found)).err());
            });
        }
    };
    Effect::new(move || set_interval(refresh, REFRESH_INTERVAL));
    // Each list is only drawn anew when it changes, so that an open question stays open.
    let requests = Memo::new(move |_| shown.read().requests.clone());
    let edits = Memo::new(move |_| shown.read().edits.clone());

    let waiting = move || {
        let rows = requests.read().iter().map(|it| request(it, &pass.read_value())).collect();
        (!requests.read().is_empty()).then(|| section("Waiting for your approval", rows, ""))
    };
    let calls = move || {
        let activity = shown.read();
        section(
            "Calls",
            activity.calls.iter().map(|it| call(it, activity.now)).collect(),
            "No agent has called yet.",
        )
    };
    let edits = move || {
        let now = shown.read_untracked().now;
        section(
            "Edits",
            edits.read().iter().map(|it| edit(it, now, &pass.read_value())).collect(),
            "Nothing has been built yet.",
        )
    };
    view! {
        {move || failure.get().map(|error| widgets::answer(&Err(error)))}
        {waiting}
        <div class="columns top">{calls} {edits}</div>
    }
}

fn section(title: &'static str, rows: Vec<AnyView>, empty: &'static str) -> AnyView {
    let none = rows.is_empty().then(|| view! { <p class="muted">{empty}</p> });
    view! {
        <section class="card">
            <h2>{title}</h2>
            {none}
            <ul class="feed" tabindex="0" aria-label=title>
                {rows}
            </ul>
        </section>
    }
    .into_any()
}

fn button(action: String, verb: &'static str, class: &'static str, pass: &FormPass) -> AnyView {
    view! {
        <form method="post" action=action>
            {pass.fields()}
            <button type="submit" class=class>
                {verb}
            </button>
        </form>
    }
    .into_any()
}

fn byline(actor: &str, at: UnixTime, now: Option<UnixTime>) -> AnyView {
    view! { <p class="muted">{format!("{actor}, {}", at.ago(now.unwrap_or(at)))}</p> }.into_any()
}

fn request(request: &CommandRequest, pass: &FormPass) -> AnyView {
    let path = format!("/forms/requests/{}", request.request_id.0);
    let reason = if request.reason.is_empty() { "gives no reason." } else { "says:" };
    view! {
        <li>
            <pre class="snippet">{request.command.clone()}</pre>
            <p class="muted">{format!("{} {reason} {}", request.actor, request.reason)}</p>
            <div class="row">
                {button(format!("{path}/approve"), "Approve", "primary", pass)}
                {button(format!("{path}/deny"), "Deny", "", pass)}
                <span class="muted">"It runs with full rights, and cannot be undone."</span>
            </div>
        </li>
    }
    .into_any()
}

fn call(entry: &AuditEntry, now: Option<UnixTime>) -> AnyView {
    let state = match entry.outcome {
        // A row is written before its action runs.
        Outcome::Unknown if entry.result.is_empty() => badge(Tone::Plain, "no result yet"),
        outcome => badge(Tone::of(outcome), outcome.as_str()),
    };
    view! {
        <li>
            <p>
                <b>{entry.action.clone()}</b>
                " "
                {state}
                " "
                <code>{entry.detail.clone()}</code>
            </p>
            <p>{entry.result.clone()}</p>
            {byline(&entry.actor, entry.at, now)}
        </li>
    }
    .into_any()
}

fn edit(edit: &EditInfo, now: Option<UnixTime>, pass: &FormPass) -> AnyView {
    let tone = match edit.state {
        EditState::Done => Tone::Good,
        EditState::Undone => Tone::Plain,
        _ => Tone::Warning,
    };
    let [pos1, pos2] =
        [edit.area.min, edit.area.max].map(|corner| corner.spaced().replace(' ', "+"));
    let place = format!("/world?pos1={pos1}&pos2={pos2}&dimension={}", edit.dimension);
    let undo = (edit.state != EditState::Undone).then(|| {
        view! {
            <details class="confirm">
                <summary class="button">"Undo"</summary>
                <p>"What was there comes back. Blocks that someone has changed since stay."</p>
                {button(format!("/forms/edits/{}/undo", edit.id.0), "Yes, undo", "danger", pass)}
            </details>
        }
    });
    view! {
        <li class="row apart top">
            <div class="grow">
                <p>
                    <b>{format!("{}. {}", edit.id.0, edit.summary)}</b>
                    " "
                    {badge(tone, edit.state.words())}
                </p>
                <p>
                    <a href=place>{edit.area.to_string()}</a>
                </p>
                {byline(&edit.actor, edit.at, now)}
            </div>
            {undo}
        </li>
    }
    .into_any()
}

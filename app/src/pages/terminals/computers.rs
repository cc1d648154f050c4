use leptos::prelude::*;
use model::{Access, Computer, Grants, TerminalName};

use crate::pages::Visit;
use crate::pages::parts::{badge, table};
use crate::widgets::{self, Tone};

pub fn list(visit: &Visit, computers: &[Computer]) -> AnyView {
    let row = |computer: &Computer| {
        let id = computer.id.0;
        let drive = view! {
            " "
            <a href=format!("/turtles/{id}")>"Drive"</a>
        };
        let name = view! {
            <b>{computer.label.clone()}</b>
            " "
            <span class="muted">{format!("#{}", computer.computer_id)}</span>
            {computer.turtle.then_some(drive)}
        };
        let editor = view! {
            {grant_fields(visit, &computer.grants)}
            <button type="submit" class="primary">
                "Save"
            </button>
        };
        let grants = view! {
            {granted(computer)}
            <details>
                <summary>"Change"</summary>
                {visit.form(&format!("computers/{id}/grants"), "", editor.into_any())}
            </details>
        };
        let question =
            format!("{} is disconnected, and needs a new code to come back.", computer.label);
        vec![
            name.into_any(),
            computer.last_seen.ago(visit.now).into_any(),
            grants.into_any(),
            visit.confirmed(&format!("computers/{id}/revoke"), "Revoke", question),
        ]
    };
    let rows = computers.iter().map(row).collect();
    table(&["Computer", "Last seen", "Grants", "Access"], rows, "No computer is paired yet.")
}

fn granted(Computer { grants, probe: is_connected, .. }: &Computer) -> AnyView {
    let mark = |(name, access)| {
        let tone = if access == Access::Type { Tone::Good } else { Tone::Plain };
        (badge(tone, format!("{name}: {access}")), " ")
    };
    let probe = grants.probe.then(|| match is_connected {
        true => (badge(Tone::Good, "probe"), " "),
        false => (badge(Tone::Warning, "probe, not connected"), " "),
    });
    match grants.iter().map(mark).chain(probe).collect::<Vec<_>>() {
        none if none.is_empty() => badge(Tone::Plain, "nothing"),
        marks => marks.into_any(),
    }
}

/// A choice for each terminal, and what choosing a shell means.
pub fn grant_fields(visit: &Visit, grants: &Grants) -> AnyView {
    let field = |&name: &TerminalName| {
        let option = |access: Option<Access>| {
            view! {
                <option
                    value=access.map_or("", Access::as_str)
                    selected=grants.access(name) == access
                >
                    {access.map_or("no access", Access::as_str)}
                </option>
            }
        };
        view! {
            <label>
                {name.as_str()} " "
                <select name=name
                    .as_str()>{[None, Some(Access::Watch), Some(Access::Type)].map(option)}</select>
            </label>
            " "
        }
    };
    let user = visit.status.session_user.as_deref().unwrap_or("unknown");
    let reach = match visit.status.shells_are_admin {
        true => "That is the panel's own user, so it amounts to admin rights; see --session-user.",
        false => {
            "It can read whatever that user can, such as a server.properties that is open to all."
        }
    };
    let warning = format!(
        "Typing in one dev terminal is a shell on this machine (user: {user}), and reaches all ten \
         terminals. {reach} Whoever can open the computer can use its grants, and any login left \
         in a shared browser."
    );
    view! {
        <div class="grants">{TerminalName::ALL.iter().map(field).collect_view()}</div>
        <label class="check">
            <input type="checkbox" name="probe" checked=grants.probe />
            " It is a command computer, and samples blocks live for agents, as a probe. Force-load its chunk."
        </label>
        {widgets::message(Tone::Warning, "Take care.", &warning)}
    }
    .into_any()
}

use leptos::prelude::*;
use model::{AgentActivity, AgentRole, EditReport, Exceptions, Leave, TokenInfo};

use super::parts::{badge, box_fields, card, problem, snippet, table};
use super::{Notice, Visit};
use crate::islands::activity::Activity;
use crate::widgets::{self, Tone};

/// What agents are doing, and their tokens. `url` is the panel's address for MCP clients.
pub fn agents(visit: &Visit, activity: AgentActivity, tokens: &[TokenInfo], url: &str) -> String {
    visit.page("Agents", "AI agents read and build over MCP, each with a token of its own.", || {
        let outcome = match &visit.notice {
            Some(Notice::Token(issued, role)) => {
                Some(issued_token(visit, &issued.token, *role, url))
            }
            Some(Notice::Undone(report)) => Some(undone(report)),
            _ => None,
        };
        let rows = tokens.iter().map(|token| token_row(visit, token)).collect();
        let list = table(&["Name", "Role", "Limits", "Access"], rows, "There are none yet.");
        view! {
            {visit.status.world.problem.as_ref().map(problem)}
            {outcome}
            {stop_switch(visit, activity.stopped)}
            <Activity activity=activity pass=visit.pass() />
            {card("Tokens", list)}
            {card("New token", new_token(visit))}
        }
        .into_any()
    })
}

fn stop_switch(visit: &Visit, is_stopped: bool) -> AnyView {
    let (class, verb, effect) = match is_stopped {
        true => {
            ("primary", "Let agents work again", "All agents are stopped: every token is refused.")
        }
        false => (
            "danger",
            "Stop all agents",
            "Ends their edits and watches at once, and refuses every token until you lift it.",
        ),
    };
    let fields = view! {
        <button type="submit" class=class name="stopped" value=(!is_stopped).to_string()>
            {verb}
        </button>
        " "
        <span class=if is_stopped { "bold" } else { "muted" }>{effect}</span>
    };
    visit.form("agents", "row", fields.into_any())
}

fn leave_fields(leave: &Leave, has_bounds: bool) -> AnyView {
    let [pos1, pos2, dimension] = leave.bounds.as_ref().map_or_else(Default::default, |it| {
        [it.pos1.spaced(), it.pos2.spaced(), it.dimension.to_string()]
    });
    view! {
        {has_bounds
            .then(|| {
                view! { <div class="filters bounds">{box_fields(&pos1, &pos2, &dimension)}</div> }
            })}
        <label class="check">
            <input type="checkbox" name="may_step" checked=leave.may_step />
            " May freeze the game for everyone, up to 70 s at a time, to sample exact ticks"
        </label>
    }
    .into_any()
}

fn new_token(visit: &Visit) -> AnyView {
    let option = |&role: &AgentRole| {
        let what = match role {
            AgentRole::Observer => "reads the world and the log",
            AgentRole::Builder => "also edits inside a box",
            AgentRole::Contestant => "only plays in the arena",
        };
        view! { <option value=role.as_str()>{format!("{role}: {what}")}</option> }
    };
    let fields = view! {
        <div class="filters">
            <label>
                "Name "
                <input name="name" placeholder="Claude on my laptop" maxlength="64" required />
            </label>
            " "
            <label>
                "Role "
                <select name="role">{AgentRole::ALL.iter().map(option).collect_view()}</select>
            </label>
        </div>
        {leave_fields(&Leave::default(), true)}
        <button type="submit" class="primary">
            "Make a token"
        </button>
    };
    visit.form("tokens", "token-form", fields.into_any())
}

fn token_row(visit: &Visit, token: &TokenInfo) -> Vec<AnyView> {
    let TokenInfo { id, name, role, leave, .. } = token;
    let is_builder = *role == AgentRole::Builder;
    let edits = match &leave.bounds {
        Some(bounds) if is_builder => format!("Edits {bounds}."),
        None if is_builder => "Has no bounds, so it cannot edit.".to_owned(),
        _ => "Does not edit.".to_owned(),
    };
    let editor = view! {
        {leave_fields(leave, is_builder)}
        <button type="submit" class="primary">
            "Save"
        </button>
    };
    let change = view! {
        <details>
            <summary>"Change"</summary>
            {visit.form(&format!("tokens/{}/leave", id.0), "token-form", editor.into_any())}
        </details>
    };
    let limits = view! {
        {edits}
        {leave.may_step.then_some(" May step.")}
        {(*role != AgentRole::Contestant).then_some(change)}
    };
    let made = format!("made {}", token.created_at.ago(visit.now));
    vec![
        view! { <b>{name.clone()}</b> " " <span class="muted">{made}</span> }.into_any(),
        badge(Tone::Plain, role.as_str()),
        limits.into_any(),
        visit.confirmed(
            &format!("tokens/{}/revoke", id.0),
            "Revoke",
            format!("{name} loses access at once."),
        ),
    ]
}

fn issued_token(visit: &Visit, token: &str, role: AgentRole, url: &str) -> AnyView {
    let configs = match role {
        AgentRole::Contestant => {
            visit.client_configs("blockdeck-arena", url, "/mcp/arena", &["mcp", "--arena"], token)
        }
        _ => visit.client_configs("blockdeck", url, "/mcp", &["mcp"], token),
    };
    card(
        "Your new token",
        view! {
            <p>"Copy it now: the panel keeps only its hash."</p>
            {snippet(token)}
            {configs}
        },
    )
}

fn undone(report: &EditReport) -> AnyView {
    let some = |heading: &'static str, exceptions: &Exceptions| {
        let listed: Vec<_> =
            exceptions.first.iter().map(|(pos, what)| format!("{pos} {what}")).collect();
        let text = format!("{}. {}.", model::counted(exceptions.count, "block"), listed.join("; "));
        (!exceptions.is_empty()).then(|| widgets::message(Tone::Warning, heading, &text))
    };
    view! {
        {widgets::message(
            Tone::Good,
            "Undone:",
            &format!(
                "{} restored.",
                model::counted(report.blocks.saturating_sub(report.failed.count), "block"),
            ),
        )}
        {some("Changed by someone since, and left alone:", &report.left_alone)}
        {some("Not restored:", &report.failed)}
        {some("Put on the edit since, and dropped:", &report.dropped)}
    }
    .into_any()
}
